"""The rules on one screen of the window, each beside its picture."""

from collections.abc import Sequence

import numpy as np

from ...engine.cards import Card
from ...engine.how_to_play import ARROW, Topic
from . import pen

ACROSS = 2  # topics side by side


def draw_how_to_play(image: np.ndarray, topics: Sequence[Topic]) -> None:
    """Cover the whole image."""
    height, width = image.shape[:2]
    unit = min(width / 64, height / 38)  # the size of ordinary text
    image[:] = pen.SLATE
    pen.text(image, "How to play", unit * 1.5, unit * 0.8, unit * 1.5)
    pen.text(image, "T teaches a first game. I or Esc closes this.", unit * 14, unit * 1.4, unit * 0.85, pen.GREY)
    room = (width - unit * 1.5) / ACROSS
    for number, topic in enumerate(topics):
        row, column = divmod(number, ACROSS)
        left, top = unit * 1.5 + column * room, unit * (4 + row * 11.3)
        pen.text(image, topic.title, left, top, unit * 1.1)
        for line, words in enumerate(pen.wrapped(topic.text, round(unit * 0.75), round(room - unit * 16.5))):
            pen.text(image, words, left, top + unit * (1.7 + line * 1.05), unit * 0.75, pen.GREY)
        _draw_picture(image, topic.picture, left + room - unit * 15.8, top + unit * 0.4, unit)


def _draw_picture(image: np.ndarray, piles: Sequence[Sequence[str]], left: float, top: float, unit: float) -> None:
    width, height, step = unit * 1.7, unit * 2.3, unit * 0.95
    for slot, pile in enumerate(piles):
        x = left + slot * unit * 1.82
        if not pile:
            pen.box(image, x, top, width, height, pen.GREY, 1)
        for depth, card in enumerate(pile):
            y = top + depth * step
            if card == ARROW:
                pen.text(image, ARROW, x + unit * 0.3, y + unit * 0.4, unit * 1.2)
            else:
                pen.box(image, x, y, width, height, pen.WHITE)
                pen.box(image, x, y, width, height, pen.INK, 1)
                pen.text(image, Card.parse(card).name, x + unit * 0.1, y + unit * 0.1, unit * 0.62, pen.ink_of(card))
