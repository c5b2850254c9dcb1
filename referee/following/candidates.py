"""Ranking what may have happened, and deciding when the leader has led for long enough."""

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..reading.columns import collide
from ..reading.diagnosis import PLAINLY_READ
from ..record.game import Game
from .explanations import Explanation, Kind, explanations
from .hypotheses import Evidence, Hypothesis
from .odds import ILLEGAL, IN_A_HAND, UNFINISHED

FULL_LEAD = 4.0  # A lead of more than these log odds counts no further.


@dataclass(frozen=True)
class Candidate:
    hypothesis: Hypothesis
    explanation: Explanation
    lead: float = FULL_LEAD  # These are its log odds against the likeliest other account of the same picture.
    support: float = math.inf  # These are the log odds that the change is over, and that all of it is seen.

    @property
    def score(self) -> float:
        return self.hypothesis.odds + self.explanation.odds

    @property
    def surprise(self) -> float:
        """Return how seldom this happens, and with so many cards left unexplained, as a negative log probability."""
        unexplained = {*self.hypothesis.gone, *self.hypothesis.disbelieved}
        return -self.hypothesis.prior - self.explanation.odds - IN_A_HAND * len(unexplained)

    @property
    def is_unfinished(self) -> bool:
        """Return whether the looks so far leave too much doubt for a foul to be called."""
        return self.support <= -ILLEGAL

    @property
    def is_news(self) -> bool:
        """Return whether it is more than cards that have been nudged or tidied."""
        return self.explanation.kind != Kind.NOTHING or self.explanation.odds < 0


def leader(game: Game, evidence: Evidence, found: Iterable[list[Hypothesis]]) -> Candidate | None:
    """Return the candidate with the best score, and its lead."""
    candidates: list[Candidate] = []
    for alike in sorted(_alike(evidence, found), key=lambda alike: -alike[0].odds):
        floor, best = max((candidate.score - FULL_LEAD for candidate in candidates), default=-math.inf), None
        for hypothesis in (hypothesis for hypothesis in alike if hypothesis.odds > floor):
            for explanation in explanations(game, evidence.before, hypothesis, evidence.states):
                if (candidate := Candidate(hypothesis, explanation)).score > floor:
                    floor, best = candidate.score, candidate
        candidates += [best] if best else []
    if not candidates:
        return None
    first = max(candidates, key=lambda candidate: candidate.score)
    key, support = first.hypothesis.board.key, _support(evidence, first)
    # The rival in which the change is unfinished need not break a rule, so it is spared that much of the surprise.
    leads = [FULL_LEAD, support + max(first.explanation.odds, ILLEGAL)]
    if key != evidence.before.board.key:
        leads += [first.score - other.score for other in candidates if other.hypothesis.board.key != key]
    return replace(first, lead=min(leads), support=support)


def _alike(evidence: Evidence, found: Iterable[list[Hypothesis]]) -> Iterator[list[Hypothesis]]:
    """Yield the groups of hypotheses that no further look would tell apart, each with its likeliest first."""
    for hypotheses in found:
        groups: dict[bool, list[Hypothesis]] = {}
        for hypothesis in sorted(hypotheses, key=lambda hypothesis: -hypothesis.odds):
            groups.setdefault(_cannot_be_looked_at(evidence, hypothesis), []).append(hypothesis)
        yield from groups.values()


def _cannot_be_looked_at(evidence: Evidence, hypothesis: Hypothesis) -> bool:
    """Return whether a hand is over the card that a move lands on, or either place of one that would move unseen."""
    before, after = evidence.before, hypothesis.belief
    unseen = [card for card in hypothesis.moved if card not in hypothesis.sightings.seen]
    places = np.vstack([after.where[unseen], before.where[[card for card in unseen if not evidence.states.left[card]]]])
    is_hidden = (
        card in hypothesis.hidden or after.board.supports[card] in hypothesis.hidden for card in hypothesis.moved
    )
    # What seems a free cell that was tidied may be a new foundation, if the cards under its top one are still hidden.
    may_be_more = (
        hypothesis.moved
        and after.board.key == before.board.key
        and not evidence.states.long_unseen[list(hypothesis.hidden)].all()
    )
    return any(is_hidden) or bool(may_be_more) or bool(evidence.observation.disturbs(places).any())


def _support(evidence: Evidence, candidate: Candidate) -> float:
    """Return the log odds that the change is over and that all of it is seen, which its least sure card decides."""
    hypothesis, states, sequence = candidate.hypothesis, evidence.states, candidate.explanation.sequence
    if not hypothesis.moved:
        return math.inf
    if _cannot_be_looked_at(evidence, hypothesis):
        return 0
    is_too_long = bool(sequence and sequence.foul and sequence.foul.rule == "run-too-long")
    is_unaccounted = _leaves_a_card_unaccounted_for(evidence, hypothesis, is_too_long)
    at_rest = [
        states.at_rest[card] for card in hypothesis.moved if states.is_far[card] and card in hypothesis.sightings.seen
    ]
    return float(min([-UNFINISHED if is_unaccounted else math.inf, *at_rest]))


def _leaves_a_card_unaccounted_for(evidence: Evidence, hypothesis: Hypothesis, is_too_long: bool) -> bool:
    """Return whether some card that could make the change a different one is not seen where the hypothesis has it."""
    old, new, states = evidence.before.board, hypothesis.board, evidence.states
    involved = {*hypothesis.moved, *(new.supports[card] for card in hypothesis.moved)}
    if is_too_long:  # Any lone card may have made room.
        involved.update(pile[0] for pile in new.piles[:12] if len(pile) == 1)
    uncovered = {old.supports[card] for card in hypothesis.moved}
    newly_missing = (card for card in hypothesis.missing if not states.long_unseen[card])
    return bool(
        hypothesis.gone
        or hypothesis.in_hand
        or hypothesis.disbelieved
        or involved.intersection(hypothesis.hidden)
        or (involved | uncovered).intersection(hypothesis.missing)
        or any(new.piles[new.pile_of[card]][-1] == card for card in newly_missing)
        or (hypothesis.buried and evidence.observation.is_a_hand_at_work)
        or _touches_a_spare_card(evidence, hypothesis)
    )


def _touches_a_spare_card(evidence: Evidence, hypothesis: Hypothesis) -> bool:
    """Return whether a whole card with no name overlaps a moved one. It may have come along and left a stale index."""
    cards = evidence.observation.tracks.cards
    is_spare = cards.corner_counts.all(1) & (cards.confidence * cards.probabilities.max(1) > PLAINLY_READ)
    is_spare &= ~evidence.before.is_home[cards.probabilities.argmax(1)]  # Those peek from a foundation.
    is_spare[list(hypothesis.sightings.seen.values())] = False
    return bool(collide(cards.centres[is_spare], hypothesis.belief.where[list(hypothesis.moved)]).any())


class SequentialTest:
    """It adds up the leader's lead over fresh looks, until that outweighs how surprising the leader is."""

    def __init__(self) -> None:
        self._leader: Hashable = None
        self._total = 0.0

    def accepts(self, candidate: Candidate | None, look_weight: float) -> bool:
        if not candidate or candidate.lead <= 0:
            self._total = max(0, self._total - FULL_LEAD * look_weight)
            return False
        key = candidate.hypothesis.board.key, candidate.explanation.kind
        self._leader, self._total = key, (self._total if key == self._leader else 0) + candidate.lead * look_weight
        return self._total >= candidate.surprise or not candidate.is_news
