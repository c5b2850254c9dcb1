"""Moves to the foundations that can never cost the game."""

from collections.abc import Iterable

from .cards import DECK, Card
from .moves import CELLS, COLUMNS, HOME, Move
from .plans import Step
from .position import Position


def home_moves(position: Position) -> list[Move]:
    """Return every legal move to the foundations, safe or not."""
    exposed = [*(column[-1] if column else None for column in position.columns), *position.cells]
    wanted = {DECK[rank * 4 + suit] for suit, rank in enumerate(position.foundations) if rank < 13}
    return [Move((card,), place, HOME) for place, card in zip(COLUMNS + CELLS, exposed, strict=True) if card in wanted]


def safe_moves(position: Position) -> list[Move]:
    return [move for move in home_moves(position) if move.cards[0].rank <= _safe_rank(position, move.cards[0])]


def is_decided(position: Position) -> bool:
    """Return whether all that is left can go straight home, with no other move. A won game is decided too."""
    piles = [list(column) for column in position.columns] + [[card] for card in position.cells if card]
    home = list(position.foundations)
    while ready := [pile for pile in piles if pile and pile[-1].rank == home[pile[-1].suit] + 1]:
        for pile in ready:
            home[pile.pop().suit] += 1
    return not any(piles)


def with_safe_moves(position: Position, steps: Iterable[Step]) -> tuple[Move, ...]:
    """Return every move of a plan whose safe moves to the foundations were left out."""
    moves = []
    for step in (None, *steps):
        move = step.move(position) if step else next(iter(safe_moves(position)), None)
        while move:
            moves.append(move)
            position = position.after(move)
            move = next(iter(safe_moves(position)), None)
    return tuple(moves)


def _safe_rank(position: Position, card: Card) -> int:
    if position.rules.from_foundation:
        return min(position.foundations) + 1
    # No card needs this one to lie on once the cards that could lie on it are home or can go there.
    opposite = min(position.foundations[suit] for suit in ((0, 3) if card.red else (1, 2)))
    return max(opposite + 1, min(opposite + 2, position.foundations[3 - card.suit] + 3))
