"""Telling a person at a terminal why the first search after an install is slow."""

import sys
from functools import cache

from ...engine.solver import needs_compiling
from ..errors import tell


@cache
def announce_compiling() -> None:
    """Call this before a search. It looks only once, however many searches follow."""
    if sys.stderr.isatty() and needs_compiling():
        tell("Preparing the solver. This can take a minute, and happens only once.")
