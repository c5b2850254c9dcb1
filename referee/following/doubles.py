"""A card that turns up twice in mid-game. It may be a stray, or the card itself, whose old place was not read anew."""

from dataclasses import replace

import numpy as np

from ...vision.observation import Observation, coincide
from ..reading.diagnosis import PLAINLY_READ
from .belief import Belief, Seen

PROBATION = 3.5  # seconds of second looks before a double is taken for a stray; three must miss a card to drop it


class Doubles:
    def __init__(self) -> None:
        self._ids: set[int] = set()
        self._newest_at = -np.inf

    def note(self, observation: Observation, belief: Belief, seen: Seen) -> None:
        cards = observation.tracks.cards
        is_double = cards.probabilities.max(1) * cards.confidence > PLAINLY_READ
        is_double &= ~coincide(cards.centres, belief.strays)
        is_double[list(seen.values())] = False
        ids = set(observation.tracks.ids[is_double].tolist())
        if ids - self._ids:
            self._newest_at = observation.time
        self._ids = ids

    def in_doubt(self, time: float) -> bool:
        return time - self._newest_at < PROBATION

    def settled(self, belief: Belief, before: Belief, time: float) -> Belief:
        """Return the belief without the strays that are still in doubt."""
        if not self.in_doubt(time) or not len(belief.strays):
            return belief
        return replace(belief, strays=belief.strays[coincide(belief.strays, before.strays)])
