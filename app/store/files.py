"""Versioned JSON files that are never half written, and never lost by being overwritten."""

import json
import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import platformdirs

from ..errors import tell

Stored = TypeVar("Stored")
LOCK_PATIENCE = 2.0  # seconds; another program holds the lock for one write
PARTIAL_FILES = ("*.json.partial", "settings.*.partial", "games/*.partial", "*/*.json.partial", "*/*/reading.*.partial")
_FIRST_FIELD = re.compile(r'\{\s*"format": (\d+),')


class _Versioned(msgspec.Struct):
    format: int


def data_folder() -> Path:
    return Path(os.environ.get("FREECELL_CAM_DATA") or platformdirs.user_data_dir("freecell-cam", appauthor=False))


def lock() -> AbstractContextManager[object]:
    """Held by whoever writes in the data folder. It may be taken twice, and a killed program lets it go."""
    return _lock_of(data_folder())


@cache
def _lock_of(folder: Path) -> AbstractContextManager[object]:
    from filelock import FileLock  # slow to import, and reading needs none

    return FileLock(folder / ".lock", timeout=LOCK_PATIENCE)


def write(path: Path, version: int, fields: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    with lock():
        try:
            with partial.open("w", encoding="utf-8") as file:
                file.write(json.dumps({"format": version} | fields, indent=1))
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def remove_partial_files() -> None:
    """Those that a killed program has left. While the lock is held, nobody is writing one."""
    with suppress(OSError):
        if partials := [path for pattern in PARTIAL_FILES for path in data_folder().glob(pattern)]:
            with lock():
                for path in partials:
                    path.unlink(missing_ok=True)


def _version_of(text: str) -> int:
    """It is written first, which spares going through the whole of a long file twice."""
    first = _FIRST_FIELD.match(text)
    return int(first[1]) if first else msgspec.json.decode(text, type=_Versioned).format


def read(path: Path, version: int, build: Callable[[Any], Stored], schema: Any = dict) -> Stored | None:
    """What `build` makes of the file's fields, which must fit `schema`.

    None if the file is not there or cannot be used. One that cannot be used is set aside, with a message.
    """
    try:
        text = path.read_bytes().decode("utf-8-sig")
        if _version_of(text) <= version:
            return build(msgspec.json.decode(text, type=schema))
        fault = "is from a newer freecell-cam"
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError, msgspec.DecodeError):
        fault = "is damaged"
    aside = next(name for n in count(1) if not (name := path.with_name(f"{path.name}.set-aside-{n}")).exists())
    try:
        path.rename(aside)
        tell(f"{path} {fault}. It is kept as {aside.name}.")
    except OSError:
        tell(f"{path} {fault}, and is left out.")
    return None
