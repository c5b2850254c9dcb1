"""The reasons to think that the picture is not the whole story of a change. They make one more rival to the leader."""

from dataclasses import dataclass

import numpy as np

from ...engine.cards import Card
from ..reading.columns import collide
from ..reading.diagnosis import PLAINLY_READ
from .hypotheses import Evidence, Hypothesis
from .odds import UNFINISHED
from .sequences import MoveSequence

FINGER = 0.45  # The hand's mask may lack this many card widths, and twice as many at the fingertips.


@dataclass(frozen=True)
class Change:
    """The step from the believed board to that of a hypothesis."""

    evidence: Evidence
    hypothesis: Hypothesis

    def doubt(self, sequence: MoveSequence | None) -> float:
        """Return the log odds that there is more to the change. No candidate beats 0, and no foul `UNFINISHED`."""
        if self.is_under_way:
            return 0
        is_loose = self._moved and (self._leaves_a_card_unexplained() or self._may_be_held() or self._is_untouched())
        if is_loose or (sequence and sequence.foul and (self._is_fingered(sequence) or self._may_have_room(sequence))):
            return UNFINISHED
        return -np.inf

    @property
    def is_under_way(self) -> bool:
        """Return whether the next moments will tell more, so that not even a legal move should be believed yet."""
        return bool(self._moved) and (self._is_behind_a_hand() or self._awaits_a_card())

    @property
    def is_read_once(self) -> bool:
        """Return whether a card that has moved has not had a second look."""
        seen, tracks = self.hypothesis.sightings.seen, self.evidence.observation.tracks
        return any(tracks.is_read_once[seen[card]] for card in self._moved if card in seen)

    @property
    def _moved(self) -> list[Card]:
        return list(self.hypothesis.moved)

    @property
    def _lately_lost(self) -> set[Card]:
        out_of_sight = (*self.hypothesis.missing, *self.hypothesis.hidden)
        return {card for card in out_of_sight if not self.evidence.interval.long_unseen[card]}

    def _is_behind_a_hand(self) -> bool:
        """Return whether a hand holds a moved card, hides what it lands on, or may hide one that would move unseen."""
        hypothesis, observation = self.hypothesis, self.evidence.observation
        before, after = self.evidence.before, hypothesis.belief
        unseen = [card for card in self._moved if card not in hypothesis.sightings.seen]
        should_show = any(card in after.board.showing and not after.is_covered[card] for card in unseen)
        return bool(
            any(card in hypothesis.in_hand or after.board.supports[card] in hypothesis.hidden for card in self._moved)
            or observation.disturbs(np.vstack([before.where[unseen], after.where[unseen]])).any()
            or (should_show and (observation.hand or observation.moving))
        )

    def _awaits_a_card(self) -> bool:
        """Return whether a card that has just been lost may lie under a moved one.

        It may have come along in a squared run. And what seems a free cell in a new place may be a new foundation.
        """
        before, after, lost = self.evidence.before, self.hypothesis.belief, self._lately_lost
        if any(before.is_covered[card] for card in lost & {before.board.supports[card] for card in self._moved}):
            return True
        is_tidying, known_places = after.board.key == before.board.key, before.layout.places[before.layout.known]
        return bool(lost) and is_tidying and not collide(after.where[self._moved], known_places).all()

    def _leaves_a_card_unexplained(self) -> bool:
        """Return whether a card that could be part of the change is not seen where the hypothesis has it."""
        hypothesis, old, new = self.hypothesis, self.evidence.before.board, self.hypothesis.board
        exposed = {pile[-1] for pile in new.piles if pile}
        involved = {*self._moved, *(board.supports[card] for board in (old, new) for card in self._moved)}
        involved |= {pile[-1] for card in self._moved if (pile := new.piles[old.pile_of[card]])}
        return bool(
            hypothesis.disbelieved
            or hypothesis.gone
            or involved & {*hypothesis.missing, *hypothesis.hidden}
            or exposed & self._lately_lost
            or self._has_an_unnamed_card()
        )

    def _has_an_unnamed_card(self) -> bool:
        """Return whether a whole card with no name lies on a pile. It may have moved while its old place is misread."""
        cards = self.evidence.observation.tracks.cards
        is_unnamed = cards.corner_counts.all(1) & (cards.confidence * cards.probabilities.max(1) > PLAINLY_READ)
        is_unnamed &= ~self.evidence.before.is_home[cards.probabilities.argmax(1)]  # Those peek from a foundation.
        is_unnamed[list(self.hypothesis.sightings.seen.values())] = False
        return bool(collide(cards.centres[is_unnamed], self.hypothesis.belief.where).any())

    def _may_be_held(self) -> bool:
        """Return whether a hand holds any card, or fingers that its mask lacks could reach one that has moved."""
        centres, hand = self.hypothesis.belief.where[self._moved], self.evidence.observation.hand
        return bool(self.hypothesis.in_hand or hand.touches(np.vstack([centres, centres + (0, FINGER)]), FINGER).any())

    def _is_untouched(self) -> bool:
        return not self.evidence.interval.was_touched(self.hypothesis.belief.where[self._moved]).all()

    def _is_fingered(self, sequence: MoveSequence) -> bool:
        """Return whether the fouling card shows only one end, though no other card reaches over the second."""
        card, after, seen = sequence.moves[-1].cards[-1], self.hypothesis.belief, self.hypothesis.sightings.seen
        tops = [pile[-1] for pile in after.board.piles if pile]
        is_clear = card in tops and collide(after.where[tops], after.where[[card]]).sum() == 1
        return bool(is_clear and card in seen and not self.evidence.observation.shows_both_ends(seen[card]))

    def _may_have_room(self, sequence: MoveSequence) -> bool:
        """Return whether the run is too long only if a place is taken whose cards are all missing."""
        is_too_long, missing = sequence.foul and sequence.foul.rule == "run-too-long", set(self.hypothesis.missing)
        return bool(is_too_long) and any(pile and missing.issuperset(pile) for pile in self.hypothesis.board.piles[:12])
