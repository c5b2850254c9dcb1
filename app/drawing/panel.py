"""The side panel: a clean diagram of the game as it is believed to be, and the moves so far."""

from functools import lru_cache

import numpy as np

from ...engine.cards import Card
from ..session.view import Diagram, Line, Panel, Pile
from . import pen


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
    room = max(0, int((height - y) / (unit * 1.15)) - 1)
    for row, line in enumerate(panel.moves[max(0, len(panel.moves) - room) :], 1):
        _draw_line(image, line, unit, y + row * unit * 1.15, pen.GREY)
    return image


def _draw_line(image: np.ndarray, line: Line, unit: float, middle: float, colour: pen.Colour) -> None:
    ground, sign = pen.TONES[line.tone]
    pen.tag(image, sign or "·", np.array([unit * 1.1, middle]), unit * 0.7, pen.WHITE, ground)
    pen.text(image, line.text, unit * 2, middle - unit * 0.45, unit * 0.75, colour)


def _draw_diagram(image: np.ndarray, diagram: Diagram, unit: float, top: float) -> float:
    """Returns the level of its foot."""
    pitch, step = unit * 1.9, unit * 1.05

    def draw_pile(pile: Pile, slot: int, y: float) -> None:
        x = unit * 0.45 + slot * pitch
        pen.text(image, pile.text, x + unit * 0.65, y, unit * 0.65, pen.GREY)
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

    for slot, pile in (*enumerate(diagram.cells), *enumerate(diagram.foundations, 4)):
        draw_pile(pile, slot, top)
    for slot, pile in enumerate(diagram.columns):
        draw_pile(pile, slot, top + unit * 2.3)
    return top + unit * 3.2 + max(10, *(len(pile.cards) for pile in diagram.columns)) * step
