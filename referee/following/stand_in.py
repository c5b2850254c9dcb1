"""Following the one card that has no name of its own: a joker, a blank, or a card whose index cannot be read.

A joker's corners are often found, and it is then tracked like any card. Otherwise it is known by what it covers.
"""

import numpy as np

from ...engine.cards import Card
from ...engine.physical_board import COLUMN_PILES, place_of
from ...vision.detections import Detections
from ...vision.observation import Observation, Sight, Tracks
from ...vision.plane import TO_CENTRE, distances
from ..reading.columns import collide
from ..reading.diagnosis import PLAINLY_READ
from ..reading.layout import SAME_SPOT
from ..reading.problems import Cause, Problem
from ..reading.stand_ins import with_jokers_as
from .answers import Answer, where_believed
from .belief import USUAL_STEP, Belief, Seen
from .card_states import CardStates

TRACK_ID = 10**9  # It is given to the track that is inferred, and the tracker never counts so far.


class StandIn:
    def __init__(self, card: Card) -> None:
        self.card = card
        self.places = np.zeros((0, 2))  # These are the (n, 2) places at which a close look would show it.
        self._joker_ids: set[int] = set()
        self._bare: set[Card] = set()  # These showed both their ends when it last lay in its place.

    def with_jokers_named(self, tracks: Tracks) -> Tracks:
        self._joker_ids.update(tracks.ids[tracks.cards.is_joker].tolist())
        return Tracks(tracks.ids, with_jokers_as(tracks.cards, tracks.cards.is_joker, self.card))

    def note(self, belief: Belief) -> Problem | None:
        """Return what the player is told of it, or None if the card that it stood in for has turned up."""
        track_id, number = belief.ids[self.card], belief.board.pile_of[self.card]
        if track_id not in {-1, TRACK_ID, *self._joker_ids}:
            return None
        cause = Cause.STAND_IN if track_id in self._joker_ids else Cause.UNREAD
        return Problem(cause, (self.card,), place=place_of(number) if number in COLUMN_PILES else "")

    def track(self, belief: Belief, observation: Observation, seen: Seen, states: CardStates) -> Tracks | None:
        """Return a track for the card, if it has none and the picture shows where it lies."""
        card, board, cards = self.card, belief.board, observation.tracks.cards
        self.places = belief.where[:0]
        if card not in board.showing or belief.is_covered[card] or not self.note(belief):
            return None
        shifts = belief.shifts(observation.tracks, seen)
        in_place = {other: number for other, number in seen.items() if shifts[other] < USUAL_STEP}
        has_left = states.left[card] or where_believed(belief, observation, np.array([card]), in_place) != Answer.BLANK
        if not has_left and not observation.hand:
            self._bare = {other for other, number in seen.items() if cards.corner_counts[number].all()}
        if card in seen:
            return None
        spots = self.places = belief.where[[card]]
        if has_left:
            empty = belief.layout.places[[not pile for pile in board.piles[:12]] + [False] * 4]
            home = belief.layout.places[[12 + card.suit]]
            self.places = np.vstack([spots, empty, home])
            is_filled = (observation.looks.at(self.places) == Sight.CARD) & ~collide(self.places, cards.centres)
            covered = [seen[end] for end in self._bare if end in seen and not cards.corner_counts[seen[end], 1]]
            ends = [number for number in covered if not _is_built_on(cards, number)]
            spots = np.vstack([self.places[is_filled], cards.centres[ends] + (0, USUAL_STEP)])
            if self._is_back(belief, observation, in_place):
                spots = belief.where[[card]]
        if len(spots) != 1 or observation.disturbs(spots)[0]:
            return None
        whole = Detections(spots, np.eye(52)[[card]], np.ones(1), np.ones((1, 2), int), spots - TO_CENTRE)
        return Tracks(np.array([TRACK_ID]), whole)

    def _is_back(self, belief: Belief, observation: Observation, in_place: Seen) -> bool:
        """Return whether the card that it lay on is in its place, and is covered again."""
        under = belief.board.supports[self.card]
        return isinstance(under, Card) and under in in_place and not observation.shows_both_ends(in_place[under])


def for_a_lost_card(belief: Belief, tracks: Tracks, states: CardStates) -> StandIn | None:
    """Return the stand-in, if a joker has been laid in the place of a card that has gone."""
    jokers = tracks.cards.centres[tracks.cards.is_joker & (tracks.cards.confidence > PLAINLY_READ)]
    lost = (card for card in states.gone_for if (distances(jokers, belief.where[[card]]) < SAME_SPOT).any())
    return next(map(StandIn, lost), None)


def _is_built_on(cards: Detections, number: int) -> bool:
    lower = cards.centres[cards.centres[:, 1] > cards.centres[number, 1]]
    return bool(collide(cards.centres[[number]], lower)[0])
