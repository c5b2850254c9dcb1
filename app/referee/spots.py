"""Sightings remembered over time, so that one frame's miss or misreading changes nothing."""

from dataclasses import replace

import numpy as np

from ..engine.cards import Card
from ..vision.identity import cheapest_pairs
from ..vision.observation import Observation
from ..vision.sightings import Sightings

SAME_SPOT = 0.12  # card widths; cards of a column lie at least twice as far apart
MEMORY = 0.3  # seconds for which a card that is not seen, with no hand near, is taken to be there
NEWS = 0.3  # the weight of the newest reading against those before


class Spots:
    def __init__(self) -> None:
        self.sightings = Sightings.none()
        self.seen_at = np.zeros(0)
        self.pins: dict[Card, np.ndarray] = {}  # where the player has said that a card lies

    def update(self, observation: Observation) -> None:
        old, new = self.sightings, observation.sightings
        distances = np.linalg.norm(old.centres[:, None] - new.centres, axis=2)
        # A card whose second corner comes into view seems to shift, so its name counts as well.
        costs = distances - 0.1 * (old.chances @ new.chances.T)
        rows, columns = cheapest_pairs(np.minimum(costs, SAME_SPOT))
        close = costs[rows, columns] < SAME_SPOT
        rows, columns = rows[close], columns[close]
        chances = new.chances.copy()
        # Under a hand, one card may have taken another's place.
        past = (1 - NEWS) * (np.isfinite(self.seen_at[rows]) & ~observation.covers(old.centres[rows]))[:, None]
        chances[columns] += past * (old.chances[rows] - chances[columns])
        for card, centre in list(self.pins.items()):
            there = np.linalg.norm(new.centres - centre, axis=1) < SAME_SPOT
            chances[there] = np.eye(52)[card]
            if not there.any() and not len(observation.busy):
                del self.pins[card]

        missed = observation.time - self.seen_at < MEMORY
        missed[rows] = False
        missed[missed] = ~observation.covers(old.centres[missed])
        kept = replace(old[missed], reality=np.minimum(old.reality[missed], 0.6))
        self.sightings = replace(new, chances=chances) + kept
        # A card that a hand touches may be gone the next moment, so it is not remembered.
        touched = observation.covers(new.centres)
        self.seen_at = np.concatenate([np.where(touched, -np.inf, observation.time), self.seen_at[missed]])
