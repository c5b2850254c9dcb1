"""A plan as a person would play it. A search only counts moves, so it takes any of those that win equally soon."""

from collections.abc import Iterator, Sequence

from .moves import CELLS, COLUMNS, HOME
from .plans import Plan, Step, still_needed
from .position import Position
from .safe_moves import home_moves, safe_moves

KING = 13


def natural_plan(position: Position, plan: Sequence[Step]) -> Plan:
    """Return a winning plan that is no longer, with each move changed for a more natural one if the rest still wins."""
    made: list[Step] = []
    rest = tuple(plan)
    while rest:
        wins = (still_needed(position, steps) for steps in _more_natural(position, rest))
        rest = next((win for win in wins if win and len(win) <= len(rest)), rest)
        made.append(rest[0])
        position, rest = position.after(rest[0].move(position)), rest[1:]
    return tuple(made)


def _more_natural(position: Position, plan: Plan) -> Iterator[Plan]:
    """Yield the plan with each first step that a person would sooner take, the most natural first."""
    move, card, later = plan[0].move(position), plan[0].card, plan[1:]
    if (safe := safe_moves(position)) and move not in safe:
        yield Step.of(position, safe[0]), *plan
    if move.target == HOME:
        return
    for ready in home_moves(position):
        if all(step.onto != ready.cards[0] for step in plan):
            yield Step.of(position, ready), *plan
    if position.pile(move.target):
        return
    for column in position.columns:
        if column and card.goes_on(column[-1]):
            yield Step(card, column[-1]), *later
    if move.target in CELLS and card.rank == KING and position.empty_columns:
        yield Step(card, "column"), *later
        for index, step in enumerate(later):
            if step.onto == "column" and step.card.rank < KING:  # that card may as well have the king's free cell
                yield Step(card, "column"), *later[:index], Step(step.card, "cell"), *later[index + 1 :]
                break
    is_lone_card = len(move.cards) == 1 and move.source in COLUMNS
    if move.target in COLUMNS and is_lone_card and card.rank < KING and position.free_cells > 1:
        yield Step(card, "cell"), *later
