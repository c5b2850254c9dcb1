"""The commands that make the icon, and that it runs: shortcut and start.

OpenCV is loaded late, so that a second click is answered at once, and so that a failure to load it can be shown.
"""

import os
import sys
import time
import traceback
import urllib.request
from argparse import Namespace
from contextlib import suppress

from ..browser import open_in_browser, show_error
from ..errors import DONE, UserError, tell
from ..store import running
from .main import in_words

# In seconds.
START_PATIENCE = 120.0  # for which a second click waits for the program that the first one is starting
POLL = 0.2
ANSWER_PATIENCE = 5.0


def shortcut(options: Namespace) -> int:
    from ...engine.solver import compile_elsewhere, needs_compiling
    from ..shortcut import make_shortcuts, remove_shortcuts

    if options.remove:
        for line in [f"Removed {place}" for place in remove_shortcuts()] or ["There was no icon to remove."]:
            print(line)
        return DONE
    for place in make_shortcuts():
        print(f"Made {place}", flush=True)
    if needs_compiling():
        tell("Preparing the solver, so that the first hint need not wait. This can take a minute, and happens once.")
        compile_elsewhere()
    tell("Ready. Click the freecell-cam icon to play.")
    return DONE


def start(options: Namespace) -> int:
    if sys.stdout is None or sys.stderr is None:  # as under pythonw.exe
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    try:
        return _serve_or_show(options)
    except Exception as error:
        if not (options.no_browser or _has_terminal()):
            message = str(error) if isinstance(error, UserError) else in_words(error)
            details = "" if message else "".join(traceback.format_exception(error))
            show_error(message or "It has met a fault of its own. If you report it, include the lines below.", details)
        raise


def _serve_or_show(options: Namespace) -> int:
    """Serve the page, unless another program does so already or is about to."""
    deadline = time.monotonic() + START_PATIENCE
    while time.monotonic() < deadline:
        with running.claim() as is_first:
            if is_first:
                from .web import serve_for_icon

                return serve_for_icon(options)
        if address := running.announced_address():
            with suppress(OSError):  # it is just ending
                if not options.no_browser:
                    open_in_browser(_one_time_address(address))
                print(f"freecell-cam: It is running already, at {address}", file=sys.stderr)
                return DONE
        time.sleep(POLL)
    raise UserError("Another freecell-cam is running, but does not answer. End it, or restart the computer.")


def _one_time_address(address: str) -> str:
    """Ask the program that serves at that address for one that holds no token."""
    request = urllib.request.Request(address.replace("/?", "/page/ticket?"), method="POST")
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(request, timeout=ANSWER_PATIENCE) as response:
        return response.read().decode()


def _has_terminal() -> bool:
    """Return whether a person sees standard error. `isatty` would say so of Windows' NUL too, which has no size."""
    try:
        os.get_terminal_size(sys.stderr.fileno())
    except (OSError, ValueError):
        return False
    return True
