"""The record of one game: its positions, and what was called on the way."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ...engine.cards import Card, counted
from ...engine.physical_board import PhysicalBoard
from ...engine.position import Position
from ...engine.safe_moves import is_decided
from ...engine.state import key_of
from ...engine.turns import Turn
from .events import Event, clock
from .renaming import renamed
from .timeline import Timeline, timeline_of


def new_name() -> str:
    """Return a name for a game that starts now. Such names sort by age."""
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
    _helped_in: Hashable = field(default=None, init=False, repr=False, compare=False)  # where a hint last counted
    _timeline: tuple[object, Timeline] | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def position(self) -> Position:
        return self.history[-1]

    @property
    def timeline(self) -> Timeline:
        """Return all that has happened. It is worked out again only when the game has changed."""
        version = len(self.log), len(self.history), self.position
        if not self._timeline or self._timeline[0] != version:
            self._timeline = version, timeline_of(self.history, self.log)
        return self._timeline[1]

    @property
    def first_position(self) -> Position:
        return self.timeline.start

    @property
    def move_count(self) -> int:
        """Return the number of moves that were not taken back. A correction or a new reading is no move."""
        return self.timeline.move_count

    @property
    def won(self) -> bool:
        """A decided game is a win, though its last cards may still be on the table."""
        return is_decided(self.position)

    @property
    def over(self) -> bool:
        """Return whether its clock has stopped. Such a game is never resumed."""
        return self.position.won or self.cleared or self.given_up

    def outcome(self) -> str:
        return outcome(self.position, self.given_up, self.move_count, self.seconds, self.illegal_moves, self.played_on)

    def count_hint(self) -> bool:
        """Count help with the present position, and return whether it was new. Help during a warning is free."""
        here = len(self.history), key_of(self.position)
        if self.warning or here == self._helped_in:
            return False
        self.hints, self._helped_in = self.hints + 1, here
        return True

    def length_before(self, table: PhysicalBoard) -> int | None:
        """Return how much of the history stays if the game goes back to this table, or None if it was never there."""
        for length in reversed(range(len(self.history))):
            if PhysicalBoard.of(self.history[length]).key == table.key:
                return length
        return self.sidetracks.get(table.key)

    def go_back(self, length: int, position: Position) -> None:
        self.history[length:] = [position]
        self.sidetracks = {key: before for key, before in self.sidetracks.items() if before <= length}

    def rename(self, names: Mapping[Card, Card]) -> None:
        """Exchange the names of cards that were mixed up all along. Doing so twice restores the record exactly."""
        self.history = renamed(self.history, names)
        self.log = renamed(self.log, names)
        self.warning = renamed(self.warning, names)
        self.sidetracks = {renamed(key, names): before for key, before in self.sidetracks.items()}
        self._timeline = None

    def taken_back(self) -> tuple[Turn, ...]:
        return self.timeline.taken_back


def state_of(last: Position, given_up: bool) -> str:
    """Return the few words for how a game stands, given its last position."""
    if is_decided(last):
        return "Won"
    if given_up:
        return "Given up"
    return "No legal move left" if last.stuck else "Unfinished"


def outcome(last: Position, given_up: bool, moves: int, seconds: float, illegal_moves: int, played_on: bool) -> str:
    mark = ", played on after an illegal move" if played_on else ""
    return f"{state_of(last, given_up)}: {counted(moves, 'move')} in {clock(seconds)}, {illegal_moves} illegal{mark}"
