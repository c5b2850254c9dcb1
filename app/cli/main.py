"""The command line's start, and the one place where faults become messages."""

import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from ..errors import BAD_INPUT, DONE, UserError, tell
from .grammar import parse

CRASHED, INTERRUPTED = 70, 130  # exit statuses; Python's own for a crash is 1, which here means a clean "no"
# OpenCV reads these when it is imported.
OPENCV_SETTINGS = {
    "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS": "0",  # or Windows takes many seconds to open a camera
    "OPENCV_LOG_LEVEL": "SILENT",  # its messages would show a stream's password
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
}
# How the libraries that do not raise MemoryError say the same.
OUT_OF_MEMORY = ("Insufficient memory", "bad_alloc", "Failed to allocate", "failed to map segment", "start new thread")
SYSTEM_LIBRARIES = ("libGL", "libglib", "libgthread", "libxcb")
# How Python and numba's compiler say that Windows cannot load a library.
WINDOWS_LIBRARIES = ("DLL load failed", "llvmlite.dll")


def main(arguments: Sequence[str] | None = None) -> int:
    for name, value in OPENCV_SETTINGS.items():
        os.environ.setdefault(name, value)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # suit signs, even in a Windows pipe
    try:
        return _run(list(sys.argv[1:] if arguments is None else arguments))
    except UserError as error:
        tell(error)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        _drop_output()
        return DONE
    except Exception as error:
        if not (message := in_words(error)):
            traceback.print_exc()
            return CRASHED
        tell(message)
    return BAD_INPUT


def _run(words: list[str]) -> int:
    try:
        options = parse(words)
        # Imported only now, so that the quick commands never load OpenCV.
        return int(getattr(import_module(f"freecell_cam.app.cli.{options.module}"), options.command)(options))
    finally:
        _flush_output()


def _flush_output() -> None:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        _drop_output()
        raise UserError(f"The output can't be written ({error.strerror}). Send it somewhere else.") from None


def _drop_output() -> None:
    """Discard what is unwritten, which Python would otherwise try to write as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def in_words(error: Exception) -> str | None:
    """Return the message for a fault of the machine, or None for one of this program's own."""
    if isinstance(error, MemoryError) or any(words in str(error) for words in OUT_OF_MEMORY):
        return "There is too little memory. Close other programs, or use a smaller picture."
    if isinstance(error, ImportError) and any(library in str(error) for library in SYSTEM_LIBRARIES):
        return "OpenCV lacks a system library. On Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0"
    if isinstance(error, ImportError | OSError) and any(words in str(error) for words in WINDOWS_LIBRARIES):
        return (
            "Windows can't load a library, most likely for want of the C++ runtime. "
            "Install Microsoft's Visual C++ Redistributable: https://aka.ms/vs/17/release/vc_redist.x64.exe"
        )
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'The output'} can't be used ({error.strerror}). Check it, or choose another place."
    return None
