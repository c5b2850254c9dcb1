"""The side panel: a clean diagram of the game as it is believed to be, and the moves. Also a summary."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...engine.cards import Card
from ..view.view import Diagram, Line, Panel, Summary
from . import pen

# For clubs, diamonds, hearts and spades.
TWO_COLOURS = (pen.INK, pen.CARD_RED, pen.CARD_RED, pen.INK)
FOUR_COLOURS = ((184, 80, 20), (0, 82, 168), pen.CARD_RED, pen.INK)


def draw_panel(image: np.ndarray, panel: Panel, diagram: Diagram, unit: float, four_colours: bool) -> None:
    end = pen.text(image, panel.title, 0, unit, unit * 1.4, pen.INK, True)
    pen.text(image, panel.clock, end + unit * 0.6, unit * 1.1, unit * 1.1, pen.QUIET)
    pen.text(image, ", ".join(panel.run_limit), 0, unit * 2.7, unit, pen.INK, True)
    _draw_lines(image, [panel.outlook] if panel.outlook else [], unit * 4.3, unit)
    (height, width), lines = image.shape[:2], panel.plan or panel.moves
    top = round(unit * (5.5 if panel.outlook else 3.9 if panel.run_limit else 2.4))
    # A plan takes room from the diagram, unless a long column needs it.
    share = 0.68 if panel.plan and all(len(pile.cards) < 13 for pile in diagram.columns) else 0.8
    picture = _picture_of(diagram, width, round(height * share) - top, four_colours)
    image[top : top + len(picture)], y = picture, top + len(picture) + unit * 1.3
    # The list begins at the plan's present step, or ends with the latest move.
    first = next((index for index, line in enumerate(panel.plan) if line.tone == "hint"), 0)
    while not panel.plan and lines[first:] and y + _height_of(lines[first:], unit, width) - unit > height:
        first += 1
    _draw_lines(image, lines[first:], y, unit)


def draw_summary(image: np.ndarray, summary: Summary, unit: float) -> None:
    sheet = draw_sheet(image, unit * 8 + _height_of(summary.lines, unit, unit * 44), unit)
    pen.text(sheet, summary.title, 0, unit, unit * 1.6, pen.INK, True)
    for index, figure in enumerate(summary.figures):
        pen.text(sheet, figure.value, index * unit * 11, unit * 4.2, unit * 2.4, pen.INK, True)
        pen.text(sheet, figure.name, index * unit * 11, unit * 6.3, unit, pen.QUIET)
    _draw_lines(sheet, summary.lines, unit * 8.8, unit)


def draw_sheet(image: np.ndarray, height: float, unit: float) -> np.ndarray:
    """Lay a white sheet over the middle of the image, and return the part of it that is within its margins."""
    x, y, margin = image.shape[1] / 2 - unit * 22, max((len(image) - height) / 2, unit * 2.4), unit * 1.6
    sheet = image[round(y) : -round(y), round(x) : -round(x)]
    outline = pen.rounded(x - margin, y - margin, sheet.shape[1] + 2 * margin, len(sheet) + 2 * margin, unit)
    pen.fill(image, outline, pen.WHITE)
    return sheet


def _height_of(lines: Sequence[Line], unit: float, width: float) -> float:
    return unit * sum(len(pen.wrapped(line.text, unit, width - unit * 1.8)) * 1.3 + 0.35 for line in lines)


def _draw_lines(image: np.ndarray, lines: Sequence[Line], y: float, unit: float) -> None:
    """Draw as many of the lines as fit, with the middle of the first at y."""
    for line in lines:
        if (below := y + _height_of([line], unit, image.shape[1])) - unit <= len(image):
            colour, sign = pen.TONES[line.tone]
            pen.tag(image, sign, (unit * 0.7, y), unit * (0.8 if sign else 0.3), colour)
            for row, words in enumerate(pen.wrapped(line.text, unit, image.shape[1] - unit * 1.8)):
                pen.text(image, words, unit * 1.8, y + row * unit * 1.3, unit, pen.INK)
        y = below


def draw_pile(
    image: np.ndarray, cards: Sequence[str], x: float, y: float, width: float, step: float, four_colours: bool = False
) -> None:
    inks = FOUR_COLOURS if four_colours else TWO_COLOURS
    size = round(min(width * 0.42, step * 0.85))
    for depth, card in enumerate([Card.parse(name) for name in cards] or [None]):
        outline = pen.rounded(round(x), top := round(y + depth * step), round(width), round(width * 1.35), width / 8)
        pen.fill(image, outline, pen.WHITE, 1 if card else 0.3)
        pen.line(image, outline, pen.EDGE)
        if card:
            left = x + (width - pen.width_of(card.name, size, True)) / 2
            pen.text(image, card.name, left, top + size * 0.75, size, inks[card.suit], True)


@lru_cache(maxsize=2)  # for a window and a recording
def _picture_of(diagram: Diagram, full_width: int, most_height: int, four_colours: bool) -> np.ndarray:
    pitch, colour = full_width / 8.3, pen.TONES[diagram.tone][0]
    width, rows = pitch * 0.9, max(9, *(len(pile.cards) for pile in diagram.columns)) - 1
    step = min(pitch * 0.64, (most_height - pitch * 4.1) / rows)
    image = np.full((int(pitch * 4.1 + rows * step), full_width, 3), pen.GROUND, np.uint8)
    pen.fill(image, pen.rounded(0, 0, full_width - 1, len(image) - 1, pitch / 3), pen.FELT)
    cells, homes = (4, 0) if diagram.foundations_first else (0, 4)
    for first, y, piles in ((cells, 0.7, diagram.cells), (homes, 0.7, diagram.foundations), (0, 2.6, diagram.columns)):
        for slot, pile in enumerate(piles, first):
            x, colours = pitch * (slot + 0.2), (colour, pen.WHITE) if pile.target else (pen.FELT, pen.QUIET)
            pen.tag(image, pile.text, (x + width / 2, pitch * (y - 0.31)), pitch * 0.32, *colours)
            draw_pile(image, pile.cards, x, pitch * y, width, step, four_colours)
            if moving := [depth for depth, card in enumerate(pile.cards) if card in diagram.moving]:
                height = (moving[-1] - moving[0]) * step + (width * 1.35 if pile.cards[-1] in diagram.moving else step)
                pen.line(image, pen.rounded(x, pitch * y + moving[0] * step, width, height, width / 8), colour, 2)
    return image
