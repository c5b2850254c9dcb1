"""The choices that are remembered."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from ...engine.rules import STANDARD, Rules
from . import files

FORMAT = 1  # `speak`, `rules` and `waves` are optional; a program that does not know them can still read the file


@dataclass
class Settings:
    camera: str = ""  # its name, since numbers change when cameras are plugged in
    muted: bool = False  # silences the voice as well as the sounds
    outlook: bool = True
    speak: bool | None = None  # None until the player has chosen
    rules: Rules = STANDARD  # as last chosen on the page
    waves: bool = True  # a wave of the hand asks for a hint

    @classmethod
    def load(cls) -> "Settings":
        return files.read(files.data_folder() / "settings.json", FORMAT, lambda settings: settings, cls) or cls()

    def speak_this_run(self, is_asked: bool, by_default: bool = False) -> None:
        """Turn speech on, unsaved, if the command line asks for it or by default if the player has never chosen."""
        if is_asked or (by_default and self.speak is None):
            self.speak = True

    def change(self, **values: Any) -> str:
        """Put these values in force and save them alone, so that what another program has saved is kept.

        Return a warning if they could not be saved.
        """

        def changed(saved: Settings | None) -> dict[str, Any]:
            fields = asdict(replace(saved or Settings(), **values))
            return {name: value for name, value in fields.items() if value is not None}

        vars(self).update(values)
        try:
            files.update(files.data_folder() / "settings.json", FORMAT, changed, Settings)
        except OSError as error:
            return f"That holds until I am closed, but it could not be saved ({files.cause_of(error)})."
        return ""
