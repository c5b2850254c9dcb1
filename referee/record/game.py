"""The record of one game: its positions, and what was called on the way."""

import re
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

from ...engine.cards import Card, counted
from ...engine.moves import COLUMNS, Move
from ...engine.physical_board import PhysicalBoard
from ...engine.position import Position
from ...engine.review import Turn
from ...engine.safe_moves import is_decided
from ...engine.state import key_of
from .events import Event, clock

_CARD_NAME = re.compile(r"(?:10|[2-9AJQK])[♣♦♥♠]")


def new_name() -> str:
    """Names sort by age."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"


@dataclass
class Game:
    history: list[Position]  # the present position is the last
    name: str = field(default_factory=new_name)
    started: str = field(default_factory=lambda: datetime.now().astimezone().isoformat(timespec="seconds"))
    seconds: float = 0.0  # played, pauses left out
    log: list[Event] = field(default_factory=list)  # timed by `seconds`
    hints: int = 0  # nudges too
    illegal_moves: int = 0
    played_on: bool = False  # an illegal move was left standing
    warning: Event | None = None  # the illegal move whose cards have not gone back
    deal: int | None = None  # its number, if it was laid out by one
    cleared: bool = False  # it was decided, and the cards were scooped up
    given_up: bool = False
    # Several moves behind one hand may have come in another order than the history has. These are the
    # positions of those other orders, each with the length of the history before it.
    sidetracks: dict[Hashable, int] = field(default_factory=dict)

    @property
    def position(self) -> Position:
        return self.history[-1]

    @property
    def won(self) -> bool:
        """A decided game is a win, though its last cards may still be on the table."""
        return is_decided(self.position)

    @property
    def over(self) -> bool:
        """Its clock has stopped, and it is never resumed."""
        return self.position.won or self.cleared or self.given_up

    def outcome(self) -> str:
        moves = len(self.history) - 1
        return outcome(self.position, self.given_up, moves, self.seconds, self.illegal_moves, self.played_on)

    def length_before(self, table: PhysicalBoard) -> int | None:
        """How much of the history stays if the game goes back to this table; None if it was never there."""
        for length in reversed(range(len(self.history))):
            if PhysicalBoard.of(self.history[length]).key == table.key:
                return length
        return self.sidetracks.get(table.key)

    def go_back(self, length: int, position: Position) -> None:
        self.history[length:] = [position]
        self.sidetracks = {key: before for key, before in self.sidetracks.items() if before <= length}

    def rename(self, names: Mapping[Card, Card]) -> None:
        """Some cards were mistaken for each other all along. Renaming them back restores the record exactly."""
        self.history = _renamed(self.history, names)
        self.log = _renamed(self.log, names)
        self.warning = _renamed(self.warning, names)
        self.sidetracks = {_renamed(key, names): before for key, before in self.sidetracks.items()}

    def timeline(self) -> list[Event]:
        """The log, with the game's position after each event in its `position`."""
        known = {key_of(position) for position in self.history}
        events, now = [], self.history[0]
        for event in self.log:
            if event.kind == "move" and event.move and not event.foul and not event.position:
                now = _after(now, event.move, known)
            now = event.position or now
            events.append(replace(event, position=now))
        return events

    def taken_back(self) -> Iterator[Turn]:
        """The legal moves that the log has and the history has lost."""
        standing = set(pairwise(map(key_of, self.history)))
        path = self.history[:1]
        for event in self.timeline():
            assert event.position
            before, after = path[-1], event.position
            if key_of(after) == key_of(before):
                continue
            if event.kind == "move" and (key_of(before), key_of(after)) not in standing:
                yield Turn(len(path), before, after)
            elif event.kind == "undo":
                earlier = [length for length, position in enumerate(path) if key_of(position) == key_of(after)]
                del path[earlier[-1] if earlier else -1 :]
            path.append(after)


def outcome(last: Position, given_up: bool, moves: int, seconds: float, illegal_moves: int, played_on: bool) -> str:
    if is_decided(last):
        state = "Won"
    elif given_up:
        state = "Given up"
    else:
        state = "No legal move left" if last.stuck else "Unfinished"
    mark = ", played on after an illegal move" if played_on else ""
    return f"{state}: {counted(moves, 'move')} in {clock(seconds)}, {illegal_moves} illegal{mark}"


def _after(position: Position, move: Move, known: set[Hashable]) -> Position:
    """For a logged move without its board. Tidying is not logged, so the move's places may have shifted."""
    reached = [
        (key_of(after) in known, legal.target == move.target, after)
        for legal in position.legal_moves()
        if legal.cards == move.cards
        and (legal.target in COLUMNS, legal.target == "h") == (move.target in COLUMNS, move.target == "h")
        and (after := position.after(legal))
    ]
    return max(reached, key=lambda choice: choice[:2])[2] if reached else position


def _renamed(value: Any, names: Mapping[Card, Card]) -> Any:
    match value:
        case Card():
            return names.get(value, value)
        case str():
            return _CARD_NAME.sub(lambda name: _renamed(Card.parse(name[0]), names).name, value)
        case tuple() | list() | frozenset():
            return type(value)(_renamed(part, names) for part in value)
        case Position():  # one that would have a wrong card on a foundation stays as it is
            return PhysicalBoard.of(value).renamed(names).position(value.rules) or value
        case Move():
            return replace(value, cards=_renamed(value.cards, names))
        case Event():
            return replace(
                value,
                position=_renamed(value.position, names),
                move=_renamed(value.move, names),
                foul=value.foul and replace(value.foul, reason=_renamed(value.foul.reason, names)),
                extra={key: _renamed(part, names) for key, part in value.extra.items()},
            )
    return value
