"""Scripted games as imperfect observations with no pixels, for testing the tracker and the referee quickly."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from freecell_cam.models.scenes.canvas import JOKER, Placed
from freecell_cam.referee.announcements import fields_of
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.conditions import Conditions
from freecell_cam.vision.detections import Detections
from freecell_cam.vision.observation import SAME_PLACE, Looks, Mask, Observation, Sight, coincide
from freecell_cam.vision.plane import CARD_HEIGHT, TO_CENTRE, Plane, outlines
from freecell_cam.vision.video.observation_log import MOST_PLACES
from freecell_cam.vision.video.tracker import Tracker

from .acting import Moment
from .marking import Marks, mark
from .playthrough import Disturbance, play_through
from .script import Script
from .tables import Table

RATE = 8  # observations a second; every other one is a new reading
MISREAD_AS, TRUTH_LEFT = 0.9, 0.05  # the probabilities that a misreading gives the wrong and the right card
STALE_READINGS = 4  # A stale index lasts for so many readings.
JITTER = 0.015  # card widths
SEAM = 0.04  # A card shows its edge if it lies so many card widths off the one on it.
GRID = Plane(np.array([[0.2, 0, -14], [0, 0.2, -7], [0, 0, 1]]))  # from a mask's cells to the table
CELLS = (110, 140)
# Each card resembles its twin of the same colour a little, and its neighbours in rank less.
_USUAL = np.eye(52) + 2e-3 * np.eye(52)[np.arange(52) ^ 3] + 2e-4 * (np.eye(52, k=4) + np.eye(52, k=-4)) + 1e-6
_USUAL = np.vstack([_USUAL, np.ones(52)])  # The last row is a joker's.
_USUAL /= _USUAL.sum(1, keepdims=True)


@dataclass(frozen=True)
class Noise:
    dropped: float = 0.03  # of the cards, in each reading
    misread: float = 0.01
    stubborn: bool = True  # one card stays misread until it moves
    hand_faults: float = 0.1  # of the observations: the hand is missed, or a blot elsewhere is taken for one
    faint: float = 0.04  # This share of the cards is read with little confidence, or with its near index overlooked.
    stale: float = 0.05  # This share of the cards that move leaves an index behind for a while.
    close_faults: float = 0.01  # This share of the close looks misses a hand, or shows one that is not there.


CLEAN = Noise(0, 0, False, 0, 0, 0, 0)
Alter = Callable[[Detections, float], Detections]  # spoils the reading that is made at a time


def new_script(seed: int, layout: str = "top") -> Script:
    rng = np.random.default_rng([9, seed])
    return Script(rng, Table(rng, CARD_HEIGHT, 0.3, sloppy=rng.uniform(0, 1), layout=layout), RATE)


def simulate(seed: int, habits: Sequence[Disturbance] = ()) -> tuple[Script, Marks, Referee]:
    script, referee = new_script(seed, layout="any"), Referee()
    play_through(script, habits)
    events = [fields_of(event) for seen in observations(script, Noise()) for event in referee.update(seen)]
    return script, mark(script.truth, events), referee


def observations(script: Script, noise: Noise, alter: Alter = lambda cards, _: cards) -> Iterator[Observation]:
    rng, tracker, reader = script.rng, Tracker(), _Reader(script.rng, noise)
    slips = np.cumsum(rng.normal(0, 0.04, (script.actor.now.bumps + 1, 2)), axis=0)  # what registration leaves
    last, half_width = script.actor.moments[0], 1.0
    changed, places = np.zeros(CELLS, bool), np.zeros((0, 2))
    looks, eyes = Looks(), np.random.default_rng(len(script.actor.moments))
    for number, moment in enumerate(script.actor.moments):
        time = number / RATE
        if moment.dark:
            yield Observation(time, unread=Mask(np.ones((1, 1), bool)), looks=looks)
            continue
        if not moment.hand:  # What it carries has left the picture with it.
            moment = replace(moment, carried=())
            half_width = rng.uniform(0.6, 1.8)  # up to three columns
        hand = _hands(moment, half_width)
        moving = np.zeros(CELLS, bool)
        if moment.hand and math.dist(moment.hand, last.hand or (0, np.inf)) > 0.05:
            moving = _painted(moment.carried) | hand
        if moment.resting != last.resting or moving.any():
            moving = moving | _painted({*moment.resting, *moment.carried} ^ {*last.resting, *last.carried})
            changed = changed | _painted({*moment.resting, *moment.carried} ^ {*last.resting, *last.carried})
        covered = Mask(hand | moving, GRID)
        if number % 2 == 0:
            tracker.end_tracklets(Mask(changed | covered.cells, GRID).covers(tracker.tracks.cards.index_xy))
            cards = reader.read(moment, slips[moment.bumps])
            if (edge := script.table.edge) is not None:
                cards.corner_counts[cards.centres[:, 1] + TO_CENTRE[1] > edge, 1] = 0
            cards = alter(cards[~covered.covers(cards.index_xy)], time)
            tracker.update(cards, Mask(np.ones((1, 1), bool)))
            changed = covered.cells & _painted(moment.resting + moment.carried) if covered else covered.cells
        tracks = tracker.tracks[~Mask(changed | hand, GRID).covers(tracker.tracks.cards.index_xy)]
        found = Mask(_as_found(rng, hand, noise), GRID)
        things = np.vstack([tracks.cards.centres, *((each.x, each.y) for each in moment.resting if each.card is None)])
        places = np.vstack([things, places[~coincide(places, things)]])[:MOST_PLACES]
        looks = Looks(time, places, _sights(eyes, places - slips[moment.bumps], moment, hand, noise))
        masks = found, Mask(moving, GRID), Mask(changed, GRID)
        yield Observation(time, tracks, *masks, *_view(script.table.edge), looks, _stacks(moment) + slips[moment.bumps])
        last = moment


def _stacks(moment: Moment) -> np.ndarray:
    """Return the (n, 2) centres of the cards that lie on another so nearly squared that only its edge shows."""
    pairs = pairwise(moment.resting)
    tops = [(top.x, top.y) for under, top in pairs if SEAM < math.dist((top.x, top.y), (under.x, under.y)) < SAME_PLACE]
    return np.reshape(tops, (-1, 2))


def _sights(rng: np.random.Generator, places: np.ndarray, moment: Moment, hand: np.ndarray, noise: Noise) -> np.ndarray:
    """Return what a close look shows at each of these (n, 2) places."""
    cards = np.array([(placed.x, placed.y) for placed in moment.resting + moment.carried]).reshape(-1, 2)
    across, along = abs(places[:, None, 0] - cards[:, 0]), abs(places[:, None, 1] - cards[:, 1])
    has_a_card = ((across < 0.85) & (along < 1.2)).any(1)
    has_a_hand = Mask(hand, GRID).touches(places) ^ (rng.random(len(places)) < noise.close_faults)
    return np.select([has_a_hand, has_a_card], [Sight.HAND, Sight.CARD], Sight.BARE)


def _view(edge: float | None) -> tuple[Plane | None, Conditions]:
    """Return the plane and the conditions of a picture that ends at that y, whose pixels are the masks' cells."""
    if edge is None:
        return None, Conditions()
    return GRID, Conditions((CELLS[1], round(GRID.to_pixels(np.array([0, edge]))[1])))


