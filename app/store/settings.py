"""The choices that are remembered. The file holds only those that the player has made."""

from dataclasses import dataclass
from typing import Any

import msgspec

from ...engine.rules import STANDARD, Rules
from ..preferences import Preferences
from . import files

FORMAT = 2


@dataclass
class Settings(Preferences):
    camera: str = ""  # its name, since numbers change when cameras are plugged in
    rules: Rules = STANDARD  # as last chosen on the page

    @classmethod
    def load(cls, speaks_by_default: bool = False) -> "Settings":
        chosen = files.read(files.data_folder() / "settings.json", FORMAT, _choices) or {}
        return msgspec.convert({"speak": speaks_by_default} | chosen, cls)

    def change(self, **values: Any) -> str:
        """Put these values in force and save them alone, so that what another program has saved is kept.

        Return a warning if they could not be saved.
        """
        vars(self).update(values)
        path, changed = files.data_folder() / "settings.json", msgspec.to_builtins(values)
        try:
            files.update(path, FORMAT, lambda chosen: (chosen or {}) | changed, build=_choices)
        except OSError as error:
            return f"That holds until I am closed, but it could not be saved ({files.cause_of(error)})."
        return ""


class _Format1(msgspec.Struct):
    muted: bool = False  # silenced the voice as well as the sounds
    outlook: bool = True


def _choices(saved: dict[str, Any]) -> dict[str, Any]:
    """Return the file's choices in today's form. Raise ValidationError if one has a wrong value."""
    choices = {name: value for name, value in saved.items() if name in vars(Settings()) and value is not None}
    if saved["format"] == 1:
        old = msgspec.convert(saved, _Format1)
        choices |= {"sounds": False, "speak": False} if old.muted else {}
        choices |= {} if old.outlook else {"level": "referee"}
    msgspec.convert(choices, Settings)
    return choices
