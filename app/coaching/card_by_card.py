"""A run that is moved one card at a time, and how far the table has come with it."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace
from itertools import accumulate

from ...engine.cards import Card
from ...engine.moves import HOME, Move
from ...engine.physical_board import PhysicalBoard
from ...engine.plans import Step
from ...engine.position import Position
from ...engine.runs import card_by_card
from ...engine.state import key_of

MOST_POSITIONS = 500  # that are searched for new steps, which takes a tenth of a second or so


@dataclass(frozen=True)
class CardByCard:
    run: Move
    steps: tuple[Move, ...]
    positions: tuple[Position, ...]  # before each step, and after the last
    made: int = 0  # how many of the steps
    earlier: int = 0  # steps that were made before these were planned

    @classmethod
    def of(cls, start: Position, run: Move) -> CardByCard | None:
        """Return None for a single card, and for a run that may move only by the relaxed rule."""
        steps = card_by_card(start, run) if len(run.cards) > 1 else ()
        return cls(run, steps, _along(start, steps)) if steps else None

    @property
    def number(self) -> int:
        """The next step's number, from 1."""
        return self.earlier + self.made + 1

    @property
    def is_done(self) -> bool:
        return self.made == len(self.steps)

    def advanced(self) -> CardByCard:
        return replace(self, made=self.made + 1)

    def followed_to(self, position: Position) -> CardByCard | None:
        """Return the steps that lead on from the table as it lies, or None if the player has left the run.

        A player who takes a free cell in place of an empty column, or the reverse, is given new steps.
        """
        keys = [key_of(each) for each in self.positions]
        if key_of(position) in keys:
            return replace(self, made=keys.index(key_of(position)))
        steps = _steps_between(position, self.positions[-1], self.run.cards)
        return CardByCard(self.run, steps, _along(position, steps), earlier=self.number) if steps else None

    def next_step(self, position: Position) -> Move:
        """Return the step on the table as it lies, whichever free cells and empty columns the player has taken."""
        return Step.of(self.positions[self.made], self.steps[self.made]).move(position)


def _along(start: Position, steps: tuple[Move, ...]) -> tuple[Position, ...]:
    return tuple(accumulate(steps, Position.after, initial=start))


def _steps_between(start: Position, end: Position, cards: tuple[Card, ...]) -> tuple[Move, ...]:
    """Return the fewest moves of these cards, one at a time, that lead to `end`. There are none if it is far off."""
    now, then = PhysicalBoard.of(start).supports, PhysicalBoard.of(end).supports
    if any(now[card] != then[card] for card in now if card not in cards):
        return ()
    ways: deque[tuple[Position, tuple[Move, ...]]] = deque([(start, ())])
    reached = {key_of(start)}
    while ways and len(reached) < MOST_POSITIONS:
        position, steps = ways.popleft()
        for move in position.legal_moves():
            if len(move.cards) == 1 and move.cards[0] in cards and move.target != HOME:
                after = position.after(move)
                if key_of(after) == key_of(end):
                    return (*steps, move)
                if key_of(after) not in reached:
                    reached.add(key_of(after))
                    ways.append((after, (*steps, move)))
    return ()
