"""A plan as a person would follow it: one goal after another."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from .cards import Card, counted
from .moves import COLUMNS, HOME, Move
from .plans import Step, replay
from .position import Position
from .state import key_of

Goal = Literal["dig", "empty", "home", "finish"]
FAR_OFF = 5  # moves; a goal that is nearer than this to a greater one is only a step on the way there
LAST_WORK = 2  # moves that send no card home; with fewer left after a goal, it is part of the finish


@dataclass(frozen=True)
class Stage:
    """`dig` a card out and send it home, `empty` a column, send `home` a card that is free already, or `finish`."""

    goal: Goal
    moves: tuple[Move, ...]  # to the goal, and then those of the cards that follow home
    moves_to_goal: int
    card: Card | None = None  # for `dig` and `home`
    place: str | None = None  # where that card lies, or the column to empty

    @property
    def headline(self) -> str:
        return {
            "dig": f"Work on column {self.place}",
            "empty": f"Empty column {self.place}",
            "home": "Look at the foundations",
            "finish": "The win is in sight",
        }[self.goal]

    @property
    def detail(self) -> str:
        return f"{self._outlook[0].upper()}{self._outlook[1:]}."

    @property
    def _outlook(self) -> str:
        moves = counted(self.moves_to_goal, "move")
        if self.card:
            return f"the {self.card.name} can " + (f"be out in {moves}" if self.goal == "dig" else "go home")
        if self.goal == "empty":
            return f"it can be done in {moves}"
        return f"after {moves}, all can go straight home" if self.moves_to_goal else "all can go straight home"

    @property
    def text(self) -> str:
        """`Work on column 3: the A♦ can be out in 5 moves.`"""
        return f"{self.headline}: {self._outlook}."


def stages(position: Position, plan: Sequence[Move]) -> tuple[Stage, ...]:
    """A winning plan, cut at its goals. A goal depends on no earlier move, so it stays while the plan is followed."""
    positions = list(accumulate(plan, Position.after, initial=position))
    work = [index for index, move in enumerate(plan) if move.target != HOME]
    decided_at = work[-1] + 1 if work else 0
    dug = [
        index + 1
        for index in work
        if plan[index + 1].target == HOME and plan[index + 1].source == plan[index].source in COLUMNS
    ]
    emptied = [
        index
        for index in work
        if plan[index].source in COLUMNS
        and not positions[index + 1].pile(plan[index].source)
        and min([later for later in dug if later > index] + [decided_at]) - index >= FAR_OFF
    ]
    goals: dict[int, Goal] = {0: "home"} if work and work[0] > 0 else {}
    goals.update((index, "empty") for index in emptied)
    goals.update((index, "dig") for index in dug)
    goals = _fewer(goals, plan, work)
    found, start = [], 0
    for index, goal in sorted(goals.items()):
        end = next((later for later in work if later > index), index + 1)
        card = None if goal == "empty" else plan[index].cards[0]
        place = positions[start].place_of(card) if card else plan[index].source
        found.append(Stage(goal, tuple(plan[start:end]), index + 1 - start, card, place))
        start = end
    if plan[start:]:
        found.append(Stage("finish", tuple(plan[start:]), max(0, decided_at - start)))
    return tuple(found)


def _fewer(goals: dict[int, Goal], plan: Sequence[Move], work: list[int]) -> dict[int, Goal]:
    """Without those that are on the way to a deeper card of the same column, or to the finish."""
    kept: dict[int, Goal] = {}
    for index in sorted(goals, reverse=True):
        following = min(kept, default=None)
        on_the_way = following and plan[following].source == plan[index].source and following - index <= FAR_OFF
        if not on_the_way and (goals[index] == "home" or sum(later > index for later in work) >= LAST_WORK):
            kept[index] = goals[index]
    return kept


def goal_by_goal(position: Position, plan: Sequence[Step]) -> tuple[Step, ...]:
    """The same steps, with each one put off until the next card to go home needs it.

    A search works on several columns by turns, since the order is all the same to it.
    """
    ordered: list[Step] = []
    waiting: list[Step] = []
    for step in plan:
        waiting.append(step)
        if step.onto != "home":
            continue
        needed, waiting = waiting, []
        end = key_of(replay(position, needed)[1]) if len(needed) > 1 else None
        for index in reversed(range(len(needed) - 1)):
            without = needed[:index] + needed[index + 1 :]
            moves, reached = replay(position, [*without, needed[index], *waiting])
            if len(moves) == len(needed) + len(waiting) and key_of(reached) == end:
                needed, waiting = without, [needed[index], *waiting]
        ordered += needed
        position = replay(position, needed)[1]
    return (*ordered, *waiting)
