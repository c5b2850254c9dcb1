"""The indices that are known to lie on the table, kept up to date region by region, and the tracks made of them."""

from dataclasses import replace

import cv2
import numpy as np

from ..conditions import Conditions, measure
from ..detections import detect, survey
from ..observation import SAME_PLACE, Mask, coincide
from ..plane import TO_CENTRE, Plane, distances, outlines
from ..reader.finding import is_clear
from ..reader.indices import CLEAR, ODD_SIZE, SAME_INDEX, SURE, Indices, distinct
from ..reader.memory import DeckMemory
from ..reader.reading import ReaderCalibration, read_again, read_picture, read_region
from .areas import boxes_of, brought_into, cards_of, lying_in, mapped
from .thumbnail import grown
from .tracker import Tracker

FACING_VOTES = 5  # indices by which one way up must outnumber the other, to turn a known table round
TOO_FEW = 0.75  # share of the indices that gave a plane; those left late in a game would give a worse one


class TableReader:
    """Indices and the plane are in the pixels of the registered thumbnail, and masks have its shape."""

    def __init__(self, memory: DeckMemory | None) -> None:
        self.tracker = Tracker()
        self.calibration: ReaderCalibration | None = None
        self.plane: Plane | None = None
        self.conditions = Conditions()
        self.card_width = 0.0  # pixels, at the middle of the cards
        self._memory = memory
        self._indices = Indices.none()
        self._surveyed = 0  # indices, from which the calibration and the plane were worked out
        self._plane_rests_on = 0  # the most indices that have borne it out
        self._usual_reach = float(np.hypot(*TO_CENTRE))  # the finder misjudges some decks by a third

    @property
    def _could_survey(self) -> bool:
        return len(self._indices) >= TOO_FEW * self._plane_rests_on

    @property
    def _plane_misfits(self) -> bool:
        """Return whether most cards lie upside down in the plane, or are far from their size."""
        sure = self._indices[self._indices.confidence > SURE]
        if not self.plane or len(sure) < FACING_VOTES or not self._could_survey:
            return False
        is_upside_down = self.plane.downness(sure).sum() < -max(FACING_VOTES, len(sure) / 4)
        return bool(is_upside_down or not 1 / ODD_SIZE < self._reach() / self._usual_reach < ODD_SIZE)

    def read(self, image: np.ndarray, to_image: np.ndarray, area: np.ndarray, look: int, afresh: bool) -> None:
        """Read the area. `to_image` is the (3, 3) map to the image's pixels, and `look` counts the second looks."""
        afresh = afresh or self.calibration is None
        if self.calibration and not afresh:
            found = self._read_area(image, to_image, area, look)
        else:
            found, self.calibration = read_picture(image, look % 2 == 1, self._memory)
            found = brought_into(area, found, to_image)
        is_inside = lying_in(self._indices, area)
        overlooked = self._overlooked(image, to_image, self._indices[is_inside], found)
        self._indices = distinct(found + overlooked + self._indices[~is_inside])
        if afresh:
            self._surveyed = len(self._indices)
            self._survey(mapped(self._indices, to_image), to_image)
        elif len(self._indices) > 2 * self._surveyed or self._plane_misfits:
            # A few cards, in a dark first frame or early in a deal, do not even show which way up the table is.
            self.read(image, to_image, area, look, afresh=True)
            self._usual_reach = self._reach()
            return
        if afresh or (look and area.mean() > 1 / 2):
            in_image = self.plane and Plane(self.plane.matrix @ np.linalg.inv(to_image))
            self.conditions = measure(image, mapped(self._indices, to_image), in_image)

    def track(self, fresh: np.ndarray, disturbed: np.ndarray, hidden: np.ndarray) -> np.ndarray:
        """Update the tracks, given what was just read, what was disturbed before that, and what is still hidden.

        Returns a mask of the indices that were left out. They stay known: if they come out from under the hand
        unchanged, they need no new reading.
        """
        self.tracker.end_tracklets(self._tracks_in(disturbed))
        is_hidden = lying_in(self._indices, hidden)
        if self.plane:
            detections = detect(self._indices[~is_hidden], self.plane)
            self.tracker.update(detections, Mask(fresh, self.plane))
        withheld = np.zeros_like(hidden)
        x, y = np.clip(self._indices.points[is_hidden, 0].round().astype(int), 0, np.subtract(hidden.shape[::-1], 1)).T
        withheld[y, x] = True
        return grown(withheld, 2) & hidden

    def outdated(self, image: np.ndarray, to_image: np.ndarray, area: np.ndarray) -> np.ndarray:
        """Return a mask of the cards that have an index in this area which no longer reads as it did.

        In a thumbnail a rank is two pixels high, so one card may take another's place without a change there.
        """
        known = self._indices[lying_in(self._indices, area) & (self._indices.confidence.round() > 0)]
        return cards_of(known[~_agree(known, self._read_again(image, to_image, known))], area.shape)

    def cards_at(self, centres: np.ndarray, shape: tuple[int, ...], margin: float = 0.0) -> np.ndarray:
        """Return a mask of upright cards at these (n, 2) places on the table, so many card widths larger all round."""
        mask = np.zeros(shape, np.uint8)
        for corners in self.plane.to_pixels(outlines(centres, margin)) if self.plane else ():
            cv2.fillConvexPoly(mask, corners.round().astype(np.int32), 1)
        return mask.view(bool)

    def any_in(self, mask: np.ndarray) -> bool:
        return bool(lying_in(self._indices, mask).any())

    def shift(self, to_old: np.ndarray) -> None:
        """Follow the thumbnail's field, given the (3, 3) map from its new pixels to its old ones."""
        self.plane = self.plane and Plane(self.plane.matrix @ to_old)
        self._indices = Indices.none()

    def forget_in(self, mask: np.ndarray) -> None:
        self._indices = self._indices[~lying_in(self._indices, mask)]

    def forget_deck(self) -> None:
        self.calibration = None

    def forget_camera(self) -> None:
        self.calibration = self.plane = None

    def doubt_plane(self) -> None:
        """Let any survey replace the last, since the camera may have moved."""
        self._plane_rests_on = 0

    def teach(self, image: np.ndarray, to_image: np.ndarray, track_id: int, card: int) -> bool:
        """Learn the track's glyph as that card's, and return whether there was one to learn."""
        named = self.tracker.tracks.cards[self.tracker.tracks.ids == track_id]
        if self._memory is None or not self.plane:
            return False
        there = coincide(self.plane.from_pixels(self._indices.points[:, 0]), named.index_xy)
        if there.any():
            self._memory.learn(image, mapped(self._indices[there], to_image).points, card, bool(named.is_joker.any()))
        return bool(there.any())

    def _read_area(self, image: np.ndarray, to_image: np.ndarray, area: np.ndarray, look: int) -> Indices:
        calibration, boxes = self.calibration, boxes_of(area, to_image)
        parts = [read_region(image, box, calibration, look) for box in boxes] if calibration else []
        return brought_into(area, sum(parts, Indices.none()), to_image)

    def _overlooked(self, image: np.ndarray, to_image: np.ndarray, known: Indices, found: Indices) -> Indices:
        """Return the clear indices that the finder has missed, though they read as before.

        Each is spared only once, since the classifier alone is too easily pleased: where a 10♦ lay, it may read that in
        another card's pips.
        """
        apart = distances(known.points[:, 0], found.points[:, 0]).min(1, initial=np.inf)
        lost = known[(apart > SAME_INDEX * known.heights) & is_clear(known)]
        again = self._read_again(image, to_image, lost)
        return replace(again, score=again.score * CLEAR)[_agree(lost, again) & (again.confidence > SURE)]

    def _read_again(self, image: np.ndarray, to_image: np.ndarray, known: Indices) -> Indices:
        if not (self.calibration and len(known)):
            return known
        return replace(read_again(image, mapped(known, to_image), self.calibration), points=known.points)

    def _reach(self) -> float:
        """Return the card widths from a rank to its card's centre, as the finder has it."""
        points = self._indices.points[self._indices.confidence > SURE]
        if not (self.plane and len(points)):
            return self._usual_reach
        rank, _, _, centre = self.plane.from_pixels(points).transpose(1, 0, 2)
        return float(np.median(np.linalg.norm(centre - rank, axis=1)))

    def _tracks_in(self, mask: np.ndarray) -> np.ndarray:
        marks = self.tracker.tracks.cards.index_xy
        return Mask(mask, self.plane).covers(marks) if self.plane else np.ones(len(marks), bool)

    def _survey(self, in_image: Indices, to_image: np.ndarray) -> None:
        """Find the table's plane. The known one stays if it still fits, and so do the coordinates of all tracks."""
        assert self.calibration
        surveyed = survey(in_image, self.calibration.mirrored)
        if not surveyed:
            self.calibration = None
            return
        plane, ranks = Plane(surveyed.matrix @ to_image), self._indices.points[:, 0]
        if self.plane and not self._could_survey:
            return
        self._plane_rests_on = max(self._plane_rests_on, len(ranks))
        if self.plane:
            old, new = self.plane.from_pixels(ranks), plane.from_pixels(ranks)
            opposed = ((old - old.mean(0)) * (new - new.mean(0))).sum() < 0
            if opposed and plane.downness(self._indices).sum() < FACING_VOTES:
                plane, new = plane.turned(), -new
            offset = np.eye(3)
            offset[:2, 2] = (old - new).mean(0)
            plane = Plane(offset @ plane.matrix)
            if abs(plane.from_pixels(ranks) - old).max() < SAME_PLACE:
                return
            self.tracker.end_tracklets(np.ones(len(self.tracker.tracks), bool))
        self.plane = plane
        middle = plane.from_pixels(ranks.mean(0))
        steps = plane.to_pixels(middle + np.eye(2)) - plane.to_pixels(middle)
        self.card_width = float(np.linalg.norm(steps, axis=1).max())


def _agree(before: Indices, now: Indices) -> np.ndarray:
    """Return for each index whether it reads as it did, with at least half the confidence that it had."""
    return (
        now.confidence * np.exp((before.log_probabilities + now.log_probabilities) / 2).sum(1) > before.confidence / 2
    )
