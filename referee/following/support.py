"""How far the cards' states bear out that a change is over, and that all of it is seen."""

import math

import numpy as np

from ..reading.columns import collide
from ..reading.diagnosis import PLAINLY_READ
from .explanations import Explanation
from .hypotheses import Evidence, Hypothesis
from .odds import UNFINISHED


def cannot_be_looked_at(evidence: Evidence, hypothesis: Hypothesis) -> bool:
    """Return whether something hides the card that a move lands on, or either place of one that would move unseen."""
    before, after = evidence.before, hypothesis.belief
    unseen = [card for card in hypothesis.moved if card not in hypothesis.sightings.seen]
    unproven = [card for card in unseen if not evidence.states.left[card]]
    if (evidence.states.long_unseen & ~before.is_covered & ~after.is_home)[unproven].any():  # A cup stands on it.
        return True
    places = np.vstack([after.where[unseen], before.where[unproven]])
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


def support_for(evidence: Evidence, hypothesis: Hypothesis, explanation: Explanation) -> float:
    """Return the log odds that the change is over and that all of it is seen, which its least sure card decides."""
    states, sequence = evidence.states, explanation.sequence
    if not hypothesis.moved:
        return math.inf
    if cannot_be_looked_at(evidence, hypothesis):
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
