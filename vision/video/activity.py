"""Three masks on the registered thumbnails: where a hand is, what moves, and what has changed since it was read."""

import statistics
from collections import deque

import cv2
import numpy as np

from ..hands import find_hands
from .thumbnail import Thumbnail, grown

AT_REST = 0.06  # seconds without motion before a place may be read: one frame of a slow camera
ENTERING = 0.4  # seconds for which fingers that have come over the picture's edge count as moving
RENEWAL = 3.0  # seconds in which the background follows the picture; a dim arm, missed once, must not become part of it
FURNITURE = 40.0  # seconds; no living hand keeps so still, but a mug or a false mask does
# The network's probabilities. Fingertips and court cards get little. Wood may get much, but never the last of these.
MAYBE_HAND, SURELY_HAND, BY_LOOKS_ALONE = 0.4, 0.85, 0.98
SMALLEST_HAND = 0.25  # square card widths, for one that is far off and half found
ON_CARDS = 0.75  # share of a region; a real hand comes with an arm, or at least with knuckles beside the card
NOISE_FRAMES = 9  # over which the noise is measured: a knock or a blur lasts for fewer than half of them
CONTEXT = 24  # pixels around what has changed, which the hand network gets to see as well
HALO = 2  # pixels around a hand or a motion, in which an index may be half covered


