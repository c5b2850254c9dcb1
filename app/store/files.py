"""Versioned JSON files that are never half written, and never lost by being overwritten."""

import json
import os
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from ..errors import tell

Stored = TypeVar("Stored")


def data_folder() -> Path:
    return Path(os.environ.get("FREECELL_CAM_DATA") or platformdirs.user_data_dir("freecell-cam", appauthor=False))


def write(path: Path, version: int, fields: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}.partial")
    try:
        with partial.open("w", encoding="utf-8") as file:
            json.dump({"format": version} | fields, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read(path: Path, version: int, build: Callable[[dict[str, Any]], Stored]) -> Stored | None:
    """None if the file is not there or cannot be used. One that cannot be used is set aside, with a message."""
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] <= version:
            return build(fields)
        fault = "is from a newer freecell-cam"
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        fault = "is damaged"
    aside = next(name for n in count(1) if not (name := path.with_name(f"{path.name}.set-aside-{n}")).exists())
    try:
        path.rename(aside)
        tell(f"{path} {fault}. It is kept as {aside.name}.")
    except OSError:
        tell(f"{path} {fault}, and is left out.")
    return None
