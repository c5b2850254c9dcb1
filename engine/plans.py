"""Moves named by their cards, so that a plan holds whichever free cell or gap the player chooses."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from .cards import Card
from .moves import CELLS, COLUMNS, HOME, Move
from .position import Position
from .state import key_of


class Step(NamedTuple):
    card: Card  # the most buried of the cards that move
    onto: Card | str  # a card, or "column" (an empty one), "cell" or "home"

    @classmethod
    def of(cls, position: Position, move: Move) -> "Step":
        if move.target not in COLUMNS:
            return cls(move.cards[0], "home" if move.target == HOME else "cell")
        pile = position.pile(move.target)
        return cls(move.cards[0], pile[-1] if pile else "column")

    def move(self, position: Position) -> Move:
        """Return the move that it means there, legal or not. Raise ValueError if it means none."""
        source = position.place_of(self.card)
        pile = position.pile(source)
        if isinstance(self.onto, Card):
            targets = [column for column in COLUMNS if position.pile(column)[-1:] == (self.onto,)]
        elif self.onto == "home":
            targets = [HOME]
        else:
            targets = [place for place in (CELLS if self.onto == "cell" else COLUMNS) if not position.pile(place)]
        if not targets:
            raise ValueError(f"There is no such place for {self.card.name}.")
        return Move((self.card,) if source == HOME else pile[pile.index(self.card) :], source, targets[0])

    def is_done(self, position: Position) -> bool:
        """Return whether the card lies where this step would put it."""
        place = position.place_of(self.card)
        if place not in COLUMNS:
            return place == HOME or self.onto == "cell"
        pile = position.pile(place)
        return self.onto == ("column", *pile)[pile.index(self.card)]


Plan = tuple[Step, ...]


def replay(position: Position, steps: Iterable[Step]) -> tuple[tuple[Move, ...], Position]:
    """Return the moves of the steps up to the first that is not legal, and the position that they reach."""
    moves = []
    for step in steps:
        try:
            move = step.move(position)
            position = position.after(move)
        except ValueError:
            break
        moves.append(move)
    return tuple(moves), position


def still_needed(position: Position, steps: Iterable[Step]) -> Plan | None:
    """Return the steps that are not done already, if they win. A move home waits while its card is covered."""
    made: list[Step] = []
    waiting: list[Step] = []
    for step in steps:
        waiting.append(step)
        while ready := next((one for one in waiting if one.onto != "home" or _can_go_home(position, one.card)), None):
            waiting.remove(ready)
            if not ready.is_done(position):
                moves, position = replay(position, [ready])
                if not moves:
                    return None
                made.append(ready)
    return tuple(made) if position.won else None


def _can_go_home(position: Position, card: Card) -> bool:
    """Return whether the card can go home now, or is there."""
    wait = card.rank - 1 - position.foundations[card.suit]
    return wait < 0 or (wait == 0 and position.pile(position.place_of(card))[-1] == card)


class PlanBook:
    """It keeps the shortest known way to the win from each position that has been on one."""

    def __init__(self) -> None:
        self._plans: dict[Hashable, Plan] = {}

    def plan(self, position: Position) -> Plan | None:
        return () if position.won else self._plans.get(key_of(position))

    def learn(self, position: Position, moves: Sequence[Move]) -> None:
        """`moves` lead to the win or to a position with a plan. A plan is only ever replaced by a shorter one."""
        *positions, end = accumulate(moves, Position.after, initial=position)
        plan = self.plan(end)
        assert plan is not None
        for before, move in zip(positions[::-1], moves[::-1], strict=True):
            plan, key = (Step.of(before, move), *plan), key_of(before)
            plan = self._plans[key] = min(self._plans.get(key, plan), plan, key=len)
