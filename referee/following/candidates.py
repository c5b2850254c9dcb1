"""Ranking what may have happened, and deciding when the leader has led for long enough."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

from ..record.game import Game
from .belief import Belief
from .explanations import Explanation, Kind, explanations
from .hypotheses import Hypothesis
from .interval import Interval
from .odds import ILLEGAL, UNFINISHED

FULL_LEAD = 6.0  # A lead of more than these log odds counts no further, since looks at a resting card share errors.
SECONDS = 0.4  # A candidate waits this long, times the ratio of its surprise to its lead.


@dataclass(frozen=True)
class Candidate:
    hypothesis: Hypothesis
    explanation: Explanation
    lead: float = FULL_LEAD  # These are its log odds against the likeliest other account of the same picture.

    @property
    def score(self) -> float:
        return self.hypothesis.odds + self.explanation.odds

    @property
    def surprise(self) -> float:
        """Return how seldom this happens, whatever the picture shows, as a negative log probability."""
        return -self.hypothesis.prior - self.explanation.odds

    @property
    def doubt(self) -> float:
        """Return the log odds that the picture is not the whole story.

        A card that fouls must be seen to be let go. A run is too long only if the places that count as taken are seen.
        """
        hypothesis, sequence = self.hypothesis, self.explanation.sequence
        if not (sequence and sequence.foul):
            return hypothesis.doubt
        is_held = sequence.moves[-1].cards[-1] in hypothesis.fingered
        unseen = set(hypothesis.missing)
        may_have_room = sequence.foul.rule == "run-too-long" and any(
            pile and unseen.issuperset(pile) for pile in hypothesis.board.piles[:12]
        )
        return max(hypothesis.doubt, UNFINISHED) if is_held or may_have_room else hypothesis.doubt

    @property
    def is_news(self) -> bool:
        """Return whether it is more than cards that have been nudged or tidied."""
        return self.explanation.kind != Kind.NOTHING or self.explanation.odds < 0


def leader(game: Game, belief: Belief, found: Iterable[list[Hypothesis]], interval: Interval) -> Candidate | None:
    """Return the candidate with the best score, and its lead."""
    candidates: list[Candidate] = []
    for alike in sorted(filter(None, found), key=lambda alike: -max(hypothesis.odds for hypothesis in alike)):
        floor, best = max((candidate.score - FULL_LEAD for candidate in candidates), default=-float("inf")), None
        for hypothesis in sorted(alike, key=lambda hypothesis: -hypothesis.odds):
            for explanation in explanations(game, belief, hypothesis, interval) if hypothesis.odds > floor else ():
                if (candidate := Candidate(hypothesis, explanation)).score > floor:
                    floor, best = candidate.score, candidate
        candidates += [best] if best else []
    if not candidates:
        return None
    first = max(candidates, key=lambda candidate: candidate.score)
    rivals = [other.score for other in candidates if other.hypothesis.board.key != first.hypothesis.board.key]
    rivals.append(first.hypothesis.odds + first.doubt)
    is_unchanged = first.hypothesis.board.key == belief.board.key
    return replace(first, lead=min(FULL_LEAD, first.score - (rivals[-1] if is_unchanged else max(rivals))))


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
        if gain < 0 or (candidate.explanation.odds <= ILLEGAL and candidate.hypothesis.is_read_once):
            return False
        return self._total >= SECONDS * candidate.surprise or not candidate.is_news
