"""Guiding the laying out of a given position, which is mostly a numbered deal."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import numpy as np

from ...engine.cards import Card
from ...engine.moves import CELLS, COLUMNS, HOME
from ...engine.position import Position
from ...vision.observation import Tracks
from ..reading.foundations import plain_names
from ..reading.piles import SIDEWAYS, piles_of
from ..reading.problems import Cause, Problem

MOST_MISPLACED = 8  # cards that are put right one by one; with more, it is quicker to gather them all

Centres = Mapping[Card, np.ndarray]


@dataclass(frozen=True)
class Guidance:
    step: Problem  # what to do next
    laid: int  # cards that lie as they should
    total: int  # cards that will show, which leaves out those under a foundation's top card


def guidance(deal: Position, tracks: Tracks) -> Guidance:
    """Return how far the position has been laid out, and what to do next."""
    tracks = tracks[np.argsort(tracks.ids)]
    centres = {card: tracks.cards.centres[i] for card, i in plain_names(tracks.cards).items()}
    cards = list(centres)
    points = np.reshape([*centres.values()], (-1, 2))
    piles = [[cards[i] for i in pile] for pile in piles_of(points, np.zeros(len(cards)))]
    laid = {card for pile in piles for card in _laid(deal, pile)}
    return Guidance(_next_step(deal, piles, centres, laid), len(laid), len(_dealing_order(deal)))


def _next_step(deal: Position, piles: list[list[Card]], centres: Centres, laid: set[Card]) -> Problem:
    """Return the first that there is of these.

    They are a misplaced card whose own place is ready for it, a card that is in the way, a card that is shown before
    its turn, and the next card to lay. `centres` has the newest card last.
    """
    faults = [fault for pile in piles for fault in _faults(deal, pile, centres)]
    if len(faults) > MOST_MISPLACED:
        return Problem(Cause.GATHER)
    cards, order = list(centres), _dealing_order(deal)
    to_lay = [card for card in order if card not in laid]
    lone = [card for card in cards if [card] in piles]
    shown = [card for card in lone if card not in laid and not _is_below_its_column(deal, card, centres)]
    misplaced = [*reversed(shown), *(fault.cards[-1] for fault in reversed(faults))]
    # A column's first card lies right anywhere. It counts as shown if it is the newest, and comes before its turn.
    shown += [card for card in cards[-1:] if card in lone and card in laid and set(order[: order.index(card)]) - laid]
    ready = [card for card in misplaced if _is_ready_for(deal, card, piles)]
    if faults and not ready:
        return faults[0]
    for card in ready[:1] or shown[-1:]:
        return _place_of(deal, card, tuple(centres[card].tolist()))
    if to_lay and (place := deal.place_of(to_lay[0])) in COLUMNS:
        return Problem(Cause.NEXT_CARD, (to_lay[0],), place=place, number=len(laid), total=len(order))
    if to_lay:
        return _place_of(deal, to_lay[0], None)
    for left, right in pairwise(column[0] for column in deal.columns if column):
        if centres[left][0] > centres[right][0]:
            return Problem(Cause.COLUMN_ORDER, (left, right), tuple(centres[left].tolist()))
    return Problem(Cause.NOT_THE_DEAL)


def _dealing_order(deal: Position) -> list[Card]:
    """Return the cards that will show: the columns row by row, the free cells, and the foundations' top cards."""
    rows = [card for row in zip_longest(*deal.columns) for card in row if card]
    tops = [Card.of(rank, suit) for suit, rank in enumerate(deal.foundations) if rank]
    return [*rows, *filter(None, deal.cells), *tops]


def _laid(deal: Position, pile: Sequence[Card]) -> Iterator[Card]:
    """Yield the cards of a pile that lie as they should."""
    place = deal.place_of(pile[0])
    if place == HOME:
        yield from (card for card in pile if card.rank == deal.foundations[card.suit])
        return
    for card, wanted in zip(pile, deal.pile(place), strict=False):
        if card != wanted:
            return
        yield card


def _is_ready_for(deal: Position, card: Card, piles: list[list[Card]]) -> bool:
    """Return whether the card can be laid now: all that goes under it in its column lies there, and nothing else."""
    place = deal.place_of(card)
    under = list(deal.pile(place)[: deal.pile(place).index(card)]) if place in COLUMNS else []
    return not under or under in piles


def _is_below_its_column(deal: Position, card: Card, centres: Centres) -> bool:
    """Return whether a card has been put in its column's lane, to wait there for the cards that come before it."""
    place = deal.place_of(card)
    if place not in COLUMNS or (first := deal.pile(place)[0]) not in centres:
        return False
    across, down = centres[card] - centres[first]
    return bool(abs(across) < SIDEWAYS and down > 0)


def _faults(deal: Position, pile: Sequence[Card], centres: Centres) -> Iterator[Problem]:
    """Yield a problem for each wrong card of a pile. Its first cards may be still to come."""
    place = Counter(map(deal.place_of, pile)).most_common(1)[0][0]
    if len(pile) == 1 or place not in COLUMNS:
        return
    column = deal.pile(place)
    is_early_part = set(pile) <= set(column) and list(pile) == sorted(pile, key=column.index)
    for card, wanted in zip_longest(pile, column[column.index(pile[0]) if is_early_part else 0 :][: len(pile)]):
        at = tuple(centres[card].tolist())
        if not wanted:
            yield Problem(Cause.ONE_TOO_MANY, (card,), at, place)
        elif card != wanted:
            yield Problem(Cause.MISDEALT, (wanted, card), at, place)


def _place_of(deal: Position, card: Card, at: tuple[float, float] | None) -> Problem:
    place = deal.place_of(card)
    if place in COLUMNS:
        return Problem(Cause.BELONGS, (card,), at, place, deal.pile(place).index(card) + 1)
    return Problem(Cause.TO_A_CELL if place in CELLS else Cause.TO_HOME, (card,), at)
