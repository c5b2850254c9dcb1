"""One still picture, from pixels to cards and piles."""

from dataclasses import dataclass

import numpy as np

from .detections import Detections, detect
from .piles import ScannedCard, find_piles
from .plane import Plane
from .reader.indices import SURE, Indices
from .reader.memory import DeckMemory
from .reader.reading import read_picture

MOST_CARDS = 160  # three decks and their jokers; the time to name cards grows with the fourth power of their number


class TooManyCardsError(ValueError):
    def __init__(self) -> None:
        super().__init__(f"This picture shows more than {MOST_CARDS} cards. Take one of fewer.")


@dataclass(frozen=True)
class Look:
    indices: Indices
    plane: Plane
    detections: Detections


def look_at(image: np.ndarray, thorough: bool, memory: DeckMemory | None = None) -> Look:
    indices, calibration = read_picture(image, thorough, memory)
    if (plane := calibration.plane) is None:
        return Look(Indices.none(), Plane(np.eye(3)), Detections.none())
    detections = detect(indices, plane)
    if (detections.confidence > SURE).sum() > MOST_CARDS:
        raise TooManyCardsError
    return Look(indices, plane, detections)


def scan_photo(image: np.ndarray, memory: DeckMemory | None = None) -> list[list[ScannedCard]]:
    look = look_at(image, thorough=True, memory=memory)
    return find_piles(look.detections, look.plane)
