"""The commands that make the icon, and that it runs: shortcut and start.

OpenCV is loaded late, so that a second click is answered at once, and so that a failure to load it can be shown.
"""

import os
import sys
import time
import traceback
import webbrowser
from argparse import Namespace

from ..browser import show_error
from ..errors import DONE, UserError, tell
from ..store import running
from .main import in_words

# In seconds.
START_PATIENCE = 120.0  # for which a second click waits for the program that the first one is starting
POLL = 0.2


def shortcut(options: Namespace) -> int:
    from ...engine.solver import compile_elsewhere
    from ..shortcut import make_shortcuts, remove_shortcuts

    if options.remove:
        for line in [f"Removed {place}" for place in remove_shortcuts()] or ["There was no icon to remove."]:
            print(line)
        return DONE
    for place in make_shortcuts():
        print(f"Made {place}", flush=True)
    tell("Preparing the solver, so that the first hint need not wait. This can take a minute, and happens only once.")
    compile_elsewhere()
    tell("Ready. Click the freecell-cam icon to play.")
    return DONE


def start(options: Namespace) -> int:
    if sys.stdout is None or sys.stderr is None:  # as under pythonw.exe
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    try:
        return _serve_or_show(options)
    except Exception as error:
        if not (options.no_browser or sys.stderr.isatty()):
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
            print(f"freecell-cam: It is running already, at {address}", file=sys.stderr)
            if not options.no_browser:
                webbrowser.open(address)
            return DONE
        time.sleep(POLL)
    raise UserError("Another freecell-cam is running, but does not answer. End it, or restart the computer.")
