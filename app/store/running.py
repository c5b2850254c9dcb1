"""Where the running page is, so that a second click on the icon shows it and starts no other.

The program that holds `running.lock` keeps its address in `running.json`. The system lets the lock go when a program
is killed, so an address that was left behind is never believed.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from . import files

FORMAT = 1


@dataclass(frozen=True)
class _Stored:
    address: str


@contextmanager
def claim() -> Iterator[bool]:
    """Yield whether this is the first program to serve from the data folder. One program may claim twice."""
    with ExitStack() as stack:
        is_first = True
        try:
            files.data_folder().mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(files.data_folder() / "running.lock", blocking=False, is_singleton=True))
        except Timeout:
            is_first = False
        except OSError:
            pass  # a folder that cannot be written is told of when a game is saved
        else:
            _withdraw()
            stack.callback(_withdraw)
        yield is_first


def announce(address: str) -> None:
    """Say where the page is. The address holds the token, so only the user may read the file."""
    with suppress(OSError):
        files.write(_path(), FORMAT, {"address": address}, private=True)


def announced_address() -> str | None:
    return files.read(_path(), FORMAT, lambda stored: stored.address, _Stored)


def _withdraw() -> None:
    with suppress(OSError):
        _path().unlink(missing_ok=True)


def _path() -> Path:
    return files.data_folder() / "running.json"
