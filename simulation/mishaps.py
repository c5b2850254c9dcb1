"""Things that go amiss on a table before it is photographed."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from freecell_cam.engine.cards import Card
from freecell_cam.models.scenes import distractors
from freecell_cam.models.scenes.decks import WIDTH, Deck

from .strays import add_box
from .tables import COLUMN_PILES, Table

Mishap = Callable[[np.random.Generator, Table, Deck], str]  # It changes the table, and says how.


def missing(rng: np.random.Generator, table: Table, deck: Deck) -> str:
    """Lay a column or a free cell without one of its cards."""
    number, depth = _any_card(rng, table, range(12))
    cards = [placed.card or 0 for placed in table.piles[number]]
    lost = cards.pop(depth)
    table.piles[number] = []
    table.put(number, cards)
    return f"{Card(lost)} missing"


def covered(rng: np.random.Generator, table: Table, deck: Deck) -> str:
    """Push the next card right over one, or turn it face down if it is the last."""
    number, depth = _any_card(rng, table, range(12))
    pile = table.piles[number]
    words = f"{Card(pile[depth].card or 0)} covered"
    if pile[depth + 1 :] and rng.random() < 0.7:
        push = pile[depth + 1].y - pile[depth].y - rng.uniform(0, 0.06)
        pile[depth + 1 :] = [replace(placed, y=placed.y - push) for placed in pile[depth + 1 :]]
    else:
        pile[depth] = replace(pile[depth], card=None, picture=distractors.back(rng, round(deck.height * WIDTH)))
    return words


def doubled(rng: np.random.Generator, table: Table, deck: Deck) -> str:
    """Put a second copy of some card in another one's place."""
    number, depth = _any_card(rng, table, range(12))
    placed = table.piles[number][depth]
    card = ((placed.card or 0) + int(rng.integers(1, 52))) % 52
    table.piles[number][depth] = replace(placed, card=card)
    return f"{Card(card)} in place of {Card(placed.card or 0)}"


def box(rng: np.random.Generator, table: Table, deck: Deck) -> str:
    return add_box(rng, table, deck)


def joker(rng: np.random.Generator, table: Table, deck: Deck) -> str:
    """Put a joker in a card's place, or leave one in a column."""
    number, depth = _any_card(rng, table, range(12))
    cards = [placed.card or 0 for placed in table.piles[number]]
    if is_extra := number in COLUMN_PILES and rng.random() < 0.3:
        table.piles[number] = []
        table.put(number, [*cards[:depth], 0, *cards[depth:]])
    picture = distractors.joker(rng, round(deck.height * WIDTH), deck.corners)
    table.piles[number][depth] = replace(table.piles[number][depth], card=None, picture=picture)
    return "a joker left in" if is_extra else f"a joker for {Card(cards[depth])}"


def _any_card(rng: np.random.Generator, table: Table, piles: range) -> tuple[int, int]:
    """Return the pile and the depth of a card. Low cards come more often, since foundations can hide their loss."""
    spots = [(number, depth) for number in piles for depth in range(len(table.piles[number]))]
    weights = np.array([3.0 if (table.piles[number][depth].card or 0) < 8 else 1.0 for number, depth in spots])
    return spots[rng.choice(len(spots), p=weights / weights.sum())]


MISHAPS: dict[str, Mishap] = {mishap.__name__: mishap for mishap in (missing, covered, doubled, box, joker)}
WITHOUT_A_BOARD = ("missing", "doubled")  # These leave no position on the table, so any board is a wrong one.
