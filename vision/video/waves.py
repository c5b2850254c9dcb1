"""Seeing an empty hand that is waved from side to side over the cards, which asks for a hint.

The path of the moving hand is cut into strokes. Four quick and even ones are a wave if the cards stay as they lay,
which they do not when the hand deals, plays or holds one.
"""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from ..detections import Detections
from ..observation import SAME_PLACE, Mask, Observation
from ..plane import distances
from .strokes import LONGEST_TURN, Stroke, closing_wave, cut_into_strokes, has_paused
from .thumbnail import grown

# In card widths.
REACH = 3.0  # beyond the outermost cards' centres, within which a hand is over the cards
FINGERS = 1.6  # the length of the hand's front end, which is followed
INDEX_REACH = 0.3  # around an index, within which a hand or a change may keep it from being read
SMALLEST_MOTION = 0.4  # square card widths; less is a finger or noise
# In a mask's cells.
GAPS = 4  # a plain hand shows motion only at its edges, and such pieces are joined
RIM = 2  # around a hand, which its mask may miss
# In seconds.
SLOW_FRAME = 0.15  # from one frame to the next
PATIENCE = 0.6  # after the fourth stroke, for what the hand has passed over to be read again
MEMORY = 6.0  # holds the slowest wave, and the table as it lay before


class WaveDetector:
    def __init__(self) -> None:
        self._recent: deque[Observation] = deque()
        self._path: deque[tuple[float, float, float]] = deque()  # the time, and the hand's x and y
        self._wave: list[Stroke] = []  # strokes that have the shape and pace of a wave, and await their verdict
        self._waved_at = -np.inf  # when the hand last made such strokes
        self._is_judged = False  # since the hand last paused

    def update(self, observation: Observation) -> bool:
        """Return whether this observation completes a wave. However long a wave goes on, that is so only once."""
        self._remember(observation)
        if place := _moving_hand(self._recent):
            self._follow(observation.time, place)
        elif self._path and (observation.moving or observation.hand.touches(np.array([self._path[-1][1:]]))[0]):
            self._path.append((observation.time, *self._path[-1][1:]))  # the hand is still where it was
        elif self._path and observation.time - self._path[-1][0] > LONGEST_TURN:
            self._path.clear()
        if not self._wave or (is_empty := _is_empty_hand(self._recent, self._wave)) is None:
            return False
        self._wave, self._is_judged = [], True
        return is_empty

    def _remember(self, observation: Observation) -> None:
        """Keep the last few seconds. A clock that goes back belongs to a new source."""
        if self._recent and observation.time < self._recent[-1].time:
            self._recent, self._path, self._wave, self._waved_at = deque(), deque(), [], -np.inf
        self._recent.append(observation)
        while self._recent[0].time < observation.time - MEMORY:
            self._recent.popleft()
        while self._path and self._path[0][0] < observation.time - MEMORY:
            self._path.popleft()

    def _follow(self, time: float, place: tuple[float, float]) -> None:
        self._path.append((time, *place))
        path = np.array(self._path)
        strokes = cut_into_strokes(path[:, 0], path[:, 1:])
        if wave := closing_wave(strokes):
            if has_paused(strokes, self._waved_at, wave[0].times[-1]):
                self._is_judged = False
            if not self._is_judged and not self._wave:
                self._wave = wave
            self._waved_at = wave[-1].times[-1]


def _moving_hand(recent: Sequence[Observation]) -> tuple[float, float] | None:
    """Return where the largest thing that moves over the cards has its front end, if it is large enough for a hand."""
    moving = recent[-1].moving
    if not moving:
        return None
    centres, cells = max((seen.tracks for seen in recent), key=len).cards.centres, _hand_cells(recent)
    if not len(centres) or not cells.any():
        return None
    _, regions = cv2.connectedComponents(grown(cells, GAPS).view(np.uint8))
    points = moving.grid.from_pixels(np.argwhere(cells)[:, ::-1])
    is_over = ((points > centres.min(0) - REACH) & (points < centres.max(0) + REACH)).all(1)
    if not is_over.any():
        return None
    points, numbers = points[is_over], regions[cells][is_over]
    points = points[numbers == np.bincount(numbers).argmax()]
    if len(points) * _cell_area(moving, points.mean(0)) < SMALLEST_MOTION:
        return None
    front = float(np.percentile(points[:, 1], 5))
    return float(points[points[:, 1] < front + FINGERS, 0].mean()), front


def _hand_cells(recent: Sequence[Observation]) -> np.ndarray:
    """Return the cells in which a moving hand is now, since its own mask is renewed too seldom to follow a wave."""
    # Motion marks both where the hand is and where it just was, but only the first differs from the table as read.
    now = recent[-1]
    cells: np.ndarray = now.moving.cells & now.unread.cells
    if len(recent) < 2 or now.time - recent[-2].time < SLOW_FRAME or not now.hand:
        return cells
    # A place where the hand rested stays unread for a while, which matters if a stroke takes only a frame or two.
    # At that pace the hand's mask is either this frame's or the last one's, and so tells the two places apart.
    is_stale, hand = np.array_equal(now.hand.cells, recent[-2].hand.cells), grown(now.hand.cells, RIM)
    part = cells & (~hand if is_stale else hand)
    return part if part.sum() > cells.sum() / 4 else cells


def _cell_area(mask: Mask, place: np.ndarray) -> float:
    """Return the square card widths that one of the mask's cells covers at this place on the table."""
    return float(abs(np.linalg.det(mask.grid.from_pixels(mask.grid.to_pixels(place) + np.eye(2)) - place)))


def _is_empty_hand(recent: Sequence[Observation], wave: list[Stroke]) -> bool | None:
    """Return whether a hand made these strokes and no card left its place or came to one; None if time will tell."""
    before = [seen for seen in recent if seen.time <= wave[0].times[0]]
    calm = max((number for number, seen in enumerate(before) if not seen.hand and not seen.moving), default=0)
    before, after = before[calm:], [seen for seen in recent if seen.time >= wave[1].times[-1]]
    earlier, later = _last_seen(before), _last_seen(after)
    lost = _exposed(_unseen(earlier, after), earlier + later)
    new = _exposed(_unseen(later, before), earlier + later)
    if _is_any_bare(lost, after) or _is_any_bare(new, before):
        return False
    knuckles = np.concatenate([stroke.points for stroke in wave]) + (0, FINGERS / 2)
    is_hand = any(seen.hand.covers(knuckles).any() for seen in after)
    now = recent[-1]
    is_unread = (now.unread.cells & ~grown(now.hand.cells | now.moving.cells, RIM)).any()
    if (len(lost) or is_unread or not is_hand) and now.time - wave[-1].times[-1] < PATIENCE:
        return None
    return is_hand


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
    probes = cards.index_xy[:, None] + INDEX_REACH * np.mgrid[-1:2, -1:2].reshape(2, -1).T
    return any(
        not (seen.hand.covers(probes) | seen.moving.covers(probes) | seen.unread.covers(probes)).any(1).all()
        for seen in observations
    )
