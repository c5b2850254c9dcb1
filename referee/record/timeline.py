"""A game's log, sorted out into the one account that the replay, the review and the statistics all use.

The log holds what the referee announced at the time. Later news can change what an announcement meant: a warning is
overruled, or two cards turn out to have been mistaken for each other all along.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...engine.cards import Card, names
from ...engine.fouls import Foul
from ...engine.moves import COLUMNS, HOME, PLACES, Move
from ...engine.physical_board import HOME_PILES, PhysicalBoard
from ...engine.plans import Step
from ...engine.position import Position
from ...engine.state import key_of
from ...engine.turns import Turn, move_between
from .events import Event
from .renaming import renamed

# `foul` is an illegal move that left the game as it was, and `played-on` one that was left standing.
Kind = Literal["move", "foul", "overruled", "played-on", "put-back", "take-back", "reading", "correction", "hint"]
CORRECTION_NOTES = ("I had mixed up", "The cards have their earlier names")


@dataclass(frozen=True)
class Entry:
    """One thing that happened in a game."""

    kind: Kind
    time: float  # in seconds of play
    before: Position
    after: Position
    move: Move | None = None
    number: int = 0  # of a move that the game went on from, counted from 1; of a take-back, the moves that stayed
    foul: Foul | None = None
    text: str = ""  # of a hint, a reading or a correction


@dataclass(frozen=True)
class Timeline:
    start: Position
    entries: tuple[Entry, ...]
    turns: tuple[Turn, ...]  # the way from the start to the present position
    taken_back: tuple[Turn, ...]

    @property
    def move_count(self) -> int:
        return self.turns[-1].number if self.turns else 0

    @property
    def positions(self) -> list[Position]:
        return [self.start, *(turn.after for turn in self.turns)]


def timeline_of(history: Sequence[Position], log: Sequence[Event]) -> Timeline:
    """Return what happened, by the log. Where the log stops short of the history, the history tells the rest."""
    first = log[0].position if log and log[0].kind == "position" else None
    reader = _LogReader(first or history[0], {key_of(position) for position in history})
    for event in log:
        reader.read(event)
    reached = len(reader.turns)
    is_on_the_way = reached < len(history) and key_of(history[reached]) == key_of(reader.now)
    for position in history[reached + 1 :] if is_on_the_way else history[-1:]:
        reader.go_to(position)
    return Timeline(reader.start, tuple(reader.entries), tuple(reader.turns), tuple(reader.taken_back))


class _LogReader:
    def __init__(self, start: Position, known: set[Hashable]) -> None:
        self.start = self.now = start
        self.entries: list[Entry] = []
        self.turns: list[Turn] = []
        self.taken_back: list[Turn] = []
        self._known = known  # the keys of the positions in the game's history
        self._warning: int | None = None  # the index of the foul whose cards have not gone back
        self._hinted: Move | None = None  # in the present position
        self._time = 0.0

    def read(self, event: Event) -> None:
        self._time = event.time
        if event.kind in ("hint", "nudge"):
            self._hint(event)
        elif event.kind == "move" and event.move and event.foul:
            self._foul(event.move, event.foul)
        elif event.kind == "move" and event.move:
            self._advance("move", event.position or _after(self.now, event.move, self._known), event.move)
        elif event.kind == "undo" and event.position:
            self._go_back(event.position)
        elif event.kind == "position" and event.position:
            self._take_up(event.position, str(event.extra.get("note", "")))

    def go_to(self, position: Position, note: str = "") -> None:
        """Enter a change of the table that was not logged as a move, though it may be one."""
        if key_of(position) != key_of(self.now):
            move = move_between(self.now, position)
            self._advance("move" if move else "reading", position, move, text="" if move else note)

    @property
    def _move_count(self) -> int:
        return self.turns[-1].number if self.turns else 0

    def _hint(self, event: Event) -> None:
        entry = Entry("hint", self._time, self.now, self.now, event.move, text=event.sentence())
        is_repeated = self.entries and replace(self.entries[-1], time=self._time) == entry
        if self._warning is None and not is_repeated:
            self.entries.append(entry)
            self._hinted = event.move or self._hinted

    def _foul(self, move: Move, foul: Foul) -> None:
        if self._warning is None or self.entries[self._warning].move != move:  # a warning is told again on a rereading
            self._warning = len(self.entries)
            self.entries.append(Entry("foul", self._time, self.now, self.now, move, foul=foul))

    def _advance(
        self, kind: Kind, after: Position, move: Move | None, foul: Foul | None = None, text: str = ""
    ) -> None:
        number = self._move_count + bool(move)
        self.entries.append(Entry(kind, self._time, self.now, after, move, number if move else 0, foul, text))
        self.turns.append(Turn(number, self.now, after, bool(move and self._follows_hint(move))))
        self.now, self._warning, self._hinted = after, None, None

    def _follows_hint(self, move: Move) -> bool:
        """Return whether it is the hinted move, or the first step of the hinted run."""
        if not (hinted := self._hinted):
            return False
        return move.cards == hinted.cards[-1:] != hinted.cards or Step.of(self.now, move) == Step.of(self.now, hinted)

    def _go_back(self, position: Position) -> None:
        way = [self.start, *(turn.after for turn in self.turns)]
        latest_first = range(len(way) - 1, -1, -1)
        kept = next((index for index in latest_first if key_of(way[index]) == key_of(position)), None)
        if kept is None:  # several moves were made behind one hand, and not in the order that the log has
            kept = next((index for index in latest_first[1:] if move_between(way[index], position)), len(self.turns))
        is_put_back = self._warning is not None and kept == len(self.turns)
        self.taken_back += self.turns[kept:]
        del self.turns[kept:]
        if key_of(way[kept]) != key_of(position):
            self.turns.append(Turn(self._move_count + bool(move_between(way[kept], position)), way[kept], position))
        kind: Kind = "put-back" if is_put_back else "take-back"
        self.entries.append(Entry(kind, self._time, self.now, position, number=self._move_count))
        self.now, self._warning, self._hinted = position, None, None

    def _take_up(self, position: Position, note: str) -> None:
        is_correction = note.startswith(CORRECTION_NOTES)
        swap = _swap_between(self.now, position)
        if is_correction or (swap and self._warning is None and self._holds_with(swap)):
            # The first release renamed the cards in the history but not in the log.
            self._rename(swap)
            text = note if is_correction else f"I had mixed up {names(sorted(swap))}."
            self.entries.append(Entry("correction", self._time, self.now, self.now, text=text))
        elif key_of(position) == key_of(self.now):
            self._warning = None if note else self._warning
        elif self._warning is not None and "overruled" in note:
            self._let_stand("overruled", position)
        elif self._warning is not None and note.startswith("Playing on"):
            self._play_on(position)
        else:
            self.go_to(position, note)

    def _let_stand(self, kind: Kind, after: Position) -> None:
        assert self._warning is not None
        called, now = self.entries.pop(self._warning), self._time
        self._time = called.time
        self._advance(kind, after, called.move, called.foul)
        self._time = now

    def _play_on(self, position: Position) -> None:
        """Enter the illegal move as it was left standing, and then the move that followed it."""
        assert self._warning is not None
        illegal = self.entries[self._warning].move
        assert illegal
        for between in _tables_after(self.now, illegal):
            legal = move_between(between, position)
            if move := legal or PhysicalBoard.of(between).one_move_to(PhysicalBoard.of(position)):
                self._let_stand("played-on", between)
                self._advance("move" if legal else "played-on", position, move, between.check(move))
                return
        self._let_stand("played-on", position)  # no game can look as the table did, as with two cards in a free cell

    def _holds_with(self, swap: Mapping[Card, Card]) -> bool:
        """Return whether every move so far would have been legal with those cards' names exchanged."""
        made = [entry for entry in self.entries if entry.kind == "move"]
        return all(move_between(renamed(entry.before, swap), renamed(entry.after, swap)) for entry in made)

    def _rename(self, swap: Mapping[Card, Card]) -> None:
        if swap:
            self.start, self.now = renamed(self.start, swap), renamed(self.now, swap)
            self.entries, self.turns = renamed(self.entries, swap), renamed(self.turns, swap)
            self.taken_back = renamed(self.taken_back, swap)


