"""What one moment of video shows. It holds no pixels, so it can be simulated, saved and replayed."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np

from .conditions import Conditions
from .detections import Detections
from .plane import CARD_HEIGHT, TO_CENTRE, Plane, distances

SAME_PLACE = 0.16  # card widths; the cards of a column lie further apart, and one card's readings closer
GLANCE = 0.1  # seconds from one frame that is looked at to the next; those between repeat its observation
SHAKING = 0.08  # share of the picture in motion, the hand aside; an arm's rim and its shadow make less
FINGERTIP = 0.15  # card widths; the hand's mask may stop this far short of a card that it holds by the edge
# (35, 2) points from -1 to 1. Spread over a card, they lie about as close together as a finger is wide.
_PROBES = np.mgrid[-1:1:5j, -1:1:7j].reshape(2, -1).T
_INDEX_ENDS = np.array([(0, -0.25), (0, 0.25)])  # An index reaches this many card widths from its rank, either way up.


def coincide(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Return for each of these (n, 2) points on the table whether one of those is in the same place."""
    return distances(these, those).min(1, initial=np.inf) < SAME_PLACE


@dataclass(frozen=True)
class Need:
    """What the referee asks of the next observation. It is false if it asks nothing."""

    places: tuple[tuple[float, float], ...] = ()  # Look closely at the cards with these centres, and read them again.
    search: bool = False  # Read the whole table again, and what a hand holds too.
    fresh_start: bool = False  # In that search, assume nothing about the camera or the deck.

    def __bool__(self) -> bool:
        return bool(self.places) or self.search


class Sight(IntEnum):
    """What a close look shows in the place of one card."""

    NONE = 0  # The place was not looked at.
    CARD = 1  # A card or some other thing lies there, and no hand is on it.
    HAND = 2
    BARE = 3


@dataclass(frozen=True)
class Looks:
    """The latest time at which anything was read or looked at, and the places that got a close look then."""

    time: float = 0.0
    places: np.ndarray = field(default_factory=lambda: np.zeros((0, 2)))  # (n, 2)
    sights: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # (n,)

    def at(self, centres: np.ndarray) -> np.ndarray:
        """Return the `Sight` at each of these (n, 2) centres."""
        apart = np.column_stack([distances(centres, self.places), np.full(len(centres), SAME_PLACE)])
        return np.append(self.sights, Sight.NONE)[apart.argmin(1)]


@dataclass(frozen=True)
class Tracks:
    """The cards in view. An id follows its physical card, and the probabilities sum up all that was read of it."""

    ids: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # (n,)
    cards: Detections = field(default_factory=Detections.none)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, chosen: np.ndarray) -> Tracks:
        return Tracks(self.ids[chosen], self.cards[chosen])


@dataclass(frozen=True)
class Mask:
    """A part of the table."""

    cells: np.ndarray = field(default_factory=lambda: np.zeros((1, 1), bool))  # (rows, columns)
    grid: Plane = Plane(np.eye(3))  # from a cell's column and row to the table

    def __bool__(self) -> bool:
        return not self._is_empty

    @cached_property
    def _is_empty(self) -> bool:
        return not self.cells.any()

    def covers(self, points: np.ndarray) -> np.ndarray:
        """Return whether it holds each of these (..., 2) points. What lies beyond the grid goes by the nearest cell."""
        if not points.size or not self:
            return np.zeros(points.shape[:-1], bool)
        places = self.grid.to_pixels(points).round().astype(int)
        return self.cells.take(np.ravel_multi_index((places[..., 1], places[..., 0]), self.cells.shape, mode="clip"))

    def touches(self, centres: np.ndarray, margin: float = 0.0) -> np.ndarray:
        """Return whether it meets each card at these (n, 2) centres, with so many card widths added all round."""
        if not len(centres) or not self:
            return np.zeros(len(centres), bool)
        return self.covers(centres[:, None] + _PROBES * (1 / 2 + margin, CARD_HEIGHT / 2 + margin)).max(1)


@dataclass(frozen=True)
class Observation:
    time: float  # seconds into the source
    tracks: Tracks = field(default_factory=Tracks)
    hand: Mask = field(default_factory=Mask)
    moving: Mask = field(default_factory=Mask)
    unread: Mask = field(default_factory=Mask)  # changed since it was last read
    plane: Plane | None = None  # from this frame's pixels to the table
    conditions: Conditions = field(default_factory=Conditions)
    looks: Looks = field(default_factory=Looks)
    # These (n, 2) piles show the edges of several cards. They are looked for only while the table is read from nothing.
    stacks: np.ndarray = field(default_factory=lambda: np.zeros((0, 2)))

    @property
    def is_shaking(self) -> bool:
        return bool(self.moving) and (self.moving.cells & ~self.hand.cells).mean() > SHAKING

    @property
    def is_a_hand_at_work(self) -> bool:
        """Return whether much of a hand moves. One that rests stirs only at its rim."""
        return bool((self.moving.cells & self.hand.cells).sum() > self.hand.cells.sum() / 4)

    def has_the_tracks_of(self, other: Observation) -> bool:
        these, those = self.tracks.cards, other.tracks.cards
        return np.array_equal(these.centres, those.centres) and np.array_equal(these.probabilities, those.probabilities)

    def repeats(self, other: Observation) -> bool:
        """Return whether this shows just what the other did, and comes before the next glance would."""
        masks = zip((self.hand, self.moving, self.unread), (other.hand, other.moving, other.unread), strict=True)
        is_soon = 0 < self.time - other.time < GLANCE * 3 / 4 and self.looks.time == other.looks.time
        return is_soon and all(np.array_equal(a.cells, b.cells) for a, b in masks) and self.has_the_tracks_of(other)

    def is_in_view(self, centres: np.ndarray, near_end: bool = False) -> np.ndarray:
        """Return for cards at these (n, 2) centres whether the index at the far or the near end is in the picture."""
        if not (self.plane and self.conditions.size and len(centres)):
            return np.ones(len(centres), bool)
        index = centres + TO_CENTRE if near_end else centres - TO_CENTRE
        pixels = self.plane.to_pixels(index[:, None] + _INDEX_ENDS)
        return ((pixels >= 0) & (pixels < self.conditions.size)).min((1, 2))

    def shows_both_ends(self, number: int) -> bool:
        """Return whether the track of that number shows an index at each end, as far as the picture reaches."""
        cards = self.tracks.cards
        return bool(cards.corner_counts[number].all() or not self.is_in_view(cards.centres[[number]], near_end=True)[0])

    def disturbs(self, centres: np.ndarray) -> np.ndarray:
        """Return for each of these (n, 2) centres whether a card there may not be at rest, or could lie unseen."""
        return self.hand.touches(centres, FINGERTIP) | self.moving.touches(centres) | self.unread.touches(centres)
