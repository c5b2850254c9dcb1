"""Frame → indices: finding each corner index, and reading it."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ..models import crops
from . import networks

RANK_HEIGHT = 11.5  # pixels: pictures are scaled so that the finder sees ranks of this height
GOOD_HEIGHTS = (9.5, 15.0)  # near enough to that to save a second pass
# Long sides to try when the scale is unknown. The finder copes with a range of 2.5, so these leave no gap.
TRIAL_SIDES = (1280, 560, 240)
LAST_TRIAL_SIDE = 2600  # for small cards in a large photo
LARGEST_SIDE = 3200  # of the finder's input, which bounds its time
PLENTY = 25  # clear findings; a scale that gives this many, and few unclear ones, is the right one
CLEAR = 0.8  # the usual score at the right scale; glyphs that are too large are found too, but less surely
LEAST_SCORE = 0.06  # low, since the classifier is the better judge of what is an index
SAME_INDEX = 0.6  # rank heights between two findings of one index
SURE = 0.998  # a crop read with less certainty is read again, a little closer
# Shift across, shift down and size of those further crops, in rank heights.
NUDGES = ((0.05, 0.1, 0.86), (-0.05, 0.1, 0.93), (0.0, 0.0, 0.9))


@dataclass(frozen=True)
class Indices:
    # Per index, in pixels: the rank's centre, one rank height below it, the middle of the card at the
    # rank's level, and the card's centre.
    points: np.ndarray
    score: np.ndarray  # the finder's
    logits: np.ndarray  # the classifier's

    @classmethod
    def none(cls) -> Indices:
        return cls(np.zeros((0, 4, 2)), np.zeros(0), np.zeros((0, crops.OUTPUTS)))

    def __len__(self) -> int:
        return len(self.score)

    def __getitem__(self, chosen: np.ndarray) -> Indices:
        return Indices(self.points[chosen], self.score[chosen], self.logits[chosen])

    def __add__(self, other: Indices) -> Indices:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Indices(*map(np.concatenate, pairs))

    @property
    def heights(self) -> np.ndarray:
        return np.linalg.norm(self.points[:, 1] - self.points[:, 0], axis=1)

    @property
    def reality(self) -> np.ndarray:
        """The chance that each is an index at all."""
        return 1 - np.exp(log_softmax(self.logits[:, crops.RANKS])[:, crops.NOT_AN_INDEX])

    @property
    def log_chances(self) -> np.ndarray:
        """Of each of the 52 cards, given that it is an index."""
        ranks, suits = (
            log_softmax(self.logits[:, : crops.NOT_AN_INDEX]),
            log_softmax(self.logits[:, crops.SUITS]),
        )
        return (ranks[:, :, None] + suits[:, None, :]).reshape(-1, 52)


@dataclass(frozen=True)
class Lens:
    """What holds for all of one camera's pictures."""

    zoom: float  # brings ranks to the finder's size
    mirrored: bool


def log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def read_picture(image: np.ndarray, thorough: bool = False) -> tuple[Indices, Lens]:
    """All indices in a picture of which nothing is known. `thorough` looks at two more scales."""
    found, zoom = _find_at_best_scale(image)
    if thorough and len(found):
        found, large = distinct(found + find(image, zoom * 1.35)), find(image, zoom * 0.65)
        # The coarse look overrates the size of ordinary glyphs, so it adds only what is too large for the others.
        found = distinct(found + large[large.heights * zoom > GOOD_HEIGHTS[1] * 1.15])
    best = found[np.arange(min(len(found), 24))]
    mirrored = bool(np.tanh(_classify(image, best.points, False)[:, crops.MIRRORED] / 4).sum() > 0.1 * len(best))
    return read(image, found, mirrored), Lens(zoom, mirrored)


def find(image: np.ndarray, zoom: float) -> Indices:
    """Likely indices, not yet read."""
    height, width = image.shape[:2]
    zoom = min(zoom, LARGEST_SIDE / max(height, width))
    size = max(1, round(width * zoom)), max(1, round(height * zoom))
    scores, points = networks.find(_resized(image, size), LEAST_SCORE)
    points = points * (width / size[0], height / size[1]) - 0.5
    return distinct(Indices(points, scores, np.zeros((len(scores), crops.OUTPUTS))))


