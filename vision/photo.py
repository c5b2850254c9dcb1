"""One still picture, from pixels to cards and piles."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from .detections import Detections, detect
from .piles import SeenCard, find_piles, is_whole_deck
from .plane import Plane
from .reader.indices import SURE, Indices
from .reader.memory import DeckMemory
from .reader.reading import read_picture
from .stacks import find_stacks

MOST_CARDS = 160  # three decks and their jokers; the time to name cards grows with the fourth power of their number


class TooManyCardsError(ValueError):
    def __init__(self) -> None:
        super().__init__(f"This picture shows more than {MOST_CARDS} cards. Take one of fewer.")


@dataclass(frozen=True)
class Look:
    indices: Indices
    plane: Plane
    detections: Detections
    stacks: np.ndarray  # These are the (n, 2) centres of the piles that show the edges of several cards.

    @property
    def may_be_upside_down(self) -> bool:
        """Whether more indices face away from the player than towards them, as when a few set the way up wrongly."""
        far, near = self.detections.corner_counts[self.detections.confidence > SURE].sum(0)
        return bool(near > far)


def look_at(image: np.ndarray, thorough: bool, memory: DeckMemory | None = None) -> Look:
    indices, calibration = read_picture(image, thorough, memory)
    if (plane := calibration.plane) is None:
        return Look(Indices.none(), Plane(np.eye(3)), Detections.none(), np.zeros((0, 2)))
    detections = detect(indices, plane)
    if (detections.confidence > SURE).sum() > MOST_CARDS:
        raise TooManyCardsError
    return Look(indices, plane, detections, find_stacks(image, plane, detections))


def turned_looks(image: np.ndarray, memory: DeckMemory | None = None) -> Iterator[Look]:
    """Yield a thorough look at each quarter turn of the picture. The networks' chance errors differ between them."""
    to_turned = np.eye(3)
    for _ in range(3):
        to_turned = np.array([[0, -1, len(image) - 1], [1, 0, 0], [0, 0, 1]]) @ to_turned
        image = cv2.rotate(image, cv2.ROTATE_90_CLOCKWISE)
        look = look_at(image, True, memory)
        indices = replace(look.indices, points=Plane(to_turned).to_pixels(look.indices.points))
        yield replace(look, indices=indices, plane=Plane(look.plane.matrix @ to_turned))


def scan_photo(image: np.ndarray, memory: DeckMemory | None = None, scale: float = 1) -> list[list[SeenCard]]:
    """Return the piles. If a quick look accounts for the whole deck, a thorough one has nothing to add."""
    look = look_at(image, False, memory)
    if not look.may_be_upside_down and is_whole_deck(piles := find_piles(look.detections, look.plane, scale)):
        return piles
    look = look_at(image, True, memory)
    return find_piles(look.detections, look.plane, scale)
