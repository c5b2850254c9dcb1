"""Three masks on the registered thumbnails: where a hand is, what moves, and what has changed since it was read."""

import statistics
from collections import deque

import cv2
import numpy as np

from ..hands import find_hands
from .thumbnail import Thumbnail, grown

AT_REST = 0.06  # seconds without motion before a place may be read: one frame of a slow camera
HAND_INTERVAL = 0.2  # seconds between searches for a hand while it moves, when motion marks it anyway
FURNITURE = 40.0  # seconds; no living hand keeps so still, but a mug or a false mask does
SMALLEST_HAND = 0.25  # square card widths, for one that is far off and half found
NOISE_FRAMES = 9  # over which the noise is measured: a knock or a blur lasts for fewer than half of them
HALO = 2  # pixels around a hand or a motion, in which an index may be half covered


class Activity:
    """All masks are (rows, columns) bool. No reference picture is kept for good: each is renewed where it can be."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.hand, self.moving, self.changed = np.zeros((3, *shape), bool)
        self.owed = np.ones(shape, bool)  # to be read, though it may look the same: a changed pip has an index
        self.withheld = np.zeros(shape, bool)  # known indices that were hidden when the tracks were last updated
        self.card_width = 0.0  # pixels, once it is known
        self._previous: Thumbnail | None = None
        self._as_read = np.zeros(shape, np.float32)  # contrast
        self._as_searched = np.zeros(shape, np.float32)  # contrast when hands were last looked for
        self._background = np.zeros((*shape, 3), np.uint8)  # the table without hands
        self._moved_at = np.full(shape, -np.inf)
        self._searched_at = -np.inf
        self._noises: deque[float] = deque(maxlen=NOISE_FRAMES)
        self._noise = 0.0  # grey levels

    @property
    def blocked(self) -> np.ndarray:
        """What cannot be read just now."""
        return grown(self.hand | self.moving, HALO)

    @property
    def unread(self) -> np.ndarray:
        return self.changed | self.owed | self.withheld

    def update(self, thumbnail: Thumbnail, in_view: np.ndarray, time: float) -> None:
        if self._previous:
            if noise := thumbnail.noise_against(self._previous):  # a repeated frame says nothing about it
                self._noises.append(noise)
                self._noise = statistics.median(self._noises)
            self._moved_at[thumbnail.differs_from(self._previous.contrast, self._noise) & in_view] = time
        else:
            self._background, self._moved_at[:] = thumbnail.colour.copy(), time - 1
        self._previous = thumbnail
        self.moving = time - self._moved_at < AT_REST
        self.changed = thumbnail.differs_from(self._as_read, self._noise) & in_view
        if time - self._searched_at >= HAND_INTERVAL or not self.moving.any():
            self.find_hand(time)

    def find_hand(self, time: float) -> None:
        """Unless the picture is as it was at the last search."""
        now = self._previous
        if not now or self._searched_at == time:
            return
        self._searched_at = time
        if now.differs_from(self._as_searched, self._noise).any():
            self._as_searched = now.contrast
            self.hand = find_hands(now.colour, self._background) > 1 / 2
        if self.hand.any():
            self.hand = self._living(self.hand, time)
        cv2.copyTo(now.colour, (~grown(self.blocked, HALO)).view(np.uint8), self._background)

    def _living(self, hand: np.ndarray, time: float) -> np.ndarray:
        """Without the regions that can be no hand. They join the background, so they do not come back."""
        _, regions, boxes, _ = cv2.connectedComponentsWithStats(grown(hand, HALO).view(np.uint8))
        rows, columns = hand.shape
        for number, (left, top, width, height, _) in enumerate(boxes.tolist()[1:], 1):
            region = regions == number
            reaches_in = left == 0 or top == 0 or left + width == columns or top + height == rows
            is_a_speck = not reaches_in and np.count_nonzero(hand & region) < SMALLEST_HAND * self.card_width**2
            if is_a_speck or time - self._moved_at[region].max() > FURNITURE:
                hand = hand & ~region
        return hand

    def note_read(self, area: np.ndarray) -> None:
        assert self._previous
        self._as_read = np.where(area, self._previous.contrast, self._as_read)
        self.changed, self.owed = self.changed & ~area, self.owed & ~area
