"""Seeing one empty hand that is waved from side to side over the cards, which asks for a hint.

Each hand's path is cut into strokes. Four quick and even ones across the arm are a wave, if the hand was empty.
"""

from collections.abc import Callable

import numpy as np

from ..observation import Observation
from .fingertips import FINGERS, Path, extended
from .strokes import LONGEST_TURN, STROKES, TREMOR, Stroke, closing_wave, cut_into_strokes, has_paused

REACH = 2.0  # A hand is over the cards within so many card widths of the outermost ones' centres.
MEMORY = 6.0  # So many seconds hold the slowest wave, and where the hand stopped before it.

# It says whether a hand has been empty since a time, given the (n, 2) points where it had stopped. None is not yet.
EmptinessTest = Callable[[float, np.ndarray], bool | None]


class WaveDetector:
    def __init__(self, is_empty: EmptinessTest) -> None:
        self._is_empty = is_empty
        self._last = self._fullest = Observation(-np.inf)  # The second has lately shown the most cards.
        self._paths: list[Path] = []
        self._waiting: tuple[float, np.ndarray] | None = None  # This is what `is_empty` is asked about a wave.
        self._waved_at = -np.inf  # This is when a hand last made such strokes.
        self._is_answered = False  # since the hand last paused

    def update(self, observation: Observation) -> bool:
        """Return whether this observation completes a wave. However long a wave goes on, that is so only once."""
        time, last, self._last = observation.time, self._last, observation
        if time < last.time:  # A clock that goes back belongs to a new source.
            self._paths, self._waiting, self._waved_at = [], None, -np.inf
        elif observation.hand is last.hand and observation.moving is last.moving:  # It is no new glance.
            return False
        if len(observation.tracks) >= len(self._fullest.tracks) or abs(time - self._fullest.time) > MEMORY:
            self._fullest = observation
        paths = extended(self._paths, observation.hand, observation.moving, time)
        self._paths = [[point for point in path if point[0] > time - MEMORY] for path in paths]
        for path in (path for path in self._paths if observation.moving and len(path) > STROKES):
            self._follow(np.array(path))
        if not self._waiting:
            return False
        is_empty = self._is_empty(*self._waiting)
        if is_empty is None and time - self._waved_at < LONGEST_TURN:
            return False
        self._waiting, self._is_answered = None, bool(is_empty)
        return bool(is_empty)

    def _follow(self, path: np.ndarray) -> None:
        times, points = path[:, 0], path[:, 1:3]
        # A shadow that passes for fingers in one glance is smoothed away. A wave itself goes sideways.
        points[1:-1, 1] = np.median([points[:-2, 1], points[1:-1, 1], points[2:, 1]], axis=0)
        strokes = cut_into_strokes(times, points)
        if not (wave := closing_wave(strokes)) or not self._is_over_the_cards(wave):
            return
        # A wave goes across the arm. A hand that pushes and pulls goes along it, and so does a mask that flickers.
        # And an arm that seems to turn far aside has been mixed up with the other one.
        ways, stroke = (
            path[(times >= wave[0].times[0]) & (times <= wave[-1].times[-1]), 3:],
            wave[1].points[-1] - wave[1].points[0],
        )
        arm = ways.mean(0)
        if _is_along(arm, stroke) or not all(_is_along(arm, way) for way in ways):
            return
        if wave[-1].times[-1] > self._waved_at and has_paused(strokes, self._waved_at, wave[0].times[-1]):
            self._is_answered = False
        if not self._is_answered and not self._waiting and wave[-1].times[-1] > self._waved_at:
            is_slow = np.linalg.norm(np.diff(points, axis=0), axis=1) < TREMOR
            tips = points + path[:, 3:] * FINGERS / 2
            self._waiting = wave[0].times[-1], tips[1:][is_slow & (times[1:] <= wave[0].times[0])]
        self._waved_at = max(self._waved_at, wave[-1].times[-1])

    def _is_over_the_cards(self, wave: list[Stroke]) -> bool:
        centres, middle = self._fullest.tracks.cards.centres, np.vstack([stroke.points for stroke in wave]).mean(0)
        return bool(len(centres) and ((centres.min(0) - REACH < middle) & (middle < centres.max(0) + REACH)).all())


def _is_along(one: np.ndarray, other: np.ndarray) -> bool:
    """Return whether two (2,) directions are less than 45° from lying on one line."""
    return bool(abs(one @ other) > abs(np.linalg.det([one, other])))
