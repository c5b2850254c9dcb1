"""Trying moves on the diagram of a past game."""

from ...engine.analysis import analyse, judge_move
from ...engine.phrases import name_move
from ...engine.position import Position
from ...engine.solver import Checkpoint, Verdict
from ..coaching.winning_moves import Choice, choices_of
from ..view.diagram import in_short
from ..view.view import Banner, Tone
from .replay import ReplaySlide, slide_of

TONES: dict[Verdict, Tone] = {"winnable": "legal", "lost": "lost", "unknown": "unsure"}


def try_move(position: Position, notation: str, checkpoint: Checkpoint) -> ReplaySlide:
    """Return the slide for a move that is tried, be it legal or not. Raise ValueError if the notation names none."""
    move = position.move(notation)
    words = name_move(position, move)
    if foul := position.check(move):
        banner = Banner("illegal", f"Illegal: {words}", foul.reason)
    else:
        judged = judge_move(position, move, checkpoint)
        outcome = "is too hard to judge" if judged.verdict == "unknown" else judged.outcome
        banner = Banner(TONES[judged.verdict], f"Moving {words} {outcome}.", "You are trying moves of your own.")
        position = position.after(move)
    return slide_of(position, in_short(move), banner, move)


def choices_in(position: Position, checkpoint: Checkpoint) -> tuple[Choice, ...]:
    return choices_of(position, analyse(position, checkpoint))