def distinct(found: Indices) -> Indices:
    """One finding for each index, placed at the mean of those that agree with the best."""
    found = found[np.argsort(-found.score, kind="stable")[:3000]]
    centres, downs = found.points[:, 0], found.points[:, 1] - found.points[:, 0]
    reach = SAME_INDEX * np.maximum(found.heights, np.median(found.heights[:20]) if len(found) else 0)
    left, kept, points = np.ones(len(found), bool), [], found.points.copy()
    for i in range(len(found)):
        if left[i]:
            near = np.flatnonzero(left & (np.hypot(*(centres - centres[i]).T) <= reach[i]))
            left[near] = False
            weights = found.score[near] ** 2 * (downs[near] @ downs[i] >= 0)
            points[i] = (weights @ found.points[near].reshape(-1, 8) / weights.sum()).reshape(4, 2)
            kept.append(i)
    return Indices(points, found.score, found.logits)[np.array(kept, int)]


def read(image: np.ndarray, found: Indices, mirrored: bool) -> Indices:
    """The findings that the classifier takes for indices, with its reading of each."""
    points = found.points.copy()
    logits = _classify(image, points, mirrored)
    first = Indices(points, found.score, logits)
    # The finder sometimes has an index upside down, or is unsure and gives it too short a height.
    retry = np.flatnonzero((first.reality < 0.9) & (found.score > 0.12))
    if len(retry) and (first.reality > 0.9).any():
        good = first[first.reality > 0.9]
        nearest = np.linalg.norm(points[retry, :1] - good.points[:, 0], axis=2).argmin(1)
        shape = good.points[nearest] - good.points[nearest, :1]
        for sign in (1, -1):
            turned = points[retry, :1] + sign * shape
            second = Indices(turned, found.score[retry], _classify(image, turned, mirrored))
            better = second.reality > np.maximum(first.reality[retry], 0.9)
            points[retry[better]], logits[retry[better]] = turned[better], second.logits[better]
    unsure = np.flatnonzero((first.reality > 0.1) & (first.reality * np.exp(first.log_chances.max(1)) < SURE))
    further = [_classify(image, points[unsure], mirrored, nudge) for nudge in NUDGES]
    logits[unsure] = np.mean([logits[unsure], *further], axis=0)
    return _one_to_a_glyph(first[first.reality > 0.1])


def _one_to_a_glyph(read: Indices) -> Indices:
    """Both halves of a wide 10 may be found, or a glyph both ways up. The best reading stays."""
    read = read[np.argsort(-read.score * read.reality, kind="stable")]
    centres, downs = read.points[:, 0] @ (1, 1j), (read.points[:, 1] - read.points[:, 0]) @ (1, 1j)
    offsets = (centres - centres[:, None]) / downs[:, None]  # along and across the better one, in its heights
    overlaps = np.triu((abs(offsets.real) < 0.55) & (abs(offsets.imag) < 0.8), 1)
    # In a sloppy stack, though, two clear indices do stand side by side.
    no_ten = read.log_chances.argmax(1) // 4 != 9
    clear = no_ten & (read.score > 0.45) & (read.reality > 0.95)
    return read[~(overlaps & ~(clear & no_ten[:, None] & (abs(offsets.imag) > 0.4))).any(0)]


def _classify(
    image: np.ndarray, points: np.ndarray, mirrored: bool, nudge: tuple[float, float, float] = (0, 0, 1)
) -> np.ndarray:
    downs = points[:, 1] - points[:, 0]
    centres = points[:, 0] + nudge[0] * downs[:, ::-1] * (1, -1) + nudge[1] * downs
    stretch = -1 if mirrored else 1
    return networks.classify([crops.cut(image, c, d * nudge[2], stretch) for c, d in zip(centres, downs, strict=True)])


def _find_at_best_scale(image: np.ndarray) -> tuple[Indices, float]:
    best, best_zoom, best_worth = Indices.none(), 1.0, 0.0
    for side in (*TRIAL_SIDES, LAST_TRIAL_SIDE):
        zoom = min(1.5, side / max(image.shape[:2]))
        beyond_doubt = best_worth >= max(PLENTY, CLEAR * (best.score > 0.4).sum())
        if beyond_doubt or (side == LAST_TRIAL_SIDE and (best_worth >= 1.5 or max(image.shape) < 1500)):
            break
        found = find(image, zoom)
        if (worth := float((found.score > 0.4) @ (found.score / CLEAR).clip(0, 1) ** 6)) > best_worth:
            best, best_zoom, best_worth = found, zoom, worth
    if len(best):
        height = float(np.median(best.heights[best.score > 0.4]))
        if not GOOD_HEIGHTS[0] <= height * best_zoom <= GOOD_HEIGHTS[1]:
            best_zoom = RANK_HEIGHT / height
            best = find(image, best_zoom)
    return best, best_zoom


def _resized(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Area averaging is slow at odd ratios: sample to twice the size, then halve."""
    if image.shape[1] > 1.7 * size[0]:
        image = cv2.resize(image, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
        return cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
