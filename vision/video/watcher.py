"""Frames → observations. It reads only where the picture has changed and come to rest."""

from dataclasses import replace

import cv2
import numpy as np

from .. import lighting
from ..detections import Detections, detect, survey
from ..observation import Need, Observation
from ..plane import Plane, distances, outlines
from ..reader.classifying import Lens, read, read_picture
from ..reader.finding import RANK_HEIGHT, find
from ..reader.indices import Indices, distinct
from . import changes
from .arms import Arms
from .grid import Grid

# All in seconds.
GLANCE = 0.06  # between looks at the coarse grid; faster cameras add nothing
AT_REST = 0.06  # without motion, before a place is read
WHILE_MOVING = 0.7  # between readings while something moves elsewhere
RESTING_ARM = 1.0  # an arm this still may be a shadow, with cards to read in it
SECOND_LOOKS = (0.25, 4.0)  # the wait between them doubles from the first to the second while nothing changes

ZOOMS = (1.3, 0.7, 1.0, 1.15)  # second looks vary the scale, so that they are new evidence
BUMP = 0.1  # card widths that most cards must shift for the camera to count as moved
ENOUGH_FOR_A_PLANE = 20  # indices


class Watcher:
    def __init__(self) -> None:
        self._scene: _Scene | None = None
        self._glanced = -np.inf

    def observe(self, frame: np.ndarray, time: float, need: Need = Need.NOTHING) -> Observation:
        if not self._scene or frame.shape != self._scene.shape:
            self._scene, self._glanced = _Scene(frame, time), -np.inf
        if time - self._glanced >= GLANCE:
            self._glanced = time
            self._scene.glance(frame, time, need)
        return replace(self._scene.last, time=time)


