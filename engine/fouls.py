"""Which moves are legal, and why the others are not."""

from dataclasses import dataclass
from itertools import pairwise

from .cards import SUIT_NAMES, Card, counted, in_words, names, rank_name
from .moves import CELLS, HOME, Move
from .state import State


@dataclass(frozen=True)
class Foul:
    """Why a move is illegal: the rule's name, and a sentence for the player."""

    rule: str
    reason: str


def judge(position: State, move: Move, foundation: int | None = None) -> Foul | None:
    """`foundation` is the suit of the foundation that the card was put on, if that is known."""
    first = move.cards[0]
    if move.source == move.target or not set(move.cards) <= set(position.pile(move.source)):
        if move.source == move.target == HOME and foundation not in (None, first.suit):
            return _to_foundation(position, move, foundation)
        raise ValueError(f"There is no move of {move.describe()}.")
    if foul := _from_source(position, move):
        return foul
    if move.target == HOME:
        return _to_foundation(position, move, foundation)
    return _to_cell(position, move) if move.target in CELLS else _to_column(position, move)


def swap_reason(cards: list[Card]) -> str:
    return f"{names(cards)} have changed places: no move swaps two cards."


def _from_source(position: State, move: Move) -> Foul | None:
    first, last = move.cards[0], move.cards[-1]
    pile = position.pile(move.source)
    if move.source == HOME:
        if not position.rules.from_foundation:
            return Foul("from-foundation", f"{first.name} can't come back from the foundation.")
        pile = tuple(card for card in pile if card.suit == first.suit)
    if pile[-len(move.cards) :] != move.cards:
        cover = next((card for card in pile[pile.index(first) :] if card not in move.cards), last)
        return Foul("buried-card", f"{first.name} can't move: {cover.name} lies on it.")
    return None


def _to_foundation(position: State, move: Move, foundation: int | None) -> Foul | None:
    card = move.cards[0]
    if len(move.cards) > 1:
        return Foul("one-card-only", "Cards go to the foundations one at a time.")
    if foundation is not None and foundation != card.suit:
        return Foul("foundation-suit", f"{card.name} can't go on the foundation of {SUIT_NAMES[foundation]}.")
    wanted = Card.of(position.foundations[card.suit] + 1, card.suit)
    if card != wanted:
        return Foul("foundation-order", f"{card.name} can't go home yet: {wanted.name} comes first.")
    return None


def _to_cell(position: State, move: Move) -> Foul | None:
    if len(move.cards) > 1:
        return Foul("one-card-only", f"A free cell holds one card, not {len(move.cards)}.")
    for held in position.pile(move.target):
        return Foul("cell-occupied", f"{move.cards[0].name} can't share a free cell with {held.name}.")
    if not position.free_cells and move.source not in CELLS:
        return Foul("cell-occupied", f"No cell is free: this game has {counted(position.rules.cells, 'free cell')}.")
    return None


def _to_column(position: State, move: Move) -> Foul | None:
    first, pile = move.cards[0], position.pile(move.target)
    for lower, upper in pairwise(move.cards):
        if not upper.goes_on(lower):
            return Foul("not-a-run", f"Those cards can't move together: {upper.name} on {lower.name} is no run.")
    for base in pile[-1:]:
        refusal = f"{first.name} can't go on {base.name}"
        if first.rank + 1 != base.rank:
            colour = "black" if base.red else "red"
            wanted = f"only a {colour} {rank_name(base.rank - 1)} can" if base.rank > 1 else "nothing goes on an ace"
            return Foul("wrong-rank", f"{refusal}: {wanted}.")
        if first.red == base.red:
            return Foul("wrong-colour", f"{refusal}: both are {'red' if base.red else 'black'}.")
    limit = position.run_limit(to_empty_column=not pile)
    if len(move.cards) > limit:
        cells, gaps = position.free_cells, position.empty_columns - (not pile)
        room = f"{in_words(cells, 'free cell')} and {in_words(gaps, 'empty column' if pile else 'other empty column')}"
        return Foul(
            "run-too-long",
            f"That run has {len(move.cards)} cards; with {room} you can move only {limit}. "
            + _room_needed(len(move.cards), cells, position.rules.cells, gaps),
        )
    return None


def _room_needed(length: int, free_cells: int, all_cells: int, gaps: int) -> str:
    """Return the least room that would let a run move. An empty column counts as two free cells."""
    _, columns, cells = min(
        (2 * columns + cells, columns, cells)
        for columns in range(5)
        for cells in range(all_cells - free_cells + 1)
        if (free_cells + cells + 1) * 2 ** (gaps + columns) >= length
    )
    wants = [
        f"{verb} {in_words(number, noun)}"
        for verb, number, noun in (("free", cells, "more cell"), ("empty", columns, "more column"))
        if number
    ]
    return " and ".join(wants).capitalize() + ("," if len(wants) > 1 else "") + " and it can go."
