"""Cards in the columns that have no name: a joker, or one whose index cannot be read.

If there is exactly one, and the deck lacks exactly one, then that is the card.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...engine.cards import Card
from ...vision.detections import Detections
from ...vision.plane import TO_CENTRE, distances
from .diagnosis import PLAINLY_READ, WIDE_STEP, without_room
from .piles import piles_of
from .problems import Cause, Problem

DEALT = [7] * 4 + [6] * 4  # These are the lengths of a fresh deal's columns.
FEWEST_STEPS = 8  # With fewer steps from card to card, it is not known how the player spreads.
# These are multiples of the usual step from card to card in a column.
NARROW_STEP = 0.6  # What lies closer to a card is a misread corner of it.
EVEN_STEP = 1.45  # No other step may be wider, or the player does not spread evenly enough for a gap to tell.
WIDEST_STEP = 2.6  # A wider gap has room for two cards.


def jokers_in_columns(cards: Detections, in_columns: Collection[int]) -> list[int]:
    """Return the jokers that lie in a pile with any of these detections, and take a card's room there."""
    named, is_joker = np.array([*in_columns], int), cards.is_joker & (cards.confidence > 1 / 2)
    if not is_joker.any():
        return []
    apart = distances(cards.centres[named], cards.centres[named]) + 99 * np.eye(len(named))
    usual = np.median(apart.min(1, initial=99)) if len(named) else 0
    is_joker &= distances(cards.centres, cards.centres[named]).min(1, initial=np.inf) > min(usual, 1 / 2) * NARROW_STEP
    both, jokers = np.concatenate([named, np.flatnonzero(is_joker)]), []
    for pile in (both[pile].tolist() for pile in piles_of(cards.centres[both], cards.angles[both])):
        # Nothing lies on a card that shows its near end.
        lying = pile[:1] + [i for under, i in pairwise(pile) if not cards.corner_counts[under, 1]]
        jokers += [i for i in lying if is_joker[i] and not is_joker[pile].all() and i not in without_room(cards, pile)]
    return jokers


def with_jokers_as(cards: Detections, jokers: np.ndarray, card: Card) -> Detections:
    """Return the detections, with those that `jokers` marks or numbers read as that card."""
    probabilities = cards.probabilities.copy()
    probabilities[jokers] = np.arange(52) == card
    return replace(cards, probabilities=probabilities)


def joker_problem(cards: Detections, jokers: list[int], missing: list[Card]) -> Problem | None:
    """Return the problem of these jokers in the columns, if there are too many for the cards that are missing."""
    count = (cards.confidence[jokers] > PLAINLY_READ).sum()
    if count > len(missing) or count == len(missing) > 1:
        cause = Cause.JOKER if count > len(missing) else Cause.JOKERS
        return Problem(cause, tuple(missing), tuple(cards.centres[jokers[0]].tolist()))
    return None


def with_a_stand_in(cards: Detections, piles: list[list[int]], jokers: list[int], card: Card) -> Detections | None:
    """Return the detections with that card among them, if exactly one card in these piles has no name."""
    if jokers:
        return with_jokers_as(cards, np.array(jokers), card) if len(jokers) == 1 else None
    for centre in gap_in(cards, piles), _covered_end(cards, piles):
        if len(centre):
            return cards + Detections(centre, np.eye(52)[[card]], np.ones(1), np.array([(1, 0)]), centre - TO_CENTRE)
    return None


def gap_in(cards: Detections, piles: list[list[int]]) -> np.ndarray:
    """Return the (1, 2) centre of the one gap that holds a card in these evenly spread piles, or else (0, 2)."""
    pairs = np.array([pair for pile in piles for pair in pairwise(pile)], int).reshape(-1, 2)
    steps = np.diff(cards.centres[pairs, 1]).ravel()
    if len(steps) < FEWEST_STEPS:
        return cards.centres[:0]
    *_, next_widest, widest = np.sort(steps) / np.median(steps)
    centre = cards.centres[pairs[steps.argmax()]].mean(0, keepdims=True)
    is_there = distances(centre, cards.centres)[0] < np.median(steps) / 2
    has_a_name = (cards.confidence * cards.probabilities.max(1) > 1 / 2)[is_there].any()
    return centre if next_widest < EVEN_STEP and WIDE_STEP < widest < WIDEST_STEP and not has_a_name else centre[:0]


def _covered_end(cards: Detections, piles: list[list[int]]) -> np.ndarray:
    """Return likewise the end of a deal's one short column, if no other column's last card is covered."""
    covered = [pile for pile in piles if not cards.corner_counts[pile[-1], 1]]
    if len(covered) != 1 or [len(pile) + (pile in covered) for pile in piles] != DEALT:
        return cards.centres[:0]
    return 2 * cards.centres[covered[0][-1:]] - cards.centres[covered[0][-2:-1]]
