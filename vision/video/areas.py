"""Converting between masks of the registered thumbnail, the indices in them, and boxes of the frame."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from ..observation import SAME_PLACE, Mask
from ..plane import TO_CENTRE, Plane, outlines
from ..reader.indices import Indices
from .thumbnail import grown

_SAME_GRID = Plane(np.eye(3))
_OUTLINE = outlines(np.zeros(2), SAME_PLACE) / TO_CENTRE  # in steps from a rank to its card's centre, across and down


def cards_of(indices: Indices, shape: tuple[int, ...]) -> np.ndarray:
    """Return a mask of the whole cards that these indices belong to."""
    mask = np.zeros(shape, np.uint8)
    for rank, _, middle, centre in indices.points:
        corners = centre + _OUTLINE @ (middle - rank, centre - middle)
        cv2.fillConvexPoly(mask, corners.round().astype(np.int32), 1)
    return mask.view(bool)


def brought_into(area: np.ndarray, in_image: Indices, to_image: np.ndarray) -> Indices:
    """Return the indices that lie in the area, in its pixels."""
    found = mapped(in_image, np.linalg.inv(to_image))
    return found[lying_in(found, area)]


def mapped(indices: Indices, matrix: np.ndarray) -> Indices:
    return replace(indices, points=Plane(matrix).from_pixels(indices.points))


def lying_in(indices: Indices, mask: np.ndarray) -> np.ndarray:
    return Mask(mask, _SAME_GRID).covers(indices.points[:, 0])


def boxes_of(area: np.ndarray, to_image: np.ndarray) -> Iterator[tuple[int, int, int, int]]:
    """Yield the left, top, width and height in the image of each band of the area that stands apart."""
    edges = np.flatnonzero(np.diff(grown(area, 2).any(0), prepend=False, append=False))
    for start, stop in edges.reshape(-1, 2).tolist():
        left, top, width, height = cv2.boundingRect(np.ascontiguousarray(area[:, start:stop]).view(np.uint8))
        corners = (start + left - 1, top - 1) + np.mgrid[0:2, 0:2].reshape(2, -1).T * (width + 1, height + 1)
        x, y, w, h = cv2.boundingRect(Plane(to_image).from_pixels(corners).astype(np.int32))
        yield x, y, w, h
