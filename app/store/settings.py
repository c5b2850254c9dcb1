"""The choices that are remembered."""

from contextlib import suppress
from dataclasses import asdict, dataclass

from ...engine.rules import STANDARD, Rules
from . import files

FORMAT = 1  # `speak` and `rules` came later; a program that does not know them can still read the file


@dataclass
class Settings:
    camera: str = ""  # its name, since numbers change when cameras are plugged in
    muted: bool = False
    outlook: bool = True
    speak: bool = False
    rules: Rules = STANDARD  # as last chosen on the page

    @classmethod
    def load(cls) -> "Settings":
        return files.read(files.data_folder() / "settings.json", FORMAT, lambda settings: settings, cls) or cls()

    def save(self) -> None:
        with suppress(OSError):  # saving the game warns about such a disk
            files.write(files.data_folder() / "settings.json", FORMAT, asdict(self))
