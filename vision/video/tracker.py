"""Tracking, which gives each physical card an id, and adds up the evidence for its name over the game.

A tracklet collects the readings of a card while it lies undisturbed in one place. When the place is disturbed, that
evidence joins its track's history. Histories are matched to tracklets anew after each reading, so one misreading never
costs a card its id for good.
"""

import math
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from ..detections import Detections
from ..identity import best_pairs
from ..observation import SAME_PLACE, Mask, Tracks
from ..plane import distances
from ..reader.indices import JOKER

READINGS = 5  # kept of each tracklet. Their median ignores a slip, which a mean would not
MISSES = 3  # readings in a row that must miss an undisturbed card before it counts as gone
KEPT = 0.5  # share of a history's evidence that outlasts a move, since every reading repeats one card's quirks of print
FLOOR = 1e-5  # probability below which no reading rules a card out
MISREAD = 0.02  # probability that a tracklet is read quite unlike its card's history
UNMOVED_ODDS = 2.0  # log odds that what lies where a card lay is that card; on a foundation it often is not
MOST_HISTORIES = 120  # cards, strays and misreadings; beyond that, those unseen the longest are dropped


@dataclass(frozen=True)
class _History:
    """Evidence is (52,) log odds. Tracklets in one place share its light and its cover, so they count as one."""

    centre: np.ndarray  # (2,) where its last tracklet was
    here: np.ndarray  # evidence from there
    earlier: np.ndarray  # from the places before
    ended: int = -1  # the number of readings made when that tracklet ended; -1 while the history is blank

    def ended_at(self, centre: np.ndarray) -> bool:
        return self.ended >= 0 and math.dist(centre, self.centre) < SAME_PLACE

    def after(self, centre: np.ndarray, evidence: np.ndarray, ended: int = -1) -> "_History":
        if self.ended_at(centre):
            return _History(centre, (self.here + evidence) / 2, self.earlier, ended)
        return _History(centre, evidence, KEPT * (self.earlier + self.here), ended)


@dataclass
class _Tracklet:
    began: int  # the number of readings made before it
    readings: list[np.ndarray] = field(default_factory=list)  # (52,) log probabilities each, the newest last
    evidence: np.ndarray = field(default_factory=lambda: np.zeros(52))  # their median
    id: int = -1
    misses: int = 0

    def add(self, reading: np.ndarray) -> None:
        self.readings, self.misses = [*self.readings, reading][-READINGS:], 0
        ordered = np.sort(self.readings, axis=0)  # np.median takes five times as long
        self.evidence = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


class Tracker:
    def __init__(self) -> None:
        self.tracks = Tracks()
        self._tracklets: list[_Tracklet] = []  # one for each track
        self._histories: dict[int, _History] = {}  # by id, the latest to have been seen last
        self._new_ids, self._readings = count(), 0

    def end_tracklets(self, disturbed: np.ndarray) -> None:
        """End the tracklet of each track whose place has changed or is covered, which the (n,) bool array marks."""
        for i in np.flatnonzero(disturbed):
            tracklet = self._tracklets[i]
            history = self._histories[tracklet.id]
            self._histories[tracklet.id] = history.after(
                self.tracks.cards.centres[i], tracklet.evidence, self._readings
            )
        self._tracklets = [tracklet for tracklet, ends in zip(self._tracklets, disturbed, strict=True) if not ends]
        self.tracks = self.tracks[~disturbed]

    def update(self, detections: Detections, read: Mask) -> None:
        """Take in all the cards in view. Only those in `read` were looked for just now, so only there is one missed."""
        old = self.tracks.cards
        # A card whose second corner comes into view seems to shift, so its name counts as well.
        reach = SAME_PLACE * (1 + old.probabilities @ detections.probabilities.T)
        before, now = best_pairs(reach - distances(old.centres, detections.centres))
        going_on = {j: self._tracklets[i] for i, j in zip(before.tolist(), now.tolist(), strict=True)}
        tracklets = [going_on.get(j) or _Tracklet(self._readings) for j in range(len(detections))]
        fresh = read.covers(detections.index_xy)
        for tracklet, reading, is_fresh in zip(tracklets, np.log(detections.probabilities + FLOOR), fresh, strict=True):
            if is_fresh or not tracklet.readings:
                tracklet.add(reading)
        missed = np.delete(np.arange(len(old)), before)
        for i in missed[read.covers(old.index_xy[missed])]:
            self._tracklets[i].misses += 1
        missed = missed[[self._tracklets[i].misses < MISSES for i in missed]]
        self._tracklets = tracklets + [self._tracklets[i] for i in missed]
        self._identify(detections + old[missed])
        self._readings += 1

    def _identify(self, cards: Detections) -> None:
        """Give each tracklet the history that fits it, or a new one."""
        evidence = np.array([tracklet.evidence for tracklet in self._tracklets]).reshape(-1, 52)
        ids, histories = list(self._histories), list(self._histories.values())
        earlier = np.array([history.earlier + history.here for history in histories]).reshape(-1, 52)
        places = np.array([history.centre for history in histories]).reshape(-1, 2)
        gains = np.log(52 * _normalised(evidence) @ _normalised(earlier).T + MISREAD)
        gains += UNMOVED_ODDS * (distances(cards.centres, places) < SAME_PLACE)
        is_joker, was_joker = (_normalised(odds).max(1, initial=0) < JOKER for odds in (evidence, earlier))
        gains[is_joker[:, None] != was_joker] = 0
        # A card cannot have been in two places at once, and a history that is still blank fits only its own tracklet.
        began = np.array([tracklet.began for tracklet in self._tracklets], int)
        gains[began[:, None] < np.array([history.ended for history in histories], int)] = 0
        own = np.array([tracklet.id for tracklet in self._tracklets], int)[:, None] == np.array(ids, int)
        gains = np.where(earlier.any(1), gains, UNMOVED_ODDS * own)
        matched = dict(zip(*(side.tolist() for side in best_pairs(gains)), strict=True))
        for i, tracklet in enumerate(self._tracklets):
            tracklet.id = ids[matched[i]] if i in matched else next(self._new_ids)
            history = self._histories.pop(tracklet.id, None) or _History(cards.centres[i], np.zeros(52), np.zeros(52))
            self._histories[tracklet.id] = history
            so_far = history.after(cards.centres[i], tracklet.evidence)
            evidence[i] = so_far.earlier + so_far.here
        for unseen in list(self._histories)[: -max(MOST_HISTORIES, len(self._tracklets))]:
            del self._histories[unseen]
        self.tracks = Tracks(
            np.array([tracklet.id for tracklet in self._tracklets], int),
            replace(cards, probabilities=_normalised(evidence)),
        )


def _normalised(log_odds: np.ndarray) -> np.ndarray:
    """Return the (n, 52) probabilities that these log odds stand for."""
    odds = np.exp(log_odds - log_odds.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)
