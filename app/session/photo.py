"""A hint from one photo, with the cards that the player has corrected."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...engine.coach import Coach, Hint
from ...engine.position import Position
from ...referee.photo import PhotoTable
from .diagram import diagram_of, in_short, run_limit_of
from .messages import setting_up
from .scene import arrow_along, scene_of
from .view import Banner, Panel, Slide, View

NO_WIN = {
    "lost": Banner("lost", "No win is left from here.", "Take some moves back, and take another photo."),
    "unknown": Banner("unsure", "I can't find a win from here.", "Nor can I prove that there is none."),
    "winnable": Banner("won", "You have won!"),
}


@dataclass(frozen=True)
class PhotoView:
    view: View
    solution: tuple[Slide, ...] = ()


def present_photo(table: PhotoTable) -> PhotoView:
    """It searches for the solution."""
    report, position, coach = table.report(), table.position, Coach()
    if not position:
        return PhotoView(View(setting_up(report).banner, scene_of(report), counted=report.counted))
    hint = coach.hint(position)
    banner = Banner("hint", hint.headline, hint.detail) if hint else NO_WIN[coach.outlook(position)]
    scene = scene_of(report, position, arrow_along(table.way_of(hint.move), "hint") if hint else None)
    diagram = diagram_of(position, report.places, hint.move if hint else None, "hint")
    panel = Panel("The board", diagram, run_limit=run_limit_of(position))
    view = View(banner, scene, panel, phase="playing", counted=report.counted)
    return PhotoView(view, tuple(_slides(table, position, hint)) if hint else ())


def _slides(table: PhotoTable, position: Position, hint: Hint) -> Iterator[Slide]:
    places = table.report().places
    for number, move in enumerate(hint.moves, 1):
        detail = hint.detail if number == 1 else f"Move {number} of {len(hint.moves)}."
        banner = Banner("hint", f"Move {move.describe()}", detail)
        yield Slide(in_short(move), banner, diagram_of(position, places, move, "hint"))
        position = position.after(move)
    yield Slide("won", Banner("won", "All cards are home."), diagram_of(position, places))
