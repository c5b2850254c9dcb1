"""Why a plan begins as it does, in a few words."""

from collections.abc import Sequence

from .moves import CELLS, HOME, Move
from .position import Position

HORIZON = 8  # moves; a reason further off than this is no help to a player


def purpose(position: Position, plan: Sequence[Move]) -> str:
    move, later = plan[0], plan[1:HORIZON]
    if not later:
        return "wins the game"
    if move.source in CELLS:
        return "frees a cell"
    left = () if move.source == HOME else position.pile(move.source)[: -len(move.cards)]
    if not left and move.source != HOME:
        return f"empties column {move.source}"
    freed = [step for step in later if step.cards[0] in left]
    for step in [step for step in freed if step.target == HOME] + freed:
        return f"frees the {step.cards[0].name}"
    for step in later:
        if step.target != HOME and step.target in (move.source, move.target):
            return f"makes room for the {step.cards[0].name}"
    return f"uncovers the {left[-1].name}" if left else "makes room"
