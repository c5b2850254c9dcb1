"""What the referee takes to be on the table, and which track is which card."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from statistics import median

import numpy as np

from ...engine.cards import DECK, Card
from ...engine.moves import HOME, PLACES, Move
from ...engine.physical_board import COLUMN_PILES, HOME_PILES, PhysicalBoard, Pile
from ...vision.identity import FORBIDDEN, LEAST_READING, NO_CARD, name_cards
from ...vision.observation import SAME_PLACE, Tracks
from ...vision.plane import distances
from ..reading.diagnosis import TWIN
from ..reading.foundations import FORCED
from ..reading.layout import SAME_SPOT, TableLayout
from ..reading.table import SETTLED

USUAL_STEP = 0.33  # card widths from card to card in a column
INDEX_SHARE = 0.6  # An index is covered if the next card starts within this share of the step that the player deals.
# Log odds that favour a name for a track.
STAYED = 9.0  # the card was believed to lie just there
STAYED_HOME = 5.5  # less on a foundation, where the next card comes to lie in the same place
SHOULD_SHOW = 4.0  # it must be somewhere in view
SAME_TRACK = 4.0  # this track has had that name
DUG_OUT = -5.0  # it was believed to lie under others on a foundation
NO_NAME = -3.0  # what looks like a card is a stray or a misreading

Seen = Mapping[Card, int]  # each card's number among the tracks, where it is in view


@dataclass(frozen=True)
class Belief:
    board: PhysicalBoard
    layout: TableLayout
    where: np.ndarray  # (52, 2) the centre of each card
    ids: np.ndarray = field(default_factory=lambda: np.full(52, -1))  # (52,) each one's last track, if one was plain
    readings: np.ndarray = field(default_factory=lambda: np.zeros((52, 52)))  # that track's log probabilities
    index_depth: float = INDEX_SHARE * USUAL_STEP  # A card must show so many card widths for its index to show.

    @classmethod
    def of(cls, board: PhysicalBoard, layout: TableLayout, tracks: Tracks, seen: Seen) -> Belief:
        """Return the belief in this board. An unseen card is put under the next one, or at its pile's place."""
        where = layout.places[[board.pile_of[card] for card in DECK]]
        where[list(seen)] = tracks.cards.centres[list(seen.values())]
        for column in board.piles[:8]:
            for card, under in pairwise(reversed(column)):
                where[under] = where[under if under in seen else card]
        pairs = [pair for column in board.piles[:8] for pair in pairwise(column) if seen.keys() >= set(pair)]
        step = median([where[card, 1] - where[under, 1] for under, card in pairs] or [USUAL_STEP])
        return cls(board, layout, where, index_depth=INDEX_SHARE * float(step)).with_tracks(tracks, seen)

    @cached_property
    def is_home(self) -> np.ndarray:
        """Return (52,) bool for the cards on the foundations."""
        return np.array([self.board.pile_of[card] in HOME_PILES for card in DECK])

    @cached_property
    def is_covered(self) -> np.ndarray:
        """Return (52,) bool for the cards in columns whose index lies under the next card."""
        covered = np.zeros(52, bool)
        pairs = np.array([pair for column in self.board.piles[:8] for pair in pairwise(column)], int).reshape(-1, 2)
        across, along = (self.where[pairs[:, 1]] - self.where[pairs[:, 0]]).T
        covered[pairs[:, 0]] = (abs(across) < SAME_SPOT) & (along < self.index_depth)
        return covered

    @cached_property
    def places_in_use(self) -> np.ndarray:
        """Return the (n, 2) centres of all the cards, and of the empty places that have been used."""
        return np.vstack([self.where, self.layout.places[self.layout.known]])

    def with_tracks(self, tracks: Tracks, seen: Seen) -> Belief:
        """Return the belief that has noted each seen card's track, unless that plainly reads as another card."""
        cards, numbers = np.array(list(seen), int), np.array(list(seen.values()), int)
        fits = tracks.cards.probabilities[numbers, cards] > FORCED
        is_a_card = tracks.cards.confidence[numbers] > 1 / 2
        kept = np.where(self.ids[cards] < 0, is_a_card, fits | (self.ids[cards] == tracks.ids[numbers]))
        cards, numbers = cards[kept], numbers[kept]
        ids, readings = self.ids.copy(), self.readings.copy()
        ids[cards], readings[cards] = (
            tracks.ids[numbers],
            np.log(tracks.cards.probabilities[numbers] + LEAST_READING**2),
        )
        return replace(self, ids=ids, readings=readings)

    def with_guessed(self, cards: list[Card]) -> Belief:
        """Return the belief in which these cards have not been seen where they are taken to lie."""
        return replace(self, ids=np.where(np.isin(DECK, cards), -1, self.ids))

    def renamed(self, swap: Mapping[Card, Card]) -> Belief:
        order = [swap.get(card, card) for card in DECK]
        board = self.board.renamed(swap)
        return replace(self, board=board, where=self.where[order], ids=self.ids[order], readings=self.readings[order])

    def mix_up_odds(self, one: Card, other: Card) -> float:
        """Return the log odds that these two had each other's names, by what was read of them then."""
        return float(_gains(self.readings[[one, other]][:, [one, other]]).sum())

    def name(self, tracks: Tracks, is_gone: np.ndarray) -> dict[Card, int]:
        """Return each card's number among the tracks, where it is in view.

        A faint track counts only in its card's place, and not even there if the (52,) `is_gone` marks the card.
        """
        cards = tracks.cards
        in_place = np.where(self.is_home, STAYED_HOME, STAYED)
        elsewhere = np.where(self.is_home, DUG_OUT, SHOULD_SHOW)
        elsewhere[self.board.showing] = SHOULD_SHOW
        elsewhere[self.is_covered] = 0
        stayed = distances(cards.centres, self.where) < SAME_PLACE
        for home in self.board.piles[12:]:  # while its top card or a later one lies there, no other has left it
            if home and cards.probabilities[stayed[:, home[-1]], home[-1] :: 4].sum().round():
                elsewhere[list(home[:-1])] = FORBIDDEN
        odds = np.log(allowing_for_twins(cards.probabilities) * cards.confidence[:, None] + LEAST_READING)
        odds += np.where(stayed, in_place, elsewhere) + SAME_TRACK * (tracks.ids[:, None] == self.ids)
        odds[cards.confidence == 0] = FORBIDDEN  # It is a stray, or the player has said that it is no card.
        names = name_cards(odds, np.log(1 - cards.confidence + np.exp(NO_NAME))).cards
        is_expected = stayed[np.arange(len(names)), names] & ~is_gone[names]
        numbers = np.flatnonzero((names != NO_CARD) & (is_expected | (cards.confidence > 1 / 2)))
        names = names[numbers]
        # Two names that were given on poor evidence give way once the cards have been read well.
        gains = _gains(np.log(cards.probabilities[numbers][:, names] + LEAST_READING**2))
        gains = np.where(np.minimum(gains, gains.T) > -SETTLED / 2, gains + gains.T, 0)  # and neither speaks against it
        if gains.max(initial=0) > SETTLED:
            pair = list(np.unravel_index(gains.argmax(), gains.shape))
            names[pair] = names[pair[::-1]]
        return {DECK[card]: i for card, i in zip(names.tolist(), numbers.tolist(), strict=True)}

    def shifts(self, tracks: Tracks, seen: Seen) -> np.ndarray:
        """Return (52,) how far each card is seen from its believed place, or NaN if it is not seen."""
        shifts = np.full(52, np.nan)
        shifts[list(seen)] = np.linalg.norm(tracks.cards.centres[list(seen.values())] - self.where[list(seen)], axis=1)
        return shifts

    def way_of(self, move: Move) -> tuple[np.ndarray, np.ndarray]:
        """Return the (n, 2) centres of a move's cards, and where the first of them would go."""
        number = HOME_PILES[move.cards[0].suit] if move.target == HOME else PLACES.index(move.target)
        under = [card for card in self.board.piles[number] if card not in move.cards]
        spread = (0, USUAL_STEP if number in COLUMN_PILES else 0)
        return self.where[list(move.cards)], self.where[under[-1]] + spread if under else self.layout.places[number]

    def way_back(self, cards: Pile, before: PhysicalBoard) -> tuple[np.ndarray, np.ndarray]:
        """Return the (n, 2) centres of these cards, and the place that the first of them had on that board."""
        before = before.tidied_like(self.board)
        number = before.pile_of[cards[0]]
        depth, pile = before.piles[number].index(cards[0]), self.board.piles[number]
        if number not in COLUMN_PILES or not pile:
            place = self.layout.places[number]
        elif len(pile) == len(before.piles[number]):  # Another card has taken its place.
            place = self.where[pile[depth]]
        elif depth:
            place = self.where[pile[min(depth, len(pile)) - 1]] + (0, USUAL_STEP)
        else:
            place = self.where[pile[0]] - (0, USUAL_STEP * len(cards))
        return self.where[list(cards)], place

    def renumbers(self, before: Belief) -> bool:
        """Return whether a column that has stayed where it lay has another number than it had in that belief."""
        return any(
            before.board.supports[card] == "column"
            and before.board.pile_of[card] != number
            and math.dist(self.where[card], before.where[card]) < SAME_SPOT
            for number in COLUMN_PILES
            for card in self.board.piles[number][:1]
        )


def allowing_for_twins(probabilities: np.ndarray) -> np.ndarray:
    """Return the (n, 52) readings, given that a card may always read as its twin in the other suit of its colour."""
    return probabilities + TWIN * probabilities[:, np.arange(52) ^ 3]


def _gains(readings: np.ndarray) -> np.ndarray:
    """Return what each track would gain by taking each one's name, given those (n, n) log probabilities."""
    return readings - np.diag(readings)[:, None]
