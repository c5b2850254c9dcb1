"""Keeping the compiled search between runs, since compiling it takes about half a minute."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import event


def compiled_once(function: Callable[..., Any], **options: object) -> Any:
    """Return `numba.njit` of the function, cached in the user's own folder.

    numba would choose the package's folder, which uv, pipx and the Windows installer delete at each upgrade.
    """
    chosen = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = chosen or platformdirs.user_cache_dir("freecell-cam", appauthor=False)
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither that folder nor the package's can be written
        return numba.njit(**options)(function)
    finally:
        numba.config.CACHE_DIR = chosen


def would_compile(job: Callable[[], object]) -> bool:
    """Run the job until it ends or numba starts to compile for it, and return whether numba did.

    Only numba can tell whether its cache fits this source, this processor, and its own version and Python's.
    """
    try:
        with event.install_listener("numba:compile", _Veto()):
            job()
    except _NotCached:
        return True
    return False


def clear(function: Any) -> None:
    """Delete what is cached for that compiled function and its neighbours."""
    for path in Path(function.stats.cache_path).glob("*.nb[ci]"):
        path.unlink(missing_ok=True)


class _NotCached(Exception):
    pass


class _Veto(event.Listener):
    """Stops each compilation that is begun on the thread which made it."""

    def __init__(self) -> None:
        self._thread = threading.current_thread()

    def on_start(self, event: object) -> None:
        if threading.current_thread() is self._thread:
            raise _NotCached

    def on_end(self, event: object) -> None:
        pass
