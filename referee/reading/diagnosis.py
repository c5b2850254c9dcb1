"""Why a table that was read from nothing is no position, and where to look."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...engine.cards import DECK, Card
from ...engine.physical_board import COLUMN_PILES, PhysicalBoard, place_of
from ...engine.rules import Rules
from ...vision.detections import Detections
from ...vision.plane import CARD_HEIGHT
from .columns import collide
from .foundations import plain_names
from .layout import PlacedPile, Role
from .problems import Cause, Problem

PLAINLY_READ = 0.9  # probability that a detection is a card and has its name
TWIN = 0.05  # probability of the other suit of its colour, from which the suit is what is in doubt
WIDE_STEP = 1.75  # times the usual step of a column: room for a card that is not seen
NO_ROOM = 1.4  # times the usual step: too little for a card between two others
LEVEL = 0.07  # card widths by which a card must lie lower than another to be surely on it
FEW = 2  # cards; so few missing ones are named, whatever is wrong with the picture
MANY = 8  # cards; with more missing, the fault lies with the view and not with one card


@dataclass(frozen=True)
class NamedCards:
    cards: Detections
    named: dict[int, Card]  # by detection, outside the foundations
    piles: list[list[int]]  # of those
    homes: dict[int, Card]  # the foundations' top cards
    board: PhysicalBoard | None  # of the cards that were named

    def problem(self, cause: Cause, i: int, *cards: Card) -> Problem:
        """Return a problem that points at the index of detection `i`."""
        pile = self.board.pile_of.get(self.named[i]) if self.board and i in self.named else None
        place = place_of(pile) if pile is not None and pile in COLUMN_PILES else ""
        return Problem(cause, cards, tuple(self.cards.index_xy[i].tolist()), place)


def card_problems(found: NamedCards, missing: list[Card], unnamed: list[int], unsure: list[int]) -> list[Problem]:
    cards, named, problems = found.cards, found.named, []
    # Early in a deal, any lone card passes for a foundation, so only what shows is counted.
    is_nearly_whole = len(missing) <= MANY and any(len(pile) > 1 for pile in found.piles)
    for i in unnamed if is_nearly_whole else ():
        card = DECK[cards.probabilities[i].argmax()]
        # With the deck whole, one corner alone is more likely a misread corner of a card that is named.
        if cards.confidence[i] * cards.probabilities[i, card] > PLAINLY_READ and (
            missing or cards.corner_counts[i].sum() > 1
        ):
            problems.append(found.problem(Cause.DOUBLE, i, card))
    # An unseen ace would make a two in a free cell pass for a foundation, so gaps matter then too.
    lone_two = [card.rank for card in found.homes.values()] == [2] and min(map(len, found.piles), default=1) > 1
    if not problems and (0 < len(missing) <= MANY or lone_two):
        problems += [found.problem(Cause.COVERED, i, named[i]) for i in _under_gaps(found)[: max(1, len(missing))]]
    if missing:
        count = 52 - len(missing) if is_nearly_whole else len(plain_names(cards))
        return [*problems, Problem(Cause.MISSING, tuple(missing), number=count)]
    for i in unsure:
        card, twin = named[i], DECK[named[i] ^ 3]
        hidden = cards.probabilities[i, twin] > TWIN
        problems.append(
            found.problem(Cause.HIDDEN_SUIT, i, card, twin) if hidden else found.problem(Cause.UNSURE, i, card)
        )
    return problems


def without_room(cards: Detections, pile: list[int]) -> list[int]:
    """Return the cards of a pile whose two neighbours lie about as close together as if they were not there."""
    ys = cards.centres[pile, 1]
    usual = np.percentile(np.diff(ys), 75) if len(pile) > 2 else 0
    return [i for i, span in zip(pile[1:], ys[2:] - ys[:-2], strict=False) if span < NO_ROOM * usual]


def order_problems(found: NamedCards) -> list[Problem]:
    """Return the pairs of cards that overlap, and do not show which is on the other.

    They lie side by side in a column, or a doubtful one has no room there. Or one seems to be by itself and shows only
    one corner, as when an 8 in a column is read upside down.
    """
    cards, centres = found.cards, found.cards.centres
    pairs = [(i, j) for pile in found.piles for i, j in pairwise(pile) if centres[j, 1] - centres[i, 1] < LEVEL]
    for i in (pile[0] for pile in found.piles if len(pile) == 1 and cards.corner_counts[pile[0]].sum() == 1):
        pairs += [(j, i) for j in found.named if j != i and collide(centres[[i]], centres[[j]])[0]][:1]
    for pile in found.piles:
        crammed = [(pile[pile.index(j) - 1], j) for j in without_room(cards, pile)]
        pairs += [
            (i, j) for i, j in crammed if cards.confidence[j] * cards.probabilities[j, found.named[j]] < PLAINLY_READ
        ]
    return [found.problem(Cause.NO_ORDER, j, found.named[i], found.named[j]) for i, j in pairs]


def layout_problem(piles: list[PlacedPile], rules: Rules) -> Problem:
    """Return why these piles, in their likeliest roles, make no position."""
    cells, columns = ([pile for pile in piles if pile.role == role] for role in (Role.CELL, Role.COLUMN))
    if len(cells) > rules.cells:
        return Problem(Cause.TOO_MANY_CELLS, tuple(pile.cards[0] for pile in cells), number=rules.cells)
    level = np.median([pile.at[1] for pile in columns])
    odd = max(columns, key=lambda pile: abs(pile.at[1] - level))
    if odd.at[1] < level - CARD_HEIGHT / 2:
        return Problem(Cause.TWO_IN_A_CELL if odd.cards[1:] else Cause.UNCLEAR_PLACE, odd.cards, tuple(odd.at.tolist()))
    return Problem(Cause.TOO_MANY_COLUMNS, odd.cards[:1], tuple(odd.at.tolist()))


def _under_gaps(found: NamedCards) -> list[int]:
    """Return the cards that seem to have an unread card on them, the likeliest first."""
    ys = found.cards.centres[:, 1]
    steps = [(ys[j] - ys[i], i) for pile in found.piles for i, j in pairwise(pile)]
    usual = np.median([step for step, _ in steps]) if steps else 1
    covered_ends = [pile[-1] for pile in found.piles if len(pile) > 1 and not found.cards.corner_counts[pile[-1], 1]]
    return [i for step, i in sorted(steps, reverse=True) if step > WIDE_STEP * usual] + covered_ends
