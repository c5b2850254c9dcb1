"""A run that is moved one card at a time, and how far the table has come with it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import accumulate

from ...engine.moves import Move
from ...engine.plans import Step
from ...engine.position import Position
from ...engine.runs import card_by_card
from ...engine.state import key_of


@dataclass(frozen=True)
class CardByCard:
    run: Move
    steps: tuple[Move, ...]
    positions: tuple[Position, ...]  # before each step, and after the last
    made: int = 0  # how many of the steps

    @classmethod
    def of(cls, start: Position, run: Move) -> CardByCard | None:
        """Return None for a single card, and for a run that may move only by the relaxed rule."""
        steps = card_by_card(start, run) if len(run.cards) > 1 else ()
        return cls(run, steps, tuple(accumulate(steps, Position.after, initial=start))) if steps else None

    @property
    def is_done(self) -> bool:
        return self.made == len(self.steps)

    def advanced(self) -> CardByCard:
        return replace(self, made=self.made + 1)

    def followed_to(self, position: Position) -> CardByCard | None:
        """Return the same steps as far as the table has come, or None if it has left them."""
        keys = [key_of(each) for each in self.positions]
        return replace(self, made=keys.index(key_of(position))) if key_of(position) in keys else None

    def next_step(self, position: Position) -> Move:
        """Return the step on the table as it lies, whichever free cells and empty columns the player has taken."""
        return Step.of(self.positions[self.made], self.steps[self.made]).move(position)
