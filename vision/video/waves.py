"""Seeing an empty hand that is waved from side to side over the cards, which asks for a hint.

The path of the moving hand is cut into strokes. Four quick and even ones are a wave, if the cards stayed as they lay.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from ..observation import Mask, Observation, coincide
from .thumbnail import grown

STROKES = 4
# In card widths.
REACH = 2.0  # beyond the outermost cards' centres, within which a hand is over the cards
HAND_LENGTH = 2.0  # from the fingertips to the wrist
TREMOR = 0.35  # a hand that comes back by less than this has not turned
NARROWEST = 0.7  # of a wave; squaring a pile takes less
SMALLEST_MOTION = 0.4  # square card widths; less is a finger or noise
# In seconds.
SLOWEST_STROKE = 0.9  # from one turn to the next; a hand that hovers takes longer
LONGEST_TURN = 0.4  # that a waving hand spends at either end
PAUSE = 0.6  # with no stroke, after which the next wave is a new one
PATIENCE = 0.8  # after a wave, for the cards that it covered to be seen again
MEMORY = 6.0  # holds the slowest wave, and the table as it lay before
# As shares of a wave's width.
AT_THE_END = 0.1  # a hand that is this near to where it turns is turning
SHORTEST_STROKE = 0.4  # people start and stop in the middle, and a slow camera misses the ends
EVEN = 0.7
OUTER_STROKES = 1.25  # the first and the last together, so that two halves do not count as two strokes


@dataclass(frozen=True)
class Stroke:
    """A hand's way to one side, from where it last turned."""

    times: np.ndarray  # (n,) seconds
    points: np.ndarray  # (n, 2) on the table

    @property
    def length(self) -> float:
        """Return how far the hand went sideways."""
        return float(abs(self.points[-1, 0] - self.points[0, 0]))

    @property
    def duration(self) -> float:
        return float(self.times[-1] - self.times[0])

    @property
    def is_sideways(self) -> bool:
        return bool(np.ptp(self.points[:, 1]) < self.length)

    def first(self, length: float) -> "Stroke":
        """Return the part in which the hand covered its first `length` sideways."""
        count = np.append(abs(self.points[:, 0] - self.points[0, 0]) >= length, True).argmax() + 1
        return Stroke(self.times[:count], self.points[:count])

    def last(self, length: float) -> "Stroke":
        """Return the part in which the hand covered its last `length` sideways."""
        count = len(Stroke(self.times[::-1], self.points[::-1]).first(length).times)
        return Stroke(self.times[-count:], self.points[-count:])

    def under_way(self) -> "Stroke":
        """Return the stroke without the time that the hand lingered at either end."""
        return self.first((1 - AT_THE_END) * self.length).last((1 - 2 * AT_THE_END) * self.length)


class WaveDetector:
    def __init__(self) -> None:
        self._recent: deque[Observation] = deque()
        self._path: deque[tuple[float, float, float]] = deque()  # the time, and the hand's x and y
        self._wave: list[Stroke] = []  # the latest strokes that had the shape and pace of a wave
        self._is_answered = False  # they belong to a wave that has been reported

    def update(self, observation: Observation) -> bool:
        """Return whether this observation completes a wave. However long a wave goes on, that is so only once."""
        self._remember(observation)
        if place := _moving_hand(observation, self._recent):
            self._follow(observation.time, place)
        elif self._path:
            self._path.append((observation.time, *self._path[-1][1:]))
        if self._is_answered or not self._wave or not 0 <= observation.time - self._wave[-1].times[-1] < PATIENCE:
            return False
        self._is_answered = _is_empty_hand(self._recent, self._wave)
        return self._is_answered

    def _follow(self, time: float, place: tuple[float, float]) -> None:
        self._path.append((time, *place))
        path = np.array(self._path)
        strokes = _strokes(path[:, 0], path[:, 1:])
        if wave := _as_wave(strokes[-STROKES:]):
            if self._wave and _has_paused(strokes, self._wave[-1].times[-1], wave[0].times[-1]):
                self._is_answered = False
            self._wave = wave

    def _remember(self, observation: Observation) -> None:
        """Keep the last few seconds. A clock that goes back belongs to a new source."""
        time = observation.time
        while self._recent and not time - MEMORY <= self._recent[0].time <= self._recent[-1].time <= time:
            self._recent.popleft()
        while self._path and not time - MEMORY <= self._path[0][0] <= self._path[-1][0] <= time:
            self._path.popleft()
        self._recent.append(observation)


