"""One thing to tell the player, with its written and its spoken words."""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from ...engine.moves import Move
from ...engine.position import Position
from ..view.view import Banner, Line

# The banner holds the first message that is true. A notice or a lesson shows from the moment at which it is said.
Slot = Literal["banner", "notice", "lesson"]


class Priority(IntEnum):
    ADVICE = 1  # waits until nothing else is being said
    NEWS = 2  # interrupts advice
    ANSWER = 3  # to something that the player has just done or asked; it never waits


@dataclass(frozen=True)
class Marks:
    """What the picture and the panel show with a banner."""

    move: Move | None = None
    is_done: bool = False  # that move has been made
    places: tuple[str, ...] = ()  # to light up
    plan: tuple[Line, ...] = ()
    imagined: Position | None = None  # the diagram shows this and the move, which the table does not


@dataclass(frozen=True)
class Message:
    """It is listed for as long as it is true. It is said once, or never if it stops being true before its turn."""

    written: Banner | None = None
    spoken: str = ""
    key: Hashable = None  # equal for messages that would repeat each other; by default it is the spoken words
    # To have a message said again at a later table, put `state.changes` in its key.
    priority: Priority = Priority.ADVICE
    delay: float = 0.0  # seconds for which it must be true before it is said
    is_lasting: bool = False  # it is spoken to its end, even if a move makes it untrue meanwhile
    topic: Hashable = None  # groups the messages about one matter; the narrator remembers the last that it said of each
    recurs: bool = False  # it may be said again once another of its topic has been
    is_relief: bool = False  # it tells that a trouble is over, so it is said only after another of its topic
    slot: Slot = "banner"
    marks: Marks = Marks()

    @property
    def identity(self) -> Hashable:
        return self.spoken if self.key is None else self.key


def notice(text: str, key: Hashable, priority: Priority = Priority.ADVICE, delay: float = 0.0) -> Message:
    """Return a message that is said, and is written beside the banner for a while."""
    return Message(Banner("plain", text), text, key, priority, delay, slot="notice")
