"""Observations to events.

Each way that the cards may now lie is a hypothesis, and each has explanations. The pair with the best score, in log
odds, is believed once it has led for long enough, and the less likely it is, the longer that takes.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from ..engine.cards import Card
from ..engine.moves import Move
from ..engine.physical_board import PhysicalBoard
from ..engine.position import Position
from ..engine.rules import STANDARD, Rules
from ..vision.observation import Need, Observation, coincide
from .following.belief import Belief
from .following.corrections import Correction, corrected
from .following.doubles import Doubles
from .following.explanations import Explanation, Kind, explanations
from .following.hypotheses import Hypothesis, hypotheses, may_be_fingered
from .following.interval import Interval
from .following.move_judge import MoveJudge
from .following.relocaliser import Relocaliser, boards_in_warning
from .record.events import Event
from .record.game import Game
from .reporting.report import Mark, Report, mark_at
from .reporting.reporter import Situation, report_of

SECONDS_PER_LOG_ODDS = 0.075  # so a legal move waits 0.1 s, an illegal one 0.5 s and a lost thread a second
HOPELESS = -25.0  # log odds; such an explanation is none, however long it leads
RESURVEY = 2.0  # seconds without an explanation, after which the camera itself may have been moved
GONE = 5.0  # seconds with most cards out of place and no whole table, after which the belief is given up


class State(Enum):
    SEARCHING = auto()  # no whole table has been read
    STEADY = auto()  # the table is as it is believed to be
    HANDLING = auto()  # cards are in a hand, or under one
    DECIDING = auto()  # an explanation leads, but not yet for long enough
    UNSURE = auto()  # cards are missing, or nothing explains them


@dataclass(frozen=True)
class Candidate:
    hypothesis: Hypothesis
    explanation: Explanation

    @property
    def score(self) -> float:
        return self.hypothesis.odds + self.explanation.odds


class Referee:
    def __init__(self, rules: Rules = STANDARD, game: Game | None = None, deal: Position | None = None) -> None:
        """`game` is resumed if the table fits it. With `deal`, no other layout starts the game."""
        self.deal = deal
        self.state = State.SEARCHING
        self.belief: Belief | None = None
        self._judge = game and MoveJudge(game)
        self._relocaliser = Relocaliser(rules)
        self._corrections: list[Correction] = []
        self._observation = Observation(0.0)
        self._seen: dict[Card, int] = {}  # each card's number among that observation's tracks
        self._hypothesis: Hypothesis | None = None  # the likeliest
        self._leader: Hashable = None
        self._led_since = 0.0
        # When last something explained the table, most cards were in place, nothing was held up, and nothing shook.
        self._explained_at = self._placed_at = self._judged_at = self._calm_at = 0.0
        self._interval = Interval(0.0)
        self._doubles = Doubles()

    @property
    def game(self) -> Game | None:
        return self._judge.game if self._judge else None

    @property
    def warning(self) -> Event | None:
        return self._judge.game.warning if self._judge and self.belief else None

    @property
    def need(self) -> Need:
        # A hand that lies still may stay for long, so a missing card is looked for beside it.
        is_looked_for = self._hypothesis and self._hypothesis.missing and not self._observation.moving
        if self.state == State.STEADY or (self.state == State.HANDLING and not is_looked_for):
            is_doubled = self.state == State.STEADY and self._doubles.in_doubt(self._observation.time)
            return Need.SECOND_LOOK if is_doubled else Need.NOTHING
        lost = self._is_lost or self._observation.time - self._explained_at > RESURVEY
        return Need.FRESH_START if lost else Need.SECOND_LOOK

    @property
    def _is_lost(self) -> bool:
        """Most cards are not where they were: they were gathered up, or the camera is elsewhere."""
        return not self.belief or not self._hypothesis or self._hypothesis.odds < HOPELESS

    def update(self, observation: Observation) -> list[Event]:
        last, time = self._observation, observation.time
        tracks = corrected(observation.tracks, self._corrections)
        tracks = self.belief.righted(tracks) if self.belief else tracks
        self._observation = observation = replace(observation, tracks=tracks)
        if self.state == State.STEADY and _same_tracks(last, observation) and not self._doubles.in_doubt(last.time):
            self._explained_at = self._placed_at = self._judged_at = self._calm_at = self._interval.time = time
            return []
        best = self._follow(self.belief, observation) if self.belief else self._search(observation)
        leader = best and not best.hypothesis.is_pending and (best.hypothesis.board.key, best.explanation.kind)
        if leader != self._leader:
            self._leader, self._led_since = leader, time
        events = []
        if best and leader and time - self._led_since >= -best.score * SECONDS_PER_LOG_ODDS:
            events, best = self._believe(best, time), replace(best, explanation=Explanation(Kind.NOTHING, 0))
        self.state = self._state_with(best)
        if not observation.is_shaking:
            self._calm_at = time
        if best or not self._is_lost:
            self._placed_at = time
        elif self.belief and time - self._placed_at > GONE and len(observation.tracks):
            self.start_over()  # other cards lie there now, so count them as at a first deal
        if best:
            self._explained_at = time
        if self.state == State.STEADY or events or (best and _is_only_covered(best, observation)):
            self._judged_at = time
        if self.state == State.STEADY or events:
            self._relocaliser.reset()
        return events

    def report(self) -> Report:
        position = self.game.position if self.game and not self.warning else None
        time = self._observation.time
        stalled = 0 if self.state == State.DECIDING else time - self._judged_at
        situation = Situation(
            self._observation, self.belief, self._seen, self._hypothesis, stalled, time - self._calm_at
        )
        return report_of(situation, self._relocaliser.reading, position, self.deal)

    def way_of(self, move: Move) -> tuple[np.ndarray, np.ndarray]:
        """The (n, 2) centres of a move's cards, and where the first of them would go."""
        assert self.belief
        return self.belief.way_of(move)

    def card_at(self, point: np.ndarray) -> Mark | None:
        return mark_at(self.report(), point)

    def start_over(self) -> None:
        """Forget where things lie and read the table anew. The game goes on if the table still fits it."""
        self.belief, self.state, self._hypothesis = None, State.SEARCHING, None
        self._relocaliser.reset()

    def overrule(self, time: float) -> list[Event]:
        """The player says that the table is right as it lies."""
        if not (self._judge and self.warning and self.belief):
            return []
        game = self._judge.game
        events = self._judge.take_up(self.belief.board, time, "The warning was overruled.")
        game.illegal_moves -= len(events)
        return events

    def correct(self, track_id: int, card: Card | None, time: float) -> list[Event]:
        """The player says which card a track is, or that it is none. ValueError if it cannot be so."""
        if track_id not in self._observation.tracks.ids:
            raise ValueError("I can't see that card just now. Let its corner show, and try again.")
        was = next((name for name, i in self._seen.items() if self._observation.tracks.ids[i] == track_id), None)
        # If the card was missing, naming it shows where it went. If it was not, two names change places.
        is_missing = self._hypothesis is not None and card in self._hypothesis.missing
        pair = (was, card) if self.belief and was is not None and card not in (None, was) and not is_missing else None
        events = self._rename(pair, time) if pair else []
        self._corrections.append(Correction(track_id, card, pair))
        self._reconsider()
        return events

    def undo_correction(self, time: float) -> list[Event]:
        if not self._corrections:
            return []
        pair = self._corrections[-1].renamed
        events = self._rename(pair, time) if pair else []
        events = [replace(event, extra={"note": "The cards have their earlier names again."}) for event in events]
        del self._corrections[-1]
        self._reconsider()
        return events

    def _reconsider(self) -> None:
        self._relocaliser.reset()
        self.state = State.DECIDING if self.belief else State.SEARCHING

    def _rename(self, pair: tuple[Card, Card], time: float) -> list[Event]:
        assert self._judge
        swap, position = dict(zip(pair, pair[::-1], strict=True)), self._judge.game.position
        if not PhysicalBoard.of(position).renamed(swap).position(position.rules):
            raise ValueError(f"That would put the wrong card on a foundation. Check the {pair[1].name} again.")
        self.belief = self.belief and self.belief.renamed(swap)
        self._seen = {swap.get(card, card): i for card, i in self._seen.items()}
        return [self._judge.rename(pair, time)]

    def _search(self, observation: Observation) -> Candidate | None:
        hypothesis = self._relocaliser.hypothesis(observation, self.game, None)
        names = self._relocaliser.names
        self._seen = {names[track_id]: i for i, track_id in enumerate(observation.tracks.ids) if track_id in names}
        if not hypothesis or (self.deal and hypothesis.board.key != PhysicalBoard.of(self.deal).key):
            return None
        return Candidate(hypothesis, Explanation(Kind.ANEW, 0))

    def _follow(self, belief: Belief, observation: Observation) -> Candidate | None:
        self._seen = belief.name(observation.tracks)
        self._doubles.note(observation, belief, self._seen)
        found = sorted(hypotheses(belief, self._seen, observation), key=lambda hypothesis: -hypothesis.odds)
        if found:
            self._interval.note(observation, belief.where, self._seen, found[0])
        best = self._best(belief, found)
        self._hypothesis = best.hypothesis if best else next(iter(found), None)
        if (not best or best.hypothesis.missing) and not (self._hypothesis and self._hypothesis.hidden):
            centres = observation.tracks.cards.centres
            unmoved = coincide(belief.where[belief.board.showing], centres)
            known = belief.layout if unmoved.sum() * 2 > len(unmoved) else None
            if anew := self._relocaliser.hypothesis(observation, self.game, known):
                moved = [card for card, on in anew.board.supports.items() if on != belief.board.supports[card]]
                anew = replace(anew, is_witnessed=not may_be_fingered(anew.belief.where[moved], observation))
                best = self._best(belief, [anew], best)
        return best

    def _best(self, belief: Belief, found: list[Hypothesis], best: Candidate | None = None) -> Candidate | None:
        assert self.game
        for hypothesis in found:
            if hypothesis.odds > (best.score if best else HOPELESS):
                for explanation in explanations(self.game, belief, hypothesis, self._interval):
                    candidate = Candidate(hypothesis, explanation)
                    best = candidate if candidate.score > (best.score if best else HOPELESS) else best
        return best

    def _state_with(self, best: Candidate | None) -> State:
        hypothesis = best.hypothesis if best else self._hypothesis
        if not self.belief:
            return State.SEARCHING
        if best and best.explanation.kind != Kind.NOTHING and not best.hypothesis.is_pending:
            return State.DECIDING
        if hypothesis and (hypothesis.hidden or hypothesis.is_pending) and not self._is_lost:
            return State.HANDLING
        if best and not best.hypothesis.missing:
            return State.STEADY if best.hypothesis.belief.where is self.belief.where else State.DECIDING
        return State.UNSURE

    def _believe(self, best: Candidate, time: float) -> list[Event]:
        hypothesis = best.hypothesis
        if self._judge and self.belief:
            is_news = hypothesis.board is not self.belief.board
            events = self._judge.enter(best.explanation, hypothesis.board, time) if is_news else []
        else:
            events = self._begin(hypothesis, time)
        assert self._judge
        self.belief = self._doubles.settled(hypothesis.belief, self.belief or hypothesis.belief, time)
        self.deal = None
        if not hypothesis.hidden:
            self._judge.fix_order()
        if events or not (hypothesis.hidden or hypothesis.missing):
            self._interval = Interval(time)
        if events:
            self._seen, self._hypothesis = self.belief.name(self._observation.tracks), hypothesis
            if not self.warning and ((position := self._judge.game.position).won or position.stuck):
                events.append(Event("won" if position.won else "stuck", time))
        return events

    def _begin(self, hypothesis: Hypothesis, time: float) -> list[Event]:
        """The events for a table that was read from nothing. A game that was under way goes on if it can."""
        board = hypothesis.board
        if not self._judge:
            position = board.position(self._relocaliser.rules)
            assert position
            self._judge = MoveJudge(Game([position]))
        judge, game = self._judge, self._judge.game
        start, warning = game.position, game.warning
        if warning and any(board.key == other.key for other in boards_in_warning(game)):
            return [Event("position", time, start), replace(warning, time=time)]
        # The warning is put aside, and comes again if the board is still one illegal move from the game.
        game.warning = None
        best = self._best(replace(hypothesis.belief, board=PhysicalBoard.of(start)), [replace(hypothesis, odds=0)])
        explanation = best.explanation if best else Explanation(Kind.ANEW, 0)
        is_foul = bool(explanation.sequence and explanation.sequence.foul)
        if explanation.kind == Kind.ANEW or (is_foul and not warning):
            game.warning = warning
            return judge.take_up(board, time)
        game.illegal_moves -= is_foul
        events = judge.enter(explanation, board, time)
        return [Event("position", time, start if events else game.position), *events]


def _is_only_covered(best: Candidate, observation: Observation) -> bool:
    """A hand is over the cards, and nothing suggests that any has moved."""
    is_unchanged = best.explanation.kind == Kind.NOTHING and not (best.hypothesis.in_hand or best.hypothesis.missing)
    return is_unchanged and bool(observation.hand)


def _same_tracks(one: Observation, other: Observation) -> bool:
    these, those = one.tracks.cards, other.tracks.cards
    return np.array_equal(these.centres, those.centres) and np.array_equal(these.probabilities, those.probabilities)
