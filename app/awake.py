"""Keeping the screen on while the player's hands are on the cards and not on the keys."""

import ctypes
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Each holds the screen for as long as `cat` runs, and `cat` ends when this program does, even by a kill.
INHIBITORS = (
    ("caffeinate", "-d"),
    ("gnome-session-inhibit", "--inhibit", "idle"),
    ("kde-inhibit", "--screenSaver"),
    ("systemd-inhibit", "--what=idle", "--why=A game of FreeCell"),
)
_CONTINUOUS, _DISPLAY_REQUIRED = 0x80000000, 0x2


@contextmanager
def screen_awake() -> Iterator[None]:
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetThreadExecutionState(_CONTINUOUS | _DISPLAY_REQUIRED)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetThreadExecutionState(_CONTINUOUS)
    elif command := next((command for command in INHIBITORS if shutil.which(command[0])), None):
        with subprocess.Popen(
            (*command, "cat"), stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ):
            yield
    else:
        yield