class _Scene:
    """All that is known of the frames of one size."""

    def __init__(self, frame: np.ndarray, time: float) -> None:
        self.shape, self._grid = frame.shape, Grid(frame)
        self.last = Observation(0.0, Detections.none(), np.zeros((0, 2)))
        cells = self._grid.steady(frame)
        self._previous, self._as_read = cells, cells.copy()
        self._moved_at = np.full(cells.shape[:2], time - 1)
        self._arms = Arms(cells)
        self._owed = np.ones(cells.shape[:2], bool)  # near a change, but under the hand when that was read
        self._lens: Lens | None = None
        self._plane: Plane | None = None
        self._indices, self._all = Indices.none(), Detections.none()
        self._shown: np.ndarray | None = None
        self._read_at, self._second_looks = -np.inf, 0
        self._advice: tuple[str, ...] = ()

    def glance(self, frame: np.ndarray, time: float, need: Need) -> None:
        cells = self._grid.steady(frame)
        if changes.is_dark(cells):
            self._publish(np.ones(cells.shape[:2], bool), np.ones(cells.shape[:2], bool))
            return
        self._moved_at[changes.differs(cells, self._previous, changes.MOVING)] = time
        self._previous = cells
        still_for = time - self._moved_at
        moving = still_for < AT_REST
        arms = self._arms.find(cells, still_for, time)
        stale = changes.differs(cells, self._as_read)
        blocked = changes.grown(moving | (arms if still_for[arms].min(initial=9) < RESTING_ARM else False), 2)
        due = (stale | self._owed) & ~blocked
        waited = time - self._read_at
        if due.any() and (not moving.any() or waited > WHILE_MOVING):
            self._second_looks = 0
            self._owed |= changes.grown(stale & ~blocked, self._card_cells())
            self._read(frame, cells, stale, self._owed & ~blocked, need, time)
        elif need != Need.NOTHING and waited > min(SECOND_LOOKS[0] * 2 ** min(self._second_looks, 9), SECOND_LOOKS[1]):
            self._second_looks += 1
            self._read(frame, cells, stale, ~blocked, need, time)
        else:
            self._publish(stale, arms | moving | stale)
            return
        self._publish(stale, self._arms.find(cells, still_for, time) | moving | stale)

    def _read(
        self, frame: np.ndarray, cells: np.ndarray, stale: np.ndarray, area: np.ndarray, need: Need, time: float
    ) -> None:
        """What is read is struck from `stale`."""
        old = self._indices
        places = self._grid.cells_at(old.points[:, 0])
        same = ~(changes.grown(stale, 1) | self._owed)
        unchanged = same[places]
        afresh = self._lens is None or (need == Need.FRESH_START and self._second_looks % 2 == 1)
        if afresh or self._lens is None:
            new, self._lens = read_picture(frame, thorough=self._lens is not None)
            area = np.ones_like(area)
        else:
            left, top, width, height = cv2.boundingRect(changes.grown(area, self._card_cells() // 2).view(np.uint8))
            x, y, w, h = (np.array([left, top, width, height]) * np.tile(self._grid.cell, 2)).astype(int)
            zoom = self._lens.zoom * (ZOOMS[(self._second_looks - 1) % len(ZOOMS)] if self._second_looks else 1)
            found = find(frame[y : y + h, x : x + w], zoom, thorough=self._second_looks > 0)
            found = replace(found, points=found.points + (x, y))
            found = distinct(found[area[self._grid.cells_at(found.points[:, 0])]] + old[area[places] & unchanged])
            new = read(frame, found, self._lens.mirrored)
        self._indices = distinct(_averaged(new, old[unchanged]) + old[~area[places]])
        # What has not changed is renewed too, or the reference would become a patchwork of exposures.
        np.copyto(self._as_read, cells, where=(area | same)[..., None])
        self._owed[area] = stale[area] = False
        self._read_at, self._shown = time, None
        if not len(self._indices) and afresh:
            self._lens = None
        self._survey(cells, afresh)
        if afresh and self._plane:
            self._advice = tuple(lighting.advice(frame, self._indices, self._plane, self._all))

    def _survey(self, cells: np.ndarray, afresh: bool) -> None:
        """Keep the plane true to the table, and note where the cards now lie."""
        before = self._all
        self._all = detect(self._indices, self._plane) if self._plane else Detections.none()
        bumped = _shift(before, self._all) > BUMP
        if bumped:
            self._arms = Arms(cells)
        if self._lens and (afresh or (bumped and len(self._indices) >= ENOUGH_FOR_A_PLANE)):
            plane = survey(self._indices, self._lens.mirrored)
            if plane and self._plane and len(self._indices):
                old, new = (p.from_pixels(self._indices.points[:, 0]) for p in (self._plane, plane))
                old, new = old - old.mean(0), new - new.mean(0)
                if (old * new).sum() < 0 and plane.downness(self._indices).sum() < 5:
                    plane, new = plane.turned(), -new  # too few buried cards to overrule what was known
                if abs(old - new).max() < 2 * BUMP:
                    plane = None
            if plane:
                self._plane, self._all = plane, detect(self._indices, plane)
        if self._plane:
            cards = np.zeros(cells.shape[:2], np.uint8)
            for outline in self._plane.to_pixels(outlines(self._all.centres, 0.15)) / self._grid.cell:
                cv2.fillConvexPoly(cards, outline.astype(np.int32), 1)
            self._arms.note_cards(cards.view(bool))

    def _publish(self, stale: np.ndarray, busy: np.ndarray) -> None:
        if not self._plane:
            self.last = Observation(0.0, Detections.none(), np.zeros((0, 2)))
            return
        detections = self.last.detections
        busy = busy | self._owed
        shown = ~(stale | self._owed)[self._grid.cells_at(self._plane.to_pixels(self._all.marks))]
        if self._shown is None or not np.array_equal(shown, self._shown):
            self._shown = shown
            detections = self._all[shown]
        points = self._plane.from_pixels((np.argwhere(busy[::2, ::2])[:, ::-1] * 2 + 0.5) * self._grid.cell)
        self.last = Observation(0.0, detections, points, self._plane, self._advice)

    def _card_cells(self) -> int:
        """About half a card's height: how far from a changed pip its card's indices can lie."""
        return round(5 * RANK_HEIGHT / self._lens.zoom / self._grid.cell[0]) + 1 if self._lens else 0


def _averaged(new: Indices, old: Indices) -> Indices:
    """Evidence adds up over readings of an index that has not changed."""
    if not len(new) or not len(old):
        return new
    apart = distances(new.points[:, 0], old.points[:, 0])
    again = apart.min(1) < 0.3 * new.heights
    return replace(new, logits=np.where(again[:, None], (new.logits + old.logits[apart.argmin(1)]) / 2, new.logits))


def _shift(before: Detections, after: Detections) -> float:
    """How far the typical card has gone."""
    i, j = np.nonzero(before.probabilities @ after.probabilities.T > 0.8)
    return float(np.median(np.linalg.norm(before.centres[i] - after.centres[j], axis=1))) if len(i) >= 3 else 0.0