class _Reader:
    def __init__(self, rng: np.random.Generator, noise: Noise) -> None:
        self._rng, self._noise = rng, noise
        self._stubborn = int(rng.integers(52)) if noise.stubborn else -1
        self._stubborn_place: np.ndarray | None = None
        self._last = self._stale = Detections.none()
        self._stale_for = 0

    def read(self, moment: Moment, slip: np.ndarray) -> Detections:
        rng, noise = self._rng, self._noise
        rows = np.array(
            [(-1 if p.card is None else p.card, p.x, p.y, p.angle) for p in moment.resting + moment.carried]
        )
        rows = rows.reshape(-1, 4)
        across, along = (rows[None, :, 1:3] - rows[:, None, 1:3]).transpose(2, 0, 1)
        lies_on = np.triu(abs(across) < 0.4, 1)
        shown = ~(lies_on & (along > -0.8) & (along < 0.2)).any(1) & (rows[:, 0] >= 0)
        exposed = ~(lies_on & (abs(along) < 1.2)).any(1)
        shown &= rng.random(len(rows)) >= noise.dropped + 0.6 * moment.blur
        cards, centres, angles = rows[shown, 0].astype(int), rows[shown, 1:3], rows[shown, 3]
        probabilities, wrong = _USUAL[cards], (rng.random(len(cards)) < noise.misread) & (cards != JOKER)
        for i in np.flatnonzero(cards == self._stubborn):
            self._stubborn_place = centres[i] if self._stubborn_place is None else self._stubborn_place
            wrong[i] |= math.dist(self._stubborn_place, centres[i]) < 0.2  # a nudge is no move
        for i in np.flatnonzero(wrong):
            is_twin = cards[i] == self._stubborn or rng.random() < 0.5
            other = cards[i] ^ 3 if is_twin else (cards[i] + 4 * rng.integers(1, 13)) % 52
            probabilities[i] = (1 - MISREAD_AS - TRUTH_LEFT) / 50
            probabilities[i, [other, cards[i]]] = MISREAD_AS, TRUTH_LEFT
        centres = centres + slip + rng.normal(0, JITTER, centres.shape)
        ends = np.column_stack([np.ones(len(cards), int), exposed[shown]])
        angles = (np.pi / 2 - angles) % np.pi - np.pi / 2
        confidence = np.full(len(cards), 0.999)
        if noise.faint:
            ends[rng.random(len(cards)) < noise.faint, 1] = 0
            doubt = np.where(rng.random(len(cards)) < noise.faint, rng.uniform(0.1, 0.6, len(cards)), 0.01)
            confidence = 1 - doubt ** ends.sum(1)
        found = Detections(centres, probabilities, confidence, ends, centres - TO_CENTRE, angles)
        return found + self._stale_indices(found, moment) if noise.stale else found

    def _stale_indices(self, found: Detections, moment: Moment) -> Detections:
        """Return the far index of a card that has been lifted, which now and then goes on being read where it was."""
        self._stale_for -= 1
        if not moment.carried:
            self._last = found
        elif len(self._last):
            if self._rng.random() < self._noise.stale:
                lifted = self._last[self._last.probabilities.argmax(1) == moment.carried[-1].card]
                self._stale, self._stale_for = (
                    replace(lifted, corner_counts=lifted.corner_counts * (1, 0)),
                    STALE_READINGS,
                )
            self._last = Detections.none()
        return self._stale if self._stale_for > 0 else Detections.none()


