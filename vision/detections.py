"""Indices → detections: one for each physical card, however many of its corners show."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from .identity import LEAST_READING
from .plane import TO_CENTRE, Plane, fit_plane
from .reader.finding import is_clear
from .reader.indices import CLEAR, IMPOSSIBLE_SIZE, JOKER, ODD_SIZE, SURE, Indices, softmax

CENTRE_ERROR = 0.1  # card widths by which two corners usually disagree on where their card lies
SAME_PLACE_ODDS = 5.0  # log odds that two corners share a card, if they agree exactly on where it lies
MISREAD = 0.04  # odds that two corners of one card differ in rank, or in suit, against two cards doing so
NEVER_APART = 1.1  # card widths within which two corners that read the same are one card
TWO_CORNERS = 0.85  # share of indices on the left from which the deck is taken to have no others
PARALLEL = 0.8  # the least cosine between two corners of one card
LIKELY = 0.95  # chance from which a corner's reading is taken as it stands
WELL_INSIDE = (0.32, 0.5)  # card widths from a card's centre: clear of its edges and of its own indices
SHARED_FAULTS = 0.35  # n corners share their print and their light, so they count as n ** (1 - this) witnesses
SMALLEST = 0.78  # share of the usual size, below which a lone card is a picture of one; a wide lens leaves more
IN_COLUMN = (0.25, 1.2)  # card widths, to the side and along, within which two cards show how their column runs


@dataclass(frozen=True)
class Detections:
    centres: np.ndarray  # (n, 2) in the plane
    probabilities: np.ndarray  # (n, 52) of each of the 52 cards, given that it is a card
    confidence: np.ndarray  # (n,) the chance that it is a card
    corner_counts: np.ndarray  # (n, 2) how many indices show at its far end, and how many at the player's end
    index_xy: np.ndarray  # (n, 2) where its first index is, in the plane
    # (n,) radians from -π/2 to π/2 by which each card is turned from the columns' direction; upright if not given.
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

    @property
    def is_joker(self) -> np.ndarray:
        """Return (n,) bool for the jokers, which are as likely to be any one card as any other."""
        return self.probabilities.max(1, initial=0) < JOKER

    def offsets(self, points: np.ndarray) -> np.ndarray:
        """Return the steps (points, cards, 2) from each card's centre to each point, across and along it."""
        steps = ((points @ (1, 1j))[:, None] - self.centres @ (1, 1j)) * np.exp(1j * self.angles)
        return np.stack([steps.real, steps.imag], axis=2)


def survey(indices: Indices, mirrored: bool) -> Plane | None:
    """Return the plane that these indices lie in, or None if none of them is clear.

    Cards give some indices of which both networks are sure. Print, such as the rim of a chessboard, pleases only one.
    """
    indices = indices[~indices.is_joker]
    if not is_clear(indices).any():
        return None
    good = indices[(indices.confidence > SURE) & (indices.score >= CLEAR * indices.score.max())]
    rough = fit_plane(good, mirrored)
    centres, _, groups = _group(good, rough)
    best = good.log_probabilities.argmax(1)
    pairs = [pair for group in groups for pair in combinations(group, 2) if best[pair[0]] == best[pair[1]]]
    centres = centres[[group[0] for group in groups]]
    lines = np.argwhere(np.triu((abs(centres[:, None] - centres) < IN_COLUMN).all(2), 1))
    return fit_plane(good, mirrored, np.array(pairs, int), rough.to_pixels(centres)[lines])


def detect(indices: Indices, plane: Plane) -> Detections:
    """Return the cards. Jokers are joined apart from the others, so that one never casts doubt on a card."""
    cards = _detect(indices[~indices.is_joker], plane)
    if not indices.is_joker.any():
        return cards
    jokers = _detect(indices[indices.is_joker], plane)
    is_a_corner = (abs(abs(cards.offsets(jokers.index_xy)) - TO_CENTRE) < CENTRE_ERROR).all(2) & (
        cards.confidence > SURE
    )
    return cards + jokers[~is_a_corner.any(1)]


