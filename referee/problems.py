"""What keeps a table from being read, and what the player can do about it."""

from dataclasses import dataclass, replace

import numpy as np

from ..engine.cards import DECK, Card, counted, names
from ..engine.rules import Rules
from ..vision.detections import Detections
from .layout import Layout, number_columns

SURELY_A_CARD = 0.97
WIDE_STEP = 1.75  # a step this many times the usual one has room for an unseen card
APART = 1.6  # card widths; cards this far apart do not overlap
MANY = 8  # with more cards missing than this, the fault is the view and not a card


@dataclass(frozen=True)
class Problem:
    text: str
    at: tuple[float, float] | None = None  # in the plane

    @property
    def headline(self) -> str:
        return "".join(self.text.partition(". ")[:2]).strip()

    @property
    def remedy(self) -> str:
        return self.text.partition(". ")[2]

    def turned(self) -> "Problem":
        return self if self.at is None else replace(self, at=(-self.at[0], -self.at[1]))


def find_problems(
    detections: Detections,
    layout: Layout,
    named: dict[int, Card],
    missing: list[Card],
    strays: list[int],
    unsure: list[int],
    homes: dict[int, Card],
    rules: Rules,
) -> list[Problem]:
    """`layout` holds the named cards outside the foundations."""
    xs = detections.centres[:, 0]
    numbers = number_columns(xs[[pile[0] for pile in layout.columns]], xs[[pile[0] for pile in layout.top]])
    place = {i: f"Column {n + 1}" for n, pile in zip(numbers, layout.columns, strict=True) for i in pile}

    def at(i: int, text: str) -> Problem:
        x, y = detections.marks[i].tolist()
        return Problem(f"{place[i]}: {text}" if i in place else text, (x, y))

    problems = []
    if missing:
        advice = "Check the deck, and that every card's corner shows."
        if len(layout.columns) < 8 and len(missing) >= 4:
            advice = f"I see {counted(len(layout.columns), 'column')}: is the whole table in view?"
        problems.append(Problem(f"{52 - len(missing)} of 52 cards: I can't see {names(missing)}. {advice}"))
        if len(missing) > MANY:
            return problems
    # An unseen ace would make a two in a free cell pass for a foundation, so gaps matter then too.
    lone_two = [card.rank for card in homes.values()] == [2] and not layout.top
    if missing or lone_two:
        for i in _before_gaps(detections, layout)[: max(1, len(missing))]:
            problems.append(at(i, f"I can't read the card on the {named[i].name}. Spread the cards there a little."))
    for i in strays:
        card = DECK[detections.probabilities[i].argmax()]
        if detections.confidence[i] * detections.probabilities[i, card] > (0.8 if missing else SURELY_A_CARD) and (
            missing or detections.ends[i].sum() > 1
        ):
            problems.append(at(i, f"There are two of the {card.name}. Take one away, or check the deck."))
    for i in unsure:
        card = named[i]
        if detections.probabilities[i, card ^ 3] > 0.05:
            text = f"I can't tell {card.name} from {DECK[card ^ 3].name}. Slide the next card down to show the suit."
        else:
            text = f"I'm not sure of the {card.name}. Uncover its corner, add light or move the camera closer."
        problems.append(at(i, text))
    for pile in layout.columns if not missing else ():
        for i, j in zip(pile, pile[1:], strict=False):
            if detections.centres[j, 1] - detections.centres[i, 1] > APART:
                problems.append(at(j, f"the {named[j].name} lies apart. Push it up onto its column."))
    for pile in layout.top:
        if len(pile) > 1:
            problems.append(at(pile[-1], f"{names([named[i] for i in pile])} lie in one free cell. A cell holds one."))
    if len(layout.top) > rules.cells:
        cards = names([named[pile[-1]] for pile in layout.top])
        problems.append(Problem(f"{cards} are in free cells, and there are only {rules.cells}. Put a card back."))
    if len(layout.columns) > 8:
        shortest = min(layout.columns, key=len)
        place.clear()
        problems.append(
            at(shortest[0], f"I see more than eight columns. Does the {named[shortest[0]].name} lie in one?")
        )
    return problems


def _before_gaps(detections: Detections, layout: Layout) -> list[int]:
    """Cards that seem to have an unread card on them, likeliest first."""
    ys = detections.centres[:, 1]
    steps = [(ys[j] - ys[i], i) for pile in layout.columns for i, j in zip(pile, pile[1:], strict=False)]
    usual = np.median([step for step, _ in steps]) if steps else 1
    covered_ends = [pile[-1] for pile in layout.columns if not detections.ends[pile[-1], 1]]
    return covered_ends + [i for step, i in sorted(steps, reverse=True) if step > WIDE_STEP * usual]
