"""The indices that are known to lie on the table, kept up to date region by region, and the tracks made of them."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from ..conditions import Conditions, measure
from ..detections import detect, survey
from ..observation import SAME_PLACE, Mask, coincide
from ..plane import Plane, outlines
from ..reader.indices import Indices, distinct
from ..reader.memory import DeckMemory
from ..reader.reading import Lens, read_picture, read_region
from .thumbnail import grown
from .tracker import Tracker

FACING_VOTES = 5  # indices by which one way up must outnumber the other, to turn a known table round
_SAME_GRID = Plane(np.eye(3))


class TableReader:
    """Indices and the plane are in the pixels of the registered thumbnail, and masks have its shape."""

    def __init__(self, memory: DeckMemory | None) -> None:
        self.tracker = Tracker()
        self.lens: Lens | None = None
        self.plane: Plane | None = None
        self.conditions = Conditions()
        self.card_width = 0.0  # pixels, at the middle of the cards
        self._memory = memory
        self._indices = Indices.none()
        self._surveyed = 0  # indices, from which the lens and the plane were worked out

    def read(self, image: np.ndarray, to_image: np.ndarray, area: np.ndarray, look: int, afresh: bool) -> None:
        """`to_image` is the (3, 3) map to the pixels of `image`. `look` counts the readings since the last change."""
        afresh = afresh or self.lens is None
        if self.lens and not afresh:
            boxes = _boxes(area, to_image)
            found = sum((read_region(image, box, self.lens, look, self._memory) for box in boxes), Indices.none())
        else:
            found, self.lens = read_picture(image, look % 2 == 1, self._memory)
        found = _mapped(found, np.linalg.inv(to_image))
        self._indices = distinct(found[_lying_in(found, area)] + self._indices[~_lying_in(self._indices, area)])
        if afresh:
            self._surveyed = len(self._indices)
            self._survey(_mapped(self._indices, to_image), to_image)
        elif len(self._indices) > 2 * self._surveyed:
            # A few cards, in a dark first frame or early in a deal, do not even show which way up the table is.
            self.read(image, to_image, area, look, afresh=True)
        if afresh or look:
            in_image = self.plane and Plane(self.plane.matrix @ np.linalg.inv(to_image))
            self.conditions = measure(image, _mapped(self._indices, to_image), in_image)

    def track(self, fresh: np.ndarray, disturbed: np.ndarray, hidden: np.ndarray) -> np.ndarray:
        """Update the tracks, given what was just read, what was disturbed before that, and what is still hidden.

        Returns a mask of the indices that were left out. They stay known: if they come out from under the hand
        unchanged, they need no new reading.
        """
        self.tracker.end_stays(self._tracks_in(disturbed))
        is_hidden = _lying_in(self._indices, hidden)
        if self.plane:
            detections = detect(self._indices[~is_hidden], self.plane)
            self.tracker.update(detections, Mask(fresh, self.plane).covers(detections.marks))
        withheld = np.zeros_like(hidden)
        x, y = np.clip(self._indices.points[is_hidden, 0].round().astype(int), 0, np.subtract(hidden.shape[::-1], 1)).T
        withheld[y, x] = True
        return grown(withheld, 2) & hidden

    def open_cards_at(self, mask: np.ndarray) -> np.ndarray:
        """The area of the uncovered cards that the mask touches."""
        area, cards = np.zeros(mask.shape, np.uint8), self.tracker.tracks.cards
        if self.plane:
            touched = cards[cards.ends.all(1) & Mask(mask, self.plane).touches(cards.centres)]
            turns, centres = np.exp(-1j * touched.angles)[:, None], (touched.centres @ (1, 1j))[:, None]
            for corners in centres + turns * (outlines(np.zeros(2), SAME_PLACE / 2) @ (1, 1j)):
                pixels = self.plane.to_pixels(np.column_stack([corners.real, corners.imag]))
                cv2.fillConvexPoly(area, pixels.round().astype(np.int32), 1)
        return area.view(bool)

    def any_in(self, mask: np.ndarray) -> bool:
        return bool(_lying_in(self._indices, mask).any())

    def shift(self, to_old: np.ndarray) -> None:
        """The thumbnail's field has moved. `to_old` is the (3, 3) map from its new pixels to its old ones."""
        self.plane = self.plane and Plane(self.plane.matrix @ to_old)
        self._indices = Indices.none()

    def teach(self, image: np.ndarray, to_image: np.ndarray, track_id: int, card: int) -> bool:
        """Whether there was a glyph to learn."""
        marks = self.tracker.tracks.cards.marks[self.tracker.tracks.ids == track_id]
        if self._memory is None or not self.plane:
            return False
        there = coincide(self.plane.from_pixels(self._indices.points[:, 0]), marks)
        if there.any():
            self._memory.learn(image, _mapped(self._indices[there], to_image).points, card)
        return bool(there.any())

    def _tracks_in(self, mask: np.ndarray) -> np.ndarray:
        marks = self.tracker.tracks.cards.marks
        return Mask(mask, self.plane).covers(marks) if self.plane else np.ones(len(marks), bool)

    def _survey(self, in_image: Indices, to_image: np.ndarray) -> None:
        """Find the table's plane. The known one stays if it still fits, and so do the coordinates of all tracks."""
        assert self.lens
        surveyed = survey(in_image, self.lens.mirrored)
        if not surveyed:
            self.lens = None
            return
        plane, ranks = Plane(surveyed.matrix @ to_image), self._indices.points[:, 0]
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
            self.tracker.end_stays(np.ones(len(self.tracker.tracks), bool))
        self.plane = plane
        middle = plane.from_pixels(ranks.mean(0))
        steps = plane.to_pixels(middle + np.eye(2)) - plane.to_pixels(middle)
        self.card_width = float(np.linalg.norm(steps, axis=1).max())


def _mapped(indices: Indices, matrix: np.ndarray) -> Indices:
    return replace(indices, points=Plane(matrix).from_pixels(indices.points))


def _lying_in(indices: Indices, mask: np.ndarray) -> np.ndarray:
    return Mask(mask, _SAME_GRID).covers(indices.points[:, 0])


def _boxes(area: np.ndarray, to_image: np.ndarray) -> Iterator[tuple[int, int, int, int]]:
    """Left, top, width and height in the image, of each band of the area that stands apart from the others."""
    edges = np.flatnonzero(np.diff(grown(area, 2).any(0), prepend=False, append=False))
    for start, stop in edges.reshape(-1, 2).tolist():
        left, top, width, height = cv2.boundingRect(np.ascontiguousarray(area[:, start:stop]).view(np.uint8))
        corners = (start + left - 1, top - 1) + np.mgrid[0:2, 0:2].reshape(2, -1).T * (width + 1, height + 1)
        x, y, w, h = cv2.boundingRect(Plane(to_image).from_pixels(corners).astype(np.int32))
        yield x, y, w, h
