"""What has happened in view since the table was last at rest: where hands have been, and which cards left first."""

from collections.abc import Collection

import numpy as np

from ...engine.cards import Card
from ...engine.physical_board import Pile
from ...vision.observation import FINGERTIP, SAME_PLACE, Mask, Observation
from ..reading.layout import SAME_SPOT
from .sequences import Order

# In seconds.
LONGEST_GAP = 1.0  # After a longer gap between two observations, anything may have been touched.
LATE_READING = 3.0  # A touch counts for this long after the table seemed at rest, since a change may be read late.
LONG_UNSEEN = 2.0  # A card that has been out of sight for this long, with nothing moving there, lies under something.


class Interval:
    def __init__(self) -> None:
        self.hand_seconds = 0.0  # This is how long some card has been in a hand or under one.
        self.elapsed = 0.0  # These are the seconds between the last two observations.
        self._observation, self._rested_at = Observation(0.0), 0.0
        self._grid = Mask().grid
        self._touched_at: np.ndarray = np.full((1, 1), -np.inf)  # It holds a time for each cell of the grid.
        # These are (52,), by card.
        self._gone_at = np.full(52, np.inf)  # The card has been seen to be away from its place since this time.
        self._there_at = np.full(52, -np.inf)  # It was last seen in its place at this time.
        self._unseen_for = np.zeros(52)
        self.was_carried_off = np.zeros(52, bool)  # When the card was last seen, it was away from its place.
        self.was_seen_gone = np.zeros(52, bool)  # Since the card was last seen, its place has been seen empty.

    @property
    def long_unseen(self) -> np.ndarray:
        """Return (52,) bool for the cards that lie under a cup, in glare or the like, and so hold nothing up."""
        return self._unseen_for > LONG_UNSEEN

    @property
    def seconds_away(self) -> np.ndarray:
        """Return (52,) for how long each card has been seen to be away from its place."""
        return (self._observation.time - self._gone_at).clip(0)

    def was_touched(self, centres: np.ndarray) -> np.ndarray:
        """Return for each of these (n, 2) centres whether anything has passed that could have moved a card there."""
        return Mask(self._touched_at > self._rested_at - LATE_READING, self._grid).touches(centres, FINGERTIP)

    def order(self, cards: Collection[Card]) -> Order:
        """Return the pairs of these cards of which the first was seen to leave its place before the second."""
        return frozenset((a, b) for a in cards for b in cards if self._gone_at[a] <= self._there_at[b])

    def note_masks(self, observation: Observation) -> None:
        elapsed, unread = observation.time - self._observation.time, observation.unread
        self._observation, self.elapsed = observation, min(max(elapsed, 0), LONGEST_GAP)
        is_same_grid = unread.cells.shape == self._touched_at.shape
        if elapsed != self.elapsed or not (is_same_grid and np.array_equal(unread.grid.matrix, self._grid.matrix)):
            self._grid, self._touched_at = unread.grid, np.full(unread.cells.shape, observation.time)
        touched = observation.hand.cells | observation.moving.cells | unread.cells
        self._touched_at = np.where(touched, observation.time, self._touched_at)

    def note_cards(self, where: np.ndarray, shifts: np.ndarray, missing: Pile, hidden: Pile, gone: list[Card]) -> None:
        """Note how far each card is seen from its place in the (52, 2) `where`, and which cards are out of sight."""
        time, is_there = self._observation.time, shifts < SAME_PLACE
        self.hand_seconds += self.elapsed if hidden else 0
        away = [*np.flatnonzero(shifts > SAME_PLACE), *missing]
        self._gone_at[away] = np.minimum(self._gone_at[away], time)
        self._there_at[is_there], self._gone_at[is_there] = time, np.inf
        self.was_carried_off = np.where(np.isnan(shifts), self.was_carried_off, shifts > SAME_SPOT)
        self.was_seen_gone[gone] = True
        self.was_seen_gone &= np.isnan(shifts)
        unseen = [card for card in (*missing, *hidden) if np.isnan(shifts[card])]
        is_counting = self.long_unseen & (shifts > SAME_PLACE)  # Its move is yet to be believed.
        is_counting[unseen] = self.long_unseen[unseen] | ~self._observation.moving.touches(where[unseen])
        self._unseen_for = np.where(is_counting, self._unseen_for + self.elapsed, 0)

    def note_moved(self, cards: list[Card]) -> None:
        """Forget that these cards had left their places, since they are now believed to lie in others."""
        self.was_carried_off[cards] = self.was_seen_gone[cards] = False

    def restart(self) -> None:
        """Begin to time the next moves. Touches still count, since a hand may hide a move that is yet to be told."""
        self.hand_seconds, self._gone_at[:], self._there_at[:] = 0.0, np.inf, -np.inf

    def note_rest(self) -> None:
        """Forget all that has happened, since the table is just as it is believed to be."""
        self.restart()
        self._rested_at = self._observation.time
