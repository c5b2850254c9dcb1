"""Reading a live table with no thought of what lay there before."""

from dataclasses import dataclass, replace

import numpy as np

from ..engine.cards import Card
from ..engine.position import Position
from ..engine.rules import Rules
from ..vision.observation import Observation
from ..vision.sightings import Sightings
from ..vision.table import SETTLED, Reading, read_table

INTERVAL = 0.24  # seconds between attempts
AGREEMENT = 5.0  # seconds within which a second attempt must give the same position, even on a slow machine
# When all cards have been in view this long, lower odds will do: play corrects a slip, and a photo cannot.
IMPATIENT_AFTER, IMPATIENT = 0.9, 2.0


@dataclass(frozen=True)
class Attempt:
    reading: Reading
    seen: dict[Card, np.ndarray]
    position: Position | None  # once two attempts agree, with no hand on the cards


class Seeker:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._tried_at = self._found_at = -np.inf
        self._whole_since = np.inf
        self._found: Position | None = None

    def attempt(self, spots: Sightings, view: Observation) -> Attempt | None:
        """None if it is too soon for another."""
        time = view.time
        if time - self._tried_at < INTERVAL:
            return None
        if time - self._tried_at > AGREEMENT:
            self._whole_since = np.inf
        self._tried_at = time
        reading = read_table(spots, self._rules, IMPATIENT if time - self._whole_since > IMPATIENT_AFTER else SETTLED)
        self._whole_since = min(self._whole_since, time) if reading.accounted > 50 else np.inf
        seen = {card: spots.centres[i] for card, i in reading.seen.items()}
        agreed = False
        if view.covers(np.array(list(seen.values())).reshape(-1, 2)).any():
            self._found = None
        elif reading.position:
            agreed = reading.position == self._found and time - self._found_at < AGREEMENT
            self._found, self._found_at = reading.position, time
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
