"""The choices that are remembered."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from . import files

FORMAT = 1


@dataclass
class Settings:
    camera: str = ""  # its name, since numbers change when cameras are plugged in
    muted: bool = False
    outlook: bool = True

    @classmethod
    def load(cls) -> "Settings":
        return files.read(files.data_folder() / "settings.json", FORMAT, cls._of) or cls()

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> "Settings":
        return cls(str(fields["camera"]), bool(fields["muted"]), bool(fields["outlook"]))

    def save(self) -> None:
        with suppress(OSError):  # saving the game warns about such a disk
            files.write(files.data_folder() / "settings.json", FORMAT, asdict(self))