def _detect(indices: Indices, plane: Plane) -> Detections:
    if not len(indices):
        return Detections.none()
    points = plane.from_pixels(indices.points)
    sizes = np.log(replace(indices, points=points).sizes + 1e-9)
    oddness = abs(sizes - np.median(sizes[np.argsort(-indices.score)[: (len(sizes) + 1) // 2]]))
    usual = np.interp(oddness, np.log([ODD_SIZE, IMPOSSIBLE_SIZE]), (1, 0))
    noticed = np.minimum(1, indices.score / CLEAR) ** 2
    is_sure = indices.confidence * usual * noticed > SURE
    is_in_line = _is_in_line(points, points[is_sure])
    # A joker's letters have no usual size, and the finder is less sure of them.
    confidence = indices.confidence * np.where(indices.is_joker, 1, usual * np.where(is_in_line, 1, noticed))
    kept = (confidence > 1 - SURE) & ~_is_upside_down(points, indices.log_probabilities.argmax(1), is_in_line)
    alone = np.flatnonzero(kept & ~is_in_line)
    kept[alone] = ~_is_a_small_print(points[alone], indices.log_probabilities[alone].argmax(1) // 4)
    indices, marks = replace(indices, confidence=confidence)[kept], points[kept, 0]
    if not len(indices):
        return Detections.none()
    centres, downs, groups = _group(indices, plane)
    members = np.zeros((len(groups), len(indices)))
    for number, group in enumerate(groups):
        members[number, group] = 1
    angles = np.angle(members @ (1j * downs.conj()) ** 2) / 2
    upright = (1j * downs.conj() * np.exp(-1j * angles @ members)).real > 0
    evidence = np.log(np.exp(indices.log_probabilities) + LEAST_READING)
    # A doubt that it is a card at all is no doubt of its name, so a card's surest corner counts in full.
    weights = members * indices.confidence
    weights /= weights.max(1, keepdims=True)
    count, far = members.sum(1, keepdims=True), members @ upright
    detections = Detections(
        centres=members @ centres / count,
        probabilities=softmax(weights @ evidence / count**SHARED_FAULTS),
        confidence=1 - np.exp(members @ np.log(1 - indices.confidence + 1e-9)),
        corner_counts=np.column_stack([far, count[:, 0] - far]).astype(int),
        index_xy=marks[np.where(members, marks[:, 0] - 1000 * upright, np.inf).argmin(1)],
        angles=angles,
    )
    return _doubting_the_impossible(detections, marks, members)


def _is_a_small_print(points: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Return which indices (n, 4, 2) face one of the same rank across too short a diagonal, as on a box's picture.

    A card that is tilted in a hand is shorter only one way.
    """
    steps, facing = _seen_from(points, points)
    shares = np.stack([abs(steps.imag), steps.real], 2) / (2 * TO_CENTRE)
    is_small = ((shares > SMALLEST / 2) & (shares < SMALLEST)).all(2)
    return (is_small & (facing < -PARALLEL) & (ranks[:, None] == ranks)).any(1)


def _is_in_line(points: np.ndarray, sure: np.ndarray) -> np.ndarray:
    """Return which indices lie in a column with a sure one, and the same way up, as print seldom does.

    Both are (n, 4, 2).
    """
    steps, facing = _seen_from(points, sure)
    is_next = (abs(steps.real) > IN_COLUMN[0]) & (abs(steps.real) < IN_COLUMN[1])
    is_parallel: np.ndarray = facing > PARALLEL
    return (is_parallel & is_next & (abs(steps.imag) < CENTRE_ERROR)).any(1)


def _is_upside_down(points: np.ndarray, names: np.ndarray, is_in_line: np.ndarray) -> np.ndarray:
    """Return which indices face against the other one at their end of a card in a column, as an 8 may seem to."""
    steps, facing = _seen_from(points, points[is_in_line])
    is_beside = (abs(steps.real) < IN_COLUMN[0]) & (abs(steps.imag) < NEVER_APART)
    return ~is_in_line & (is_beside & (facing < -PARALLEL) & (names[:, None] == names[is_in_line])).any(1)


def _seen_from(points: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the (n, m) steps to each index from each of the others, as down + i across, and their turns' cosines."""
    (ranks, downs), (other_ranks, other_downs) = (
        (each[:, 0] @ (1, 1j), np.exp(1j * np.angle((each[:, 3] - each[:, 2]) @ (1, 1j)))) for each in (points, others)
    )
    return (ranks[:, None] - other_ranks) / other_downs, (downs[:, None] / other_downs).real


def _doubting_the_impossible(detections: Detections, marks: np.ndarray, members: np.ndarray) -> Detections:
    """Doubt the less sure of two cards that would each have to lie on the other, as when a pip is misread."""
    under = (abs(detections.offsets(marks)) < WELL_INSIDE).all(2)
    shows_through = members @ under > 0
    np.fill_diagonal(shows_through, False)
    confidence = detections.confidence
    outweighed = (shows_through & shows_through.T & (confidence[:, None] < confidence)).any(1)
    confidence = np.where(outweighed, confidence**50, confidence)  # the power spares what is itself beyond doubt
    return replace(detections, confidence=np.where(_is_a_turned_corner(detections), confidence / 3, confidence))


def _is_a_turned_corner(detections: Detections) -> np.ndarray:
    """Return which are only a corner of another card, read upside down or sideways, as a 6 is read as a 9."""
    offsets, (far, near) = detections.offsets(detections.index_xy), detections.corner_counts.T
    at_a_corner = np.linalg.norm(abs(offsets) - TO_CENTRE, axis=2) < 2 * CENTRE_ERROR
    steps = detections.offsets(detections.centres)
    is_open = ~((abs(steps) < IN_COLUMN).all(2) & (steps[..., 1] > CENTRE_ERROR) & ~at_a_corner).any(0)
    # That end of the other card shows an index of its own. Of two lone corners, the upright one is believed.
    is_reversed = np.where(
        offsets[..., 1] < 0, np.outer(far == 0, far > 0), np.outer(near == 0, is_open & (near * far > 0))
    )
    standing = detections.confidence - abs(detections.angles) * LEAST_READING
    is_crosswise = abs(np.cos(detections.angles[:, None] - detections.angles)) < 1 / 2
    is_lone = (far + near == 1)[:, None]
    return (at_a_corner & np.where(is_crosswise, standing[:, None] < standing, is_lone & is_reversed)).any(1)


def _corners(on_the_left: np.ndarray, middles: np.ndarray, to_middle: np.ndarray, alike: np.ndarray) -> np.ndarray:
    """Return which indices are in a left-hand corner, by the networks, the deck and a card's other corners.

    Each card's centre is at its `middles` plus or minus `to_middle`, as x + iy.
    """
    on_the_left = on_the_left | (on_the_left.mean() > TWO_CORNERS)
    step = np.where(on_the_left, to_middle, -to_middle)
    others = alike * (1 - np.eye(len(alike)))
    own, opposite = (
        (others * (abs(at[:, None] - (middles + step)) < TO_CENTRE[0])).sum(1)
        for at in (middles + step, middles - step)
    )
    return on_the_left ^ (opposite > own + LIKELY / 2)


def _group(indices: Indices, plane: Plane) -> tuple[np.ndarray, np.ndarray, list[list[int]]]:
    """Return each index's card centre (n, 2) and way down (n,) as x + iy, and the groups that share a card."""
    points = plane.from_pixels(indices.points) @ (1, 1j)
    down = np.exp(1j * np.angle(points[:, 3] - points[:, 2]))
    across = down * -1j
    probabilities = np.exp(indices.log_probabilities)
    alike = probabilities @ probabilities.T  # the chance that both name one card
    middles, to_middle = points[:, 0] + down * TO_CENTRE[1], across * TO_CENTRE[0]
    on_the_left = _corners(((points[:, 2] - points[:, 0]) / across).real > 0, middles, to_middle, alike)
    centres = middles + np.where(on_the_left, to_middle, -to_middle)
    apart = abs(centres[:, None] - centres)
    facing = (down[:, None] * down.conj()).real
    same_corner = (facing > 0) & (on_the_left[:, None] == on_the_left)
    ranks, suits = (probabilities.reshape(-1, 13, 4).sum(axis) for axis in (2, 1))
    names = np.log((13 * ranks @ ranks.T + MISREAD) * (4 * suits @ suits.T + MISREAD))
    odds = names + SAME_PLACE_ODDS - 3 * np.log1p((apart / CENTRE_ERROR) ** 2)
    odds[(odds <= 0) & (alike > LIKELY**4) & (apart < NEVER_APART)] = 0.01
    # Where the plane is a little off, a neighbour's corner may fit better than the card's own. Names go first.
    odds[(odds > 0) & (alike < 1 - LIKELY)] *= 1e-3
    # On a sloppy foundation, the corner that shows may belong to a card one or two below the top one.
    best = np.where(probabilities.max(1) > LIKELY, probabilities.argmax(1), np.nan)
    steps = abs(best[:, None] - best)
    odds[same_corner | (abs(facing) < PARALLEL) | (steps == 4) | (steps == 8)] = -1

    groups = [[i] for i in range(len(indices))]
    pairs = np.argwhere(np.triu(odds > 0))
    for i, j in pairs[np.argsort(-odds[tuple(pairs.T)], kind="stable")].tolist():
        if groups[i] is not groups[j] and not any(same_corner[a, b] for a in groups[i] for b in groups[j]):
            groups[i] += groups[j]
            for member in groups[j]:
                groups[member] = groups[i]
    kept = [group for i, group in enumerate(groups) if group[0] == i]
    return np.column_stack([centres.real, centres.imag]), down, kept
