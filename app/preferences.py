"""What the player can choose. A new setting is one more field here, and a control on the page that sends it."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from msgspec import Meta

# `referee` says only what it must. `warn` adds how the game stands, and `coach` rates the deal and offers help.
Level = Literal["referee", "warn", "coach"]


@dataclass
class Preferences:
    level: Level = "warn"
    speak: bool = False
    sounds: bool = True
    waves: bool = True  # a wave of the hand asks for a hint
    voice: Annotated[str, Meta(max_length=200)] = ""  # its name, or nothing for the system's own choice
    voice_speed: Annotated[float, Meta(ge=0.5, le=2)] = 1.0
    text_size: Literal["normal", "large", "largest"] = "normal"
    four_colours: bool = False  # on the diagram
    labels: bool = False  # every card in the picture is labelled


@dataclass
class Switches(Preferences):
    """All that a front end can set: the preferences, which are kept, and two switches that are not."""

    paused: bool = False
    winning_moves: bool = False


def includes(level: Level, other: Level) -> bool:
    """Return whether the one level gives at least as much help as the other."""
    return get_args(Level).index(level) >= get_args(Level).index(other)
