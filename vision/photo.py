"""One still picture, from pixels to cards and piles."""

from dataclasses import dataclass

import numpy as np

from .detections import Detections, detect, survey
from .piles import ScannedCard, find_piles
from .plane import Plane
from .reader.indices import Indices
from .reader.memory import DeckMemory
from .reader.reading import read_picture


@dataclass(frozen=True)
class Look:
    indices: Indices
    plane: Plane
    detections: Detections


def look_at(image: np.ndarray, thorough: bool, rows: bool = True, memory: DeckMemory | None = None) -> Look:
    indices, lens = read_picture(image, thorough, memory)
    plane = survey(indices, lens.mirrored, rows)
    if plane is None:
        return Look(Indices.none(), Plane(np.eye(3)), Detections.none())
    return Look(indices, plane, detect(indices, plane))


def scan_photo(image: np.ndarray) -> list[list[ScannedCard]]:
    look = look_at(image, thorough=True, rows=False)
    return find_piles(look.detections, look.plane)
