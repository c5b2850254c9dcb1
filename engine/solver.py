"""Verdicts and solutions."""

from __future__ import annotations

import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from numbers import Real
from pickle import UnpicklingError
from typing import TYPE_CHECKING, Literal

from .cards import checked
from .moves import HOME, Move
from .position import Position
from .safe_moves import with_safe_moves

if TYPE_CHECKING:
    from .workspace import Workspace

Verdict = Literal["winnable", "lost", "unknown"]
Checkpoint = Callable[[], None]  # called every few milliseconds; it abandons the work by raising an exception
PATIENCE = 10.0  # seconds to look for a first solution when no time is given
BEAM_WIDTHS = (20, 120, 1200, 15000)  # together they take most of a second
WIDEST_BEAM = 50000  # about fills the workspace

_threads = threading.local()


@dataclass(frozen=True)
class Solution:
    verdict: Verdict  # "lost" is proved; "unknown" ran out of time or memory
    moves: tuple[Move, ...]
    seconds: float  # of search alone


def solve(position: Position, seconds: float | None = None) -> Solution:
    """Return the first solution found or, given `seconds`, the shortest found in that time."""
    checked(position, Position, "What is to be solved")
    if seconds is not None and not (isinstance(seconds, Real) and float(seconds) >= 0):
        raise ValueError(f"`seconds` must be a number from 0 up, or None; not {seconds!r}.")
    workspace()
    deadline = time.perf_counter() + (PATIENCE if seconds is None else seconds)
    widths = () if seconds is None else (*BEAM_WIDTHS, WIDEST_BEAM)
    return list(solutions(position, widths, lambda: time.perf_counter() > deadline))[-1]


def solutions(position: Position, widths: tuple[int, ...], stop: Callable[[], bool]) -> Iterator[Solution]:
    """Yield the verdict, and then the best solution so far after a beam search of each width."""
    from . import search

    space = workspace()
    began = time.perf_counter()
    outcome = space.first(position, stop)
    spent = time.perf_counter() - began
    if outcome != search.WON:
        yield Solution("lost" if outcome == search.EXHAUSTED else "unknown", (), spent)
        return
    best = with_safe_moves(position, space.steps())
    yield Solution("winnable", best, spent)
    for width in widths:
        detours = len(best) - (52 - len(position.pile(HOME)))
        if not detours or stop():
            return
        if space.beam(position, stop, width, detours) == search.WON:
            best = min(best, with_safe_moves(position, space.steps()), key=len)
        yield Solution("winnable", best, time.perf_counter() - began)


def verdict_of(position: Position, stop: Callable[[], bool]) -> Verdict:
    """Return the verdict alone, which is much quicker than spelling out a solution."""
    from . import search

    outcome = workspace().first(position, stop)
    return "winnable" if outcome == search.WON else "lost" if outcome == search.EXHAUSTED else "unknown"


def carry_on() -> None:
    """Let a search go on. A caller that may lose interest passes a checkpoint of its own, which raises an exception."""


def effort_limit(slices: int, checkpoint: Checkpoint = carry_on) -> Callable[[], bool]:
    """Return a `stop` that ends a search after so many slices of work, so that every machine gives the same answer."""
    done = count()

    def stop() -> bool:
        checkpoint()
        return next(done) >= slices

    return stop


def workspace() -> Workspace:
    """Return this thread's workspace. numba is loaded only here, since most commands never search."""
    if not hasattr(_threads, "workspace"):
        from . import search, search_cache
        from .workspace import Workspace

        try:
            _threads.workspace = Workspace()
        except (EOFError, UnpicklingError):  # a power cut has left a file of the cache incomplete
            search_cache.clear(search.advance)
            _threads.workspace = Workspace()
    return _threads.workspace


def needs_compiling() -> bool:
    """Return whether the search could be cached but is not. If it is cached, this loads it."""
    from . import search, search_cache

    return bool(search.advance.stats.cache_path) and search_cache.would_compile(workspace)


@cache
def compile_elsewhere() -> None:
    """Fill numba's cache from another process. Compiling holds the interpreter's lock for a second at a time."""
    if needs_compiling():
        code = f"from {__name__} import workspace; workspace()"
        subprocess.run([sys.executable, "-P", "-c", code], capture_output=True)
