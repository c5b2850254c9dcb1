"""The side panel: a clean diagram of the game as it is believed to be, and the moves so far."""

from functools import lru_cache

import numpy as np

from ...engine.cards import Card, counted
from ...engine.moves import CELLS, COLUMNS
from ...engine.position import Position
from ..session.view import Panel
from . import pen


@lru_cache(maxsize=1)
def draw_panel(panel: Panel, width: int, height: int) -> np.ndarray:
    image = np.empty((height, width, 3), np.uint8)
    pen.box(image, 0, 0, width, height, pen.SLATE)
    unit = min(width / 16, height / 38)
    y = unit * 0.6
    for words in filter(None, (panel.caption, *_limits(panel.position), panel.outlook)):
        pen.text(image, words, unit * 0.6, y, unit * 0.85)
        y += unit * 1.35
    y = max(y, unit * 6.2)
    if panel.position:
        y = _draw_diagram(image, panel.position, unit, y)
    room = max(0, int((height - y) / (unit * 1.15)) - 1)
    for tone, words in panel.moves[len(panel.moves) - min(room, len(panel.moves)) :]:
        y += unit * 1.15
        colour, sign = pen.TONES[tone]
        pen.tag(image, sign or "·", np.array([unit * 1.1, y]), unit * 0.7, pen.WHITE, colour)
        pen.text(image, words, unit * 2, y - unit * 0.45, unit * 0.75, pen.GREY)
    return image


def _limits(position: Position | None) -> list[str]:
    if not position:
        return []
    if position.run_limit(to_empty_column=True) >= 13:  # no run is longer
        return ["Any run may move"]
    to_gap = f"{position.run_limit(to_empty_column=True)} to an empty column" * bool(position.empty_columns)
    return [f"Run limit: {counted(position.run_limit(), 'card')}", to_gap]


def _draw_diagram(image: np.ndarray, position: Position, unit: float, top: float) -> float:
    pitch, step = unit * 1.9, unit * 1.05

    def draw(card: Card | None, column: int, y: float) -> None:
        x = unit * 0.45 + column * pitch
        pen.box(image, x, y, pitch * 0.92, step * 0.9, pen.WHITE if card else pen.GREY, -1 if card else 1)
        if card:
            left = x + pitch * 0.48 - pen.width_of(card.name, unit * 0.68) / 2
            pen.text(image, card.name, left, y + unit * 0.07, unit * 0.68, pen.ink_of(card))

    homes = [Card.of(rank, suit) if rank else None for suit, rank in enumerate(position.foundations)]
    for number, (card, column) in enumerate(zip((*position.cells, *homes), position.columns, strict=True)):
        for label, y in (((*CELLS, *"hhhh")[number], top), (COLUMNS[number], top + unit * 2.3)):
            pen.text(image, label, unit * 1.1 + number * pitch, y, unit * 0.65, pen.GREY)
        draw(card, number, top + unit * 0.9)
        for depth, card in enumerate(column or (None,)):
            draw(card, number, top + unit * 3.2 + depth * step)
    return top + unit * 3.2 + max(10, *map(len, position.columns)) * step