class Activity:
    """All masks are (rows, columns) bool. No reference picture is kept for good: each is renewed where it can be."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.hand, self.moving, self.changed = np.zeros((3, *shape), bool)
        self.dirty = np.ones(shape, bool)  # to be read, though it may look the same: a changed pip has an index
        self.withheld = np.zeros(shape, bool)  # known indices that were hidden when the tracks were last updated
        self.card_width = 0.0  # pixels, once it is known
        self._previous: Thumbnail | None = None
        self._as_read = np.zeros(shape, np.float32)  # contrast
        self._as_searched = np.zeros(shape, np.float32)  # contrast when hands were last looked for
        self._likelihood = np.zeros(shape, np.float32)  # of a hand, as found then
        self._look_alikes = np.zeros(shape, bool)  # The background itself looks somewhat like a hand there.
        self._background = np.zeros((*shape, 3), np.float32)  # the table without hands
        self._moved_at = np.full(shape, -np.inf)
        self._searched_at = self._began_at = self._compared_at = -np.inf
        self._has_news = False  # Hands have been searched for since the look-alikes were.
        self._noises: deque[float] = deque(maxlen=NOISE_FRAMES)
        self._noise = 0.0  # grey levels

    @property
    def stirring(self) -> np.ndarray:
        """Return what cannot be read just now."""
        return grown(self.moving, HALO)

    @property
    def blocked(self) -> np.ndarray:
        """Return what is not worth reading: motion, and hands that have an arm. New cards may pass for the others."""
        hand = grown(self.hand, HALO)
        if not hand.any():
            return self.stirring
        _, regions = cv2.connectedComponents(np.pad(hand, 1, constant_values=True).view(np.uint8))
        return self.stirring | (regions[1:-1, 1:-1] == regions[0, 0])

    @property
    def unread(self) -> np.ndarray:
        return self.changed | self.dirty | self.withheld

    def mark_dirty(self, mask: np.ndarray) -> None:
        self.dirty = self.dirty | mask

    def note_tracks(self, card_width: float, withheld: np.ndarray) -> None:
        """Take the cards' width in pixels, and the known indices that were hidden when the tracks were updated."""
        self.card_width, self.withheld = card_width, withheld

    def stirred_since(self, time: float) -> np.ndarray:
        """Return what has not been at rest all along."""
        return self._moved_at > time - AT_REST

    def update(self, thumbnail: Thumbnail, in_view: np.ndarray, time: float) -> None:
        if self._previous:
            if noise := thumbnail.noise_against(self._previous):  # a repeated frame says nothing about it
                self._noises.append(noise)
                self._noise = statistics.median(self._noises)
            self._moved_at[thumbnail.differs_from(self._previous.contrast, self._noise) & in_view] = time
        else:
            self._background, self._began_at = thumbnail.colour.astype(np.float32), time
        self._previous = thumbnail
        self.moving = time - self._moved_at < AT_REST
        self.changed = thumbnail.differs_from(self._as_read, self._noise) & in_view
        self._find_hands(thumbnail, time)

    def _find_hands(self, now: Thumbnail, time: float) -> None:
        """Search for hands, unless the picture is as it was at the last search."""
        renewed, self._searched_at = min(1, abs(time - self._searched_at) / RENEWAL), time
        if (news := now.differs_from(self._as_searched, self._noise)).any():
            left, top, width, height = cv2.boundingRect((news | self.hand).view(np.uint8))
            part = np.s_[
                max(0, top - CONTEXT) : top + height + CONTEXT, max(0, left - CONTEXT) : left + width + CONTEXT
            ]
            self._as_searched[part] = now.contrast[part]
            self._likelihood[part] = find_hands(now.colour[part], self._background[part])
            self._has_news = True
        is_due = self._has_news and abs(time - self._compared_at) > RENEWAL  # The background changes no faster.
        if is_due and not self.moving.any() and self._likelihood.max() > MAYBE_HAND:
            self._look_alikes, self._compared_at, self._has_news = _look_alikes_in(self._background), time, False
        self.hand = self._hands(time)
        cv2.accumulateWeighted(
            now.colour, self._background, renewed, (~grown(self.hand | self.moving, 2 * HALO)).view(np.uint8)
        )

    def _hands(self, time: float) -> np.ndarray:
        """Return the regions that the network is sure of, and those that carry on a hand of which it was."""
        hand = np.zeros_like(self.hand)
        maybe = self._likelihood > np.where(self._look_alikes, BY_LOOKS_ALONE, MAYBE_HAND)
        if not maybe.any():
            return hand
        _, regions, boxes, _ = cv2.connectedComponentsWithStats(grown(maybe, 1).view(np.uint8))
        rows, columns = hand.shape
        count, earlier = cv2.connectedComponents(grown(self.hand, 1).view(np.uint8))
        earlier_areas = np.bincount(earlier[self.hand], minlength=count)
        for number, (left, top, width, height, _) in enumerate(boxes.tolist()[1:], 1):
            box = np.s_[top : top + height, left : left + width]
            region = maybe[box] & (regions[box] == number)
            area = np.count_nonzero(region)
            # What a hand leaves behind on a court card is far smaller than the hand was.
            carries_on = 0 < earlier_areas[np.unique(earlier[box][region & self.hand[box]])].sum() < 2 * area
            reaches_in = left == 0 or top == 0 or left + width == columns or top + height == rows
            still_for = time - max(self._moved_at[box][region].max(), self._began_at)
            # Fingers alone look less like a hand, but little else comes in over the picture's edge.
            is_entering = reaches_in and still_for < ENTERING
            is_a_speck = not is_entering and area < SMALLEST_HAND * self.card_width**2
            enough = (MAYBE_HAND + SURELY_HAND) / 2 if is_entering else SURELY_HAND
            if (
                (carries_on or self._likelihood[box][region].max() > enough)
                and still_for < FURNITURE
                and not is_a_speck
            ):
                hand[box] |= region
        return hand

    def renew_background(self) -> None:
        """Take the picture as the background, since much of a new view would look like a hand."""
        assert self._previous
        self._background = self._previous.colour.astype(np.float32)
        self.hand, self._likelihood = np.zeros_like(self.hand), np.zeros_like(self._likelihood)
        self._compared_at = -np.inf
        self._as_searched = np.zeros_like(self._as_searched)  # A hand may lie in it, so it is searched again.

    def note_cards(self, cards: np.ndarray) -> None:
        """Drop a hand that lies mostly on plainly read cards, and let them join the background."""
        assert self._previous
        _, regions = cv2.connectedComponents(grown(self.hand, HALO).view(np.uint8))
        near_cards = grown(cards, HALO)
        for number in np.unique(regions[cards & self.hand]):
            region = regions == number
            if near_cards[region & self.hand].mean() > ON_CARDS:
                self._background[region], self._likelihood[region] = self._previous.colour[region], 0
                self.hand = self.hand & ~region

    def note_read(self, area: np.ndarray) -> None:
        assert self._previous
        self._as_read = np.where(area, self._previous.contrast, self._as_read)
        self.changed, self.dirty = self.changed & ~area, self.dirty & ~area


def _look_alikes_in(background: np.ndarray) -> np.ndarray:
    """Return what only resembles a hand, such as wood between two columns. A hand that lay there at first is spared."""
    likelihood = find_hands(background, background)
    resembles = grown(likelihood > MAYBE_HAND / 2, 1)
    _, regions = cv2.connectedComponents(resembles.view(np.uint8))
    return resembles & ~np.isin(regions, regions[likelihood > BY_LOOKS_ALONE])
