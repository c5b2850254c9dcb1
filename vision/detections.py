"""Indices → detections: one for each physical card, however many of its corners show."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from ..models import crops
from .plane import TO_CENTRE, Plane, fit_plane
from .reader.indices import Indices, log_softmax

SIZE_RANGE = (0.6, 1.5)  # of an index beside its fellows; anything else is print or a pip
CENTRE_ERROR = 0.1  # card widths by which two corners usually disagree on where their card lies
WELL_INSIDE = (0.32, 0.5)  # of a card's centre: clear of its edges and of its own indices
LEAST_CHANCE = 1e-4  # one corner alone never rules a card out


@dataclass(frozen=True)
class Detections:
    centres: np.ndarray  # in the plane
    probabilities: np.ndarray  # of each of the 52 cards, given that it is a card
    confidence: np.ndarray  # the chance that it is a card
    ends: np.ndarray  # how many indices show at its far end, and how many at the player's end
    marks: np.ndarray  # where its first index is, in the plane
    # Radians from -π/2 to π/2 by which each card is turned from the columns' direction; upright if not given.
    angles: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def __post_init__(self) -> None:
        if not len(self.angles):
            object.__setattr__(self, "angles", np.zeros(len(self)))

    @classmethod
    def none(cls) -> Detections:
        return cls(np.zeros((0, 2)), np.zeros((0, 52)), np.zeros(0), np.zeros((0, 2), int), np.zeros((0, 2)))

    def __len__(self) -> int:
        return len(self.confidence)

    def __getitem__(self, chosen: np.ndarray) -> Detections:
        return Detections(*(values[chosen] for values in vars(self).values()))

    def __add__(self, other: Detections) -> Detections:
        return Detections(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def turned(self) -> Detections:
        return replace(self, centres=-self.centres, ends=self.ends[:, ::-1], marks=-self.marks)


def survey(indices: Indices, mirrored: bool, rows: bool = True) -> Plane | None:
    """The plane that these indices lie in; None if there are none to trust.

    With `rows`, piles are taken to start side by side, as in FreeCell. Cards with two indices say little
    about which way a row runs.
    """
    good = indices[(indices.confidence > 0.9) & (indices.score > 0.25)]
    if not len(good):
        return None
    rough = fit_plane(good, mirrored)
    centres, groups = _group(good, rough)
    best = good.log_probabilities.argmax(1)
    pairs = [pair for group in groups for pair in combinations(group, 2) if best[pair[0]] == best[pair[1]]]
    level = rough.to_pixels(_side_by_side(np.array([centres[group].mean(0) for group in groups]))) if rows else None
    return fit_plane(good, mirrored, np.array(pairs, int), level)


def _side_by_side(centres: np.ndarray) -> np.ndarray:
    """Each card that starts a pile, with the next such card to its right."""
    dx, dy = (centres - centres[:, None]).transpose(2, 0, 1)
    heads = ~((abs(dx) < 0.6) & (dy < 0) & (dy > -1.1)).any(1)
    beside = heads & heads[:, None] & (dx > 0.8) & (abs(dy) < np.minimum(0.15 + 0.25 * dx, 0.8))
    left = np.flatnonzero(beside.any(1))
    return centres[np.column_stack([left, np.where(beside, dx, np.inf)[left].argmin(1)])]


def detect(indices: Indices, plane: Plane) -> Detections:
    if not len(indices):
        return Detections.none()
    points = plane.from_pixels(indices.points)
    heights = np.linalg.norm(points[:, 1] - points[:, 0], axis=1)
    sizes = heights / np.median(heights[np.argsort(-indices.score)[: (len(heights) + 1) // 2]])
    usual = (sizes > SIZE_RANGE[0]) & (sizes < SIZE_RANGE[1])
    indices, points = indices[usual], points[usual]
    if not len(indices):
        return Detections.none()
    centres, groups = _group(indices, plane)
    marks, upright = plane.from_pixels(indices.points[:, 0]), plane.downness(indices) > 0
    evidence = np.log(np.exp(indices.log_probabilities) + LEAST_CHANCE) * indices.confidence[:, None]
    # What the finder barely noticed is more often print than an index, whatever the classifier says.
    # So is what looks like no rank in particular.
    legible = np.exp(indices.log_probabilities).reshape(-1, 13, 4).sum(2).max(1)
    doubt = 1 - indices.confidence * np.minimum(1, 0.35 + indices.score * 2.2) * np.minimum(1, legible / 0.8)
    members = np.zeros((len(groups), len(indices)))
    for number, group in enumerate(groups):
        members[number, group] = 1
    count, far = members.sum(1, keepdims=True), members @ upright
    detections = Detections(
        centres=members @ centres / count,
        # Corners of one card share their print and their light, so they are not independent witnesses.
        probabilities=np.exp(log_softmax(members @ evidence / count**0.35)),
        confidence=1 - np.exp(members @ np.log(doubt + 1e-9)),
        ends=np.column_stack([far, count[:, 0] - far]).astype(int),
        marks=marks[np.where(members, marks[:, 0] - 1000 * upright, np.inf).argmin(1)],
        angles=np.angle(members @ ((points[:, 3] - points[:, 2]) @ (-1j, 1)) ** 2) / 2,
    )
    return _doubting_the_impossible(detections, marks, members)


def _doubting_the_impossible(detections: Detections, marks: np.ndarray, members: np.ndarray) -> Detections:
    """Of two cards, only one can lie on top. A pip taken for an index often needs both to."""
    under = (abs(marks[:, None] - detections.centres) < WELL_INSIDE).all(2)
    shows_through = members @ under > 0
    np.fill_diagonal(shows_through, False)
    confidence = detections.confidence
    outweighed = (shows_through & shows_through.T & (confidence[:, None] < confidence) & (confidence > 0.99)).any(1)
    return replace(detections, confidence=np.where(outweighed & (confidence < 0.995), confidence**8 / 2, confidence))


def _group(indices: Indices, plane: Plane) -> tuple[np.ndarray, list[list[int]]]:
    """Where each index puts its card's centre, and which indices share a card."""
    points = plane.from_pixels(indices.points) @ (1, 1j)
    down = points[:, 3] - points[:, 2] + 2 * (points[:, 1] - points[:, 0])
    down /= np.maximum(abs(down), 1e-9)
    across = down * -1j
    # Both networks have a view on which corner it is.
    leftness = ((points[:, 2] - points[:, 0]) / across).real * 8 - indices.logits[:, crops.ON_THE_RIGHT]
    centres = points[:, 0] + across * np.sign(leftness) * TO_CENTRE[0] + down * TO_CENTRE[1]

    probabilities = np.exp(indices.log_probabilities)
    alike = probabilities @ probabilities.T
    apart = abs(centres[:, None] - centres)
    facing = (down[:, None] / down).real
    same_corner = (facing > 0) & ((leftness[:, None] > 0) == (leftness > 0))
    odds = np.log(52 * alike + 0.13) + 5 - 3 * np.log1p((apart / CENTRE_ERROR) ** 2)
    odds[(odds <= 0) & (alike > 0.8) & (apart < 0.9)] = 0.01
    # Where the plane is a little off, a neighbour's corner may fit better than the card's own. Names go first.
    odds[(odds > 0) & (alike < 0.05)] *= 1e-3
    # On a sloppy foundation, the corner that shows may belong to the card just below the top one.
    best = np.where(probabilities.max(1) > 0.95, probabilities.argmax(1), np.nan)
    odds[same_corner | (abs(facing) < 0.8) | np.isin(abs(best[:, None] - best), (4, 8))] = -1

    groups = [[i] for i in range(len(indices))]
    pairs = np.argwhere(np.triu(odds > 0))
    for i, j in pairs[np.argsort(-odds[tuple(pairs.T)], kind="stable")].tolist():
        if groups[i] is not groups[j] and not any(same_corner[a, b] for a in groups[i] for b in groups[j]):
            groups[i] += groups[j]
            for member in groups[j]:
                groups[member] = groups[i]
    return np.column_stack([centres.real, centres.imag]), [group for i, group in enumerate(groups) if group[0] == i]
