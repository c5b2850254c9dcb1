"""Writing the files that the user names, without losing any that they have."""

import errno
import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from .errors import UserError, unwritable


def identity(name: str | Path) -> object:
    """Return a value that is equal for all names of one file, links included, even if it does not exist yet."""
    try:
        status = os.stat(name)
    except OSError:
        return os.path.normcase(os.path.realpath(name))
    return status.st_dev, status.st_ino


def refuse_overwrites(inputs: Iterable[str | None], outputs: Iterable[str | None]) -> None:
    """Raise UserError if an output is an input or another output. None and `-` name no file."""
    taken = {identity(name): "is an input" for name in inputs if name and name != "-"}
    for name in outputs:
        if name and name != "-" and not _is_special(Path(name)):
            if identity(name) in taken:
                raise UserError(f"{name} {taken[identity(name)]}, and would be overwritten. Choose another name.")
            taken[identity(name)] = "is named for two outputs"


class Draft:
    """A draft says where to write an output, so that an older file stays as it is until the new one is whole."""

    def __init__(self, name: str | Path) -> None:
        self.target = self.path = Path(os.path.realpath(name))
        self.is_file = not _is_special(self.target)
        try:
            if self.target.is_file():
                if not os.access(self.target, os.W_OK):
                    raise OSError(errno.EACCES, "it is read-only")
                paths = (self.target.with_stem(f"{self.target.stem}.partial-{number}") for number in count(1))
                self.path = next(path for path in paths if not os.path.lexists(path))
        except OSError as error:
            raise unwritable(name, error) from None

    def finish(self) -> None:
        if self.path != self.target:
            self.path.chmod(self.target.stat().st_mode)
            self.path.replace(self.target)

    def discard(self) -> None:
        if self.is_file and os.path.isfile(self.path):
            self.path.unlink()


def _is_special(path: Path) -> bool:
    """Return whether the path names a device, a pipe or a folder."""
    return os.path.exists(path) and not os.path.isfile(path)
