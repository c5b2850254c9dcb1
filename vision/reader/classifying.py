"""What the indices that were found read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...models import crops
from ..plane import distances
from . import networks
from .finding import GOOD_HEIGHTS, RANK_HEIGHT, find, find_at_best_scale
from .indices import Indices, distinct

SURE = 0.998  # a crop read with less certainty is read again, a little closer
# Shift across, shift down and size of those further crops, in rank heights.
NUDGES = ((0.05, 0.1, 0.86), (-0.05, 0.1, 0.93), (0.0, 0.0, 0.9))


@dataclass(frozen=True)
class Lens:
    """What holds for all of one camera's pictures."""

    zoom: float  # brings ranks to the finder's size
    mirrored: bool

    @property
    def rank_height(self) -> float:
        """Of a usual rank, in pixels."""
        return RANK_HEIGHT / self.zoom


def read_picture(image: np.ndarray, thorough: bool = False) -> tuple[Indices, Lens]:
    """All indices in a picture of which nothing is known. `thorough` looks at two more scales."""
    found, zoom = find_at_best_scale(image, thorough)
    if thorough and len(found):
        found, large = distinct(found + find(image, zoom * 1.35, True)), find(image, zoom * 0.65, True)
        # The coarse look overrates the size of ordinary glyphs, so it adds only what is too large for the others.
        found = distinct(found + large[large.heights * zoom > GOOD_HEIGHTS[1] * 1.15])
    logits = _classify(image, found.points, False)
    votes = np.tanh(logits[:24, crops.MIRRORED] / 4)
    mirrored = bool(votes.sum() > 0.1 * len(votes))
    return read(image, found, True) if mirrored else _checked(image, found, logits, False), Lens(zoom, mirrored)


def read(image: np.ndarray, found: Indices, mirrored: bool) -> Indices:
    """The findings that the classifier takes for indices, with its reading of each."""
    return _checked(image, found, _classify(image, found.points, mirrored), mirrored)


def _checked(image: np.ndarray, found: Indices, logits: np.ndarray, mirrored: bool) -> Indices:
    """With the doubtful ones read again."""
    points = found.points.copy()
    first = Indices(points, found.score, logits)
    # The finder sometimes has an index upside down, or is unsure and gives it too short a height.
    retry = np.flatnonzero((first.confidence < 0.9) & (found.score > 0.12))
    if len(retry) and (first.confidence > 0.9).any():
        good = first[first.confidence > 0.9]
        nearest = distances(points[retry, 0], good.points[:, 0]).argmin(1)
        shape = good.points[nearest] - good.points[nearest, :1]
        for sign in (1, -1):
            turned = points[retry, :1] + sign * shape
            second = Indices(turned, found.score[retry], _classify(image, turned, mirrored))
            better = second.confidence > np.maximum(first.confidence[retry], 0.9)
            points[retry[better]], logits[retry[better]] = turned[better], second.logits[better]
    unsure = np.flatnonzero(
        (first.confidence > 0.1) & (first.confidence * np.exp(first.log_probabilities.max(1)) < SURE)
    )
    further = _classify(image, points[unsure], mirrored, NUDGES).reshape(len(NUDGES), len(unsure), crops.OUTPUTS)
    logits[unsure] = np.mean([logits[unsure], *further], axis=0)
    return _one_to_a_glyph(first[first.confidence > 0.1])


def _one_to_a_glyph(read: Indices) -> Indices:
    """Both halves of a wide 10 may be found, or a glyph both ways up. The best reading stays."""
    read = read[np.argsort(-read.score * read.confidence, kind="stable")]
    centres, downs = read.points[:, 0] @ (1, 1j), (read.points[:, 1] - read.points[:, 0]) @ (1, 1j)
    offsets = (centres - centres[:, None]) / downs[:, None]  # along and across the better one, in its heights
    overlaps = np.triu((abs(offsets.real) < 0.55) & (abs(offsets.imag) < 0.8), 1)
    # In a sloppy stack, though, two clear indices do stand side by side.
    no_ten = read.log_probabilities.argmax(1) // 4 != 9
    clear = no_ten & (read.score > 0.45) & (read.confidence > 0.95)
    return read[~(overlaps & ~(clear & no_ten[:, None] & (abs(offsets.imag) > 0.4))).any(0)]


def _classify(
    image: np.ndarray, points: np.ndarray, mirrored: bool, nudges: Sequence[tuple[float, float, float]] = ((0, 0, 1),)
) -> np.ndarray:
    """All the points for the first nudge, then all for the next."""
    downs, cuts = points[:, 1] - points[:, 0], []
    for across, down, size in nudges:
        centres = points[:, 0] + across * downs[:, ::-1] * (1, -1) + down * downs
        cuts += [crops.cut(image, c, d, -1 if mirrored else 1) for c, d in zip(centres, downs * size, strict=True)]
    return networks.classify(cuts)
