"""A photo of a FreeCell table as a position."""

from dataclasses import replace

import numpy as np

from ..engine.cards import Card
from ..engine.moves import Move
from ..engine.physical_board import PhysicalBoard
from ..engine.rules import STANDARD, Rules
from ..vision.lighting import advice
from ..vision.photo import Look, look_at
from .belief import Belief, mark_at, report_of
from .problems import Problem
from .report import Mark, Report
from .table import Reading, read_table


def read_photo(image: np.ndarray, rules: Rules = STANDARD) -> tuple[Reading, Look]:
    for thorough in (False, True):
        look = look_at(image, thorough)
        reading = read_table(look.detections, rules)
        if reading.position:
            return reading, look
    hints = [Problem(text) for text in advice(image, look.indices, look.plane, look.detections)]
    return replace(reading, problems=reading.problems + hints), look


class PhotoTable:
    def __init__(self, image: np.ndarray, rules: Rules = STANDARD) -> None:
        self._rules = rules
        self._take(*read_photo(image, rules))

    def _take(self, reading: Reading, look: Look) -> None:
        self.position, self.problems, self._reading, self._look = reading.position, reading.problems, reading, look
        self._plane = look.plane.turned() if reading.turned else look.plane
        self._seen = {
            card: look.detections.centres[i] * (-1 if reading.turned else 1) for card, i in reading.seen.items()
        }
        self._belief = reading.position and Belief.first(PhysicalBoard.of(reading.position), self._seen, reading.line)

    def report(self) -> Report:
        return report_of(self._plane, self._seen, self._belief, self.problems)

    def card_at(self, point: np.ndarray) -> Mark | None:
        return mark_at(self.report(), point)

    def correct(self, track_id: int, card: Card | None) -> None:
        if card is not None:
            self._look.detections.probabilities[self._reading.seen[Card(track_id)]] = np.eye(52)[card]
        self._take(read_table(self._look.detections, self._rules), self._look)

    def way_of(self, move: Move) -> tuple[np.ndarray, np.ndarray]:
        assert self._belief
        return self._belief.way_of(move)
