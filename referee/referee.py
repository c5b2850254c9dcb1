"""Observations → events. It decides when the table has come to rest, and when to say so."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..engine.cards import Card, names
from ..engine.moves import Move
from ..engine.physical_board import PhysicalBoard
from ..engine.position import Position
from ..engine.rules import STANDARD, Rules
from ..vision.observation import Need, Observation
from .belief import Belief, mark_at, report_of
from .dealing import dealing_faults
from .events import Event
from .explain import legal_sequence
from .game import Game
from .locate import Guess, guesses, is_in_hand, may_hide_a_run, mistaken_pair, name_spots
from .move_judge import MoveJudge
from .problems import Problem
from .relocaliser import Attempt, Relocaliser, numbered_like
from .report import Mark, Report
from .spots import Spots
from .top_row import Unclear

# Seconds for which a table must stay the same before it is believed. Slow is better than wrong.
LEGAL_WAIT = 0.12
FOUL_WAIT = 0.5
FOUL_WAIT_HALF_SEEN = 0.9  # some card elsewhere on the table is not in view
ANEW_WAIT = 1.0  # nothing explains the table
IDLE_WAIT = 1.0  # the same observation over and over needs no more thought
STRANGERS = 8  # with more spots than this that fit no card, another game may be lying there


class Referee:
    def __init__(self, rules: Rules = STANDARD, game: Game | None = None, deal: Position | None = None) -> None:
        """`game` is resumed if the table fits it. With `deal`, no other layout starts the game."""
        self.deal = deal
        self.belief: Belief | None = None
        self.problems: list[Problem] = []  # why nothing can be said just now
        self.seen: dict[Card, np.ndarray] = {}
        self.need = Need.FRESH_START
        self.turned = False  # the plane of the observations has the player on its far side
        self._calls = game and MoveJudge(game)
        self._spots, self._relocaliser = Spots(), Relocaliser(rules)
        self._last: Observation | None = None
        self._held: dict[str, tuple[object, float]] = {}
        self._corrected: tuple[Card, Card] | None = None
        self._hand_seconds = 0.0
        self._understood_at = self._stirred_at = -np.inf

    @property
    def game(self) -> Game | None:
        return self._calls.game if self._calls else None

    @property
    def warning(self) -> Event | None:
        return self._calls.warning if self._calls else None

    def update(self, observation: Observation) -> list[Event]:
        last, self._last, time = self._last or observation, observation, observation.time
        if len(observation.busy):
            self._hand_seconds += time - last.time
        if len(observation.busy) or observation.detections is not last.detections or self.need != Need.NOTHING:
            self._stirred_at = time
        if time - self._stirred_at > IDLE_WAIT:
            self._spots.seen_at[:] = self._understood_at = time
            return []
        if observation.plane is not last.plane:
            self._spots = Spots()
        view = observation.turned() if self.turned else observation
        self._spots.update(view)
        events = self._follow(view) if self.belief else []
        if self.need == Need.NOTHING:
            self._relocaliser.stand_by(time)
        else:
            # It reads along from the first doubt, so that its answer is ready when the wait is over.
            attempt = self._relocaliser.attempt(self._spots.detections, view, self.game.position if self.game else None)
            if attempt and (not self.belief or time - self._understood_at > ANEW_WAIT):
                events = self._read_anew(attempt, view)
        if events and self.game and not self.warning and (self.game.position.won or self.game.position.stuck):
            events.append(Event("won" if self.game.position.won else "stuck", time))
        return events

    def start_over(self) -> None:
        """Forget where things lie and read the table anew. The game goes on if the table still fits it."""
        self.belief, self.need, self._spots = None, Need.FRESH_START, Spots()

    def overrule(self, time: float) -> list[Event]:
        """The player says that the table is right as it lies."""
        if not (self._calls and self.warning and self.belief):
            return []
        events = self._calls.take_up(self.belief.table, time, "The warning was overruled.")
        self._calls.game.illegal_moves -= bool(events)
        return events

    def report(self) -> Report:
        plane = self._last.plane if self._last else None
        plane = plane.turned() if plane and self.turned else plane
        return report_of(plane, self.seen, self.belief, self.problems)

    def way_of(self, move: Move) -> tuple[np.ndarray, np.ndarray]:
        assert self.belief
        return self.belief.way_of(move)

    def card_at(self, point: np.ndarray) -> Mark | None:
        return mark_at(self.report(), point)

    def correct(self, track_id: int, truly: Card | None, time: float) -> list[Event]:
        """The player says which card lies there."""
        seen_as = Card(track_id)
        if truly is None or seen_as not in self.seen:
            return []
        self._spots.pins[truly], self._stirred_at = self.seen[seen_as], time
        if not (self._calls and self.belief) or self.warning or seen_as == truly:
            return []
        swap = {seen_as: truly, truly: seen_as}
        if not self.belief.table.renamed(swap).position(self._calls.rules):
            raise ValueError(f"That would put the wrong card on a foundation. Check the {truly.name}, or press R.")
        self._corrected = truly, seen_as
        return [self._rename(swap, time)]

    def undo_correction(self, time: float) -> list[Event]:
        return self.correct(*self._corrected, time) if self._corrected else []

    def _follow(self, view: Observation) -> list[Event]:
        assert self.belief
        spots, time = self._spots.detections, view.time
        belief = self.belief = self.belief.following(spots)
        named = name_spots(spots, belief)
        self.seen = {card: spots.centres[i] for card, i in named.items()}
        self.problems, self.need = [], Need.SECOND_LOOK
        for guess in guesses(spots, named, belief, view):
            if isinstance(guess, Unclear):
                self.problems = [Problem(str(guess))] * (time - self._understood_at > FOUL_WAIT)
            elif is_in_hand(guess, belief, view):
                self._held.clear()
                self.need, self._understood_at = Need.NOTHING, time
                break
            elif guess.table.key == belief.table.key:
                self._confirm(guess, view)
                break
            else:
                held = self._held_for(f"doubtful {guess.doubtful}", guess.table, time)
                if self._held_for("changed", True, time) < FOUL_WAIT:
                    self._understood_at = time  # a foul must not be taken for a lost thread
                if held < LEGAL_WAIT:
                    break
                if events := self._judge(guess, view, held):
                    self._settle(self.belief.updated(guess.table, guess.seen), time)
                    return events
        return []

    def _confirm(self, guess: Guess, view: Observation) -> None:
        """Nothing has happened, or only tidying."""
        assert self.belief and self._calls
        showing, hidden = guess.table.showing, view.covers(self.belief.where)
        lost = [card for card in showing if card not in guess.seen and not hidden[card]]
        held = self._held_for("doubtful False", guess.table, view.time)
        self._held.pop("changed", None)
        if held >= LEGAL_WAIT and len(lost) * 2 <= len(showing) and not guess.unmoved:
            at_rest = {card: centre for card, centre in guess.seen.items() if not hidden[card]}
            self.belief = self.belief.updated(guess.table, at_rest)
            if not self.warning:
                self._calls.tidy_like(guess.table)
        if self._held_for("lost", bool(lost), view.time) > ANEW_WAIT and lost:
            self.problems = [Problem(f"I can't see {names(lost)}.")]
        if not lost and len(self._spots.detections) - len(guess.seen) <= STRANGERS:
            self.need, self._understood_at = Need.NOTHING, view.time
            if not hidden[showing].any():  # a hand that lies beside the cards hides no move
                self._hand_seconds = 0.0
                self._calls.fix_order()

    def _judge(self, guess: Guess, view: Observation, held: float) -> list[Event]:
        """The events that explain a changed table, once it is safe to name them."""
        assert self.belief and self._calls
        calls, belief, table, time = self._calls, self.belief, guess.table, view.time
        covered = self._any_covered(table.showing, guess, view)
        if guess.doubtful and (covered or held < (FOUL_WAIT_HALF_SEEN if len(view.busy) else FOUL_WAIT)):
            return []  # the card that it was named after may be in the hand
        if held < FOUL_WAIT_HALF_SEEN and may_hide_a_run(guess, belief):
            return []
        unseen = [card for card in table.showing if card not in guess.seen]
        if held < ANEW_WAIT and self.warning and self.warning.move and set(unseen) & set(self.warning.move.cards):
            return []  # it may have gone back, and only be believed to lie where it was put
        # No detour is told while a plain move may still come out from under the hand.
        events = calls.without_blame(belief.table, table, 0 if covered else self._hand_seconds, time)
        if events or guess.doubtful:
            return events
        if not self.warning and (swap := mistaken_pair(guess, belief)):
            start = belief.table.renamed(swap).position(calls.rules)
            # Among many moves, a card may well come to lie where its look-alike did.
            if start and (sequence := legal_sequence(start, table)) and len(sequence.moves) <= 3:
                return [self._rename(swap, time), *calls.play(sequence, table, time)] if held >= FOUL_WAIT else []
        if not self.warning and (sequence := calls.sequence_ending_in_one_move(table)):
            if not sequence.foul:
                return calls.play(sequence, table, time)
            first = sequence.moves[-1].cards[0]
            if sequence.foul.rule in ("wrong-rank", "wrong-colour"):
                excused = any(first.goes_on(card) for card in unseen)  # which could have been slipped in between
            else:
                excused = covered or len(unseen) > 2  # a hidden move could have made this one legal
            wait = FOUL_WAIT_HALF_SEEN if unseen or covered else FOUL_WAIT
            if held >= wait and not excused and table.supports[first] not in unseen:
                return calls.play(sequence, table, time)
        elif not unseen and not covered and held >= (FOUL_WAIT if self.warning else ANEW_WAIT):
            self.problems = [Problem("The cards lie as in no game of FreeCell. Check the top row.")]
            return calls.take_up(table, time)
        if unseen and held > FOUL_WAIT_HALF_SEEN:
            self.problems = [Problem(f"Something has moved. I can't judge it until I see {names(unseen)}.")]
        return []

    def _any_covered(self, cards: Iterable[Card], guess: Guess, view: Observation) -> bool:
        assert self.belief
        centres = [guess.seen.get(card, self.belief.where[card]) for card in cards]
        return bool(view.covers(np.array(centres).reshape(-1, 2)).any())

    def _rename(self, swap: dict[Card, Card], time: float) -> Event:
        assert self.belief and self.game
        self.game.rename(swap)
        where = self.belief.where.copy()
        where[list(swap)] = where[list(swap.values())]
        self.belief = replace(self.belief, table=self.belief.table.renamed(swap), where=where)
        return Event("position", time, self.game.position, extra={"note": f"I had mixed up {names(list(swap))}."})

    def _read_anew(self, attempt: Attempt, view: Observation) -> list[Event]:
        reading, seen = attempt.reading, attempt.seen
        if not self.belief or len(self.seen) * 2 < len(self.belief.table.showing):
            self.problems, self.need = reading.problems, Need.FRESH_START
        if not self.belief:
            self.seen = seen
        if self.deal and (faults := dealing_faults(self.deal, seen, reading)):
            self.problems = faults
            return []
        if not attempt.position:
            return []
        position = numbered_like(attempt.position, self.game.position) if self.game else attempt.position
        events = self._take_in(position, view.time)
        if reading.turned:
            self.turned, self._spots = not self.turned, Spots()
            seen = {card: -centre for card, centre in seen.items()}
        self.deal, self.seen = None, seen
        self._settle(Belief.first(PhysicalBoard.of(position), seen, reading.line), view.time)
        return events

    def _take_in(self, position: Position, time: float) -> list[Event]:
        """The events for a table that was read from nothing."""
        calls = self._calls = self._calls or MoveJudge(Game([position]))
        table, before = PhysicalBoard.of(position), calls.game.position
        known = self.belief.table if self.belief else PhysicalBoard.of(before)
        events = []
        if known.key != table.key:
            events = calls.without_blame(known, table, self._hand_seconds, time)
            if (
                not events
                and self.belief
                and not calls.warning
                and (sequence := calls.sequence_ending_in_one_move(table))
            ):
                events = calls.play(sequence, table, time)
            events = events or calls.take_up(table, time)
        elif not (self.belief and calls.warning):
            calls.game.history[-1] = before = position
            calls.warning = None
        if not self.belief and not any(event.kind == "position" for event in events):
            events.insert(0, Event("position", time, before))
        return events

    def _settle(self, belief: Belief, time: float) -> None:
        self.belief, self.problems, self.need = belief, [], Need.NOTHING
        self._understood_at, self._hand_seconds = time, 0.0
        self._held.clear()

    def _held_for(self, topic: str, value: object, time: float) -> float:
        """Seconds for which a topic has had this value."""
        if self._held.get(topic, (None,))[0] != value:
            self._held[topic] = value, time
        return time - self._held[topic][1]
