"""Writing files, so that none is ever half written and none that the user has is lost."""

import errno
import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from .errors import UserError, unwritable

RENAME_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5)  # seconds; together less than others wait for the store's lock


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


def rename(path: Path, target: Path) -> None:
    """Put the file in the target's place. Windows refuses for as long as a virus scanner or a reader holds either."""
    for pause in RENAME_PAUSES:
        with suppress(PermissionError):
            os.replace(path, target)
            return
        time.sleep(pause)
    os.replace(path, target)


class Draft:
    """A draft says where to write a file, so that an older one stays as it is until the new one is whole.

    Its name is the file's with `ending` added. With none, it takes a free name that keeps the file's own ending, from
    which a video's writer tells the format; and a new file, a device or a pipe is written in place.
    """

    def __init__(self, name: str | Path, ending: str = "") -> None:
        self.target = Path(os.path.realpath(name))
        self.path = Path(f"{self.target}{ending}")
        self.is_file = not _is_special(self.target)
        if os.path.isfile(self.target) and not ending:
            if not os.access(self.target, os.W_OK):
                raise unwritable(name, OSError(errno.EACCES, "it is read-only"))
            paths = (self.target.with_stem(f"{self.target.stem}.partial-{number}") for number in count(1))
            self.path = next(path for path in paths if not os.path.lexists(path))

    def write(self, data: bytes, private: bool = False) -> None:
        """Write the whole file, or raise OSError. A `private` one can be read by its owner alone."""
        self.discard()  # one that was left behind would keep its own mode
        try:
            with open(self.path, "wb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
                file.write(data)
                file.flush()
                if self.is_file:
                    os.fsync(file.fileno())
            self.finish(keep_mode=not private)
        except BaseException:
            self.discard()
            raise

    def finish(self, keep_mode: bool = True) -> None:
        if self.path != self.target:
            if keep_mode and self.target.is_file():
                shutil.copymode(self.target, self.path)
            rename(self.path, self.target)

    def discard(self) -> None:
        if os.path.isfile(self.path):
            self.path.unlink()


def _is_special(path: Path) -> bool:
    """Return whether the path names a device, a pipe or a folder."""
    return os.path.exists(path) and not os.path.isfile(path)
