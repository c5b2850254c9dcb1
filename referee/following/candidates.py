"""Ranking what may have happened, and deciding when the leader has led for long enough."""

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from ..record.game import Game
from .doubts import Change
from .explanations import Explanation, Kind, explanations
from .hypotheses import Evidence, Hypothesis
from .odds import ILLEGAL

FULL_LEAD = 6.0  # A lead of more than these log odds counts no further, since looks at a resting card share errors.
SECONDS = 0.4  # A candidate waits this long, times the ratio of its surprise to its lead.


@dataclass(frozen=True)
class Candidate:
    hypothesis: Hypothesis
    explanation: Explanation
    lead: float = FULL_LEAD  # These are its log odds against the likeliest other account of the same picture.
    doubt: float = -math.inf  # These are the log odds that the picture is not the whole story.
    is_read_once: bool = False  # A card that has moved has not had a second look.

    @property
    def score(self) -> float:
        return self.hypothesis.odds + self.explanation.odds

    @property
    def surprise(self) -> float:
        """Return how seldom this happens, whatever the picture shows, as a negative log probability."""
        return -self.hypothesis.prior - self.explanation.odds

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
            for explanation in explanations(game, evidence.before, hypothesis, evidence.interval):
                if (candidate := Candidate(hypothesis, explanation)).score > floor:
                    floor, best = candidate.score, candidate
        candidates += [best] if best else []
    if not candidates:
        return None
    first = max(candidates, key=lambda candidate: candidate.score)
    key, change = first.hypothesis.board.key, Change(evidence, first.hypothesis)
    doubt = change.doubt(first.explanation.sequence)
    rivals = [first.hypothesis.odds + doubt]
    if key != evidence.before.board.key:
        rivals += [other.score for other in candidates if other.hypothesis.board.key != key]
    return replace(first, lead=min(FULL_LEAD, first.score - max(rivals)), doubt=doubt, is_read_once=change.is_read_once)


def _alike(evidence: Evidence, found: Iterable[list[Hypothesis]]) -> Iterator[list[Hypothesis]]:
    """Yield the groups of hypotheses that waiting would not tell apart, each with its likeliest first."""
    for hypotheses in found:
        groups: dict[bool, list[Hypothesis]] = {}
        for hypothesis in sorted(hypotheses, key=lambda hypothesis: -hypothesis.odds):
            groups.setdefault(Change(evidence, hypothesis).is_under_way, []).append(hypothesis)
        yield from groups.values()


class Race:
    """It adds up the leader's lead over time, until that outweighs how surprising the leader is."""

    def __init__(self) -> None:
        self._leader: Hashable = None
        self._time = self._total = 0.0

    def is_won_by(self, candidate: Candidate | None, time: float) -> bool:
        elapsed, self._time = time - self._time, time
        if not candidate:
            self._leader = None
            return False
        key = candidate.hypothesis.board.key, candidate.explanation.kind
        gain = candidate.lead if candidate.lead > 0 else -FULL_LEAD
        self._leader, self._total = key, max(0, self._total + gain * elapsed) if key == self._leader else 0
        # One reading that is repeated from frame to frame confirms nothing, so blame waits for a second look.
        if gain < 0 or (candidate.explanation.odds <= ILLEGAL and candidate.is_read_once):
            return False
        return self._total >= SECONDS * candidate.surprise or not candidate.is_news
