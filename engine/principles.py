"""The principles of good play that a move may break, to explain a move that lost the win."""

from collections.abc import Iterator

from .cards import DECK
from .moves import CELLS, COLUMNS, HOME, Move
from .position import Position
from .safe_moves import safe_moves


def broken_principles(before: Position, move: Move) -> Iterator[str]:
    """Yield a sentence for each principle that the move goes against."""
    after, card = before.after(move), move.cards[0]
    if move.target in CELLS:
        if not after.free_cells:
            is_stuck = all(later.source not in CELLS for later in after.legal_moves())
            yield f"You filled the last free cell{' with no way to empty it' if is_stuck else ''}."
        elif after.free_cells == 1 and not any(after.foundations):
            yield "You left only one free cell before any ace was home."
        if card.rank == 13 and not after.empty_columns:
            yield "You put a king in a free cell with no empty column to take it."
    if move.target in COLUMNS:
        covered = before.pile(move.target)
        if not covered and not after.empty_columns:
            yield "You filled the last empty column."
        if wanted := [one for one in covered if before.foundations[one.suit] + 1 == one.rank]:
            yield f"You put more on top of the {wanted[-1].name}, which was wanted at home."
    if move.target == HOME and move not in safe_moves(before):
        homeless = [one for one in DECK if one.goes_on(card) and before.foundations[one.suit] + 1 < one.rank]
        if homeless:
            yield f"You sent the {card.name} home while the {homeless[0].name} could still have used it to lie on."
