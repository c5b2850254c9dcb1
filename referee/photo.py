"""A photo of a FreeCell table as a position."""

from dataclasses import replace

import numpy as np

from ..engine.rules import STANDARD, Rules
from ..vision.lighting import advice
from ..vision.photo import Look, look_at
from .problems import Problem
from .table import Reading, read_table


def read_photo(image: np.ndarray, rules: Rules = STANDARD) -> tuple[Reading, Look]:
    for thorough in (False, True):
        look = look_at(image, thorough)
        reading = read_table(look.detections, rules)
        if reading.position:
            return reading, look
    hints = [Problem(text) for text in advice(image, look.indices, look.plane, look.detections)]
    return replace(reading, problems=reading.problems + hints), look
