"""Detections remembered over time, so that one frame's miss or misreading changes nothing."""

from dataclasses import replace

import numpy as np

from ..engine.cards import Card
from ..vision.detections import Detections
from ..vision.identity import best_pairs
from ..vision.observation import Observation
from ..vision.plane import distances

SAME_SPOT = 0.12  # card widths; cards of a column lie at least twice as far apart
MEMORY = 0.3  # seconds for which a card that is not seen, with no hand near, is taken to be there
# Of each spot. Their median ignores a slip, where a mean would leave doubt enough to lose a close naming.
READINGS = 5


class Spots:
    def __init__(self) -> None:
        self.detections = Detections.none()
        self.seen_at = np.zeros(0)
        self.pins: dict[Card, np.ndarray] = {}  # where the player has said that a card lies
        self._readings = np.zeros((0, 52, READINGS))  # newest first; NaN where there are fewer

    def update(self, observation: Observation) -> None:
        old, new = self.detections, observation.detections
        before, now = _same_spots(old, new)
        readings = np.full((len(new), 52, READINGS), np.nan)
        readings[:, :, 0] = new.probabilities
        # Under a hand, one card may have taken another's place.
        undisturbed = ~observation.covers(old.centres)
        same = np.isfinite(self.seen_at[before]) & undisturbed[before]
        readings[now[same], :, 1:] = self._readings[before[same], :, :-1]
        probabilities = _median(readings)
        for card, centre in list(self.pins.items()):
            there = np.linalg.norm(new.centres - centre, axis=1) < SAME_SPOT
            probabilities[there] = np.eye(52)[card]
            if not there.any() and not len(observation.busy):
                del self.pins[card]

        missed = undisturbed & (observation.time - self.seen_at < MEMORY)
        missed[before] = False
        kept = replace(old[missed], confidence=np.minimum(old.confidence[missed], 0.6))
        self.detections = replace(new, probabilities=probabilities) + kept
        self._readings = np.concatenate([readings, self._readings[missed]])
        # A card that a hand touches may be gone the next moment, so it is not remembered.
        touched = observation.covers(new.centres)
        self.seen_at = np.concatenate([np.where(touched, -np.inf, observation.time), self.seen_at[missed]])


def _same_spots(old: Detections, new: Detections) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of the old detections that are seen again, and their numbers now."""
    # A card whose second corner comes into view seems to shift, so its name counts as well.
    return best_pairs(SAME_SPOT - distances(old.centres, new.centres) + 0.1 * (old.probabilities @ new.probabilities.T))


def _median(readings: np.ndarray) -> np.ndarray:
    """For each spot, as probabilities. It is what `np.nanmedian` does, at a small part of the cost."""
    count, spots = np.isfinite(readings[:, 0]).sum(1), np.arange(len(readings))
    ordered = np.sort(readings, axis=2)
    middle = np.sqrt(ordered[spots, :, (count - 1) // 2] * ordered[spots, :, count // 2]) + 1e-12
    return middle / middle.sum(1, keepdims=True)