def _moving_hand(observation: Observation, recent: Sequence[Observation]) -> tuple[float, float] | None:
    """Return where the largest thing that moves over the cards has its front end, if it is large enough for a hand."""
    moving, unread = observation.moving, observation.unread
    if not moving or moving.cells.shape != unread.cells.shape:
        return None
    centres = max((seen.tracks for seen in recent), key=len).cards.centres
    if not len(centres):
        return None
    # The hand's own mask is renewed too seldom to follow a wave. Motion marks both where the hand is and where it
    # just was, but only the first differs from the table as it was read.
    cells = moving.cells & unread.cells
    _, regions = cv2.connectedComponents(grown(cells, 2).view(np.uint8))
    points = moving.grid.from_pixels(np.argwhere(cells)[:, ::-1])
    is_over = ((points > centres.min(0) - REACH) & (points < centres.max(0) + REACH)).all(1)
    if not is_over.any():
        return None
    points, numbers = points[is_over], regions[cells][is_over]
    points = points[numbers == np.bincount(numbers).argmax()]
    if len(points) * _cell_area(moving, points.mean(0)) < SMALLEST_MOTION:
        return None
    front = float(np.percentile(points[:, 1], 5))
    return float(points[points[:, 1] < front + HAND_LENGTH, 0].mean()), front


def _cell_area(mask: Mask, place: np.ndarray) -> float:
    """Return the square card widths that one of the mask's cells covers at this place on the table."""
    return float(abs(np.linalg.det(mask.grid.from_pixels(mask.grid.to_pixels(place) + np.eye(2)) - place)))


def _strokes(times: np.ndarray, points: np.ndarray) -> list[Stroke]:
    """Cut a path of (n, 2) points wherever it turns from left to right, or back."""
    xs = points[:, 0].tolist()
    turns: list[int] = []
    leftmost = rightmost = way = 0
    for number, x in enumerate(xs):
        leftmost, rightmost = number if x < xs[leftmost] else leftmost, number if x > xs[rightmost] else rightmost
        if way <= 0 and x - xs[leftmost] > TREMOR:
            turns.append(leftmost)
            rightmost, way = number, 1
        elif way >= 0 and xs[rightmost] - x > TREMOR:
            turns.append(rightmost)
            leftmost, way = number, -1
    turns.append(rightmost if way > 0 else leftmost)
    return [Stroke(times[start : end + 1], points[start : end + 1]) for start, end in pairwise(turns)]


def _has_paused(strokes: list[Stroke], since: float, until: float) -> bool:
    """Return whether the hand stopped swinging between these times. One uneven stroke does not end a wave."""
    swings = [swing for swing in map(Stroke.under_way, strokes) if swing.is_sideways]
    times = [time for swing in swings for time in swing.times if since < time < until]
    return abs(until - since) > 2 * SLOWEST_STROKE or bool(np.diff([since, *times, until]).max() > PAUSE)


def _as_wave(strokes: list[Stroke]) -> list[Stroke]:
    """Return the strokes, less the coming and going, if they have the shape and pace of a wave, or else none."""
    if len(strokes) < STROKES:
        return []
    first, *inner, last = strokes
    width = float(np.mean([stroke.length for stroke in inner]))
    strokes = [first.last(width * 0.8), *inner, last.first(width * 0.8)]
    swings = [stroke.under_way() for stroke in strokes]
    is_wave = (
        width > NARROWEST
        and min(stroke.length for stroke in inner) > EVEN * width
        and min(stroke.length for stroke in strokes) > SHORTEST_STROKE * width
        and strokes[0].length + strokes[-1].length > OUTER_STROKES * width
        and all(swing.is_sideways and swing.duration < SLOWEST_STROKE for swing in swings)
        and all(stroke.duration < SLOWEST_STROKE for stroke in inner)
        and all(after.times[0] - before.times[-1] < LONGEST_TURN for before, after in pairwise(swings))
    )
    return swings if is_wave else []


def _is_empty_hand(recent: Sequence[Observation], wave: list[Stroke]) -> bool:
    """Return whether a hand made these strokes, and no card has left its place or come to one."""
    before = [seen for seen in recent if seen.time <= wave[0].times[0]]
    during = [seen for seen in recent if seen.time >= wave[0].times[-1]]
    path = np.concatenate([stroke.points for stroke in wave]) + (0, HAND_LENGTH / 2)
    if not any(seen.hand.covers(path).any() for seen in during):
        return False
    calm = max((number for number, seen in enumerate(before) if not seen.hand and not seen.moving), default=0)
    before = before[calm:]
    return not _is_any_bare(_last_places(before), during) and not _is_any_bare(_last_places(during), before)


def _last_places(observations: Sequence[Observation]) -> np.ndarray:
    """Return the (n, 2) centres at which the cards in these observations were last seen."""
    places: dict[int, np.ndarray] = {}
    for seen in observations:
        cards = seen.tracks.cards[seen.tracks.cards.confidence.round() == 1]
        places |= dict(zip(cards.probabilities.argmax(1).tolist(), cards.centres, strict=True))
    return np.array(list(places.values())).reshape(-1, 2)


def _is_any_bare(places: np.ndarray, observations: Sequence[Observation]) -> bool:
    """Return whether one of these (n, 2) centres was in plain view, yet never had a card."""
    for seen in observations:
        places = places[~coincide(places, seen.tracks.cards.centres)]
    return any((~seen.hand.touches(places) & ~seen.moving.touches(places)).any() for seen in observations)