def _swap_between(one: Position, other: Position) -> dict[Card, Card]:
    """Return the two cards whose exchange makes `other` of `one`, or nothing if there are no such two."""
    these, those = PhysicalBoard.of(one), PhysicalBoard.of(other).tidied_like(PhysicalBoard.of(one))
    if list(map(len, these.piles)) != list(map(len, those.piles)):
        return {}
    pairs = zip(sum(these.piles, ()), sum(those.piles, ()), strict=True)
    swap = {was: now for was, now in pairs if was != now}
    return swap if len(swap) == 2 else {}


def _tables_after(position: Position, illegal: Move) -> list[Position]:
    """Return the positions that an illegal move may have left. Two cards that change places are told as a move too."""
    card = illegal.cards[0]
    piles = [tuple(one for one in pile if one not in illegal.cards) for pile in PhysicalBoard.of(position).piles]
    piles[HOME_PILES[card.suit] if illegal.target == HOME else PLACES.index(illegal.target)] += illegal.cards
    moved = PhysicalBoard(tuple(piles)).position(position.rules)
    swapped = [renamed(position, {card: other, other: card}) for other in position.pile(illegal.target)]
    return [table for table in (moved, *swapped) if table and table != position]


def _after(position: Position, move: Move, known: set[Hashable]) -> Position:
    """Return the position after a move that the first release logged without its board.

    Tidying is not logged, so the move's places may have shifted.
    """
    reached = [
        (key_of(after) in known, legal.target == move.target, after)
        for legal in position.legal_moves()
        if legal.cards == move.cards
        and (legal.target in COLUMNS, legal.target == HOME) == (move.target in COLUMNS, move.target == HOME)
        and (after := position.after(legal))
    ]
    return max(reached, key=lambda choice: choice[:2])[2] if reached else position
