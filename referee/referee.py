"""The referee, which turns observations into events.

Each way that the cards may now lie is a hypothesis, and each hypothesis has explanations. The pair with the best score
is believed once it has led the others, among which is always the unchanged board, for long enough.
"""

from dataclasses import replace
from enum import Enum, auto

import numpy as np

from ..engine.cards import DECK, Card
from ..engine.moves import Move
from ..engine.physical_board import PhysicalBoard
from ..engine.position import Position
from ..engine.rules import STANDARD, Rules
from ..engine.state import is_fresh_deal
from ..vision.observation import SAME_PLACE, Need, Observation, Tracks, coincide
from ..vision.plane import distances
from .announcements import Event
from .following.answers import CardState
from .following.belief import Belief
from .following.candidates import Candidate, SequentialTest, leader
from .following.card_states import FULL_LOOK, CardStates
from .following.corrections import Correction, corrected, dismissed
from .following.explanations import Explanation, Kind
from .following.hypotheses import Evidence, Hypothesis
from .following.move_judge import MoveJudge
from .following.peeks import with_peeks_put_back
from .following.relocaliser import Relocaliser
from .following.sequences import legal_sequence
from .following.stand_in import StandIn, for_a_lost_card
from .following.strays import Strays
from .reading.diagnosis import MANY
from .reading.layout import SAME_SPOT
from .reading.problems import Cause, Problem
from .record.entry import Entry
from .record.game import Game
from .reporting.report import Report
from .reporting.reporter import Situation, report_of

RESURVEY = 2.0  # After so many seconds without an explanation, the camera itself may have been moved.
GONE = 5.0  # After so many seconds with most cards out of place and no whole table, the belief is given up.
FRESH_START = Need(search=True, fresh_start=True)


class RefereeState(Enum):
    SEARCHING = auto()  # no whole table has been read
    STEADY = auto()  # the table is as it is believed to be
    HANDLING = auto()  # cards are in a hand, or under one
    DECIDING = auto()  # an explanation leads, but not yet for long enough
    UNSURE = auto()  # cards are missing, or nothing explains them


