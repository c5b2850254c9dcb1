"""The migration of games of format 1, which held a history of boards, counters, and a log of what was announced.

What happened is guessed here, and only here, from that log's sentences. The file stays as it is until its game goes on.
"""

import re
from contextlib import suppress
from typing import Annotated, Any

import msgspec

from ...engine.board_text import parse_written
from ...engine.cards import SUIT_NAMES, Card
from ...engine.moves import COLUMNS, HOME, Move
from ...engine.physical_board import PhysicalBoard
from ...engine.position import Position
from ...engine.rules import Rules
from ...engine.state import is_fresh_deal, key_of
from ...engine.turns import move_between
from ...referee.record import events
from ...referee.record.game import Game, standing_of
from ...referee.record.inference import go_to, play_on, swap_between, tidied
from ...referee.record.renaming import exchanged
from .statistics import Summary

Count = Annotated[int, msgspec.Meta(ge=0)]


class _Line(msgspec.Struct):
    """One announcement in the log."""

    event: str
    time: events.Seconds
    board: str | None = None
    cards: Annotated[list[str], msgspec.Meta(min_length=1)] | None = None
    source: str = msgspec.field(default="", name="from")
    to: str = ""
    legal: bool = False
    rule: str = ""
    reason: str = ""
    note: str = ""

    @property
    def move(self) -> Move:
        return Move(tuple(map(Card.parse, self.cards or ())), self.source, self.to)


class _File(msgspec.Struct):
    started: str
    rules: Rules
    seconds: events.Seconds
    hints: Count
    illegal_moves: Count
    played_on: bool
    history: Annotated[list[str], msgspec.Meta(min_length=1)]
    log: list[_Line]
    deal: Count | None = None
    cleared: bool = False
    given_up: bool = False
    warning: _Line | None = None

    def position(self, board: str) -> Position:
        return Position(*parse_written(board), self.rules)


def summary_of(name: str, fields: dict[str, Any]) -> Summary | None:
    """Unless the table was read anew, the history has a position for each move, so the log is not needed."""
    file = msgspec.convert(fields, _File)
    if any(line.note for line in file.log[1:]):
        return Summary.of(game_of(name, fields))
    if len(file.history) == 1 and not any(line.legal for line in file.log):
        return None
    standing = standing_of(file.position(file.history[-1]), file.given_up)
    counts = len(file.history) - 1, file.seconds, file.hints, file.illegal_moves, file.played_on
    return Summary(name, file.started, file.deal, standing, is_fresh_deal(file.position(file.history[0])), *counts)


def game_of(name: str, fields: dict[str, Any]) -> Game:
    file = msgspec.convert(fields, _File)
    history = list(map(file.position, file.history))
    first = file.log[0].board if file.log and file.log[0].event == "position" else None
    game = Game(file.position(first) if first else history[0], (), name, file.started, file.deal)
    for line in file.log:
        game.pass_time(max(0, line.time - game.seconds))
        game = _read(game, line, file.position(line.board) if line.board else None, history)
    # Where the log stops short of the history, the history tells the rest.
    reached = len(game.history)
    is_on_the_way = reached <= len(history) and key_of(history[reached - 1]) == key_of(game.position)
    for position in history[reached:] if is_on_the_way else history[-1:]:
        go_to(game, position)
    game.apply(events.Tidied(history[-1]))
    if file.warning and not game.warning:
        game.apply(_fouled(game.position, file.warning))
    if file.cleared or file.given_up:
        game.apply(events.Ended())
    game.apply(events.CarriedOver(file.hints - game.hints, file.illegal_moves - game.illegal_moves, file.played_on))
    game.pass_time(max(0, file.seconds - game.seconds))
    return game


def _read(game: Game, line: _Line, board: Position | None, history: list[Position]) -> Game:
    """Return the game with this line entered. That is mostly the same object."""
    if line.event in ("hint", "nudge"):
        game.apply(events.Helped("hint", (line.move,)) if line.cards else events.Helped("nudge"))
    elif line.event == "move" and line.rule:
        game.apply(_fouled(game.position, line))
    elif line.event == "move":
        _move_to(game, board or _position_after(game.position, line.move, history))
    elif line.event == "undo" and board:
        _go_back(game, board)
    elif line.event == "position" and board:
        if line.note.startswith(("I had mixed up", "The cards have their earlier names")):
            return _corrected(game, board, line.note)
        if game.warning and "overruled" in line.note:
            game.apply(events.Overruled(board))
        elif game.warning and line.note.startswith("Playing on"):
            play_on(game, board)
        elif line.note or key_of(board) != key_of(game.position):  # Otherwise the game was only resumed.
            go_to(game, board)
    return game


def _cards_in(sentence: str) -> list[Card]:
    return [Card.parse(name) for name in re.findall(r"(?:10|[2-9AJQK])[♣♦♥♠]", sentence)]


def _fouled(position: Position, line: _Line) -> events.Fouled:
    """Tidying was not logged, so the move's places are taken from where its cards lie."""
    move, named = line.move, _cards_in(line.reason)
    other = next((card for card in named if card not in move.cards), None)
    is_swap = "changed places" in line.reason
    is_onto_other = is_swap or line.rule in ("wrong-colour", "wrong-rank", "cell-occupied")
    target = position.place_of(other) if other is not None and is_onto_other else move.target
    suit = next((suit for suit, name in enumerate(SUIT_NAMES) if f"foundation of {name}" in line.reason), None)
    move = Move(move.cards, position.place_of(move.cards[0]), target)
    return events.Fouled(move, line.rule, suit, other if is_swap else None)


def _move_to(game: Game, after: Position) -> None:
    """A move that was called legal is a move, even if it was a long run that had been excused."""
    table = PhysicalBoard.of(after)
    game.apply(events.Tidied(tidied(game.position, table)))
    if move := move_between(game.position, after) or PhysicalBoard.of(game.position).one_move_to(table):
        game.apply(events.Moved(move))
    go_to(game, after)


def _go_back(game: Game, position: Position) -> None:
    """If the game was never there, several moves were made behind one hand, and not in the order that the log has."""
    earlier = list(enumerate(reversed(game.history)))
    same = (turns for turns, old in earlier if key_of(old) == key_of(position))
    near = (turns for turns, old in earlier[1:] if move_between(old, position))
    if turns := next(same, None) or (key_of(position) != key_of(game.position) and next(near, 0)):
        game.apply(events.TookBack(turns))
    go_to(game, position)


def _corrected(game: Game, position: Position, note: str) -> Game:
    """The first release logged a correction as it happened. Later ones gave the whole log the right names."""
    if pair := swap_between(game.position, position):
        game.apply(events.Renamed(pair))
    elif len(named := _cards_in(note)) == 2:
        with suppress(ValueError):  # Then the names stay right, and only the mention of the correction is left out.
            pair = named[0], named[1]
            misread = [*exchanged(game.events, pair), events.Renamed(pair, time=game.seconds)]
            return Game(exchanged(game.start, pair), misread, game.name, game.started, game.deal)
    return game


def _position_after(position: Position, move: Move, history: list[Position]) -> Position:
    """Return the position after a move that the first release logged without its board, and with untidied places."""
    known = set(map(key_of, history))
    reached = [
        (key_of(after) in known, legal.target == move.target, after)
        for legal in position.legal_moves()
        if legal.cards == move.cards
        and (legal.target in COLUMNS, legal.target == HOME) == (move.target in COLUMNS, move.target == HOME)
        and (after := position.after(legal))
    ]
    return max(reached, key=lambda choice: choice[:2])[2] if reached else position
