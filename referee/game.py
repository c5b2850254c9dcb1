"""The record of one game: its positions, and what was called on the way."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ..engine.cards import Card, counted
from ..engine.physical_board import PhysicalBoard
from ..engine.position import Position
from .events import Event, clock


@dataclass
class Game:
    history: list[Position]  # the present position is the last
    name: str = field(default_factory=lambda: f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}")  # sorts by age
    started: str = field(default_factory=lambda: datetime.now().astimezone().isoformat(timespec="seconds"))
    seconds: float = 0.0  # played, pauses left out
    log: list[Event] = field(default_factory=list)  # timed by `seconds`
    hints: int = 0
    illegal_moves: int = 0
    played_on: bool = False  # an illegal move was left standing
    # Several moves behind one hand may have come in another order than the history has. These are the
    # positions of those other orders, each with the length of the history before it.
    sidetracks: dict[Hashable, int] = field(default_factory=dict)

    @property
    def position(self) -> Position:
        return self.history[-1]

    def outcome(self) -> str:
        state = "Won" if self.position.won else "No legal move left" if self.position.stuck else "Unfinished"
        mark = ", played on after an illegal move" * self.played_on
        moves = counted(len(self.history) - 1, "move")
        return f"{state}: {moves} in {clock(self.seconds)}, {self.illegal_moves} illegal{mark}"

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
        """Two cards were mistaken for each other all along."""
        renamed = (PhysicalBoard.of(old).renamed(names).position(old.rules) for old in self.history)
        self.history = [position for position in renamed if position]
        self.sidetracks.clear()
