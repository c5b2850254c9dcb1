"""The state of each card, and the evidence for it that the looks have added up to."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np

from ...engine.cards import DECK, Card
from ...vision.observation import FINGERTIP, SAME_PLACE, Observation, Sight
from ..reading.columns import collide
from ..reading.layout import SAME_SPOT
from .answers import Answer, CardState, Look, log_probabilities, where_believed, where_seen
from .belief import Belief, Seen
from .odds import ANYTHING
from .sequences import Order
from .touches import LONGEST_GAP, Touches

WITNESSES = 2  # Looks at one resting card share their errors, so any number of them count as no more than so many.
TOSS = 1.0  # A card may slide so many card widths beyond the hand that lets it go.
# In seconds.
FULL_LOOK = 0.2  # A look that follows the last one sooner than this counts for less.
LATE_READING = 3.0  # A change may be read so late, and a track may be wrong for so long.
LONG_UNSEEN = 2.0  # A card that has been out of sight for this long, with nothing moving there, lies under something.


class CardStates:
    """All arrays are by card, and all evidence is in log odds."""

    def __init__(self) -> None:
        self.state = np.full(52, CardState.LYING)
        self.since = np.zeros(52)  # This is when each state began.
        self.seen_at = np.full((52, 2), np.nan)  # These are the centres of the cards that are seen out of place.
        self.is_far = np.zeros(52, bool)  # These are seen further from their places than a nudge takes them.
        self.at_rest = np.zeros(52)  # This is the evidence that a card lies at `seen_at`, against being held there.
        self.present = np.zeros(52)  # This is the evidence for the same, against its not being there at all.
        self.left = np.zeros(52)  # This is the evidence that it has left its believed place.
        self.answers: list[Look] = []  # These came with the latest observation.
        self.look_weight = 0.0  # This is how much the latest observation's looks count, which is 0 if they are old.
        self.hand_seconds = 0.0  # Since the last move, some card has been in a hand or under one for so long.
        self.touches = Touches()
        self._showed = np.ones(52, bool)  # These were not covered when they were last believed to be in their places.
        self._time, self._rested_at, self._looked_at = 0.0, 0.0, -np.inf
        self._handled_at = -np.inf  # At this time a card was last seen held, newly laid or newly gone.
        self._away_at = np.full(52, np.inf)  # The card has not been found in its place since this time.
        self._there_at = np.full(52, -np.inf)  # It was last seen there at this time.

    @property
    def is_gone(self) -> np.ndarray:
        return self.state == CardState.GONE

    @property
    def long_unseen(self) -> np.ndarray:
        """Return (52,) bool for the cards that lie under a cup, in glare or the like, and so hold nothing up."""
        return (self.state >= CardState.COVERED) & ~self.is_gone & (self._time - self.since > LONG_UNSEEN)

    @property
    def long_away(self) -> np.ndarray:
        """Return (52,) bool for the cards that have been out of place for longer than a faulty track lasts."""
        return self._time - self._away_at > LATE_READING

    @property
    def gone_for(self) -> dict[Card, float]:
        """Return for each card that has gone how many seconds ago that was."""
        return {DECK[card]: self._time - float(self.since[card]) for card in np.flatnonzero(self.is_gone)}

    def was_touched(self, centres: np.ndarray) -> np.ndarray:
        """Return for each of these (n, 2) centres whether anything has passed that could have moved a card there."""
        return self.touches.since(self._rested_at - LATE_READING, centres)

    def could_have_moved(self, belief: Belief, cards: np.ndarray, centres: np.ndarray) -> np.ndarray:
        """Return for each card whether something has touched both its believed place and its new (n, 2) centre."""
        is_a_guess = belief.ids[cards] < 0
        return self.was_touched(centres) & (self.was_touched(belief.where[cards]) | (self.left[cards] > 0) | is_a_guess)

    def may_be_strays(self, belief: Belief, cards: np.ndarray, centres: np.ndarray) -> np.ndarray:
        """Return which cards a hand has just taken, and are seen at (n, 2) centres where no hand or card has been."""
        since, touches = self._rested_at - LATE_READING, self.touches
        was_taken = touches.by_a_hand_since(since, belief.where[cards], 0)
        was_brought = touches.by_a_hand_since(since, centres, TOSS) | collide(centres, belief.places_in_use)
        return was_taken & ~was_brought & (self._time - self._away_at[cards] < 2 * LATE_READING)

    def order(self, cards: Collection[Card]) -> Order:
        """Return the pairs of these cards of which the first was seen to leave its place before the second."""
        return frozenset((a, b) for a in cards for b in cards if self._away_at[a] <= self._there_at[b])

    def is_hand_empty(self, belief: Belief, since: float, stops: np.ndarray) -> bool | None:
        """Return whether no card has been handled since that time, or None while one at those stops is yet to show."""
        if self._handled_at > since:
            return False
        tops = [pile[-1] for pile in belief.board.piles if pile]
        unseen = [
            top
            for top in tops
            if self.state[top] == CardState.COVERED and max(self._there_at[top], self._rested_at) < since
        ]
        return None if collide(stops, belief.where[unseen]).any() else True

    def note_time(self, observation: Observation) -> None:
        """Note what needs no belief: what the observation's masks touch, and whether its looks are new."""
        self.touches.note(observation)
        looked_at = observation.looks.time
        self.look_weight = 0 if looked_at == self._looked_at else min(1, abs(looked_at - self._looked_at) / FULL_LOOK)
        self._time, self._looked_at, self.answers = observation.time, looked_at, []

    def update(self, belief: Belief, observation: Observation, seen: Seen) -> None:
        """Add the observation's looks to the evidence, given each card's number among its tracks."""
        centres = np.full((52, 2), np.nan)
        centres[list(seen)] = observation.tracks.cards.centres[list(seen.values())]
        shifts = np.linalg.norm(centres - belief.where, axis=1)
        is_there, is_elsewhere, is_unseen = shifts <= SAME_PLACE, shifts > SAME_PLACE, np.isnan(shifts)
        # A card that was last seen in a hand, or plainly elsewhere, has left its place, whatever hides that.
        was_carried_off = is_unseen & self.is_far & ((self.state == CardState.HELD) | (self.present > 0))
        _, held, _, gone = log_probabilities(observation.conditions.rank_height)[:, Answer.FINGERED]
        self.left[was_carried_off] = self.left[was_carried_off].clip(held - gone)
        is_new = ~(np.linalg.norm(centres - self.seen_at, axis=1) < SAME_PLACE)
        self.at_rest[is_new] = self.present[is_new] = 0
        self.seen_at[is_new] = np.where(is_elsewhere[:, None], centres, np.nan)[is_new]
        is_uppermost = _on_top(belief, is_there)
        # A card that showed when it went is not brought back by another in its spot, unless that one goes on it.
        self._showed = np.where(self.left > 0, self._showed, ~belief.is_covered)
        self.left[~is_uppermost & ~(is_unseen & self._showed & _under_a_misfit(belief))] = 0
        if self.look_weight:
            self._look_where_seen(belief, observation, seen, is_elsewhere)
            in_place = {card: number for card, number in seen.items() if is_there[card]}
            self._look_where_believed(belief, observation, in_place, is_uppermost)
        self.is_far = shifts > SAME_SPOT / 2
        state = np.where((self.at_rest < 0) & self.is_far, CardState.HELD, CardState.LYING)
        unseen = np.flatnonzero(is_unseen)
        state[unseen] = np.where(
            observation.is_in_view(belief.where[unseen]), CardState.COVERED, CardState.OUT_OF_PICTURE
        )
        state[is_unseen & (self.left > 0)] = CardState.GONE
        self._enter(state, belief, observation, is_there)

    def note_moved(self, cards: list[Card]) -> None:
        """Forget that these cards had left their places, since they are now believed to lie in others."""
        self.left[cards], self.is_far[cards] = 0, False
        self.state[cards] = np.where(self.is_gone[cards], CardState.COVERED, self.state[cards])

    def note_absent(self, cards: list[Card]) -> None:
        """Take it as seen that these cards are not in their believed places."""
        self.left[cards] = -ANYTHING

    def restart(self) -> None:
        """Begin to time the next moves. Touches still count, since a hand may hide a move that is yet to be told."""
        self.hand_seconds, self._away_at[:], self._there_at[:] = 0.0, np.inf, -np.inf

    def note_rest(self) -> None:
        """Forget all that has happened, since the table is just as it is believed to be."""
        self.restart()
        self._rested_at = self._time

    def _look_where_seen(self, belief: Belief, observation: Observation, seen: Seen, is_elsewhere: np.ndarray) -> None:
        cards = np.flatnonzero(is_elsewhere)
        cards = cards[observation.looks.at(self.seen_at[cards]) != Sight.NONE]
        if not len(cards):
            return
        numbers, centres = np.array([seen[card] for card in cards]), self.seen_at[cards]
        was_touched = self.could_have_moved(belief, cards, centres)
        is_calm = ~self.touches.since(self._time - LONGEST_GAP, centres, margin=1)
        answers = where_seen(belief, observation, cards, numbers, was_touched, is_calm)
        # One corner may outlast a card that was taken away, until its place has been read again.
        is_fresh = (answers != Answer.CORNER) | ~observation.unread.touches(centres, -FINGERTIP)
        cards, centres, answers = cards[is_fresh], centres[is_fresh], answers[is_fresh]
        lying, held, _, gone = log_probabilities(observation.conditions.rank_height)[:, answers]
        # Where two networks disagree, one of them errs in a way that every look repeats.
        witnesses = np.where(answers == Answer.DISPUTED, 1, WITNESSES)
        self.at_rest[cards] = self._added(self.at_rest[cards], lying - held, witnesses)
        # A stray or a misread corner may give the other answers at every look, so then only the old place can tell.
        self.present[cards] = self._added(self.present[cards], (lying - gone) * (answers < Answer.GLIMPSE))
        self.answers += zip(cards, centres, answers, strict=True)

    def _look_where_believed(self, belief: Belief, observation: Observation, in_place: Seen, asked: np.ndarray) -> None:
        cards = np.flatnonzero(asked)
        cards = cards[observation.is_in_view(belief.where[cards])]
        answers = where_believed(belief, observation, cards, in_place)
        _, _, covered, gone = log_probabilities(observation.conditions.rank_height)[:, answers]
        # Whatever comes to hide the place later does not bring the card back.
        self.left[cards] = np.maximum(self.left[cards], self._added(self.left[cards], gone - covered))
        self.answers += zip(cards, belief.where[cards], answers, strict=True)

    def _added(self, evidence: np.ndarray, look: np.ndarray, witnesses: np.ndarray | int = WITNESSES) -> np.ndarray:
        """Return the evidence with one more look's log odds. A look against it wipes it out."""
        total = np.minimum(evidence.clip(0) + np.where(evidence, self.look_weight, 1) * look, witnesses * look)
        return np.where(look < 0, look, np.maximum(evidence, total))

    def _enter(self, state: np.ndarray, belief: Belief, observation: Observation, is_there: np.ndarray) -> None:
        should_show = np.zeros(52, bool)
        should_show[belief.board.showing] = True
        should_show &= ~belief.is_covered
        unseen = np.flatnonzero(should_show & (state >= CardState.COVERED))
        is_hidden = observation.disturbs(belief.where[unseen])
        # The time for which a card has gone unseen counts only while it should show, and while nothing moves there.
        begins = (state != self.state) | (~should_show & (state == CardState.COVERED))
        begins[unseen] |= ~(self.long_unseen | self.is_gone)[unseen] & observation.moving.touches(belief.where[unseen])
        self.state, self.since[begins] = state, self._time
        is_newly_gone = self.is_gone & (self._time - self.since < 2 * LATE_READING)
        if CardState.HELD in state or is_newly_gone.any() or (self.is_far & (self.present > 0) & ~self.long_away).any():
            self._handled_at = self._time
        self.hand_seconds += self.touches.elapsed if is_hidden.any() or CardState.HELD in state else 0
        away = [*np.flatnonzero(~is_there & (state < CardState.COVERED)), *unseen[~is_hidden]]
        self._away_at[away] = np.minimum(self._away_at[away], self._time)
        self._there_at[is_there], self._away_at[is_there] = self._time, np.inf


def _under_a_misfit(belief: Belief) -> np.ndarray:
    """Return (52,) bool for the cards whose index lies under a card that does not go on them."""
    pairs = (pair for column in belief.board.piles[:8] for pair in pairwise(column))
    is_under = np.zeros(52, bool)
    is_under[[under for under, card in pairs if belief.is_covered[under] and not card.goes_on(under)]] = True
    return is_under


def _on_top(belief: Belief, is_there: np.ndarray) -> np.ndarray:
    """Return (52,) bool for the cards that lie above every card of their pile that is seen in its place."""
    is_on_top = np.zeros(52, bool)
    for pile in (*belief.board.piles[:12], *(home[-1:] for home in belief.board.piles[12:])):
        for card in reversed(pile):
            if is_there[card]:
                break
            is_on_top[card] = True
    return is_on_top
