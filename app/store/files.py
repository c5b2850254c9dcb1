"""The files of the data folder, which are never half written and never lost by being overwritten."""

import json
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import platformdirs

from ..errors import tell
from ..outputs import Draft, rename

Stored = TypeVar("Stored")
LOCK_PATIENCE = 2.0  # seconds; another program holds the lock for one write
PARTIAL = ".partial"  # ends the name of a file that is being written
_PARTIAL_FILES = ("*.json", "*.pem", "*/*.json", "*/*/*.json")
DAMAGED, NEWER = "is damaged", "is from a newer freecell-cam"
_locks: dict[Path, AbstractContextManager[object]] = {}  # by their data folders
_notices: dict[Path, str] = {}  # by the file that each is about


class _Versioned(msgspec.Struct):
    format: int


def data_folder() -> Path:
    return Path(os.environ.get("FREECELL_CAM_DATA") or platformdirs.user_data_dir("freecell-cam", appauthor=False))


def lock() -> AbstractContextManager[object]:
    """Return the lock that every writer holds. A thread may take it twice, and a killed program lets it go."""
    if (folder := data_folder()) not in _locks:
        from filelock import FileLock  # slow to import, and reading needs none

        # Threads that arrive here together must end up with the same lock, or one could wait for itself.
        _locks.setdefault(folder, FileLock(folder / ".lock", timeout=LOCK_PATIENCE))
    return _locks[folder]


def read(path: Path, version: int, build: Callable[[Any], Stored], schema: Any = dict) -> Stored | None:
    """Return what `build` makes of the file's fields, which must fit `schema`, or None if there are none to use.

    A damaged or newer file is set aside. One that cannot be read just now stays as it is. Both give a notice.
    """
    try:
        return read_or_raise(path, version, build, schema)
    except OSError as error:
        _give_notice(path, f"can't be used just now ({cause_of(error)}), and is left as it is.")
        return None


def read_or_raise(path: Path, version: int, build: Callable[[Any], Stored], schema: Any = dict) -> Stored | None:
    """Do as `read` does, for a caller that will replace the file: None means that nothing is in the way.

    Raise OSError if the file is there, but can be neither read nor set aside.
    """
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    _notices.pop(path, None)
    try:
        return parsed(data.decode("utf-8-sig"), version, build, schema)
    except ValueError as error:
        fault = NEWER if error.args == (NEWER,) else DAMAGED
    with lock():
        if not path.exists() or path.read_bytes() != data:  # another program has dealt with it meanwhile
            return read_or_raise(path, version, build, schema)
        set_aside(path, fault)
    return None


def parsed(text: str, version: int, build: Callable[[Any], Stored], schema: Any = dict) -> Stored:
    """Return what `build` makes of a file's text. Raise ValueError with `DAMAGED` or `NEWER` if it is of no use."""
    try:
        if msgspec.json.decode(text, type=_Versioned).format <= version:
            return build(msgspec.json.decode(text, type=schema))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, msgspec.DecodeError):
        raise ValueError(DAMAGED) from None
    raise ValueError(NEWER)


def update(
    path: Path,
    version: int,
    change: Callable[[Any], dict[str, Any]],
    schema: Any = dict,
    private: bool = False,
    build: Callable[[Any], Any] = lambda saved: saved,
) -> None:
    """Read, change and write a file under the lock, so that what other programs have saved in it is kept.

    `change` is given what `build` makes of the file's content, or None if there is none, and returns the new fields.
    Raise OSError, and leave the file as it is, if it cannot be read or written.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with lock():
        write(path, version, change(read_or_raise(path, version, build, schema)), private)


def write(path: Path, version: int, fields: dict[str, Any], private: bool = False) -> None:
    write_bytes(path, json.dumps({"format": version} | fields, indent=1).encode(), private)


def write_bytes(path: Path, data: bytes, private: bool = False) -> None:
    """Replace the file in one step. A `private` one can be read by its owner alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with lock():
        Draft(path, PARTIAL).write(data, private)


def set_aside(path: Path, fault: str) -> None:
    """Rename a file that is `DAMAGED` or `NEWER`, and give a notice. Raise OSError if it cannot be renamed."""
    with lock():
        aside = next(name for n in count(1) if not (name := path.with_name(f"{path.name}.set-aside-{n}")).exists())
        rename(path, aside)
    _give_notice(path, f"{fault}. It is kept as {aside.name}.", about=aside)


def notices() -> list[str]:
    """Return a sentence for each file that this program has set aside or cannot read, for a page to show."""
    return [text for path, text in _notices.copy().items() if path.is_relative_to(data_folder())]


def cause_of(error: OSError) -> str:
    """Return the system's words for the error. The lock's timeout has none."""
    return error.strerror or "another program holds it"


def remove_partial_files() -> None:
    """Remove what a killed program has left half written. While the lock is held, nobody is writing such a file."""
    with suppress(OSError):
        if partials := [path for pattern in _PARTIAL_FILES for path in data_folder().glob(pattern + PARTIAL)]:
            with lock():
                for path in partials:
                    path.unlink(missing_ok=True)


def _give_notice(path: Path, predicate: str, about: Path | None = None) -> None:
    """Tell of a fault once, however often the file is read."""
    text = f"The saved file {path.name} {predicate}".encode(errors="replace").decode()  # a name may not be UTF-8
    if _notices.get(about or path) != text:
        _notices[about or path] = text
        tell(f"{path} {predicate}")
