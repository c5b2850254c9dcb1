"""Hypotheses of how the cards now lie, each scored by how well it predicts what is seen and what is not."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ...engine.cards import DECK, Card
from ...engine.physical_board import PhysicalBoard
from ...vision.observation import SAME_PLACE, Observation
from ...vision.plane import distances
from ..reading.columns import collide
from ..reading.diagnosis import PLAINLY_READ
from ..reading.layout import SAME_SPOT
from .arrangements import arrangements, vanished_suit
from .belief import Belief, Seen
from .hidden_cards import placements
from .interval import Interval
from .odds import MISSING, ODDLY_COVERED, UNFINISHED, UNSEEN_MOVE, VANISHED
from .sightings import Sightings, sightings

FINGER = 0.45  # The hand's mask may lack this many card widths, and twice as many at the fingertips.


@dataclass(frozen=True)
class Hypothesis:
    belief: Belief  # This is what would be believed if the hypothesis were taken.
    prior: float = 0.0  # These are the log odds of the piles' roles, and of the cards that have moved unseen.
    likelihood: float = 0.0  # This is the log probability of what is seen, which is 0 if all is just as predicted.
    doubt: float = -np.inf  # These are the log odds that the picture is not the whole story of the change.
    missing: tuple[Card, ...] = ()  # These should be in plain view, and are not.
    gone: tuple[Card, ...] = ()  # These are missing, and what they lay on shows instead.
    surely_gone: tuple[Card, ...] = ()  # Of those, these lay on a card or were seen carried off, so no cup covers them.
    hidden: tuple[Card, ...] = ()  # These are in a hand, under one, or in a place that is yet to be read.
    cut_off: tuple[Card, ...] = ()  # These lie past the edge of the picture.
    in_hand: tuple[Card, ...] = ()  # These are lifted, and are taken to lie where they did.
    disbelieved: tuple[Card, ...] = ()  # These plainly rest elsewhere, and are still taken to lie where they did.
    fingered: tuple[Card, ...] = ()  # These have moved, and show only one end, as if a finger lay on the other.
    is_read_once: bool = False  # A card that has moved has not had a second look.
    swap: tuple[Card, Card] | None = None  # The first lies just where the second did, so they may have been mixed up.

    @property
    def board(self) -> PhysicalBoard:
        return self.belief.board

    @property
    def odds(self) -> float:
        return self.prior + self.likelihood


def hypotheses(belief: Belief, named: Seen, observation: Observation, interval: Interval) -> Iterator[list[Hypothesis]]:
    """Yield the hypotheses, with the unchanged board always among them.

    Those of one list believe the same tracks and all wait for a hand or none does, so time would not tell them apart.
    """
    for chosen in sightings(belief, named, observation, interval):
        evidence = Evidence(belief, chosen, observation, interval)
        unmoved = evidence.weigh(belief.with_tracks(observation.tracks, chosen.seen), 0)
        gone, surely_gone = (
            [card for card in some if card not in named] for some in (unmoved.gone, unmoved.surely_gone)
        )
        ways = placements(belief, chosen, observation, gone, surely_gone)
        if not chosen.moved:
            yield [unmoved]
            if vanished_suit(belief, chosen.seen) is None:
                ways = islice(ways, 1, None if unmoved.gone else 0)  # The first is the unchanged board again.
        found = [
            evidence.weigh(after, prior)
            for placement in ways
            for after, prior in arrangements(belief, placement, observation.tracks, chosen.seen)
        ]
        yield [hypothesis for hypothesis in found if hypothesis.doubt < 0]
        yield [hypothesis for hypothesis in found if hypothesis.doubt == 0]


@dataclass(frozen=True)
class Evidence:
    """All that a board is held against."""

    before: Belief
    sightings: Sightings
    observation: Observation
    interval: Interval

    def weigh(self, after: Belief, prior: float) -> Hypothesis:
        """Return the hypothesis that the cards now lie as in `after`. A card that it expects to be hidden is free."""
        chosen, observation = self.sightings, self.observation
        unseen = [card for card in after.board.showing if card not in chosen.seen]
        unseen = [card for card in unseen if card in chosen.in_hand or not after.is_covered[card]]
        is_hidden, is_in_view = observation.disturbs(after.where[unseen]), observation.is_in_view(after.where[unseen])
        hidden = tuple(card for card, hides in zip(unseen, is_hidden, strict=True) if hides or card in chosen.in_hand)
        missing = tuple(card for card, shows in zip(unseen, is_in_view, strict=True) if shows and card not in hidden)
        stayed = [card for card in missing if after.board.supports[card] == self.before.board.supports[card]]
        gone = (*filter(self._has_left, stayed), *self._wrongly_buried(after))
        unexpected = [card for card in stayed if card not in gone and not self.interval.long_unseen[card]]
        hypothesis = Hypothesis(
            after,
            prior,
            chosen.odds + MISSING * len(unexpected) + VANISHED * len(gone),
            missing=missing,
            gone=gone,
            surely_gone=tuple(card for card in gone if self._cards_under(card) or self.interval.was_carried_off[card]),
            hidden=hidden,
            cut_off=tuple(card for card, shows in zip(unseen, is_in_view, strict=True) if not shows),
            in_hand=chosen.in_hand,
            disbelieved=chosen.disbelieved,
        )
        return self._with_change(hypothesis) if chosen.moved or after.board != self.before.board else hypothesis

    def weigh_reading(self, reading: Hypothesis) -> Hypothesis | None:
        """Return a table that was read from nothing as a change of the board, unless nothing has touched that."""
        before, after = self.before, reading.belief
        moved = after.board.moved_since(before.board)
        if moved and not (self.interval.was_touched(after.where[moved]) | self.interval.long_unseen[moved]).any():
            return None
        moved = [card for card in moved if card in self.sightings.seen]
        doubt, fingered = self._doubt(reading, moved), self._fingered(after, moved)
        return replace(reading, doubt=doubt, fingered=fingered, swap=_swap(before, after, moved))

    def _with_change(self, hypothesis: Hypothesis) -> Hypothesis:
        """Add what turns on the cards that have moved."""
        before, after, seen = self.before, hypothesis.belief, self.sightings.seen
        old, new = before.board, after.board
        shifted = np.linalg.norm(after.where - before.where, axis=1) > SAME_SPOT
        moved = [card for card in DECK if (shifted[card] and card in seen) or new.supports[card] != old.supports[card]]
        smuggled = [card for card in DECK if card not in seen and shifted[card]]
        under_a_hand = self.observation.disturbs(before.where[smuggled])
        could_have = all(new.piles[new.pile_of[card]][-1] in seen for card in smuggled) and all(
            hides or card not in moved or self._has_left(card)
            for card, hides in zip(smuggled, under_a_hand, strict=True)
        )
        supports = [(card, under) for card in moved if isinstance(under := new.supports[card], Card)]
        oddly_covered = [
            under
            for card, under in supports
            if under not in seen and after.is_covered[under] and under != old.supports[card] and not card.goes_on(under)
        ]
        return replace(
            hypothesis,
            belief=after if could_have else after.with_guessed(smuggled),
            prior=hypothesis.prior + (0 if could_have else UNSEEN_MOVE),
            likelihood=hypothesis.likelihood + ODDLY_COVERED * len(oddly_covered),
            doubt=self._doubt(hypothesis, moved),
            fingered=self._fingered(after, moved),
            is_read_once=any(self.observation.tracks.is_read_once[seen[card]] for card in moved if card in seen),
            swap=_swap(before, after, [card for card in moved if card in seen]),
        )

    def _doubt(self, hypothesis: Hypothesis, moved: list[Card]) -> float:
        """Return the log odds that a hand is not done with these cards, or that something unseen excuses them."""
        before, after, seen, observation = self.before, hypothesis.belief, self.sightings.seen, self.observation
        old, new = before.board, after.board
        out_of_sight = {*hypothesis.missing, *hypothesis.hidden}
        lately_lost = {card for card in out_of_sight if not self.interval.long_unseen[card]}
        unseen = [card for card in moved if card not in seen]
        may_be_held = any(card in new.showing and not after.is_covered[card] for card in unseen)
        # A free cell that seems to have been moved may be a new foundation, with an unseen card under its top one.
        is_new_place = not collide(after.where[moved], before.layout.places[before.layout.known]).all()
        if (
            observation.disturbs(np.vstack([before.where[unseen], after.where[unseen]])).any()
            or (may_be_held and (observation.hand or observation.moving))
            or any(card in hypothesis.in_hand or new.supports[card] in hypothesis.hidden for card in moved)
            or before.is_covered[list(lately_lost & {old.supports[card] for card in moved})].any()
            or (lately_lost and new.key == old.key and is_new_place)
        ):
            return 0
        exposed = {pile[-1] for pile in new.piles if pile}
        involved = {*moved, *(board.supports[card] for board in (old, new) for card in moved)}
        involved |= {pile[-1] for card in moved if (pile := new.piles[old.pile_of[card]])}
        if (
            hypothesis.in_hand
            or hypothesis.disbelieved
            or hypothesis.gone
            or involved & out_of_sight
            or exposed & lately_lost
            or not self.interval.was_touched(after.where[moved]).all()
            or _is_near_hand(after.where[moved], observation)
            or self._overlaps_unnamed_card(after.where)
        ):
            return UNFINISHED
        return -np.inf

    def _fingered(self, after: Belief, moved: list[Card]) -> tuple[Card, ...]:
        """Return the moved cards that show only one end, though no other card reaches over the second."""
        seen, piles = self.sightings.seen, after.board.piles
        tops = [pile[-1] for pile in piles if pile]
        clear = [card for card in moved if card in tops and collide(after.where[tops], after.where[[card]]).sum() == 1]
        return tuple(card for card in clear if card in seen and not _shows_both_ends(card, seen, self.observation))

    def _wrongly_buried(self, after: Belief) -> list[Card]:
        """Return the cards whose places were seen empty, and that would now lie unseen under one that does not fit."""
        old, new = self.before.board.supports, after.board.supports
        return [
            under
            for card, under in new.items()
            if isinstance(under, Card) and self.interval.was_seen_gone[under] and after.is_covered[under]
            if under not in self.sightings.seen and new[under] == old[under] and not card.goes_on(under)
        ]

    def _has_left(self, card: Card) -> bool:
        """Return whether the card's place has been touched, and what it lay on is in full view."""
        interval, place = self.interval, self.before.where[[card]]
        if below := self._cards_under(card):
            is_bare = _shows_both_ends(below[-1], self.sightings.seen, self.observation)
        else:  # A lone card that stays unseen may as well lie under something.
            may_be_covered = interval.long_unseen[card] and not interval.was_carried_off[card]
            is_bare = not (self.observation.disturbs(place)[0] or may_be_covered)
        was_touched = interval.long_unseen[card] or interval.was_touched(place)[0]
        return bool(interval.was_seen_gone[card] or (is_bare and was_touched))

    def _cards_under(self, card: Card) -> list[Card]:
        """Return the cards under this one that are seen, or should be."""
        before = self.before
        pile = before.board.piles[before.board.pile_of[card]]
        return [
            under for under in pile[: pile.index(card)] if under in self.sightings.seen or not before.is_covered[under]
        ]

    def _overlaps_unnamed_card(self, centres: np.ndarray) -> bool:
        """Return whether a whole card with no name lies there. It may have moved, while its old place is misread."""
        cards = self.observation.tracks.cards
        is_unnamed = cards.corner_counts.all(1) & (cards.confidence * cards.probabilities.max(1) > PLAINLY_READ)
        is_unnamed &= ~self.before.is_home[cards.probabilities.argmax(1)]  # Those peek from a fanned foundation.
        is_unnamed[list(self.sightings.seen.values())] = False
        return bool(collide(cards.centres[is_unnamed], centres).any())


def _is_near_hand(centres: np.ndarray, observation: Observation) -> bool:
    """Return whether fingers that the hand's mask lacks could reach a card at one of these (n, 2) centres."""
    return bool(observation.hand.touches(np.vstack([centres, centres + (0, FINGER)]), FINGER).any())


def _shows_both_ends(card: Card, seen: Seen, observation: Observation) -> bool:
    """Return whether the card shows an index at each end, as far as the picture reaches."""
    if card not in seen:
        return False
    cards, number = observation.tracks.cards, seen[card]
    return bool(
        cards.corner_counts[number].all() or not observation.is_in_view(cards.centres[[number]], near_end=True)[0]
    )


def _swap(before: Belief, after: Belief, cards: list[Card]) -> tuple[Card, Card] | None:
    pairs = np.argwhere(distances(after.where[cards], before.where[cards]) < SAME_PLACE)
    choices = [(cards[i], cards[j]) for i, j in pairs if i != j]
    return max(choices, key=lambda pair: before.mix_up_odds(*pair), default=None)
