"""Where a picture's indices are, seen at a known scale and slant."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ...models import crops
from ..plane import TO_CENTRE, Plane
from . import networks
from .indices import CLEAR, SURE, Indices, distinct

RANK_SIZE = 11.0  # pixels: pictures are scaled so that the finder sees ranks of this size
LARGEST_SIDE = 3200  # pixels of the finder's input, which bounds its time
LEAST_SCORE = 0.2  # low, since the classifier is the better judge of what is an index
MOST_CANDIDATES = 4000  # cells of the finder's grid that are kept, which bounds the time
# Card widths around the known cards that a straightened view takes in: at first, and in a game, where columns grow and
# free cells may come to lie below the longest.
REACH, GAME_REACH = 3.0, 10.0
LOW_CAMERA = 2.0  # how much a camera at 60° squashes the table
INK = 0.7  # print is darker than this share of the paper next to it
BLANK = 24  # pixels around it that the finder gets to see as well
PIXELS_AT_ONCE = 600_000  # a larger picture is taken in strips, which bounds the memory
CONTEXT = 64  # pixels by which strips overlap on each side: as far as the finder looks


@dataclass(frozen=True)
class Framing:
    """How a camera's pictures are shown to the finder."""

    zoom: float  # brings a usual rank to RANK_SIZE
    dark: bool = False  # the cards are black, and are shown as a negative
    plane: Plane | None = None  # in which a slanted view is straightened; each part then has its own scale
    card_width: float = 0.0  # pixels, in the straightened view
    extent: tuple[np.ndarray, np.ndarray] | None = None  # the least and greatest place of a card, in that plane

    def straightened(self, plane: Plane, indices: Indices) -> Framing:
        """Return the framing for a camera that sees these indices, which lie in this plane, at a slant."""
        places = replace(indices, points=plane.from_pixels(indices.points))
        extent = places.points[:, 3].min(0), places.points[:, 3].max(0)
        return replace(self, plane=plane, card_width=RANK_SIZE / float(np.median(places.sizes)), extent=extent)

    def stretched(self, found: Indices) -> Framing:
        """Guess the framing for a slant too steep to measure, which squashes the table from top to foot."""
        card_width = float(np.median(np.linalg.norm(found.points[:, 2] - found.points[:, 0], axis=1))) / TO_CENTRE[0]
        return self.straightened(Plane(np.diag([1, LOW_CAMERA, card_width]) / card_width), found)

    def scaled(self, factor: float) -> Framing:
        return replace(self, zoom=self.zoom * factor, card_width=self.card_width * factor)


def is_clear(read: Indices) -> np.ndarray:
    """For each, return whether both networks are sure that it is an index."""
    return (read.score > CLEAR) & (read.confidence > SURE)


def find(image: np.ndarray, framing: Framing, box: np.ndarray | None = None, reach: float = REACH) -> Indices:
    """Return likely indices, not yet read. `box` is the least and the greatest pixel to look at: (2, 2), x before y."""
    whole = np.array([(0, 0), image.shape[1::-1]])
    low, high = whole if box is None else np.clip(box, *whole).astype(int)
    if (high <= low).any():
        return Indices.none()
    part = image[low[1] : high[1], low[0] : high[0]]
    # Straightening enlarges the squashed direction, which needs the pixels that it has.
    zoom = min(1, 2 * framing.zoom) if framing.plane else framing.zoom
    size = np.maximum(1, (high - low) * min(zoom, LARGEST_SIDE / max(high - low))).round().astype(int)
    part, (x, y) = _resized(part, size), (high - low) / size
    part = crops.negative(part) if framing.dark else part
    to_image = np.array([[x, 0, low[0] - 0.5], [0, y, low[1] - 0.5], [0, 0, 1]])
    if framing.plane:
        part, to_image = _straightened(part, to_image, framing, reach)
    scores, points = map(np.concatenate, zip(*_in_strips(part), strict=True))
    best = np.argsort(-scores, kind="stable")[:MOST_CANDIDATES]
    found = distinct(Indices.unread(points[best], scores[best]))
    return replace(found, points=Plane(to_image).from_pixels(found.points))


def _straightened(
    part: np.ndarray, to_image: np.ndarray, framing: Framing, reach: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the part as seen from above, and the homography from that view back to the picture."""
    assert framing.plane and framing.extent
    height, width = part.shape[:2]
    to_plane = framing.plane.matrix @ to_image
    corners = Plane(to_plane).from_pixels(np.array([(0, 0), (width, 0), (0, height), (width, height)]))
    low = np.maximum(corners.min(0), framing.extent[0] - reach)
    high = np.minimum(corners.max(0), framing.extent[1] + reach)
    size = np.clip((high - low) * framing.card_width, 1, LARGEST_SIDE).astype(int)
    from_view = np.array([[1 / framing.card_width, 0, low[0]], [0, 1 / framing.card_width, low[1]], [0, 0, 1]])
    half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])  # OpenCV has a pixel's centre at a whole number
    warp = np.linalg.inv(from_view @ half) @ to_plane @ half
    view = cv2.warpPerspective(part, warp, size.tolist(), borderValue=[crops.OUTSIDE] * 3)
    return view, np.linalg.inv(framing.plane.matrix) @ from_view


def _in_strips(image: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the scores and points of each strip. Bare table around the cards is skipped."""
    rows, columns = _around_ink(image)
    width = columns.stop - columns.start
    strips = -(-(rows.stop - rows.start) * width // PIXELS_AT_ONCE)
    step = -(-width // (strips * networks.GRID)) * networks.GRID
    for start in range(columns.start, columns.stop, step):
        strip = slice(max(columns.start, start - CONTEXT), min(columns.stop, start + step + CONTEXT))
        scores, points = networks.find(image[rows, strip], LEAST_SCORE)
        points += (strip.start, rows.start)
        own = (points[:, 0, 0] >= start - 2) & (points[:, 0, 0] < start + step + 2)
        yield scores[own], points[own]


def _around_ink(image: np.ndarray) -> list[slice]:
    """Return rows and columns that hold edges as sharp as print; all of them, if there are none so sharp."""
    grey, near = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), np.ones((3, 3), np.uint8)
    ink = cv2.compare(cv2.erode(grey, near), cv2.convertScaleAbs(cv2.dilate(grey, near), alpha=INK), cv2.CMP_LT)
    left, top, width, height = cv2.boundingRect(ink)
    # They start on the finder's grid, so that it sees what it would in the whole picture.
    return [
        slice(max(0, start - BLANK) // networks.GRID * networks.GRID, min(side, start + (length or side) + BLANK))
        for start, length, side in zip((top, left), (height, width), ink.shape, strict=True)
    ]


def _resized(image: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Sample to twice the size and then halve, since area averaging is slow at odd ratios."""
    if image.shape[1] > 2 * size[0]:
        image = cv2.resize(image, (2 * size).tolist(), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(image, size.tolist(), interpolation=cv2.INTER_LINEAR)
