"""The watcher registers each frame, reads it where it has changed and come to rest, and gives an observation.

watcher = Watcher()
for frame in source:
    observation = watcher.observe(frame.pixels, frame.time, referee.need)
"""

from dataclasses import replace

import cv2
import numpy as np

from ..observation import GLANCE, SAME_PLACE, SHAKING, Looks, Mask, Need, Observation, Tracks
from ..places import look_at
from ..plane import Plane
from ..reader.memory import DeckMemory
from ..stacks import find_stacks
from .activity import HALO, Activity
from .long_exposure import LongExposure
from .registration import Registration
from .table_reader import TableReader
from .thumbnail import grown, scaling

# In seconds.
IDLE_GLANCE = 0.25  # between glances, once two such waits have shown nothing; a hand takes longer to reach a card
WHILE_AT_WORK = 0.7  # between readings while something moves over the cards, and keeps uncovering more to read
FIRST_REREADING, SLOWEST_REREADING = 0.25, 4.0  # the wait between second readings grows while nothing changes
FRESH_STARTS = 1.2  # between readings that assume nothing, each of which costs as much as several others
PIP_TO_INDEX = 0.65  # card widths from a changed pip to the index of its card, at most
NO_NEED = Need()


class Watcher:
    def __init__(self, memory: DeckMemory | None = None) -> None:
        self._reader = TableReader(memory)
        self._frame = np.zeros((1, 1, 3), np.uint8)
        self._registration = Registration(self._frame)
        self._activity = Activity(self._registration.in_view.shape)
        self._exposure: LongExposure | None = None
        self._latest = Observation(-np.inf)
        self._glanced_at = self._read_at = self._checked_at = self._surveyed_at = -np.inf
        self._stirred_at = 0.0  # when the camera or anything in view last moved
        self._asked_at = -np.inf  # when the referee began to ask for something
        self._second_readings = 0

    def observe(self, frame: np.ndarray, time: float, need: Need = NO_NEED) -> Observation:
        if frame.shape != self._frame.shape or self._registration.is_far_off:
            self._start_anew(frame)
        if not need:
            self._asked_at = time
        is_idle = not need and time - self._stirred_at > 2 * IDLE_GLANCE
        # The clock is cut into equal slots with a glance in each, so that all cameras get about as many.
        slot, last_slot = np.floor(np.array([time, self._glanced_at]) / (IDLE_GLANCE if is_idle else GLANCE) + 1 / 4)
        if slot != last_slot:
            to_frame = self._registration.to_frame
            self._glanced_at, self._latest = time, self._glance(frame, time, need)
            if self._latest.moving or self._latest.unread or not np.array_equal(self._registration.to_frame, to_frame):
                self._stirred_at = time
        return replace(self._latest, time=time)

    def teach(self, track_id: int, card: int) -> None:
        """Learn the glyph of a card that the player has named, and read the table again with that."""
        if self._reader.teach(self._frame, self._registration.to_frame, track_id, card):
            self.read_again()

    def read_again(self) -> None:
        """Read the whole table again, since what is known of the deck has changed."""
        self._reader.forget_deck()
        self._activity.mark_dirty(np.ones_like(self._activity.dirty))

    def _start_anew(self, frame: np.ndarray) -> None:
        """Make this frame the one that later frames are registered to."""
        old, self._registration = self._registration, Registration(frame)
        if frame.shape == self._frame.shape:
            self._reader.shift(np.linalg.solve(old.to_frame, self._registration.to_frame))
        else:
            self._reader.forget_camera()
        self._reader.doubt_plane()
        self._activity, self._exposure = Activity(self._registration.in_view.shape), None
        self._frame, self._glanced_at = frame, -np.inf

    def _glance(self, frame: np.ndarray, time: float, need: Need) -> Observation:
        activity, reader = self._activity, self._reader
        thumbnail = self._registration.follow(frame, time, activity.hand)
        if thumbnail.is_black:
            conditions = replace(reader.conditions, size=frame.shape[1::-1], brightness=0)
            return replace(
                self._latest,
                tracks=Tracks(),
                hand=Mask(),
                moving=Mask(),
                unread=Mask(np.ones((1, 1), bool)),
                conditions=conditions,
            )
        self._frame = frame
        activity.update(thumbnail, self._registration.in_view, time)
        # An arm can hide the landmarks too, but it changes less than a camera that is turned or tilted.
        if self._registration.is_lost and max(activity.moving.mean(), activity.changed.mean() / 2) > SHAKING:
            activity.renew_background()
            reader.doubt_plane()
        if not self._read_changes(time):
            self._read_again(time, need)
        if not reader.plane:
            return Observation(time, moving=Mask(_halved(activity.moving)), conditions=reader.conditions)
        tracks, plane = reader.tracker.tracks, Plane(reader.plane.matrix @ np.linalg.inv(self._registration.to_frame))
        if self._read_at == time and activity.hand.any():  # An ornate card may pass for skin.
            whole = tracks.cards.centres[tracks.cards.corner_counts.all(1)]
            activity.note_cards(reader.cards_at(whole, activity.hand.shape))
        hidden = Mask(grown(activity.changed, HALO) | activity.unread, reader.plane).covers(tracks.cards.index_xy)
        grid = Plane(reader.plane.matrix @ scaling(2, 2))
        hand, moving, unread = (Mask(_halved(mask), grid) for mask in (activity.hand, activity.moving, activity.unread))
        looks = Looks(time) if self._read_at == time else self._latest.looks
        if need.places:
            looks = Looks(time, np.array(need.places), look_at(frame, plane, np.array(need.places), hand))
        shown = tracks[~hidden] if hidden.any() else tracks
        stacks = self._latest.stacks
        if self._read_at == time:
            stacks = find_stacks(frame, plane, shown.cards) if need.fresh_start else stacks[:0]
        return Observation(time, shown, hand, moving, unread, plane, reader.conditions, looks, stacks)

    def _read_changes(self, time: float) -> bool:
        """Read what has changed and come to rest, and return whether there was any."""
        activity = self._activity
        at_work = (activity.moving & activity.dirty).any() or self._reader.any_in(activity.stirring)
        has_come_to_rest = not activity.moving.any() and activity.stirred_since(self._checked_at).any()
        may_read = not at_work or time - self._read_at > WHILE_AT_WORK
        if not (
            has_come_to_rest or (may_read and activity.unread.any() and (activity.unread & ~activity.blocked).any())
        ):
            return False
        self._mark_dirty_regions(time)
        blocked = activity.blocked
        if has_news := (activity.unread & ~blocked).any():
            self._second_readings, self._exposure = 0, None
            self._read(activity.dirty & ~blocked, time, afresh=False)
        return bool(has_news)

    def _read_again(self, time: float, need: Need) -> None:
        """Read what the referee asks for, in the mean of the frames since the last change, and ever more seldom."""
        activity, waited = self._activity, time - max(self._read_at, self._asked_at)
        # Most moves need one second reading at most, so the mean is begun only after that, or for a search.
        is_wanted = need and (self._second_readings or (need.search and waited > FIRST_REREADING / 2))
        if not is_wanted or self._reader.any_in(activity.moving):
            self._exposure = None
        elif self._exposure:
            self._exposure.add(self._frame, self._registration.to_frame)
        else:
            self._exposure = LongExposure(self._frame, self._registration.to_frame)
        if need and waited > min(FIRST_REREADING * (1 + self._second_readings), SLOWEST_REREADING):
            self._mark_dirty_regions(time)
            self._second_readings += 1
            afresh = need.fresh_start and time - self._surveyed_at > FRESH_STARTS
            asked = need.search or self._reader.cards_at(np.array(need.places), activity.hand.shape, SAME_PLACE)
            self._read((asked & ~activity.stirring) | (activity.dirty & ~activity.blocked), time, afresh)

    def _mark_dirty_regions(self, time: float) -> None:
        """Mark the indices of the cards that have changed. It must come before a reading, which wipes the changes."""
        activity = self._activity
        is_clear = ~activity.blocked
        activity.mark_dirty(grown(activity.changed & is_clear, round(PIP_TO_INDEX * activity.card_width)))
        passed = grown(activity.stirred_since(self._checked_at) | activity.changed, round(activity.card_width))
        to_check = passed & is_clear & ~activity.dirty
        activity.mark_dirty(self._reader.outdated(self._frame, self._registration.to_frame, to_check))
        self._checked_at = time

    def _read(self, area: np.ndarray, time: float, afresh: bool) -> None:
        activity = self._activity
        if (area & activity.dirty).any():  # The mean would show cards on their way there.
            self._exposure = None
        image, to_image = self._frame, self._registration.to_frame
        if self._exposure:
            image, to_image = self._exposure.picture(), self._exposure.to_frame
        if afresh or not self._reader.calibration:  # white cards on a white table show little change, but all are found
            area, self._surveyed_at = ~activity.stirring, time
        disturbed = activity.unread | activity.stirring
        self._reader.forget_in(grown(activity.changed, 1) & area)
        self._reader.read(image, to_image, area, self._second_readings, afresh)
        activity.note_read(area)
        withheld = self._reader.track(area, disturbed, activity.changed | activity.dirty | activity.stirring)
        activity.note_tracks(self._reader.card_width, withheld)
        self._read_at = time


def _halved(mask: np.ndarray) -> np.ndarray:
    """Return the mask at half its size, with a cell set if any of its four pixels is."""
    return cv2.dilate(mask.view(np.uint8), np.ones((2, 2), np.uint8), anchor=(0, 0))[::2, ::2].astype(bool)
