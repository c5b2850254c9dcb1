"""Ranking what may have happened, and deciding when enough looks have borne the leader out."""

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from ..record.game import Game
from .explanations import Explanation, Kind, TurnsBack, explanations
from .hypotheses import Evidence, Hypothesis
from .odds import ILLEGAL, IN_A_HAND
from .support import cannot_be_looked_at, support_for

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


def leader(
    game: Game, turns_back_to: TurnsBack, evidence: Evidence, found: Iterable[list[Hypothesis]]
) -> Candidate | None:
    """Return the candidate with the best score, and its lead."""
    candidates: list[Candidate] = []
    for alike in sorted(_alike(evidence, found), key=lambda alike: -alike[0].odds):
        floor, best = max((candidate.score - FULL_LEAD for candidate in candidates), default=-math.inf), None
        for hypothesis in (hypothesis for hypothesis in alike if hypothesis.odds > floor):
            for explanation in explanations(game, turns_back_to, evidence.before, hypothesis, evidence.states):
                if (candidate := Candidate(hypothesis, explanation)).score > floor:
                    floor, best = candidate.score, candidate
        candidates += [best] if best else []
    if not candidates:
        return None
    first = max(candidates, key=lambda candidate: candidate.score)
    key, support = first.hypothesis.board.key, support_for(evidence, first.hypothesis, first.explanation)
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
            groups.setdefault(cannot_be_looked_at(evidence, hypothesis), []).append(hypothesis)
        yield from groups.values()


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