class Referee:
    def __init__(
        self,
        rules: Rules = STANDARD,
        game: Game | None = None,
        deal: Position | None = None,
        takes_any_deal: bool = False,
    ) -> None:
        """`game` is resumed if the table fits it.

        With `deal`, no other layout starts the game, except another fresh deal if the referee `takes_any_deal`.
        """
        self.deal, self._takes_any_deal = deal, takes_any_deal
        self.state = RefereeState.SEARCHING
        self.belief: Belief | None = None
        self.need = FRESH_START  # This is what the watcher should look at next.
        self._judge = game and MoveJudge(game)
        self._relocaliser = Relocaliser(rules)
        self._corrections: list[Correction] = []
        self._stand_in: StandIn | None = None
        self._observation = Observation(0.0)
        self._seen: dict[Card, int] = {}  # each card's number among that observation's tracks
        self._leader: Candidate | None = None  # There is none if most cards are out of place.
        # These are the last times at which the table was explained, was mostly in place, was judged, and was calm.
        self._explained_at = self._placed_at = self._judged_at = self._calm_at = 0.0
        self.cards, self._test, self._strays = CardStates(), SequentialTest(), Strays()

    @property
    def game(self) -> Game | None:
        return self._judge.game if self._judge else None

    @property
    def warning(self) -> Entry | None:
        return self._judge.game.warning if self._judge and self.belief else None

    @property
    def _hypothesis(self) -> Hypothesis | None:
        return self._leader.hypothesis if self._leader else None

    @property
    def has_moved_on(self) -> bool:
        """Return whether the table is plainly no longer the game's position, so that a hint would be out of date.

        Cards that are only covered, or that a hand is seen to hold, do not make it so.
        """
        hypothesis = self._hypothesis
        if not (self.belief and hypothesis):
            return True
        return bool(hypothesis.board.key != self.belief.board.key or hypothesis.disbelieved or hypothesis.gone)

    def update(self, observation: Observation) -> list[Event]:
        last, time = self._observation, observation.time
        tracks = self._with_jokers_named(observation.tracks)
        tracks = corrected(dismissed(tracks, self._strays.among(observation.tracks)), self._corrections)
        if (observation := replace(observation, tracks=tracks)).repeats(last):
            return []
        self._observation = observation
        self.cards.note_time(observation)
        is_settled = self.state == RefereeState.STEADY and not (self._strays.in_doubt or self.cards.is_far.any())
        if is_settled and observation.has_the_tracks_of(last):
            self._explained_at = self._placed_at = self._judged_at = self._calm_at = time
            self.cards.note_rest()
            return []
        best = self._follow(self.belief, observation) if self.belief else self._search(observation)
        if best and best.explanation.kind == Kind.ANEW and self._drop_old_corrections(best.hypothesis.board):
            best = None
        if best and best.explanation.kind == Kind.ANEW and self._would_start_won(best.hypothesis.board):
            best = None
            self._relocaliser.refuse(Problem(Cause.NOTHING_TO_PLAY))
        events = []
        # A table that is read from nothing has no place to look at, and its readings grow rare. So time counts too.
        waited = 0 if self._hypothesis else self.cards.touches.elapsed / (2 * FULL_LOOK)
        if self._test.accepts(best, max(self.cards.look_weight, waited)) and best:
            events, best = self._believe(best, time), Candidate(best.hypothesis, Explanation(Kind.NOTHING, 0))
        self.state = self._state_with(best)
        self._keep_time(best, bool(events))
        self.need = self._need()
        return events

    def report(self) -> Report:
        position = self.game.position if self.game and not self.warning else None
        time = self._observation.time
        stalled = 0 if self.state == RefereeState.DECIDING else time - self._judged_at
        rules = self.game.position.rules if self.game else self._relocaliser.rules
        shaken, gone_for = time - self._calm_at, self.cards.gone_for
        situation = Situation(
            self._observation, self.belief, self._seen, rules, self._leader, stalled, shaken, gone_for
        )
        report = report_of(situation, self._relocaliser.reading, position, self.deal)
        return replace(report, stand_in=self._stand_in.note(self.belief)) if self.belief and self._stand_in else report

    def is_hand_empty(self, since: float, stops: np.ndarray) -> bool | None:
        """Return whether a hand that had stopped at these (n, 2) points has held no card since that time.

        Return None while a card that it may have taken is yet to be seen.
        """
        return self.cards.is_hand_empty(self.belief, since, stops) if self.belief else True

    def way_of(self, move: Move) -> tuple[np.ndarray, np.ndarray]:
        """Return the (n, 2) centres of a move's cards, and where the first of them would go."""
        assert self.belief
        return self.belief.way_of(move)

    def way_back(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the (n, 2) centres of the cards that the warning is about, and where the first of them belongs."""
        assert self.belief and self.game and self.warning and self.warning.move
        return self.belief.way_back(self.warning.move.cards, PhysicalBoard.of(self.game.position))

    def start_over(self) -> None:
        """Forget where things lie and read the table anew. The game goes on if the table still fits it."""
        self.belief, self.state, self._leader = None, RefereeState.SEARCHING, None
        self._strays, self.need = Strays(), FRESH_START
        self._relocaliser.reset()

    def overrule(self, time: float) -> list[Event]:
        """Take the player's word that the table is right as it lies."""
        if not (self._judge and self.warning and self.belief):
            return []
        return self._judge.overrule(self.belief.board, time)

    def correct(self, track_id: int, card: Card | None, time: float) -> list[Event]:
        """Take the player's word for which card a track is, or that it is none. Raise ValueError if it cannot be so."""
        if track_id not in self._observation.tracks.ids:
            raise ValueError("I can't see that card just now. Let its corner show, and try again.")
        was = next((name for name, i in self._seen.items() if self._observation.tracks.ids[i] == track_id), None)
        # If the card was missing, naming it shows where it went. If it was not, two names change places.
        is_missing = self._hypothesis is not None and card in self._hypothesis.missing
        pair = (was, card) if self.belief and was is not None and card not in (None, was) and not is_missing else None
        events = self._rename(pair, time) if pair else []
        self._corrections.append(Correction(track_id, card, pair, time))
        self._reconsider()
        return events

    def undo_correction(self, time: float) -> list[Event]:
        if not self._corrections:
            return []
        pair = self._corrections[-1].renamed
        events = self._rename(pair, time) if pair else []
        events = [replace(event, text="The cards have their earlier names again.") for event in events]
        del self._corrections[-1]
        self._reconsider()
        return events

    def _with_jokers_named(self, tracks: Tracks) -> Tracks:
        """Return the tracks with each joker as the card that it stands in for, or else in play as a stray."""
        is_joker = tracks.cards.is_joker
        if not self.belief:  # The game's own joker is known wherever it lies. Any other is left to the reading.
            is_resumed = self._stand_in and self.game and not self.game.over and is_joker.sum() == 1
            return self._stand_in.with_jokers_named(tracks) if self._stand_in and is_resumed else tracks
        if not is_joker.any():
            return tracks
        if not (self._stand_in and self._stand_in.note(self.belief)):
            self._stand_in = for_a_lost_card(self.belief, tracks, self.cards) or self._stand_in
        return self._stand_in.with_jokers_named(tracks) if self._stand_in else dismissed(tracks, is_joker)

    def _would_start_won(self, board: PhysicalBoard) -> bool:
        """Return whether a new game would begin with only lone cards, as when a deck is being sorted."""
        is_new = not self._judge or self._judge.is_another_game(board)
        return is_new and not self.deal and max(map(len, board.piles[:8])) < 2

    def _drop_old_corrections(self, board: PhysicalBoard) -> bool:
        """Forget the last game's corrections if this board is of another, and return whether it must be read again."""
        recent = [correction for correction in self._corrections if correction.time > self._placed_at]
        if recent == self._corrections or not (self._judge and self._judge.is_another_game(board)):
            return False
        self._corrections = recent
        self._relocaliser.reset()
        return True

    def _reconsider(self) -> None:
        self._relocaliser.reset()
        self.state = RefereeState.DECIDING if self.belief else RefereeState.SEARCHING

    def _rename(self, pair: tuple[Card, Card], time: float) -> list[Event]:
        assert self._judge
        swap, position = dict(zip(pair, pair[::-1], strict=True)), self._judge.game.position
        if not PhysicalBoard.of(position).renamed(swap).position(position.rules):
            raise ValueError(f"That would put the wrong card on a foundation. Check the {pair[1].name} again.")
        self.belief = self.belief and self.belief.renamed(swap)
        self._seen = {swap.get(card, card): i for card, i in self._seen.items()}
        events, warning = [self._judge.rename(pair, time)], self.warning
        if warning and self.belief and legal_sequence(warning.before, self.belief.board):
            events += self._judge.overrule(self.belief.board, time)  # Only the wrong names made the move illegal.
        return events

    def _search(self, observation: Observation) -> Candidate | None:
        hypothesis = self._relocaliser.hypothesis(observation, self.game, None)
        self._seen = self._relocaliser.seen(observation.tracks)
        is_wanted = hypothesis and self._is_wanted(hypothesis.board)
        return Candidate(hypothesis, Explanation(Kind.ANEW, 0)) if hypothesis and is_wanted else None

    def _is_wanted(self, board: PhysicalBoard) -> bool:
        if not self.deal or board.key == PhysicalBoard.of(self.deal).key:
            return True
        position = board.position(self.deal.rules)
        is_other_deal = len(board.moved_since(PhysicalBoard.of(self.deal))) > len(DECK) / 2
        return bool(self._takes_any_deal and position and is_fresh_deal(position) and is_other_deal)

    def _follow(self, belief: Belief, observation: Observation) -> Candidate | None:
        judge = self._judge
        assert judge
        self._seen = seen = belief.name(observation.tracks, self.cards.is_gone)
        if self._stand_in and (track := self._stand_in.track(belief, observation, seen, self.cards)):
            seen[self._stand_in.card], tracks = len(observation.tracks), observation.tracks
            tracks = Tracks(np.append(tracks.ids, track.ids), tracks.cards + track.cards)
            self._observation = observation = replace(observation, tracks=tracks)
        observation = with_peeks_put_back(belief, observation, seen)
        self.cards.note_absent(self._strays.mistaken(belief))
        self.cards.update(belief, observation, seen)
        shifts = belief.shifts(observation.tracks, seen)
        evidence = Evidence(belief, observation, self.cards)
        found = [] if _is_lost(belief, shifts, observation) else [*evidence.hypotheses(seen)]
        self._leader = best = leader(judge.game, judge.turns_back_to, evidence, found)
        hypothesis = self._hypothesis
        self._strays.note(
            observation, belief, seen, hypothesis.gone if hypothesis else DECK, self.cards.touches.elapsed
        )
        is_puzzling = not hypothesis or ((hypothesis.missing or hypothesis.disbelieved) and not hypothesis.hidden)
        if is_puzzling and (reading := self._read_anew(belief)):
            return leader(judge.game, judge.turns_back_to, evidence, [*found, evidence.as_a_change(reading)])
        return best

    def _read_anew(self, belief: Belief) -> Hypothesis | None:
        """Return the table as it reads from nothing, with the believed places if most cards are still in them."""
        observation = self._observation
        unmoved = coincide(belief.where[belief.board.showing], observation.tracks.cards.centres)
        return self._relocaliser.hypothesis(observation, self.game, belief.layout if unmoved.mean() > 1 / 2 else None)

    def _state_with(self, best: Candidate | None) -> RefereeState:
        if not self.belief:
            return RefereeState.SEARCHING
        if best and best.is_news and best.lead > 0:
            return RefereeState.DECIDING
        if not (best and self._hypothesis):
            return RefereeState.UNSURE
        hypothesis = best.hypothesis
        if hypothesis.hidden or (best.is_unfinished and not (hypothesis.missing or hypothesis.disbelieved)):
            return RefereeState.HANDLING
        return (
            RefereeState.UNSURE
            if hypothesis.missing or hypothesis.disbelieved or best.lead <= 0
            else RefereeState.STEADY
        )

    def _need(self) -> Need:
        """Return the places that would settle what is in doubt: where cards are newly seen, and where they are not."""
        hypothesis, cards = self._hypothesis, self.cards
        if not (self.belief and hypothesis):
            return FRESH_START
        elsewhere, spare = np.flatnonzero(cards.is_far), self._strays.places_in_doubt(self.belief)
        absent = {*elsewhere, *(hypothesis.moved if self.belief is not hypothesis.belief else ()), *hypothesis.missing}
        left = sorted(card for card in absent if not cards.left[card])
        stand_in = [self._stand_in.places] if self._stand_in else []
        places = _distinct(np.vstack([cards.seen_at[elsewhere], self.belief.where[left], spare, *stand_in]))
        is_baffled = len(hypothesis.missing) > MANY or self._observation.time - self._explained_at > RESURVEY
        if self.state == RefereeState.UNSURE and is_baffled:
            return replace(FRESH_START, places=places)
        # A hand that lies still may stay for long, so a card that is seen nowhere is looked for in it and beside it.
        buried = hypothesis.buried if self.state != RefereeState.STEADY else []
        is_nowhere = cards.state[[*hypothesis.missing, *hypothesis.gone, *buried]] >= CardState.COVERED
        return Need(places, search=bool(is_nowhere.any() and not self._observation.moving))

    def _keep_time(self, best: Candidate | None, has_news: bool) -> None:
        observation, time, hypothesis = self._observation, self._observation.time, self._hypothesis
        if not observation.is_shaking:
            self._calm_at = time
        is_stuck = not best or (best.lead <= 0 and not observation.hand)  # Waiting will not settle it.
        if hypothesis:
            self._placed_at = time
        elif self.belief and is_stuck and time - self._placed_at > GONE and len(observation.tracks):
            self.start_over()  # Other cards lie there now, so they are counted as at a first deal.
        if best and not best.hypothesis.disbelieved:
            self._explained_at = time
        if self.state == RefereeState.STEADY or has_news:
            self._judged_at = time
            self._relocaliser.reset()
        elif hypothesis and observation.hand and not (self.has_moved_on or hypothesis.in_hand or hypothesis.missing):
            self._judged_at = time  # A hand is over the cards, and nothing suggests that any has moved.

    def _believe(self, best: Candidate, time: float) -> list[Event]:
        hypothesis, game = best.hypothesis, self.game
        if self._judge and self.belief:
            is_news = hypothesis.board != self.belief.board
            events = self._judge.renumber(hypothesis.board, time) if hypothesis.belief.renumbers(self.belief) else []
            events += self._judge.enter(best.explanation, hypothesis.board, time) if is_news else []
        else:
            self._judge = self._judge or MoveJudge.beginning_with(hypothesis.board, self._relocaliser.rules)
            events = self._judge.resume(hypothesis, self.cards, time)
            self._strays.note(self._observation, hypothesis.belief, self._seen, (), np.inf)
        if best.explanation.kind == Kind.ANEW:
            self._take_up_stand_in(hypothesis.belief, is_new_game=self.game is not game)
        self.cards.note_moved(hypothesis.board.moved_since(self.belief.board) if self.belief else list(DECK))
        self.belief = hypothesis.belief
        self.deal = None
        if not hypothesis.hidden:
            self._judge.fix_order()
        if events or not (hypothesis.hidden or hypothesis.missing or hypothesis.disbelieved):
            self.cards.restart()
        if events:
            self._seen, self._leader = self.belief.name(self._observation.tracks, self.cards.is_gone), best
            if not self.warning and ((position := self._judge.game.position).won or position.stuck):
                events.append(Event("won" if position.won else "stuck", time))
        return events

    def _take_up_stand_in(self, belief: Belief, is_new_game: bool) -> None:
        """Note which card has no name of its own, on a table that is taken as it lies."""
        reading, old = self._relocaliser.reading, self._stand_in and self._stand_in.note(belief)
        if reading.stand_in and reading.position and PhysicalBoard.of(reading.position).key == belief.board.key:
            self._stand_in = StandIn(reading.stand_in.cards[0])
            self._stand_in.with_jokers_named(self._observation.tracks)
        elif is_new_game and not (old and old.cause == Cause.STAND_IN):
            self._stand_in = None


def _is_lost(belief: Belief, shifts: np.ndarray, observation: Observation) -> bool:
    """Return whether most cards are not where they were, as after a new deal or with the camera in a new place."""
    showing = [card for card in belief.board.showing if not belief.is_covered[card]]
    unseen = [card for card in showing if np.isnan(shifts[card])]
    missing = (~observation.disturbs(belief.where[unseen])).sum()
    moved, half = (shifts[showing] > SAME_SPOT).sum(), len(showing) / 2
    return bool(moved > half or moved + missing > max(MANY, half))


def _distinct(centres: np.ndarray) -> tuple[tuple[float, float], ...]:
    """Return the places of these (n, 2) centres, without those that all but repeat an earlier one."""
    repeats = np.triu(distances(centres, centres) < SAME_PLACE / 2, 1).any(0)
    return tuple(map(tuple, centres[~repeats].tolist()))
