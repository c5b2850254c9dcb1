"""A plan as a person would follow it: one goal after another."""

from collections.abc import Sequence
from itertools import accumulate

from .moves import COLUMNS, HOME, Move
from .nudges import Goal, Stage, stage_towards
from .plans import Step, replay
from .position import Position
from .state import key_of

FAR_OFF = 5  # moves; a goal that is nearer than this to a greater one is only a step on the way there
LAST_WORK = 2  # moves that send no card home; with fewer left after a goal, it is part of the finish


def stages(position: Position, plan: Sequence[Move]) -> tuple[Stage, ...]:
    """Cut a winning plan at its goals. A goal depends on no earlier move, so it stays while the plan is followed."""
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
    goals: dict[int, Goal] = dict.fromkeys(emptied, "empty")
    goals.update((index, "dig") for index in dug)
    goals = _fewer(goals, plan, work)
    found, start = [], 0
    for index, goal in sorted(goals.items()):
        end = next((later for later in work if later > index), index + 1)
        found.append(stage_towards(goal, positions[start], plan[start:end], index + 1 - start))
        start = end
    if plan[start:]:
        found.append(Stage("finish", tuple(plan[start:]), max(0, decided_at - start)))
    return tuple(found)


def _fewer(goals: dict[int, Goal], plan: Sequence[Move], work: list[int]) -> dict[int, Goal]:
    """Return the goals without those that are on the way to a deeper card of the same column, or to the finish."""
    kept: dict[int, Goal] = {}
    for index in sorted(goals, reverse=True):
        following = min(kept, default=None)
        on_the_way = following and plan[following].source == plan[index].source and following - index <= FAR_OFF
        if not on_the_way and sum(later > index for later in work) >= LAST_WORK:
            kept[index] = goals[index]
    return kept


def goal_by_goal(position: Position, plan: Sequence[Step]) -> tuple[Step, ...]:
    """Return the same steps, with each one put off until the next card to go home needs it.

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
