"""The watcher registers each frame, reads it where it has changed and come to rest, and gives an observation.

watcher = Watcher()
for frame in source:
    observation = watcher.observe(frame.pixels, frame.time, referee.need)
"""

from dataclasses import replace

import cv2
import numpy as np

from ..observation import GLANCE, SHAKING, Mask, Need, Observation
from ..plane import Plane
from ..reader.memory import DeckMemory
from .activity import HALO, Activity
from .long_exposure import LongExposure
from .registration import Registration
from .table_reader import TableReader
from .thumbnail import grown, scaling

# In seconds.
IDLE_GLANCE = 0.25  # between glances, once two such waits have shown nothing; a hand takes longer to reach a card
WHILE_AT_WORK = 0.7  # between readings while something moves over the cards, and keeps uncovering more to read
FIRST_SECOND_LOOK, SLOWEST_SECOND_LOOK = 0.25, 4.0  # the wait between them grows while nothing changes
FRESH_STARTS = 1.2  # between readings that assume nothing, each of which costs as much as several others
LATELY = 3.0  # a doubt is most likely about what has changed within this time, so every other look reads only that
PIP_TO_INDEX = 0.65  # card widths from a changed pip to the index of its card, at most


class Watcher:
    def __init__(self, memory: DeckMemory | None = None) -> None:
        self._reader = TableReader(memory)
        self._frame = np.zeros((1, 1, 3), np.uint8)
        self._registration = Registration(self._frame)
        self._activity = Activity(self._registration.in_view.shape)
        # When each pixel last changed or was under a hand.
        self._changed_at = np.zeros(self._registration.in_view.shape)
        self._exposure: LongExposure | None = None
        self._latest = Observation(-np.inf)
        self._glanced_at = self._read_at = self._checked_at = self._surveyed_at = -np.inf
        self._stirred_at = 0.0  # when the camera or anything in view last moved
        self._second_looks = 0

    def observe(self, frame: np.ndarray, time: float, need: Need = Need.NOTHING) -> Observation:
        if frame.shape != self._frame.shape or self._registration.is_far_off:
            self._start_anew(frame)
        is_idle = need == Need.NOTHING and time - self._stirred_at > 2 * IDLE_GLANCE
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
        self._changed_at = np.zeros(self._registration.in_view.shape)
        self._frame, self._glanced_at = frame, -np.inf

    def _glance(self, frame: np.ndarray, time: float, need: Need) -> Observation:
        activity, reader = self._activity, self._reader
        thumbnail = self._registration.follow(frame, time, activity.hand)
        if thumbnail.is_black:
            conditions = replace(reader.conditions, size=frame.shape[1::-1], brightness=0)
            return Observation(
                time, unread=Mask(np.ones((1, 1), bool)), plane=self._latest.plane, conditions=conditions
            )
        self._frame = frame
        activity.update(thumbnail, self._registration.in_view, time)
        # An arm can hide the landmarks too, but it changes less than a camera that is turned or tilted.
        if self._registration.is_lost and max(activity.moving.mean(), activity.changed.mean() / 2) > SHAKING:
            activity.renew_background()
            reader.doubt_plane()
        self._changed_at[activity.hand] = time
        self._read_what_is_due(time, need)
        if self._checked_at == time and activity.hand.any() and not activity.moving.any():
            # An ornate card may pass for skin, and new cards for a sleeve.
            suspect = activity.armless if need == Need.NOTHING else activity.blocked
            activity.note_cards(reader.bare_cards(frame, self._registration.to_frame, suspect))
        if not reader.plane:
            return Observation(time, moving=Mask(_halved(activity.moving)), conditions=reader.conditions)
        tracks = reader.tracker.tracks
        hidden = Mask(grown(activity.changed, HALO) | activity.unread | activity.hand, reader.plane).covers(
            tracks.cards.index_xy
        )
        grid = Plane(reader.plane.matrix @ scaling(2, 2))
        hand, moving, unread = (Mask(_halved(mask), grid) for mask in (activity.hand, activity.moving, activity.unread))
        return Observation(
            time,
            tracks[~hidden] if hidden.any() else tracks,
            hand,
            moving,
            unread,
            Plane(reader.plane.matrix @ np.linalg.inv(self._registration.to_frame)),
            reader.conditions,
        )

    def _read_what_is_due(self, time: float, need: Need) -> None:
        activity, waited = self._activity, time - self._read_at
        is_due = (activity.unread & ~activity.blocked).any()
        at_work = (activity.moving & activity.dirty).any() or self._reader.any_in(grown(activity.moving, HALO))
        has_come_to_rest = not activity.moving.any() and activity.stirred_since(self._checked_at).any()
        if has_come_to_rest or (is_due and (not at_work or waited > WHILE_AT_WORK)):
            self._mark_dirty_regions(time)
            area = activity.dirty & ~activity.blocked
            if (activity.unread & ~activity.blocked).any():
                self._second_looks, self._exposure = 0, None
                self._read(area, time, afresh=False)
                return
        # A legal move is believed before any second look is due, so the mean is not begun at once.
        is_wanted = need != Need.NOTHING and (self._second_looks or waited > FIRST_SECOND_LOOK / 2)
        if not is_wanted or self._reader.any_in(activity.moving):
            self._exposure = None
        elif self._exposure:
            self._exposure.add(self._frame, self._registration.to_frame)
        else:
            self._exposure = LongExposure(self._frame, self._registration.to_frame)
        if need != Need.NOTHING and waited > min(FIRST_SECOND_LOOK * (1 + self._second_looks), SLOWEST_SECOND_LOOK):
            self._mark_dirty_regions(time)
            self._second_looks += 1
            afresh = need == Need.FRESH_START and time - self._surveyed_at > FRESH_STARTS
            is_local = need == Need.SECOND_LOOK and self._second_looks % 2 == 1
            area = time - self._changed_at < LATELY if is_local else True
            self._read(~activity.blocked & (area | activity.dirty), time, afresh)

    def _mark_dirty_regions(self, time: float) -> None:
        """Mark the indices of the cards that have changed. It must come before a reading, which wipes the changes."""
        activity = self._activity
        activity.find_hand(time)
        activity.mark_dirty(grown(activity.changed & ~activity.blocked, round(PIP_TO_INDEX * activity.card_width)))
        passed = grown(activity.stirred_since(self._checked_at) | activity.changed, round(activity.card_width))
        to_check = passed & ~activity.blocked & ~activity.dirty
        activity.mark_dirty(self._reader.outdated(self._frame, self._registration.to_frame, to_check))
        self._checked_at = time

    def _read(self, area: np.ndarray, time: float, afresh: bool) -> None:
        activity = self._activity
        if (news := area & activity.dirty).any():  # the mean would show cards on their way there
            self._exposure, self._changed_at[news] = None, time
        image, to_image = self._frame, self._registration.to_frame
        if self._exposure:
            image, to_image = self._exposure.picture(), self._exposure.to_frame
        if afresh or not self._reader.calibration:  # white cards on a white table show little change, but all are found
            area, self._surveyed_at = ~activity.blocked, time
        disturbed = activity.unread | activity.blocked
        self._reader.forget_in(grown(activity.changed, 1) & area)
        self._reader.read(image, to_image, area, self._second_looks, afresh)
        activity.note_read(area)
        withheld = self._reader.track(area, disturbed, activity.changed | activity.dirty | activity.blocked)
        activity.note_tracks(self._reader.card_width, withheld)
        self._read_at = time


def _halved(mask: np.ndarray) -> np.ndarray:
    """Return the mask at half its size, with a cell set if any of its four pixels is."""
    return cv2.dilate(mask.view(np.uint8), np.ones((2, 2), np.uint8), anchor=(0, 0))[::2, ::2].astype(bool)
