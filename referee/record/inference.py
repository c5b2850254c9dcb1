"""Entering a table that was read, as the events that best account for it."""

from ...engine.cards import Card
from ...engine.physical_board import PhysicalBoard
from ...engine.position import Position
from ...engine.state import key_of
from ...engine.turns import move_between
from .entry import table_left_by
from .events import Fouled, Moved, PlayedOn, PutBack, ReadAnew, Renamed, Tidied
from .game import Game
from .renaming import exchanged


def tidied(position: Position, board: PhysicalBoard) -> Position:
    """Return the position with its columns numbered and its cells lettered as they lie on the board."""
    return PhysicalBoard.of(position).tidied_like(board).position(position.rules) or position


def go_to(game: Game, position: Position) -> None:
    """Bring the game to this position: by a legal move, by two cards that were mixed up all along, or as it lies."""
    if key_of(position) == key_of(game.position):
        if game.warning:
            game.apply(PutBack())
    elif (pair := swap_between(game.position, position)) and not game.warning and _holds_with(game, pair):
        game.apply(Renamed(pair))
    elif move := move_between(game.position, position):
        game.apply(Moved(move))
    else:
        game.apply(ReadAnew(position))
    game.apply(Tidied(position))


def play_on(game: Game, position: Position) -> None:
    """Enter the illegal move as it was left standing, and then the move that has led from there to this position."""
    assert game.warning and game.warning.fouled
    left = table_left_by(game.position, game.warning.fouled).position(position.rules)
    if left and move_between(left, position):
        game.apply(PlayedOn(left))
        go_to(game, position)
        return
    lift = PhysicalBoard.of(left).one_move_to(PhysicalBoard.of(position)) if left else None
    if left and lift and (foul := left.check(lift)):
        game.apply(PlayedOn(left))
        game.apply(Fouled(lift, foul.rule))
    game.apply(PlayedOn(position))


def swap_between(one: Position, other: Position) -> tuple[Card, Card] | None:
    """Return the two cards whose exchange makes `other` of `one`, if there are two such."""
    these, those = PhysicalBoard.of(one), PhysicalBoard.of(other).tidied_like(PhysicalBoard.of(one))
    if list(map(len, these.piles)) != list(map(len, those.piles)):
        return None
    changed = sorted(was for was, now in zip(sum(these.piles, ()), sum(those.piles, ()), strict=True) if was != now)
    return (changed[0], changed[1]) if len(changed) == 2 else None


def _holds_with(game: Game, pair: tuple[Card, Card]) -> bool:
    """Return whether every move so far would have been legal with those cards' names exchanged."""
    made = [entry for entry in game.entries if isinstance(entry.event, Moved)]
    return all(move_between(exchanged(entry.before, pair), exchanged(entry.after, pair)) for entry in made)