def _filled(polygons: np.ndarray) -> np.ndarray:
    cells = np.zeros(CELLS, np.uint8)
    for polygon in GRID.to_pixels(polygons).round().astype(np.int32):
        cv2.fillConvexPoly(cells, polygon, 1)
    return cells.view(bool)


def _painted(cards: set[Placed] | tuple[Placed, ...]) -> np.ndarray:
    return _filled(outlines(np.array([(placed.x, placed.y) for placed in cards]).reshape(-1, 2), 0))


def _hands(moment: Moment, half_width: float) -> np.ndarray:
    """Return a mask of where the hands truly are: narrow at the fingertips, and wide from a card's length behind."""
    shapes = []
    for tips, half in ((moment.hand, half_width if moment.arm_angle < 0.3 else 0.6), (moment.idle_hand, 0.6)):
        if tips:
            sides = np.array([(0.3, 0), (half, 1), (half, 20)])
            shapes.append(np.vstack([sides, sides[::-1] * (-1, 1)]) + tips)
    return _filled(np.array(shapes).reshape(-1, 6, 2))


def _as_found(rng: np.random.Generator, hand: np.ndarray, noise: Noise) -> np.ndarray:
    """Return the mask that the hand network gives: a cell off, and now and then missing or with a blot."""
    if not noise.hand_faults:
        return hand
    found, luck = np.roll(hand, rng.integers(-1, 2, 2), (0, 1)), rng.random() / noise.hand_faults
    if luck < 0.2:
        return np.zeros_like(hand)
    if luck < 1:
        row, column = rng.integers(CELLS)
        found[row : row + 6, column : column + 6] = luck < 0.6
    return found
