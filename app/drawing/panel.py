"""The side panel: a clean diagram of the game as it is believed to be, and the moves. Also a summary."""

from functools import lru_cache

import numpy as np

from ...engine.cards import Card
from ..view.view import Diagram, Line, Panel, Pile, Summary
from . import pen

LINE_STEP = 1.15  # of the size of ordinary text


@lru_cache(maxsize=1)
def draw_panel(panel: Panel, width: int, height: int) -> np.ndarray:
    image = np.empty((height, width, 3), np.uint8)
    pen.box(image, 0, 0, width, height, pen.SLATE)
    unit = min(width / 16, height / 38)
    for row, words in enumerate((f"{panel.title}    {panel.clock}", *panel.run_limit)):
        pen.text(image, words, unit * 0.6, unit * (0.6 + 1.35 * row), unit * 0.85)
    if panel.outlook:
        _draw_line(image, panel.outlook, unit, unit * 5.2, pen.WHITE)
    y = unit * 6.4
    if panel.diagram:
        y = _draw_diagram(image, panel.diagram, unit, y)
    lines = panel.plan or panel.moves
    # The list is cut to keep its present line in view: the plan's step, or the latest move.
    present = next((index for index, line in enumerate(panel.plan) if line.tone == "hint"), len(lines) - 1)
    first, room = present + 1, (height - y) / (unit * LINE_STEP) - (3 if panel.plan else 1)
    while first > 0 and (room := room - len(_wrapped(lines[first - 1], unit, width))) >= 0:
        first -= 1
    y += unit * LINE_STEP
    for line in lines[first:]:
        y = _draw_line(image, line, unit, y, pen.GREY if line.tone in ("plain", "legal") else pen.WHITE)
    return image


def draw_summary(image: np.ndarray, summary: Summary, unit: float) -> None:
    """Draw the summary over the middle of the picture."""
    left, width = round(unit * 5), round(image.shape[1] - unit * 10)
    rows = sum(len(_wrapped(line, unit * 1.2, width)) + 0.3 for line in summary.lines)
    height = min(len(image), round(unit * (8.2 + rows * 1.2 * LINE_STEP)))
    sheet = image[(len(image) - height) // 2 :][:height, left : left + width]
    sheet[:] = pen.SLATE
    pen.text(sheet, summary.title, unit * 0.9, unit * 0.8, unit * 1.4)
    for index, figure in enumerate(summary.figures):
        x = unit * 0.9 + index * (width - unit) / len(summary.figures)
        pen.text(sheet, figure.value, x, unit * 3.1, unit * 2)
        pen.text(sheet, figure.name, x, unit * 5.5, unit * 0.8, pen.GREY)
    y = unit * 8
    for line in summary.lines:
        y = _draw_line(sheet, line, unit * 1.2, y, pen.WHITE) + unit * 0.4


def _wrapped(line: Line, unit: float, width: int) -> list[str]:
    return pen.wrapped(line.text, round(unit * 0.75), round(width - unit * 2.4))


def _draw_line(image: np.ndarray, line: Line, unit: float, middle: float, colour: pen.Colour) -> float:
    """Draw the line, and return the middle of the next."""
    ground, sign = pen.TONES[line.tone]
    pen.tag(image, sign or "·", np.array([unit * 1.1, middle]), unit * 0.7, pen.WHITE, ground)
    for words in _wrapped(line, unit, image.shape[1]):
        pen.text(image, words, unit * 2, middle - unit * 0.45, unit * 0.75, colour)
        middle += unit * LINE_STEP
    return middle


def _draw_diagram(image: np.ndarray, diagram: Diagram, unit: float, top: float) -> float:
    """Draw the diagram, and return the level of its foot."""
    pitch, step = unit * 1.9, unit * 1.05

    def draw_pile(pile: Pile, slot: int, y: float) -> None:
        x = unit * 0.45 + slot * pitch
        if pile.target:
            pen.box(image, x, y, pitch * 0.92, unit * 0.8, pen.TONES[diagram.tone][0])
        pen.text(image, pile.text, x + unit * 0.65, y, unit * 0.65, pen.WHITE if pile.target else pen.GREY)
        y += unit * 0.9
        if not pile.cards:
            pen.box(image, x, y, pitch * 0.92, step * 0.9, pen.GREY, 1)
        for depth, card in enumerate(pile.cards):
            name, moving = Card.parse(card).name, card in diagram.moving
            pen.box(image, x, y + depth * step, pitch * 0.92, step * 0.9, pen.WHITE)
            if moving:
                pen.box(image, x, y + depth * step, pitch * 0.92, step * 0.9, pen.TONES[diagram.tone][0], 3)
            left = x + pitch * 0.48 - pen.width_of(name, unit * 0.68) / 2
            pen.text(image, name, left, y + depth * step + unit * 0.07, unit * 0.68, pen.ink_of(card))

    left, right = diagram.cells, diagram.foundations
    if diagram.foundations_first:
        left, right = right, left
    for slot, pile in (*enumerate(left), *enumerate(right, 4)):
        draw_pile(pile, slot, top)
    for slot, pile in enumerate(diagram.columns):
        draw_pile(pile, slot, top + unit * 2.3)
    return top + unit * 3.2 + max(10, *(len(pile.cards) for pile in diagram.columns)) * step
