"""Keeping the computer and its screen awake while the player's hands are on the cards and not on the keys."""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# Each holds off sleep for as long as the command that is given to it runs.
LINUX_INHIBITORS = (
    ("gnome-session-inhibit", "--inhibit", "idle:suspend"),
    ("kde-inhibit", "--power", "--screenSaver", "--"),
    ("systemd-inhibit", "--what=idle", "--why=A game of FreeCell"),
)
_CONTINUOUS, _SYSTEM_REQUIRED, _DISPLAY_REQUIRED = 0x80000000, 0x1, 0x2


@contextmanager
def kept_awake() -> Iterator[None]:
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetThreadExecutionState(_CONTINUOUS | _SYSTEM_REQUIRED | _DISPLAY_REQUIRED)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetThreadExecutionState(_CONTINUOUS)
    elif command := _inhibitor():
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, process_group=0) as inhibitor:
            try:
                yield
            finally:
                with suppress(ProcessLookupError, PermissionError):  # it has ended by itself
                    os.killpg(inhibitor.pid, signal.SIGKILL)
    else:
        yield


def _inhibitor() -> tuple[str, ...]:
    """Return a command that holds off sleep. It watches this process, so it ends even if the process is killed."""
    if shutil.which("caffeinate"):
        return "caffeinate", "-di", "-w", str(os.getpid())
    wait = ("tail", f"--pid={os.getpid()}", "-f", os.devnull)
    return next(((*command, *wait) for command in LINUX_INHIBITORS if shutil.which(command[0])), ())
