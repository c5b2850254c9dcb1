"""The memory of the compiled search, and the way from a position into it and back out."""

from collections.abc import Callable, Sequence

import numpy as np

from . import search
from .cards import DECK
from .plans import Step
from .position import Position

MOST_STATES = 2_400_000  # 250 MB of nodes beside a 34 MB table; only what is used is resident
SLICE = 4000  # expansions between looks at the clock: a few milliseconds

# Both sets come from benchmarks/tune_solver.py; `search.py` shows what each weight multiplies.
FAST = np.array([1, 3, 27, 6, 60, 19, 4, 3, 6, 26, 99, 0, 14, 39, 12])
SHORT = np.array([2, 9, 4, 31, 20, 10, 2, 4, 12, 7, 21, 3, 26, 17, 2])
# A greedy search that has not won soon has mostly dug itself a hole, and other weights dig elsewhere.
# So before the complete search come short ones, of these many expansions.
SPRINTS = (110,) * 6 + (300,) * 6 + (1000,) * 4
RESCUE_BEAMS = (40, 250, 1500)  # widths; a beam gets through the narrow starts that defeat every sprint


def variations(weights: np.ndarray) -> list[np.ndarray]:
    """One set of weights for each sprint, the first being those given."""
    factors = np.exp(np.random.default_rng(0).normal(0, 0.6, (len(SPRINTS), len(weights))))
    factors[:2] = 1
    return list(np.round(np.resize([weights, SHORT], factors.shape) * factors).astype(np.int64))


_FAST_VARIED = variations(FAST)


class Workspace:
    """For one search at a time."""

    def __init__(self, most_states: int = MOST_STATES) -> None:
        self.rows = np.empty((most_states, search.ROW_BYTES), np.uint8)
        self.state = np.zeros(search.BOUND + 1, np.int64)
        self._links = self.rows.view(np.int32)
        self._arrays = (
            self.rows,
            self.rows.view(np.int16),
            self._links,
            self.rows.view(np.int64),
            np.empty(max(4096, 1 << (most_states * 4 // 3).bit_length()), np.int64),
            np.empty(search.SCORES * search.LEVELS, np.int32),
            np.empty(search.MOST_CHILDREN, np.int64),
            self.state,
        )
        self.first(Position.deal(1), lambda: True)  # compile now, off any clock

    @property
    def states(self) -> int:
        return int(self.state[search.COUNT])

    def first(self, position: Position, stop: Callable[[], bool], weights: Sequence[np.ndarray] = ()) -> int:
        """Search for any win, until there is an outcome or `stop()`."""
        weights = weights or _FAST_VARIED
        self._load(position, 0, 0)
        for varied, expansions in zip(weights, SPRINTS, strict=True):
            if (outcome := search.advance(*self._arrays, varied, expansions)) != search.RUNNING or stop():
                return outcome
            self.state[: search.WIDTH] = 0
        for width in RESCUE_BEAMS:
            if self.beam(position, stop, width, search.LEVELS) == search.WON:
                return search.WON
        self._load(position, 0, 0)
        return self._finish(SHORT, stop)

    def beam(
        self,
        position: Position,
        stop: Callable[[], bool],
        width: int,
        bound: int,
        weights: np.ndarray = SHORT,
    ) -> int:
        """Search for a win with fewer than `bound` moves that send no card home."""
        self._load(position, width, bound)
        return self._finish(weights, stop)

    def _load(self, position: Position, width: int, bound: int) -> None:
        self.rows[0, : search.DEPTH + 1] = np.frombuffer(_packed(position), np.uint8)
        rules = position.rules
        self.state[: search.WIDTH] = 0
        self.state[search.WIDTH :] = width, rules.cells, rules.relaxed, rules.from_foundation, bound

    def _finish(self, weights: np.ndarray, stop: Callable[[], bool]) -> int:
        while (outcome := search.advance(*self._arrays, weights, SLICE)) == search.RUNNING and not stop():
            pass
        return outcome

    def steps(self) -> Sequence[Step]:
        """The way to the win just found, less the safe moves to the foundations."""
        steps, node = [], int(self.state[search.GOAL])
        while node:
            card, onto = self.rows[node, search.MOVED : search.ONTO + 1].tolist()
            steps.append(Step(DECK[card], DECK[onto] if onto < 52 else ("column", "cell", "home")[onto - 52]))
            node = int(self._links[node, search.PARENT_INT])
        return steps[::-1]


def _packed(position: Position) -> bytearray:
    row = bytearray([search.HOME]) * 52 + bytearray([search.TABLE]) * 12 + bytes(position.foundations) + bytes(3)
    for place, column in enumerate(position.columns, search.TOPS):
        for card in column:
            row[card], row[place] = row[place], card
    for place, held in enumerate(position.cells, search.HELD):
        if held is not None:
            row[held], row[place] = search.CELL, held
    return row
