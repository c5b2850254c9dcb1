"""What has been seen since the table was last at rest: for how long hands were at it, and which cards left first."""

from collections.abc import Collection, Mapping

import numpy as np

from ...engine.cards import Card
from ...vision.observation import SAME_PLACE, Observation
from .hypotheses import Hypothesis
from .sequences import Order


class Interval:
    def __init__(self, time: float) -> None:
        self.hand_seconds = 0.0  # for which some card was in a hand or under one
        self.time = time
        self._gone_at = np.full(52, np.inf)  # by card: since when it has been seen to be away
        self._there_at = np.full(52, -np.inf)  # when it was last seen in its place

    def note(
        self, observation: Observation, where: np.ndarray, seen: Mapping[Card, int], likeliest: Hypothesis
    ) -> None:
        """`where` holds the (52, 2) believed places, and `seen` each card's number among the tracks."""
        time, cards = observation.time, np.array(list(seen), int)
        if likeliest.hidden:
            self.hand_seconds += time - self.time
        self.time = time
        there = (
            np.linalg.norm(observation.tracks.cards.centres[list(seen.values())] - where[cards], axis=1) < SAME_PLACE
        )
        gone = [*cards[~there], *likeliest.missing]
        self._gone_at[gone] = np.minimum(self._gone_at[gone], time)
        self._there_at[cards[there]], self._gone_at[cards[there]] = time, np.inf

    def order(self, cards: Collection[Card]) -> Order:
        return frozenset((a, b) for a in cards for b in cards if self._gone_at[a] <= self._there_at[b])
