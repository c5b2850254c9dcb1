"""Where a picture's indices are, at whatever scale."""

from collections.abc import Iterator

import cv2
import numpy as np

from ...models import crops
from . import networks
from .indices import Indices, distinct

RANK_HEIGHT = 11.5  # pixels: pictures are scaled so that the finder sees ranks of this height
GOOD_HEIGHTS = (9.5, 15.0)  # near enough to that to save a second pass
# Long sides to try when the scale is unknown. The finder copes with a range of 2.5, so these leave no gap.
TRIAL_SIDES = (1280, 560, 240)
LAST_TRIAL_SIDE = 2600  # for small cards in a large photo
LARGEST_SIDE = 3200  # of the finder's input, which bounds its time
PLENTY = 25  # clear findings; a scale that gives this many, and few unclear ones, is the right one
CLEAR = 0.8  # the usual score at the right scale; glyphs that are too large are found too, but less surely
LEAST_SCORE = 0.06  # low, since the classifier is the better judge of what is an index
INK = 0.6  # print is darker than this share of the paper next to it
BLANK = 24  # pixels around it that the finder gets to see as well
PIXELS_AT_ONCE = 500_000  # a larger picture is taken in strips, which bounds the memory
CONTEXT = 64  # pixels by which strips overlap on each side: as far as the finder looks


def find(image: np.ndarray, zoom: float, thorough: bool) -> Indices:
    """Likely indices, not yet read. Unless `thorough`, bare table around the cards is skipped."""
    height, width = image.shape[:2]
    zoom = min(zoom, LARGEST_SIDE / max(height, width))
    size = max(1, round(width * zoom)), max(1, round(height * zoom))
    scores, points = map(np.concatenate, zip(*_in_strips(_resized(image, size), thorough), strict=True))
    best = np.argsort(-scores, kind="stable")[:3000]
    scores, points = scores[best], points[best]
    points = points * (width / size[0], height / size[1]) - 0.5
    return distinct(Indices(points, scores, np.zeros((len(scores), crops.OUTPUTS))))


def find_at_best_scale(image: np.ndarray, thorough: bool) -> tuple[Indices, float]:
    best, best_zoom, best_worth = Indices.none(), 1.0, 0.0
    for side in (*TRIAL_SIDES, LAST_TRIAL_SIDE):
        zoom = min(1.5, side / max(image.shape[:2]))
        beyond_doubt = best_worth >= max(PLENTY, CLEAR * (best.score > 0.4).sum())
        if beyond_doubt or (side == LAST_TRIAL_SIDE and (best_worth >= 1.5 or max(image.shape) < 1500)):
            break
        found = find(image, zoom, thorough)
        if (log_odds := float((found.score > 0.4) @ (found.score / CLEAR).clip(0, 1) ** 6)) > best_worth:
            best, best_zoom, best_worth = found, zoom, log_odds
    if len(best):
        height = float(np.median(best.heights[best.score > 0.4]))
        if not GOOD_HEIGHTS[0] <= height * best_zoom <= GOOD_HEIGHTS[1]:
            best_zoom = RANK_HEIGHT / height
            best = find(image, best_zoom, thorough)
    return best, best_zoom


def _in_strips(image: np.ndarray, thorough: bool) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Scores and points."""
    ink = np.ones(image.shape[:2], np.uint8) if thorough else _ink(image)
    rows, columns = _around(ink)
    width = columns.stop - columns.start
    strips = -(-(rows.stop - rows.start) * width // PIXELS_AT_ONCE)
    step = -(-width // (strips * networks.GRID)) * networks.GRID
    for start in range(columns.start, columns.stop, step):
        strip = slice(max(columns.start, start - CONTEXT), min(columns.stop, start + step + CONTEXT))
        rows = _around(ink[:, start : start + step])[0]
        scores, points = networks.find(image[rows, strip], LEAST_SCORE)
        points += (strip.start, rows.start)
        own = (points[:, 0, 0] >= start - 2) & (points[:, 0, 0] < start + step + 2)
        yield scores[own], points[own]


def _ink(image: np.ndarray) -> np.ndarray:
    """Edges as sharp as print. Red ink is dark in the green channel too."""
    green, near = cv2.extractChannel(image, 1), np.ones((3, 3), np.uint8)
    return cv2.compare(cv2.erode(green, near), cv2.convertScaleAbs(cv2.dilate(green, near), alpha=INK), cv2.CMP_LT)


def _around(ink: np.ndarray) -> list[slice]:
    """Rows and columns. They start on the finder's grid, so that it sees what it would in the whole picture."""
    left, top, width, height = cv2.boundingRect(ink)
    return [
        slice(max(0, start - BLANK) // networks.GRID * networks.GRID, min(side, start + length + BLANK))
        for start, length, side in zip((top, left), (height, width), ink.shape, strict=True)
    ]


def _resized(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Area averaging is slow at odd ratios: sample to twice the size, then halve."""
    if image.shape[1] > 1.7 * size[0]:
        image = cv2.resize(image, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
        return cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
