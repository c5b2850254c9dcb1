"""A photo of a FreeCell table as a position, which the player may correct card by card."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..engine.cards import Card
from ..engine.moves import Move
from ..engine.physical_board import PhysicalBoard
from ..engine.rules import STANDARD, Rules
from ..vision.conditions import Conditions, measure
from ..vision.detections import Detections
from ..vision.observation import Observation, Tracks
from ..vision.photo import MOST_CARDS, Look, TooManyCardsError, look_at, turned_looks
from ..vision.plane import TO_CENTRE
from ..vision.reader.memory import DeckMemory
from .following.belief import Belief
from .following.corrections import Correction, corrected, dismissed
from .photo_questions import NOT_FOUND, Point, Pointer, Question, Spot, lacking, next_question
from .reading.diagnosis import FEW, MANY
from .reading.layout import Role
from .reading.problems import Cause, Problem
from .reading.table import Reading, from_the_players_side, read_table
from .reporting.advice import is_far_row_lost, side_of_lost_columns
from .reporting.report import Report
from .reporting.reporter import Situation, reading_problems, report_of

SHORTEST_LOST_COLUMN = 3  # cards; fewer missing ones are more likely hidden than outside the picture


@dataclass(frozen=True)
class Statements:
    """Everything that the player has said about a photo."""

    added: tuple[Point, ...] = ()  # the centres of cards that the reader did not find
    corrections: tuple[Correction, ...] = ()
    denied: tuple[tuple[Spot, Card], ...] = ()
    pointer: Pointer | None = None
    roles: tuple[tuple[tuple[int, Role], bool], ...] = ()  # whether each of these detections has that role


class PhotoTable:
    def __init__(self, image: np.ndarray, rules: Rules = STANDARD, memory: DeckMemory | None = None) -> None:
        self.rules = rules
        self._history = [Statements()]
        look = look_at(image, False, memory)
        self._take(look, Conditions())
        if self.position and not (look.may_be_upside_down or self.stand_in):
            return
        look = look_at(image, True, memory)
        self._take(look, measure(image, look.indices, look.plane))
        is_a_table = len(self._reading.seen) > MANY
        if (
            is_a_table
            and not (self.position or self._reading.doubt)
            and (agreed := _agreed([look, *turned_looks(image, memory)], rules))
        ):
            self._take(agreed, Conditions())

    @property
    def can_undo(self) -> bool:
        return len(self._history) > 1

    @property
    def stand_in(self) -> Problem | None:
        """What a card with no name is taken for."""
        return self._reading.stand_in

    @property
    def missing(self) -> list[Card]:
        return lacking(self._reading)

    @property
    def placed_by_player(self) -> list[Card]:
        """The cards that lie elsewhere than the reader alone would have put them, or that it was unsure of."""
        seen, told = self._reading.seen, self._history[-1].corrections
        if not told:
            return []
        alone = self._reading_of(self._found)
        if alone.position:
            return [card for card, track_id in seen.items() if alone.seen.get(card) != track_id]
        return [card for card, track_id in seen.items() if Correction(track_id, card) in told]

    @property
    def is_as_first_read(self) -> bool:
        """Whether the position owes nothing to the player's corrections."""
        return not self._history[-1].corrections or self._reading_of(self._found).position == self.position

    def report(self) -> Report:
        situation = Situation(self._observation, self._belief, self._reading.seen, self.rules)
        report = report_of(situation, self._reading, None)
        return replace(report, problem=next(iter(self.problems), None))

    def question(self) -> Question | None:
        """Return what to ask next. If the table is cut off, a new photo is the remedy, so nothing is asked."""
        said = self._history[-1]
        if (doubt := self._reading.doubt) and not said.pointer:
            x, y = self._observation.tracks.cards.centres[doubt.detection].tolist()
            spot = Spot((x, y), doubt.detection, "home" if doubt.role == Role.HOME else "cell")
            return Question(spot, (doubt.card,))
        if self.position or (self.problems[0].cause == Cause.CUT_OFF and not said.pointer):
            return None
        return next_question(self._observation.tracks.cards, self._reading, said.denied, said.pointer)

    def answer(self, card: Card | None) -> None:
        """Take the answer to the question: the card that lies there, or None if it is none of those asked about."""
        if not (question := self.question()):
            raise ValueError("There is no question to answer.")
        said, spot = self._history[-1], question.spot
        if spot.relation in ("home", "cell") and (doubt := self._reading.doubt) and card in (None, doubt.card):
            self._say(roles=(*said.roles, ((doubt.detection, doubt.role), card is not None)))
        elif card is None:
            self._say(denied=(*said.denied, *((spot, each) for each in question.cards)))
        elif spot.track_id != NOT_FOUND:
            self._say(corrections=(*said.corrections, Correction(spot.track_id, card)), pointer=None)
        elif (track_id := len(self._observation.tracks)) >= MOST_CARDS:
            raise TooManyCardsError
        else:
            corrections = (*said.corrections, Correction(track_id, card))
            self._say(added=(*said.added, spot.at), corrections=corrections, pointer=None)

    def correct(self, track_id: int, card: Card | None) -> None:
        """Name a card that was found. None says that it is not a card."""
        if not 0 <= track_id < len(self._observation.tracks):
            raise ValueError("The photo has no such card. Reload the page.")
        names = {number: name for name, number in self._reading.seen.items()}
        if card is not None and card in self.missing and track_id in names:
            # The finger may have been meant for a missing card beside this one, so the player is asked.
            x, y = self._observation.tracks.cards.centres[track_id].tolist()
            self._point(Pointer((x, y), card, track_id, names[track_id]))
        else:
            self._say(corrections=(*self._history[-1].corrections, Correction(track_id, card)), pointer=None)

    def point_at(self, at: Point, card: Card) -> None:
        """The player says that a card which was not found has its centre about there. A question follows."""
        self._point(Pointer(at, card))

    def undo(self) -> None:
        if not self.can_undo:
            raise ValueError("There is no correction to undo.")
        self._history.pop()
        self._read()

    def set_rules(self, rules: Rules) -> None:
        if rules != self.rules:
            self.rules = rules
            self._read()

    def way_of(self, move: Move) -> tuple[np.ndarray, np.ndarray]:
        assert self._belief
        return self._belief.way_of(move)

    def _take(self, look: Look, conditions: Conditions) -> None:
        self.plane, self._found, self._stacks, self._conditions = look.plane, look.detections, look.stacks, conditions
        self._read()

    def _point(self, pointer: Pointer) -> None:
        """What the player says now outweighs their earlier denials of that card."""
        self._say(pointer=pointer, denied=tuple(each for each in self._history[-1].denied if each[1] != pointer.card))

    def _say(self, **changes: Any) -> None:
        self._history.append(replace(self._history[-1], **changes))
        self._read()

    def _read(self) -> None:
        said = self._history[-1]
        cards = self._found + _unread_cards(np.reshape(said.added, (-1, 2))) if said.added else self._found
        tracks = corrected(Tracks(np.arange(len(cards)), cards), list(said.corrections))
        self._observation = Observation(0, tracks, plane=self.plane, conditions=self._conditions)
        reading = self._reading_of(tracks.cards)
        if reading.problems and all(_is_answered(problem, reading, said) for problem in reading.problems):
            reading = self._reading_of(tracks.cards, strict=False)
        self._reading, self.position, self.problems = reading, reading.position, self._problems_of(reading)
        self._belief = None
        if reading.position:
            self._belief = Belief.of(PhysicalBoard.of(reading.position), reading.layout, tracks, reading.seen)
            self._observation = replace(
                self._observation, tracks=dismissed(tracks, np.isin(tracks.ids, reading.strays))
            )

    def _reading_of(self, cards: Detections, strict: bool = True) -> Reading:
        answers = dict(self._history[-1].roles)
        return from_the_players_side(read_table(cards, self.rules, strict, (), None, self._stacks, answers), self.plane)

    def _problems_of(self, reading: Reading) -> list[Problem]:
        problems, size = reading_problems(reading, self._observation), self._conditions.size
        # A photo that is cut between two columns cuts through no card, so the advice does not notice it.
        if not (size and reading.missing and problems == reading.problems) or self._conditions.is_a_screenshot:
            return problems
        cards = self._observation.tracks.cards
        if len(reading.missing) >= SHORTEST_LOST_COLUMN and (side := side_of_lost_columns(size, self.plane, cards)):
            return [Problem(Cause.CUT_OFF, side=side), *problems]
        # With any free cell or foundation in view beyond the columns, their row is in the picture.
        layout = reading.layout
        has_no_far_row = len(layout.columns) and not (layout.stacks[:, 1] < layout.columns[:, 1].min()).any()
        if has_no_far_row and is_far_row_lost(size, self.plane, cards):
            cut_off = Problem(Cause.CUT_OFF, side="far")
            return [*problems, cut_off] if len(reading.missing) <= FEW else [cut_off, *problems]
        return problems


def _agreed(looks: list[Look], rules: Rules) -> Look | None:
    """Return a look that settles the table, if another leans to the same board and none leans to a different one.

    Each look is one more chance of a wrong board, so the first that gives one cannot simply be taken.
    """
    leanings = [read_table(look.detections, rules, False, stacks=look.stacks).position for look in looks]
    boards = [PhysicalBoard.of(position).key for position in leanings if position]
    if len(boards) < 2 or len(set(boards)) > 1:
        return None
    return next((look for look in looks if read_table(look.detections, rules, stacks=look.stacks).position), None)


def _unread_cards(centres: np.ndarray) -> Detections:
    """Return detections of upright cards that show both of their ends, with no reading."""
    count = len(centres)
    return Detections(
        centres, np.full((count, 52), 1 / 52), np.ones(count), np.ones((count, 2), int), centres - TO_CENTRE
    )


def _is_answered(problem: Problem, reading: Reading, said: Statements) -> bool:
    """Return whether the problem is a doubt about a card that the player has named."""
    if problem.cause != Cause.UNSURE:
        return False
    return Correction(reading.seen[problem.cards[0]], problem.cards[0]) in said.corrections
