"""Hypotheses of how the cards now lie, each scored by how well it predicts what is seen and what is not."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...engine.cards import DECK, Card
from ...engine.physical_board import PhysicalBoard
from ...vision.observation import Observation
from ..reading.layout import SAME_SPOT
from .arrangements import arrangements, vanished_suit
from .belief import Belief, Seen
from .card_states import CardStates
from .hidden_cards import placements
from .odds import IN_A_HAND, MISSING, UNSEEN_MOVE
from .sightings import Sightings, sightings


@dataclass(frozen=True)
class Hypothesis:
    belief: Belief  # This is what would be believed if the hypothesis were taken.
    sightings: Sightings  # These are the tracks that it believes.
    prior: float = 0.0  # These are the log odds of the piles' roles, and of the cards that have moved unseen.
    likelihood: float = 0.0  # This is the log probability of what is seen, which is 0 if all is just as predicted.
    moved: tuple[Card, ...] = ()  # These are seen in another place, or lie on another card.
    missing: tuple[Card, ...] = ()  # These should be in plain view, and are not.
    gone: tuple[Card, ...] = ()  # These are taken to lie in places that have been seen without them.
    hidden: tuple[Card, ...] = ()  # These are in a hand, under one, or in a place that is yet to be read.
    cut_off: tuple[Card, ...] = ()  # These lie past the edge of the picture.

    @property
    def board(self) -> PhysicalBoard:
        return self.belief.board

    @property
    def odds(self) -> float:
        return self.prior + self.likelihood

    @property
    def buried(self) -> list[Card]:
        """Return the unseen cards that a moved one lies on. Any of them may have been taken just before it came."""
        supports = (self.board.supports[card] for card in self.moved)
        return [card for card in supports if isinstance(card, Card) and card not in self.sightings.seen]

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
    states: CardStates

    def hypotheses(self, named: Seen) -> Iterator[list[Hypothesis]]:
        """Yield the hypotheses, with the unchanged board always among them. Those of a list believe the same tracks."""
        before, observation = self.before, self.observation
        is_gone = self.states.is_gone & ~before.is_covered
        gone = [card for card in before.board.showing if is_gone[card]]
        for chosen in sightings(before, named, observation, self.states):
            ways = placements(before, chosen, observation, gone)
            if not chosen.moved:
                yield [self._weigh(before.with_tracks(observation.tracks, chosen.seen), chosen, 0)]
                if vanished_suit(before, chosen.seen) is None:
                    if not gone:
                        continue
                    next(ways)  # The first is the unchanged board again.
            yield [
                self._weigh(after, chosen, prior)
                for placement in ways
                for after, prior in arrangements(before, placement, observation.tracks, chosen.seen)
            ]

    def as_a_change(self, reading: Hypothesis) -> list[Hypothesis]:
        """Return a table that was read from nothing as a change of the board, unless nothing has touched that."""
        moved = reading.board.moved_since(self.before.board)
        if moved and not (self.states.was_touched(reading.belief.where[moved]) | self.states.long_away[moved]).any():
            return []
        if self.states.may_be_strays(self.before, np.array(moved, int), reading.belief.where[moved]).any():
            return []
        return [replace(reading, moved=tuple(card for card in moved if card in reading.sightings.seen))]

    def _weigh(self, after: Belief, chosen: Sightings, prior: float) -> Hypothesis:
        """Return the hypothesis that the cards now lie as in `after`. A card that it expects to be hidden is free."""
        observation, states, seen = self.observation, self.states, chosen.seen
        unseen = [card for card in after.board.showing if card not in seen]
        has_stayed = np.linalg.norm(after.where - self.before.where, axis=1) < SAME_SPOT
        in_play = {*unseen, *(card for cell in after.board.piles[8:12] for card in cell if card not in seen)}
        stayed = [card for card in sorted(in_play) if has_stayed[card] and card not in chosen.in_hand]
        gone = tuple(card for card in stayed if states.left[card] and not _is_built_on(after, card))
        unseen = [card for card in unseen if card in chosen.in_hand or not after.is_covered[card]]
        is_hidden, is_in_view = observation.disturbs(after.where[unseen]), observation.is_in_view(after.where[unseen])
        hidden = tuple(card for card, hides in zip(unseen, is_hidden, strict=True) if hides or card in chosen.in_hand)
        missing = tuple(card for card, shows in zip(unseen, is_in_view, strict=True) if shows and card not in hidden)
        cut_off = tuple(card for card, shows in zip(unseen, is_in_view, strict=True) if not shows)
        unexpected = [card for card in missing if card in stayed and card not in gone and not states.long_unseen[card]]
        likelihood = chosen.odds + MISSING * len(unexpected) + self._odds_of_being_gone(list(gone), chosen)
        hypothesis = Hypothesis(after, chosen, prior, likelihood, (), missing, gone, hidden, cut_off)
        return self._with_moves(hypothesis) if chosen.moved or after.board != self.before.board else hypothesis

    def _odds_of_being_gone(self, gone: list[Card], chosen: Sightings) -> float:
        """Return the log odds that these cards are in a hand, or else that the looks at their places were wrong."""
        observation, before = self.observation, self.before
        # Cards that lay squared under a moved one have gone where it has.
        has_come_along = any(
            before.is_covered[card] and before.board.piles[before.board.pile_of[card]][-1] in chosen.moved
            for card in gone
        )
        may_be_held = (
            (observation.hand or observation.moving) and self.states.is_gone[gone].all() and not has_come_along
        )
        return max(-self.states.left[gone].sum(), IN_A_HAND if may_be_held else -np.inf)

    def _with_moves(self, hypothesis: Hypothesis) -> Hypothesis:
        """Add the cards that have moved, and the odds against those that would have moved unseen."""
        before, after, seen = self.before, hypothesis.belief, hypothesis.sightings.seen
        old, new = before.board, after.board
        shifted = np.linalg.norm(after.where - before.where, axis=1) > SAME_SPOT
        moved = [card for card in DECK if (shifted[card] and card in seen) or new.supports[card] != old.supports[card]]
        moved_unseen = [card for card in DECK if card not in seen and shifted[card]]
        could_have = all(
            new.piles[new.pile_of[card]][-1] in seen
            and (hides or card not in moved or self.states.left[card])
            and (before.is_covered[card] or after.is_home[card] or _is_built_on(after, card))
            for card, hides in zip(moved_unseen, self.observation.disturbs(before.where[moved_unseen]), strict=True)
        )
        return replace(
            hypothesis,
            belief=after if could_have else after.with_guessed(moved_unseen),
            prior=hypothesis.prior + (0 if could_have else UNSEEN_MOVE),
            moved=tuple(moved),
        )


def _is_built_on(belief: Belief, card: Card) -> bool:
    """Return whether the card is covered by one that goes on it, which a player who squares runs has just laid."""
    pile = belief.board.piles[belief.board.pile_of[card]]
    return bool(belief.is_covered[card]) and pile[pile.index(card) + 1].goes_on(card)
