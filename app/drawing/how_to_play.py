"""The rules on one screen of the window, each beside its picture."""

from collections.abc import Sequence

import numpy as np

from ...engine.how_to_play import ARROW, Topic
from . import pen
from .panel import draw_pile


def draw_how_to_play(image: np.ndarray, topics: Sequence[Topic]) -> None:
    """Cover the whole image."""
    image[:], unit = pen.GROUND, pen.unit_of(*image.shape[1::-1])
    end = pen.text(image, "How to play", unit * 2, unit * 2.2, unit * 1.7, pen.INK, True)
    pen.text(image, "T teaches a first game. I or Esc closes this.", end + unit * 1.5, unit * 2.4, unit, pen.QUIET)
    width = (image.shape[1] - unit * 3) / 2
    for number, topic in enumerate(topics):
        x, y = unit + number % 2 * (width + unit), unit * (4.2 + number // 2 * 13.9)
        pen.fill(image, pen.rounded(x, y, width, unit * 13, unit), pen.WHITE)
        pen.text(image, topic.title, x + unit, y + unit * 1.8, unit * 1.25, pen.INK, True)
        for row, words in enumerate(pen.wrapped(topic.text, unit, width - unit * 20.5)):
            pen.text(image, words, x + unit, y + unit * (3.8 + row * 1.35), unit, pen.QUIET)
        pitch = unit * min(17.8 / len(topic.picture), 3.4)
        for slot, pile in enumerate(topic.picture):
            left = x + width - unit * 18.6 + slot * pitch
            if pile == (ARROW,):
                pen.text(image, ARROW, left + pitch * 0.18, y + unit * 1.2 + pitch * 0.6, pitch * 0.63, pen.QUIET)
            else:
                draw_pile(image, pile, left, y + unit * 1.2, pitch * 0.9, pitch * 0.59)
