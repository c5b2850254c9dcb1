"""One game. Its first position and its events are the record, and `apply` derives the rest from them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from datetime import UTC, datetime
from itertools import pairwise
from typing import Literal

from msgspec.structs import replace

from ...engine import notation
from ...engine.moves import Move
from ...engine.plans import Step
from ...engine.position import Position
from ...engine.safe_moves import is_decided
from ...engine.state import is_fresh_deal, key_of
from ...engine.turns import Turn
from .entry import Entry, table_after, table_left_by
from .events import (
    CarriedOver,
    Ended,
    Fouled,
    GameEvent,
    Helped,
    Moved,
    Overruled,
    PlayedOn,
    PutBack,
    ReadAnew,
    Renamed,
    Restarted,
    Tidied,
    TookBack,
)
from .renaming import exchanged

NAME_PATTERN = "%Y%m%d-%H%M%S-%f"  # of the time at which a game began, in UTC, so that names sort by age
Standing = Literal["won", "given-up", "stuck", "unfinished"]


class Game:
    def __init__(
        self,
        start: Position,
        events: Iterable[GameEvent] = (),
        name: str = "",
        started: str = "",
        deal: int | None = None,
        seconds: float = 0.0,
    ) -> None:
        """Raise ValueError if the events do not fit each other."""
        self.name = name or datetime.now(UTC).strftime(NAME_PATTERN)
        self.started = started or datetime.now().astimezone().isoformat(timespec="seconds")
        self.deal = deal  # its number, if it was laid out by one
        self.start, self.seconds = start, 0.0  # The clock leaves pauses out.
        self.events: list[GameEvent] = []  # as they were entered, and as they are saved
        self.entries: list[Entry] = []  # what a replay shows, with each card under its latest name
        self.history = [start]  # the way to the present position, which is the last
        self.turns: list[Turn] = []  # between those positions
        self.taken_back: list[Turn] = []
        self.warning: Entry | None = None  # the illegal move whose cards have not gone back
        self._helped_in: set[Hashable] = set()  # the keys of positions
        self._help_here: list[Helped] = []  # that was given in the present position
        self._hinted: list[Step] = []  # the moves that the last hint named and that are still to be made
        self._carried_over, self._has_ended = CarriedOver(), False
        for event in events:
            self.apply(event)
        self.seconds = max(self.seconds, seconds)

    @property
    def position(self) -> Position:
        return self.history[-1]

    @property
    def first_position(self) -> Position:
        """Return the start as it is now known, after any corrections."""
        return self.history[0]

    @property
    def is_untouched_deal(self) -> bool:
        return not self.turns and is_fresh_deal(self.position)

    @property
    def move_count(self) -> int:
        """Return the number of moves that were not taken back. A correction or a new reading is no move."""
        return self.turns[-1].number if self.turns else 0

    @property
    def hints(self) -> int:
        """Return the number of positions in which any help was taken."""
        return len(self._helped_in) + self._carried_over.hints

    @property
    def illegal_moves(self) -> int:
        return self._count(Fouled, PlayedOn) + self._carried_over.illegal_moves

    @property
    def played_on(self) -> bool:
        """Return whether an illegal move was ever left standing."""
        return bool(self._count(PlayedOn)) or self._carried_over.played_on

    @property
    def is_decided(self) -> bool:
        """Return whether all that is left can go straight home. That counts as a win."""
        return is_decided(self.position)

    @property
    def over(self) -> bool:
        """Return whether its clock has stopped. Such a game is never resumed."""
        return self.position.won or self._has_ended

    @property
    def standing(self) -> Standing:
        return standing_of(self.position, self._has_ended)

    def notation(self) -> str:
        numbers = pairwise([0, *(turn.number for turn in self.turns)])
        moved_to = [position for position, (old, new) in zip(self.history[1:], numbers, strict=True) if new > old]
        return notation.write(self.history, moved_to)

    def copy(self) -> Game:
        return Game(self.start, self.events, self.name, self.started, self.deal, self.seconds)

    def pass_time(self, seconds: float) -> None:
        self.seconds += seconds

    def apply(self, event: GameEvent) -> None:
        """Enter an event at the clock's time, or at its own if that is later. One that tells nothing new is dropped."""
        if not self._is_news(event):
            return
        self.seconds = max(self.seconds, event.time)
        event, now = replace(event, time=round(self.seconds, 1)), self.position
        match event:
            case Moved(move):
                self._advance(Entry(event, now, _position_after(now, move), self.move_count + 1))
            case Tidied(position) if key_of(position) == key_of(now):
                self.history[-1] = position
            case Fouled():
                self._warn(event)
            case PutBack() if self.warning:
                self.warning = None
                self.entries.append(Entry(event, now, now))
            case Overruled(position) | PlayedOn(position) if self.warning:
                self.entries.remove(self.warning)
                self._advance(Entry(event, now, position, self.move_count + 1, self.warning.fouled))
            case TookBack(turns) if turns <= len(self.turns):
                self._go_back(turns)
                self.entries.append(Entry(event, now, self.position, self.move_count))
            case ReadAnew(position):
                self._advance(Entry(event, now, position))
            case Restarted(position) if not self.turns:
                self.history[0] = position
                self.entries.append(Entry(event, now, position))
            case Renamed():
                self._rename(event)
            case Helped():
                self._note_help(event)
            case Ended():
                self._has_ended, self.warning = True, None
            case CarriedOver():
                self._carried_over = event
            case _:
                raise ValueError(f"The game cannot go on with {event}.")
        self.events.append(event)

    def _is_news(self, event: GameEvent) -> bool:
        """Help during a warning is free, and so it is left out as well."""
        if isinstance(event, Helped):
            return not self.warning and replace(event, time=0.0) not in self._help_here
        return not (isinstance(event, Tidied) and event.position == self.position)

    def _count(self, *kinds: type[GameEvent]) -> int:
        return sum(isinstance(entry.event, kinds) for entry in self.entries)

    def _advance(self, entry: Entry) -> None:
        step = Step.of(entry.before, entry.move) if entry.move else None
        was_hinted = step in self._hinted or any(_begins_run(entry.move, told.moves) for told in self._help_here)
        was_shown = any(told.kind in ("winning-moves", "variation") for told in self._help_here)
        self._hinted = [later for later in self._hinted if later != step] if step in self._hinted else []
        self.turns.append(Turn(entry.number or self.move_count, entry.before, entry.after, was_hinted, was_shown))
        self.history.append(entry.after)
        self.entries.append(entry)
        self.warning, self._help_here = None, []

    def _go_back(self, turns: int) -> None:
        self.taken_back += self.turns[-turns:]
        del self.turns[-turns:], self.history[-turns:]
        self.warning, self._help_here, self._hinted = None, [], []

    def _warn(self, fouled: Fouled) -> None:
        """A foul that leaves the table as the open one does is that same foul, which was read once more."""
        now, open_foul, table = self.position, self.warning, table_left_by(self.position, fouled)
        if open_foul and open_foul.fouled and table_left_by(open_foul.before, open_foul.fouled).key == table.key:
            self.entries.remove(open_foul)
        self.warning = Entry(fouled, now, now, fouled=fouled)
        self.entries.append(self.warning)

    def _note_help(self, helped: Helped) -> None:
        now = self.position
        self._helped_in.add(key_of(now))
        self._help_here.append(replace(helped, time=0.0))
        self.entries.append(Entry(helped, now, now))
        if helped.moves:
            self._hinted, position = [], now
            for move in helped.moves:
                self._hinted.append(Step.of(position, move))
                position = table_after(position, move).position(now.rules) or position

    def _rename(self, renamed: Renamed) -> None:
        derived = self.entries, self.history, self.turns, self.taken_back, self.warning
        self.entries, self.history, self.turns, self.taken_back, self.warning = exchanged(derived, renamed.cards)
        self.entries.append(Entry(renamed, self.position, self.position))


def standing_of(last: Position, has_ended: bool) -> Standing:
    if is_decided(last):
        return "won"
    return "given-up" if has_ended else "stuck" if last.stuck else "unfinished"


def _position_after(position: Position, move: Move) -> Position:
    """The move need not be legal here, since a long run is excused if it was short enough when it really moved."""
    after = table_after(position, move).position(position.rules)
    if not after or not set(move.cards) <= set(position.pile(move.source)):
        raise ValueError(f"There is no move of {move.describe()}.")
    return after


def _begins_run(move: Move | None, told: tuple[Move, ...]) -> bool:
    """Return whether the move is the first step of a hinted run that goes card by card."""
    return bool(move and told and move.cards == told[0].cards[-1:] != told[0].cards)
