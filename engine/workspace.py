"""The memory of the compiled search, and the way from a position into it and back out."""

import struct
from collections.abc import Callable, Sequence
from itertools import cycle

import numpy as np

from . import search
from .cards import DECK
from .plans import Step
from .position import Position
from .weights import BEAM, GREEDY

MOST_STATES = 2_400_000  # 250 MB of nodes beside a 34 MB table; only what is used is resident
SLICE = 4000  # expansions between looks at the clock: a few milliseconds

# A greedy search that has not won soon has mostly dug itself a hole, and other weights dig elsewhere.
# So before the complete search come short ones, of these many expansions, which take the sets of weights in turn.
SPRINTS = (130,) * 4 + (400,) * 6 + (1500,) * 5 + (6000,) * 2
RESCUE_BEAMS = (10, 60, 400, 1500)  # widths; a beam gets through the narrow starts that defeat every sprint
_SPRINTS = list(zip(cycle(GREEDY), SPRINTS))
_STATE = struct.Struct(f"{8 * search.WIDTH}x5q")  # zeros, and then the five settings from WIDTH on
# The complete search will mostly have to look at every state, so it leaps nowhere and queues no node twice.
_THOROUGH = np.where(np.arange(GREEDY.shape[1]) == search.LEAP, search.SCORES, GREEDY[1])


class Workspace:
    """A workspace serves one search at a time."""

    def __init__(self, most_states: int = MOST_STATES) -> None:
        self.rows = np.empty((most_states, search.ROW_BYTES), np.uint8)
        self.state = np.zeros(search.BOUND + 1, np.int64)
        self._links = self.rows.view(np.int32)
        self._first_row, self._state_bytes = self.rows[0, : search.DEPTH + 1].data, self.state.data
        self._loaded: tuple[Position | None, bytearray] = None, bytearray()
        self._arrays = (
            self.rows,
            self.rows.view(np.int16),
            self._links,
            self.rows.view(np.int64),
            np.empty(max(4096, 1 << (most_states * 4 // 3).bit_length()), np.int64),
            np.empty(search.TALLY + search.SCORES, np.int32),
            np.empty(search.MOST_CHILDREN + 52, np.int64),
            self.state,
        )
        # Compile both searches now, off any clock.
        self.sprint(Position.deal(1), GREEDY[0], 0)
        self.beam(Position.deal(1), lambda: True, 1, 1)

    @property
    def states(self) -> int:
        return int(self.state[search.COUNT])

    def first(self, position: Position, stop: Callable[[], bool]) -> int:
        """Search for any win, until there is an outcome or `stop()`."""
        for weights, expansions in _SPRINTS:
            if (outcome := self.sprint(position, weights, expansions)) != search.RUNNING or stop():
                return outcome
        for width in RESCUE_BEAMS:
            if self.beam(position, stop, width, search.LEVELS) == search.WON:
                return search.WON
        self._load(position, 0, 0)
        return self._finish(search.advance, _THOROUGH, stop)

    def sprint(self, position: Position, weights: np.ndarray, expansions: int) -> int:
        self._load(position, 0, 0)
        return search.advance(*self._arrays, weights, expansions)

    def beam(
        self, position: Position, stop: Callable[[], bool], width: int, bound: int, weights: np.ndarray = BEAM
    ) -> int:
        """Search for a win with fewer than `bound` moves that send no card home."""
        self._load(position, width, bound)
        return self._finish(search.advance_beam, weights, stop)

    def _load(self, position: Position, width: int, bound: int) -> None:
        # Through plain buffers: numpy's own slicing would take a twentieth of an easy deal's time.
        if position is not self._loaded[0]:
            self._loaded = position, _packed(position)
        self._first_row[:] = self._loaded[1]
        rules = position.rules
        _STATE.pack_into(self._state_bytes, 0, width, rules.cells, rules.relaxed, rules.from_foundation, bound)

    def _finish(self, advance: Callable[..., int], weights: np.ndarray, stop: Callable[[], bool]) -> int:
        while (outcome := advance(*self._arrays, weights, SLICE)) == search.RUNNING and not stop():
            pass
        return outcome

    def path(self) -> list[int]:
        """Return the nodes on the way to the win just found, after the first."""
        nodes = [int(self.state[search.GOAL])]
        while nodes[-1]:
            nodes.append(int(self._links[nodes[-1], search.PARENT_INT]))
        return nodes[-2::-1] if len(nodes) > 1 else []

    def steps(self) -> Sequence[Step]:
        """Return the moves of the win just found, less the safe ones to the foundations."""
        return [
            Step(DECK[card], DECK[onto] if onto < 52 else ("column", "cell", "home")[onto - 52])
            for card, onto in self.rows[self.path(), search.MOVED : search.ONTO + 1].tolist()
        ]


def _packed(position: Position) -> bytearray:
    row = bytearray([search.HOME]) * 52 + bytearray([search.TABLE]) * 12 + bytes(position.foundations) + bytes(3)
    for place, column in enumerate(position.columns, search.TOPS):
        for card in column:
            row[card], row[place] = row[place], card
    for place, held in enumerate(position.cells, search.HELD):
        if held is not None:
            row[held], row[place] = search.CELL, held
    return row
