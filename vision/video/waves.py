"""Seeing one empty hand that is waved from side to side over the cards, which asks for a hint.

Each hand's path is cut into strokes. Four quick and even ones are a wave if the cards stay as they lay, and if each
card at which that hand has stopped is seen in its place again.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np

from ..detections import Detections
from ..observation import FINGERTIP, SAME_PLACE, Observation
from ..plane import CARD_HEIGHT, distances
from .fingertips import Path, extended
from .strokes import LONGEST_TURN, TREMOR, Stroke, closing_wave, cut_into_strokes, has_paused

REACH = 3.0  # A hand is over the cards within so many card widths of the outermost ones' centres.
MEMORY = 6.0  # So many seconds hold the slowest wave, and the table as it lay before.


class WaveDetector:
    def __init__(self) -> None:
        self._recent: deque[Observation] = deque()
        self._paths: list[Path] = []
        self._wave: list[Stroke] = []  # These strokes have the shape and pace of a wave, and await their verdict.
        self._stops = np.zeros((0, 2))  # The hand that made them had stopped at these points.
        self._waved_at = -np.inf  # This is when a hand last made such strokes.
        self._is_judged = False  # since the hand last paused

    def update(self, observation: Observation) -> bool:
        """Return whether this observation completes a wave. However long a wave goes on, that is so only once."""
        time, last = observation.time, self._recent[-1] if self._recent else None
        if last and time < last.time:  # A clock that goes back belongs to a new source.
            self._recent, self._paths, self._wave, self._waved_at = deque(), [], [], -np.inf
        elif last and observation.hand is last.hand and observation.moving is last.moving:  # It is no new glance.
            return False
        self._recent.append(observation)
        while self._recent[0].time < time - MEMORY:
            self._recent.popleft()
        paths = extended(self._paths, observation.hand, time)
        self._paths = [[point for point in path if point[0] > time - MEMORY] for path in paths]
        for path in self._paths if observation.moving else ():
            self._follow(np.array(path))
        if not self._wave:
            return False
        is_empty = _is_empty_hand(self._recent, self._wave, self._stops)
        if is_empty is None and time - self._waved_at < LONGEST_TURN:
            return False
        self._wave, self._is_judged = [], True
        return bool(is_empty)

    def _follow(self, path: np.ndarray) -> None:
        times, points = path[:, 0], path[:, 1:3]
        strokes = cut_into_strokes(times, points)
        if not (wave := closing_wave(strokes)) or not _is_over_the_cards(self._recent, wave):
            return
        # A wave goes across the arm. A hand that pushes and pulls goes along it, and so does a mask that flickers.
        arm, stroke = path[times >= wave[0].times[0], 3:].mean(0), wave[1].points[-1] - wave[1].points[0]
        if abs(arm @ stroke) > abs(np.linalg.det([arm, stroke])):
            return
        if wave[-1].times[-1] > self._waved_at and has_paused(strokes, self._waved_at, wave[0].times[-1]):
            self._is_judged = False
        if not self._is_judged and not self._wave:
            is_slow = np.linalg.norm(np.diff(points, axis=0), axis=1) < TREMOR
            self._wave, self._stops = wave, points[1:][is_slow & (times[1:] <= wave[0].times[0])]
        self._waved_at = max(self._waved_at, wave[-1].times[-1])


def _is_over_the_cards(recent: Sequence[Observation], wave: list[Stroke]) -> bool:
    centres = max((seen.tracks for seen in recent), key=len).cards.centres
    middle = np.concatenate([stroke.points for stroke in wave]).mean(0)
    return bool(len(centres) and ((centres.min(0) - REACH < middle) & (middle < centres.max(0) + REACH)).all())


def _is_empty_hand(recent: Sequence[Observation], wave: list[Stroke], stops: np.ndarray) -> bool | None:
    """Return whether no card left its place or came to one, or None while one that the hand may hold is not seen."""
    before = [seen for seen in recent if seen.time <= wave[0].times[0]]
    calm = max((number for number, seen in enumerate(before) if not seen.hand and not seen.moving), default=0)
    before, after = before[calm:], [seen for seen in recent if seen.time >= wave[0].times[-1]]
    earlier, later = _last_seen(before), _last_seen(after)
    lost = _exposed(_unseen(earlier, after), earlier + later)
    new = _exposed(_unseen(later, before), earlier + later)
    if _is_any_bare(lost, after) or _is_any_bare(new, before):
        return False
    was_within_reach = abs(lost.offsets(stops)) < np.array([1, CARD_HEIGHT]) / 2 + FINGERTIP
    return None if was_within_reach.all(2).any() else True


def _last_seen(observations: Sequence[Observation]) -> Detections:
    """Return each card of these observations once, as it was last seen."""
    cards = sum((seen.tracks.cards for seen in reversed(observations)), Detections.none())
    cards = cards[cards.confidence.round() == 1]
    return cards[np.unique(cards.probabilities.argmax(1), return_index=True)[1]]


def _unseen(cards: Detections, observations: Sequence[Observation]) -> Detections:
    """Return those of the cards in whose place none of the observations has a card."""
    for seen in observations:
        others = seen.tracks.cards
        # A corner that is taken for the card's other one puts the card almost a width aside.
        is_same = cards.probabilities.argmax(1)[:, None] == others.probabilities.argmax(1)
        is_there = distances(cards.centres, others.centres) < np.where(is_same, 1, SAME_PLACE)
        cards = cards[is_there.sum(1) == 0]
    return cards


def _exposed(cards: Detections, others: Detections) -> Detections:
    """Return those of the cards on which none of the others lies. A buried one that comes and goes was misread."""
    across, along = (others.centres - cards.centres[:, None]).transpose(2, 0, 1)
    lies_on = (abs(across) < 1 / 2) & (along > SAME_PLACE) & (along < 1)
    return cards[lies_on.sum(1) == 0]


def _is_any_bare(cards: Detections, observations: Sequence[Observation]) -> bool:
    """Return whether, in some observation, the place of one of these cards' indices was in plain view and read."""
    probes = cards.index_xy[:, None] + 2 * FINGERTIP * np.mgrid[-1:2, -1:2].reshape(2, -1).T
    return any(
        not (seen.hand.covers(probes) | seen.moving.covers(probes) | seen.unread.covers(probes)).any(1).all()
        for seen in observations
    )
