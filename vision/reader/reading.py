"""Reading a whole picture of which nothing is known, or a part of one whose camera and deck are known."""

from dataclasses import replace

import numpy as np

from . import classifying
from .classifying import Lens
from .finding import find
from .indices import Indices
from .memory import DeckMemory

__all__ = ["Lens", "read_picture", "read_region"]

ZOOMS = (1.3, 0.7, 1.0, 1.15)  # second looks vary the scale, so that they are new evidence
MARGIN = 4  # rank heights around a region that the finder sees too


def read_picture(image: np.ndarray, thorough: bool = False, memory: DeckMemory | None = None) -> tuple[Indices, Lens]:
    return classifying.read_picture(image, thorough)


def read_region(
    image: np.ndarray, box: tuple[int, int, int, int], lens: Lens, attempt: int = 0, memory: DeckMemory | None = None
) -> Indices:
    """The indices whose ranks lie in `box`: left, top, width and height in pixels."""
    low, high = np.array(box[:2]), np.add(box[:2], box[2:])
    left, top = np.maximum(low - MARGIN * lens.rank_height, 0).astype(int)
    right, foot = np.maximum(high + MARGIN * lens.rank_height, 0).astype(int)
    if not image[top:foot, left:right].size:
        return Indices.none()
    zoom = lens.zoom * (ZOOMS[(attempt - 1) % len(ZOOMS)] if attempt else 1)
    found = find(image[top:foot, left:right], zoom, thorough=attempt > 0)
    found = replace(found, points=found.points + (left, top))
    inside = ((found.points[:, 0] >= low) & (found.points[:, 0] < high)).all(1)
    return classifying.read(image, found[inside], lens.mirrored)
