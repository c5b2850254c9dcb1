"""Cards that lie on the table and are not in the game, such as a joker or a card of another deck.

A card that turns up twice may also be the game's own, whose old place has not been read anew. Only time tells.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...engine.cards import DECK, Card
from ...vision.observation import Observation, Tracks
from ..reading.columns import collide
from ..reading.diagnosis import PLAINLY_READ
from ..reading.foundations import COULD_BE
from ..reading.layout import IN_LINE, SAME_SPOT, company_odds
from .belief import Belief, Seen

PROBATION = 3.5  # A spare card is a stray after so many seconds, in which three readings may miss its double.


@dataclass
class _SpareCard:
    centre: np.ndarray
    reads_as: int
    seconds: float = 0.0  # This grows while the game is whole without the card, and shrinks otherwise.
    lies_apart: bool = False  # In a place of the game, it is rather the stale index of a card that may come back.
    is_in_view: bool = True
    has_stood_in: bool = False  # It was taken for the game's own card, until that came back.

    @property
    def is_in_doubt(self) -> bool:
        return self.is_in_view and self.seconds < PROBATION

    @property
    def is_a_stray(self) -> bool:
        return (self.lies_apart or self.has_stood_in) and self.seconds >= PROBATION

    def among(self, tracks: Tracks) -> np.ndarray:
        """Return (n,) bool for the tracks that show this card."""
        is_there = np.linalg.norm(tracks.cards.centres - self.centre, axis=1) < SAME_SPOT
        return is_there & (tracks.cards.probabilities[:, self.reads_as] > COULD_BE)


class Strays:
    def __init__(self) -> None:
        self._spare: list[_SpareCard] = []

    @property
    def in_doubt(self) -> bool:
        """Return whether a spare card is in view that second looks may yet show to be the game's own."""
        return any(card.is_in_doubt for card in self._spare)

    def mistaken(self, belief: Belief) -> list[Card]:
        """Return the cards that are believed to lie where a stray has turned out to."""
        strays = (card for card in self._spare if card.has_stood_in)
        return [
            DECK[card.reads_as] for card in strays if math.dist(card.centre, belief.where[card.reads_as]) < SAME_SPOT
        ]

    def places_in_doubt(self, belief: Belief) -> np.ndarray:
        """Return the (n, 2) centres of those cards and of their doubles."""
        pairs = [(card.centre, belief.where[card.reads_as]) for card in self._spare if card.is_in_doubt]
        return np.reshape(pairs, (-1, 2))

    def among(self, tracks: Tracks) -> np.ndarray:
        """Return (n,) bool for the tracks that show strays."""
        strays = [card.among(tracks) for card in self._spare if card.is_a_stray]
        return np.any(strays, axis=0) if strays else np.zeros(len(tracks), bool)

    def note(
        self, observation: Observation, belief: Belief, seen: Seen, gone: Collection[Card], seconds: float
    ) -> None:
        """Note that the tracks without a name have been spare for so many more seconds, unless their card has gone."""
        unnamed = observation.tracks[np.delete(np.arange(len(observation.tracks)), list(seen.values()))]
        is_new = unnamed.cards.confidence > 1 / 2
        for card in self._spare:
            is_new &= ~card.among(unnamed)
        self._spare += map(_SpareCard, unnamed.cards.centres[is_new], unnamed.cards.probabilities[is_new].argmax(1))
        for card in self._spare:
            card.is_in_view = bool(card.among(unnamed).any())
            card.lies_apart = not collide(card.centre[None], belief.places_in_use)[0]
            if card.is_in_view and card.reads_as not in gone:
                card.seconds = min(card.seconds + seconds, 2 * PROBATION)
            elif not observation.disturbs(card.centre[None])[0]:
                card.seconds -= seconds
        self._spare = [_or_its_double(card, belief, unnamed) for card in self._spare if card.seconds >= 0]


def _or_its_double(card: _SpareCard, belief: Belief, unnamed: Tracks) -> _SpareCard:
    """Return the double as the spare card, if this one lies whole in the game, and the double in a cell by itself."""
    name, double = DECK[card.reads_as], belief.where[card.reads_as]
    if card.lies_apart or card.has_stood_in or card.seconds < PROBATION or belief.board.supports[name] != "cell":
        return card
    is_whole = unnamed.cards.corner_counts.all(1) & (unnamed.cards.probabilities[:, name] > PLAINLY_READ)
    is_by_itself = company_odds(double[None], belief.layout.stacks)[0] < IN_LINE
    is_the_stray = is_by_itself and is_whole[card.among(unnamed)].any()
    return _SpareCard(double, name, 2 * PROBATION, has_stood_in=True) if is_the_stray else card
