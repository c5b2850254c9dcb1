"""Hypotheses of how the cards now lie, each scored by how well it predicts what is seen and what is not."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ...engine.cards import DECK, Card
from ...engine.physical_board import PhysicalBoard
from ...vision.observation import Observation
from ..reading.layout import SAME_SPOT
from .arrangements import arrangements, vanished_suit
from .belief import Belief, Seen
from .hidden_cards import placements
from .interval import Interval
from .odds import MISSING, UNSEEN_MOVE, VANISHED
from .sightings import Sightings, sightings


@dataclass(frozen=True)
class Hypothesis:
    belief: Belief  # This is what would be believed if the hypothesis were taken.
    sightings: Sightings  # These are the tracks that it believes.
    prior: float = 0.0  # These are the log odds of the piles' roles, and of the cards that have moved unseen.
    likelihood: float = 0.0  # This is the log probability of what is seen, which is 0 if all is just as predicted.
    moved: tuple[Card, ...] = ()  # These are seen in another place, or lie on another card.
    missing: tuple[Card, ...] = ()  # These should be in plain view, and are not.
    gone: tuple[Card, ...] = ()  # These are missing, and what they lay on shows instead.
    hidden: tuple[Card, ...] = ()  # These are in a hand, under one, or in a place that is yet to be read.
    cut_off: tuple[Card, ...] = ()  # These lie past the edge of the picture.

    @property
    def board(self) -> PhysicalBoard:
        return self.belief.board

    @property
    def odds(self) -> float:
        return self.prior + self.likelihood

    @property
    def in_hand(self) -> tuple[Card, ...]:
        return self.sightings.in_hand

    @property
    def disbelieved(self) -> tuple[Card, ...]:
        return self.sightings.disbelieved


@dataclass(frozen=True)
class Evidence:
    """All that a board is held against."""

    before: Belief
    observation: Observation
    interval: Interval

    def hypotheses(self, named: Seen) -> Iterator[list[Hypothesis]]:
        """Yield the hypotheses, with the unchanged board always among them. Those of a list believe the same tracks."""
        before, observation = self.before, self.observation
        for chosen in sightings(before, named, observation, self.interval):
            unmoved = self._weigh(before.with_tracks(observation.tracks, chosen.seen), chosen, 0)
            gone = [card for card in unmoved.gone if card not in named]
            ways = placements(before, chosen, observation, gone, self.surely_gone(gone, chosen.seen))
            if not chosen.moved:
                yield [unmoved]
                if vanished_suit(before, chosen.seen) is None:
                    ways = islice(ways, 1, None if gone else 0)  # The first is the unchanged board again.
            yield [
                self._weigh(after, chosen, prior)
                for placement in ways
                for after, prior in arrangements(before, placement, observation.tracks, chosen.seen)
            ]

    def as_a_change(self, reading: Hypothesis) -> list[Hypothesis]:
        """Return a table that was read from nothing as a change of the board, unless nothing has touched that."""
        moved = reading.board.moved_since(self.before.board)
        was_touched = self.interval.was_touched(reading.belief.where[moved]) | self.interval.long_unseen[moved]
        if moved and not was_touched.any():
            return []
        return [replace(reading, moved=tuple(card for card in moved if card in reading.sightings.seen))]

    def surely_gone(self, gone: list[Card], seen: Seen) -> list[Card]:
        """Return those of the cards that no cup can cover, since they lay on a card or were seen carried off."""
        return [card for card in gone if self._cards_under(card, seen) or self.interval.was_carried_off[card]]

    def _weigh(self, after: Belief, chosen: Sightings, prior: float) -> Hypothesis:
        """Return the hypothesis that the cards now lie as in `after`. A card that it expects to be hidden is free."""
        observation, seen = self.observation, chosen.seen
        unseen = [card for card in after.board.showing if card not in seen]
        unseen = [card for card in unseen if card in chosen.in_hand or not after.is_covered[card]]
        is_hidden, is_in_view = observation.disturbs(after.where[unseen]), observation.is_in_view(after.where[unseen])
        hidden = tuple(card for card, hides in zip(unseen, is_hidden, strict=True) if hides or card in chosen.in_hand)
        missing = tuple(card for card, shows in zip(unseen, is_in_view, strict=True) if shows and card not in hidden)
        cut_off = tuple(card for card, shows in zip(unseen, is_in_view, strict=True) if not shows)
        stayed = [card for card in missing if after.board.supports[card] == self.before.board.supports[card]]
        gone = (*(card for card in stayed if self._has_left(card, seen)), *self._wrongly_buried(after, seen))
        unexpected = [card for card in stayed if card not in gone and not self.interval.long_unseen[card]]
        likelihood = chosen.odds + MISSING * len(unexpected) + VANISHED * len(gone)
        hypothesis = Hypothesis(after, chosen, prior, likelihood, (), missing, gone, hidden, cut_off)
        return self._with_moves(hypothesis) if chosen.moved or after.board != self.before.board else hypothesis

    def _with_moves(self, hypothesis: Hypothesis) -> Hypothesis:
        """Add the cards that have moved, and the odds against those that would have moved unseen."""
        before, after, seen = self.before, hypothesis.belief, hypothesis.sightings.seen
        old, new = before.board, after.board
        shifted = np.linalg.norm(after.where - before.where, axis=1) > SAME_SPOT
        moved = [card for card in DECK if (shifted[card] and card in seen) or new.supports[card] != old.supports[card]]
        moved_unseen = [card for card in DECK if card not in seen and shifted[card]]
        could_have = all(
            new.piles[new.pile_of[card]][-1] in seen and (hides or card not in moved or self._has_left(card, seen))
            for card, hides in zip(moved_unseen, self.observation.disturbs(before.where[moved_unseen]), strict=True)
        )
        return replace(
            hypothesis,
            belief=after if could_have else after.with_guessed(moved_unseen),
            prior=hypothesis.prior + (0 if could_have else UNSEEN_MOVE),
            moved=tuple(moved),
        )

    def _wrongly_buried(self, after: Belief, seen: Seen) -> list[Card]:
        """Return the cards whose places were seen empty, and that would now lie unseen under one that does not fit."""
        if not self.interval.was_seen_gone.any():
            return []
        old, new = self.before.board.supports, after.board.supports
        return [
            under
            for card, under in new.items()
            if isinstance(under, Card) and self.interval.was_seen_gone[under] and after.is_covered[under]
            if under not in seen and new[under] == old[under] and not card.goes_on(under)
        ]

    def _has_left(self, card: Card, seen: Seen) -> bool:
        """Return whether the card's place has been touched, and what it lay on is in full view."""
        interval, place = self.interval, self.before.where[[card]]
        if interval.was_seen_gone[card]:
            return True
        if below := self._cards_under(card, seen):
            is_bare = below[-1] in seen and self.observation.shows_both_ends(seen[below[-1]])
        else:  # A lone card that stays unseen may as well lie under something.
            may_be_covered = interval.long_unseen[card] and not interval.was_carried_off[card]
            is_bare = not (self.observation.disturbs(place)[0] or may_be_covered)
        return bool(is_bare and (interval.long_unseen[card] or interval.was_touched(place)[0]))

    def _cards_under(self, card: Card, seen: Seen) -> list[Card]:
        """Return the cards under this one that are seen, or should be."""
        pile = self.before.board.piles[self.before.board.pile_of[card]]
        return [under for under in pile[: pile.index(card)] if under in seen or not self.before.is_covered[under]]
