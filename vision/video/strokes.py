"""A hand's path over the table, cut into sideways strokes, and the shape and pace that make four of them a wave."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..observation import GLANCE

STROKES = 4  # that make a wave
STEEPEST = 1.5  # how far a stroke may go along the columns for its way sideways, as that of a slanting arm does
# In card widths, as the whole hand moves. Its fingertips go up to twice as far.
TREMOR = 0.3  # a hand that comes back by less than this has not turned
NARROWEST = 0.8  # of a wave; squaring a pile takes less
STRAYING = 0.5  # from one line, on average; a wave goes back the way that it came, and play does not
# In seconds.
QUICKEST_STROKE = 0.11  # what seems quicker is the flicker of a mask
SLOWEST_STROKE = 0.9  # from one turn to the next; a hand that hovers takes longer
LONGEST_TURN = 0.4  # that a waving hand spends at either end
PAUSE = 0.6  # with no stroke, after which the next wave is a new one
TURNING = 0.9  # A waving hand spends no more than this share of a swing's time at each end, or one glance.
# As shares of a wave's width.
AT_THE_END = 0.1  # a hand that is this near to where it turns is turning
SHORTEST_INNER_STROKE = 0.8  # a slow camera misses the ends
SHORTEST_OUTER_STROKE = 0.4  # people start and stop in the middle
BOTH_OUTER_STROKES = 1.25  # together, so that two halves do not count as two strokes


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
        return bool(np.ptp(self.points[:, 1]) < STEEPEST * self.length)

    def first(self, length: float) -> Stroke:
        """Return the part in which the hand covered its first `length` sideways."""
        count = np.append(abs(self.points[:, 0] - self.points[0, 0]) >= length, True).argmax() + 1
        return Stroke(self.times[:count], self.points[:count])

    def last(self, length: float) -> Stroke:
        """Return the part in which the hand covered its last `length` sideways."""
        count = len(Stroke(self.times[::-1], self.points[::-1]).first(length).times)
        return Stroke(self.times[-count:], self.points[-count:])

    def under_way(self) -> Stroke:
        """Return the stroke without the time that the hand lingered at either end."""
        return self.first((1 - AT_THE_END) * self.length).last((1 - 2 * AT_THE_END) * self.length)


def cut_into_strokes(times: np.ndarray, points: np.ndarray) -> list[Stroke]:
    """Cut a path of (n, 2) points wherever it turns from left to right, or back."""
    xs = points[:, 0].tolist()
    turns: list[int] = []
    leftmost = rightmost = way = 0
    for number, x in enumerate(xs):
        leftmost = number if x < xs[leftmost] else leftmost
        rightmost = number if x > xs[rightmost] else rightmost
        if way <= 0 and x - xs[leftmost] > TREMOR:
            turns.append(leftmost)
            rightmost, way = number, 1
        elif way >= 0 and xs[rightmost] - x > TREMOR:
            turns.append(rightmost)
            leftmost, way = number, -1
    turns.append(rightmost if way > 0 else leftmost)
    return [Stroke(times[start : end + 1], points[start : end + 1]) for start, end in pairwise(turns)]


def closing_wave(strokes: list[Stroke]) -> list[Stroke]:
    """Return the last strokes, as far as the hand was under way, if they make a wave. Otherwise return none."""
    if len(strokes) < STROKES:
        return []
    first, *inner, last = strokes[-STROKES:]
    width = float(np.mean([stroke.length for stroke in inner]))
    # The first and the last stroke may run on into the hand's coming and going, which is left out.
    first, last = first.last((1 - 2 * AT_THE_END) * width), last.first((1 - 2 * AT_THE_END) * width)
    outer_shares = np.minimum([first.length / width, last.length / width], 1)
    swings = [stroke.under_way() for stroke in (first, *inner, last)]
    has_the_shape = (
        width > NARROWEST
        and min(stroke.length for stroke in inner) > SHORTEST_INNER_STROKE * width
        and outer_shares.min() > SHORTEST_OUTER_STROKE
        and outer_shares.sum() > BOTH_OUTER_STROKES
        and all(swing.is_sideways for swing in swings)
        and _straying(swings) < STRAYING
    )
    turns = [after.times[0] - before.times[-1] for before, after in pairwise(swings)]
    has_the_pace = (
        np.mean([stroke.duration for stroke in inner]) > QUICKEST_STROKE
        and all(stroke.duration < SLOWEST_STROKE for stroke in (*inner, *swings))
        and max(turns) < LONGEST_TURN
        and np.mean(turns) < max(1.5 * GLANCE, TURNING * float(np.median([swing.duration for swing in swings])))
    )
    return swings if has_the_shape and has_the_pace else []


def _straying(strokes: list[Stroke]) -> float:
    """Return the root of the mean square distance from the strokes' points to the line that fits them best."""
    covariance = np.cov(np.concatenate([stroke.points for stroke in strokes]).T)
    return float(np.sqrt(abs(np.linalg.eigvalsh(covariance)[0])))


def has_paused(strokes: list[Stroke], since: float, until: float) -> bool:
    """Return whether the hand stopped swinging between these times. One uneven stroke does not end a wave."""
    swings = [swing for swing in map(Stroke.under_way, strokes) if swing.is_sideways]
    times = [time for swing in swings for time in swing.times if since < time < until]
    return until - since > 2 * SLOWEST_STROKE or bool(np.diff([since, *times, until]).max() > PAUSE)
