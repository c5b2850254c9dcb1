"""Replaying written moves, which do not say which cards go home unwritten, or how many go to an empty column.

Every reading of the text is followed for as long as it is legal, the likeliest first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from .moves import CELLS, COLUMNS, HOME, Move
from .position import Position
from .safe_moves import safe_moves
from .state import key_of
from .turns import move_between

MOST_READINGS = 60  # that are followed side by side
AutomaticMoves = Callable[[Position], list[Move]]


@dataclass(frozen=True)
class Replay:
    history: tuple[Position, ...]
    moves: tuple[Move | None, ...]  # between those positions; None where the text gave a new board
    refusal: str = ""  # names the first illegal move, at which the replay stopped
    after_fouls: tuple[Position, ...] = ()  # the new boards that the text puts down to an illegal move


def microsoft_moves(position: Position) -> list[Move]:
    """Return what Microsoft FreeCell sends home by itself: aces, twos, and cards that none still out could lie on."""
    tops = ((card, place) for place in (*COLUMNS, *CELLS) for card in position.pile(place)[-1:])
    return [
        Move((card,), place, HOME)
        for card, place in tops
        if position.foundations[card.suit] + 1 == card.rank
        and card.rank <= max(2, 1 + min(position.foundations[suit] for suit in ((0, 3) if card.red else (1, 2))))
    ]


def _no_moves(position: Position) -> list[Move]:
    return []


@dataclass(frozen=True, eq=False, repr=False)
class _Reading:
    """One way to take the text so far."""

    automatic: AutomaticMoves
    position: Position
    move: Move | None = None  # that led here
    earlier: _Reading | None = None

    def after(self, move: Move) -> _Reading:
        return _Reading(self.automatic, self.position.after(move), move, self)

    def with_automatic_moves(self) -> _Reading:
        reading = self
        while homeward := self.automatic(reading.position):
            reading = reading.after(homeward[0])
        return reading

    def followed_by(self, word: str, shortest_first: bool) -> Iterator[_Reading]:
        try:
            move = self.position.move(word)
        except ValueError:
            return
        open_ended = len(word) == 2 and move.target in COLUMNS and not self.position.pile(move.target)
        starts = range(len(move.cards) if open_ended else 1)
        for start in reversed(starts) if shortest_first else starts:
            if not self.position.check(part := replace(move, cards=move.cards[start:])):
                yield self.after(part).with_automatic_moves()


class Replayer:
    def __init__(self, start: Position, shortest_first: bool) -> None:
        """With `shortest_first`, two places that lead to an empty column most likely mean a single card."""
        self._shortest_first = shortest_first
        self._begin(_Reading(_no_moves, start))

    @property
    def position(self) -> Position:
        """Return where the likeliest reading has led."""
        return self._readings[0].position

    @property
    def may_be_won(self) -> bool:
        return self._best().position.won

    def play(self, word: str) -> str | None:
        """Make the move. If no reading allows it, change nothing and return the reason."""
        longer = [one for reading in self._readings for one in reading.followed_by(word, self._shortest_first)]
        if not longer:
            return _why_not(self.position, word)
        self._keep(longer)
        return None

    def reach(self, board: Position) -> bool:
        """Go on from the board if the moves have led to it or to one move short of it, and return whether they have."""
        if there := next((one for one in self._readings if key_of(one.position) == key_of(board)), None):
            self._begin(_Reading(_no_moves, board, there.move, there.earlier))
        elif move := move_between(self.position, board):
            self._begin(_Reading(_no_moves, board, move, self._readings[0]))
        return bool(there or move)

    def jump_to(self, board: Position) -> None:
        """Go on from a board that no move leads to."""
        self._begin(_Reading(_no_moves, board, None, self._best()))

    def replay(self, refusal: str = "") -> Replay:
        steps = [self._readings[0] if refusal else self._best()]
        while earlier := steps[-1].earlier:
            steps.append(earlier)
        steps.reverse()
        return Replay(tuple(step.position for step in steps), tuple(step.move for step in steps[1:]), refusal)

    def _begin(self, literal: _Reading) -> None:
        """Some programs make automatic moves as soon as the cards are dealt, and some only after the first move."""
        automatic = [replace(literal, automatic=rule) for rule in (microsoft_moves, safe_moves)]
        self._keep([literal, *(reading.with_automatic_moves() for reading in automatic), *automatic])

    def _keep(self, readings: Iterable[_Reading]) -> None:
        distinct: dict[tuple[AutomaticMoves, Position], _Reading] = {}
        for reading in readings:
            distinct.setdefault((reading.automatic, reading.position), reading)
        self._readings = list(islice(distinct.values(), MOST_READINGS))

    def _best(self) -> _Reading:
        return next((reading for reading in self._readings if reading.position.won), self._readings[0])


def _why_not(position: Position, word: str) -> str:
    try:
        foul = position.check(position.move(word))
    except ValueError as error:
        return str(error)
    assert foul
    return foul.reason
