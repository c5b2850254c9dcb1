"""One still picture, from pixels to piles or to a position."""

from dataclasses import dataclass, replace

import numpy as np

from ..engine.rules import STANDARD, Rules
from .classifying import read_picture
from .indices import Indices
from .lighting import advice
from .piles import ScannedCard, find_piles
from .plane import Plane
from .problems import Problem
from .sightings import Sightings, sight, survey
from .table import Reading, read_table


@dataclass(frozen=True)
class Look:
    indices: Indices
    plane: Plane
    sightings: Sightings


def look_at(image: np.ndarray, thorough: bool, rows: bool = True) -> Look:
    indices, lens = read_picture(image, thorough)
    plane = survey(indices, lens.mirrored, rows)
    if plane is None:
        return Look(Indices.none(), Plane(np.eye(3)), Sightings.none())
    return Look(indices, plane, sight(indices, plane))


def scan_photo(image: np.ndarray) -> list[list[ScannedCard]]:
    look = look_at(image, thorough=True, rows=False)
    return find_piles(look.sightings, look.plane)


def read_photo(image: np.ndarray, rules: Rules = STANDARD) -> tuple[Reading, Look]:
    for thorough in (False, True):
        look = look_at(image, thorough)
        reading = read_table(look.sightings, rules)
        if reading.position:
            return reading, look
    hints = [Problem(text) for text in advice(image, look.indices, look.plane, look.sightings)]
    return replace(reading, problems=reading.problems + hints), look
