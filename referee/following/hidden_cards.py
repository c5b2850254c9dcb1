"""Where the cards that are not seen may lie.

Such a card stays on the card that it lay on, unless it has gone under a card that has moved, as in a squared run, or
onto a column that runs out of the picture. No other place is guessed for it.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise, product

import numpy as np

from ...engine.cards import Card
from ...engine.physical_board import Pile
from ...vision.observation import SAME_PLACE, Observation
from ..reading.columns import collide
from ..reading.layout import SAME_SPOT
from .belief import USUAL_STEP, Belief
from .sightings import Sightings

MOST_WAYS = 12  # This bounds the work for one choice of sightings.
JUST_ABOVE = 1e-3  # This step in height orders two cards that lie at one spot.


@dataclass(frozen=True)
class Placement:
    where: np.ndarray  # This holds the (52, 2) centres of all the cards.
    heights: np.ndarray  # Of two cards in one column, the one that is greater in this (52,) array lies on top.


def placements(belief: Belief, sightings: Sightings, observation: Observation, gone: list[Card]) -> Iterator[Placement]:
    """Yield the ways for all the cards to lie. `gone` are the unseen cards whose places have been seen empty."""
    where, seen = belief.where.copy(), sightings.seen
    where[list(seen)] = observation.tracks.cards.centres[list(seen.values())]
    carriers = [card for card in sightings.moved if math.dist(where[card], belief.where[card]) > SAME_SPOT]
    unseen = {card for pile in belief.board.piles[:12] for card in pile} - {*seen, *sightings.in_hand}
    # Nothing has slipped in between two cards that were carried together.
    pairs = (pair for pile in belief.board.piles[:12] for pair in pairwise(pile) if set(carriers).issuperset(pair))
    along = {card for under, card in pairs if collide(where[[card]], where[[under]])[0]}
    options = [list(_piles_under(belief, (card,), unseen, set(carriers))) for card in carriers if card not in along]
    for piles in islice(product(*options), MOST_WAYS):
        under = {card: (pile[-1], len(pile) - 1 - depth) for pile in piles for depth, card in enumerate(pile[:-1])}
        if len(under) == sum(len(pile) - 1 for pile in piles):
            yield _placement(belief, where, sightings, under, {})
    for card, column in product(gone, filter(None, belief.board.piles[:8])):
        spot = belief.where[column[-1]] + (0, USUAL_STEP)
        if card.goes_on(column[-1]) and not observation.is_in_view(spot[None])[0]:
            yield _placement(belief, where, sightings, {}, {card: spot})


def _piles_under(belief: Belief, pile: Pile, unseen: set[Card], lifted: set[Card]) -> Iterator[Pile]:
    """Yield this pile, and then each that adds unseen cards under it which were free to come along."""
    yield pile
    board = belief.board
    for card in sorted(unseen.difference(pile)):
        if board.supports[pile[0]] == card or pile[0].goes_on(card):
            source = board.piles[board.pile_of[card]]
            if lifted.union(pile).issuperset(source[source.index(card) + 1 :]):
                yield from _piles_under(belief, (card, *pile), unseen, lifted)


def _placement(
    belief: Belief,
    centres: np.ndarray,
    sightings: Sightings,
    under: Mapping[Card, tuple[Card, int]],
    laid: Mapping[Card, np.ndarray],
) -> Placement:
    """Put each card of `under` so many cards beneath a seen one, and each card of `laid` at its spot."""
    where = centres.copy()
    for card, spot in laid.items():
        where[card] = spot
    # A card that has just come lies on top of one that was there, even if it is a little further from the player.
    heights = where[:, 1] + belief.index_depth / 2 * (np.linalg.norm(where - belief.where, axis=1) > SAME_SPOT)
    for card, (top, depth) in under.items():
        where[card], heights[card] = where[top], heights[top] - JUST_ABOVE * depth
    placed = {*sightings.seen, *under, *laid}
    for column in filter(None, belief.board.piles[:8]):
        for support, card in zip((None, *column), column, strict=False):
            if support is None or abs(belief.where[card, 0] - belief.where[support, 0]) > SAME_SPOT:
                if card not in placed:  # It begins the column, or a part that is split off.
                    heights[card] -= SAME_SPOT
            elif card not in placed:
                where[card] += where[support] - belief.where[support]
                heights[card] = heights[support] + JUST_ABOVE
            elif card not in under and math.dist(where[card], where[support]) < SAME_PLACE:
                heights[card] = max(heights[card], heights[support] + JUST_ABOVE)
    return Placement(where, heights)
