"""A photo of a FreeCell table as a position, which the player may mend card by card."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..engine.cards import Card
from ..engine.moves import Move
from ..engine.physical_board import PhysicalBoard
from ..engine.rules import STANDARD, Rules
from ..vision.conditions import Conditions, measure
from ..vision.detections import Detections
from ..vision.observation import Observation, Tracks
from ..vision.photo import MOST_CARDS, TooManyCardsError, look_at
from ..vision.plane import TO_CENTRE
from ..vision.reader.memory import DeckMemory
from .following.belief import USUAL_STEP, Belief
from .following.corrections import Correction, corrected
from .reading.problems import Cause
from .reading.table import read_table
from .reporting.report import Mark, Report, mark_at
from .reporting.reporter import Situation, reading_problems, report_of


class PhotoTable:
    def __init__(self, image: np.ndarray, rules: Rules = STANDARD, memory: DeckMemory | None = None) -> None:
        self._rules = rules
        self._corrections: list[Correction] = []
        for thorough in (False, True):
            look = look_at(image, thorough, memory=memory)
            self.plane = look.plane
            self._tracks = Tracks(np.arange(len(look.detections)), look.detections)
            self._conditions = measure(image, look.indices, look.plane) if thorough else Conditions()
            self._read()
            if self.position:
                break

    def report(self) -> Report:
        situation = Situation(self._observation, self._belief, self._reading.seen)
        report = report_of(situation, self._reading, None)
        return replace(report, marks=(*report.marks, *self._gaps()))

    def card_at(self, point: np.ndarray) -> Mark | None:
        return mark_at(self.report(), point)

    def correct(self, track_id: int, card: Card | None) -> None:
        """None for what is not a card."""
        self._corrections.append(Correction(track_id, card))
        self._read()

    def add(self, at: np.ndarray, card: Card) -> None:
        """The player says that a card which was not found lies with its centre there."""
        if len(self._tracks) >= MOST_CARDS:
            raise TooManyCardsError
        found = Detections(at[None], np.full((1, 52), 1 / 52), np.ones(1), np.array([[1, 0]]), at[None] - TO_CENTRE)
        self._tracks = Tracks(np.arange(len(self._tracks) + 1), self._tracks.cards + found)
        self.correct(len(self._tracks) - 1, card)

    def way_of(self, move: Move) -> tuple[np.ndarray, np.ndarray]:
        assert self._belief
        return self._belief.way_of(move)

    def _gaps(self) -> Iterator[Mark]:
        """Where a card seems to lie that was not found, so that the player can name it."""
        reading = self._reading
        for problem in reading.problems:
            if problem.cause == Cause.COVERED:
                at = self._tracks.cards.centres[reading.seen[problem.cards[0]]] + (0, USUAL_STEP)
                yield Mark(-1, at, reading.missing[0] if len(reading.missing) == 1 else None, "unseen")

    def _read(self) -> None:
        tracks = corrected(self._tracks, self._corrections)
        self._observation = Observation(0, tracks, plane=self.plane, conditions=self._conditions)
        self._reading = reading = read_table(tracks.cards, self._rules)
        self.position, self.problems = reading.position, reading_problems(reading, self._observation)
        self._belief = None
        if reading.position:
            belief = Belief.of(PhysicalBoard.of(reading.position), reading.layout, tracks, reading.seen)
            self._belief = replace(belief, strays=tracks.cards.centres[reading.strays])
