"""How a run goes a card at a time, through the free cells and the empty columns."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from .cards import Card
from .moves import CELLS, COLUMNS, Move
from .position import Position


def card_by_card(position: Position, move: Move) -> tuple[Move, ...]:
    """Return moves of one card that do what `move` does, or none if the standard rules forbid it."""
    cells = [cell for cell in CELLS if not position.pile(cell)][: position.free_cells]
    gaps = [column for column in COLUMNS if not position.pile(column) and column != move.target]
    if position.check(move) or _cheapest(len(move.cards), len(cells), len(gaps))[0] == math.inf:
        return ()
    return tuple(_carry(move.cards, move.source, move.target, cells, gaps))


def single_moves(position: Position, moves: Iterable[Move]) -> Iterator[Move]:
    """Spell out a whole solution card by card."""
    for move in moves:
        yield from card_by_card(position, move)
        position = position.after(move)


def _carry(
    cards: tuple[Card, ...], source: str, target: str, cells: Sequence[str], gaps: Sequence[str]
) -> Iterator[Move]:
    if set_aside := _cheapest(len(cards), len(cells), len(gaps))[1]:
        gap, *other_gaps = gaps
        yield from _carry(cards[-set_aside:], source, gap, cells, other_gaps)
        yield from _carry(cards[:-set_aside], source, target, cells, other_gaps)
        yield from _carry(cards[-set_aside:], gap, target, cells, other_gaps)
    else:
        parked = list(zip(cards[:0:-1], cells, strict=False))
        yield from (Move((card,), source, cell) for card, cell in parked)
        yield Move(cards[:1], source, target)
        yield from (Move((card,), cell, target) for card, cell in reversed(parked))


@cache
def _cheapest(length: int, cells: int, gaps: int) -> tuple[float, int]:
    """Return the steps that a run takes, and how many of its cards to set aside in an empty column for that."""
    if length <= cells + 1:
        return 2 * length - 1, 0
    if not gaps:
        return math.inf, 0
    return min(
        (2 * _cheapest(aside, cells, gaps - 1)[0] + _cheapest(length - aside, cells, gaps - 1)[0], aside)
        for aside in range(1, length)
    )
