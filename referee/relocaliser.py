"""Reading a live table with no thought of what lay there before."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from ..engine.cards import Card
from ..engine.physical_board import PhysicalBoard
from ..engine.position import Position
from ..engine.rules import Rules
from ..vision.detections import Detections
from ..vision.observation import Observation
from .table import SETTLED, Reading, read_table

INTERVAL = 0.24  # seconds between attempts, the first of which comes this long after the first doubt
# A close naming will do once it has held for so many seconds: play corrects a slip, and a photo cannot.
CLOSE_ODDS, CLOSE_WAIT = 2.0, 0.7
AGREEMENT = 5.0  # seconds within which the next attempt must give the same table, even on a slow machine


@dataclass(frozen=True)
class Attempt:
    reading: Reading
    seen: dict[Card, np.ndarray]
    position: Position | None  # once attempts agree, with no hand on the cards


class Relocaliser:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._tried_at = self._first_found_at = self._last_found_at = -np.inf
        self._found: Hashable = None

    def stand_by(self, time: float) -> None:
        """There is no doubt about the table just now."""
        self._tried_at, self._found = time, None

    def attempt(self, spots: Detections, view: Observation, known: Position | None) -> Attempt | None:
        """None if it is too soon for another."""
        time = view.time
        if time - self._tried_at < INTERVAL:
            return None
        self._tried_at = time
        finished = [suit for suit in range(4) if known and known.foundations[suit] == 13 and not known.won]
        reading = read_table(spots, self._rules, CLOSE_ODDS, finished)
        seen = {card: spots.centres[i] for card, i in reading.seen.items()}
        agreed = False
        if view.covers(np.array(list(seen.values())).reshape(-1, 2)).any():
            self._found = None
        elif reading.position:
            found = PhysicalBoard.of(reading.position).key
            if found != self._found or time - self._last_found_at > AGREEMENT:
                self._found, self._first_found_at = found, time
            self._last_found_at = time
            agreed = time - self._first_found_at >= (INTERVAL if reading.odds >= SETTLED else CLOSE_WAIT)
        return Attempt(reading, seen, reading.position if agreed else None)


def numbered_like(position: Position, earlier: Position) -> Position:
    """A picture cannot tell at which edge the empty columns are, but the game so far can."""
    used = [number for number, column in enumerate(position.columns) if column] or [0]
    shifts = sorted(range(used[-1] - 7, used[0] + 1), key=abs)
    choices = [position.columns[shift:] + position.columns[:shift] for shift in shifts]
    columns = max(
        choices, key=lambda new: sum(bool(a) and a[:1] == b[:1] for a, b in zip(new, earlier.columns, strict=True))
    )
    return replace(position, columns=columns)
