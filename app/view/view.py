"""Everything that is shown at one moment, as a plain value that can be written as JSON.

Cards are named as in board text (`TH`). Points are in card widths, on the table as the player sees it.
"""

from dataclasses import dataclass, field
from typing import Literal

from ..preferences import Switches

Point = tuple[float, float]
Tone = Literal["plain", "legal", "illegal", "hint", "lost", "unsure", "won"]
# `safe`: it can go home at no risk. The others are the referee's states of a card.
LabelState = Literal["sure", "safe", "doubtful", "unseen", "unread", "stray"]
Sound = Literal["", "legal", "illegal", "lost", "won"]


@dataclass(frozen=True)
class Banner:
    tone: Tone
    text: str
    detail: str = ""

    @property
    def in_full(self) -> str:
        return f"{self.text} {self.detail}"


@dataclass(frozen=True)
class Label:
    track_id: int
    at: Point  # the card's centre
    card: str | None
    state: LabelState
    text: str


@dataclass(frozen=True)
class Outline:
    """A column, a free cell or a foundation."""

    text: str
    at: Point  # the centre of its first card
    known: bool  # False while it is only proposed
    empty: bool
    lit: bool = False  # the banner speaks of it


@dataclass(frozen=True)
class Arrow:
    tone: Tone
    cards: tuple[Point, ...]  # the centres of the cards to frame
    to: Point | None = None  # None for a move that is done, and only framed


@dataclass(frozen=True)
class Scene:
    """What is drawn on the picture."""

    from_pixels: tuple[float, ...]  # the 3 × 3 homography from the picture to the table, row by row
    labels: tuple[Label, ...] = ()  # from far to near, so that a later card may cover an earlier one
    outlines: tuple[Outline, ...] = ()
    rings: tuple[Point, ...] = ()  # around what the banner speaks of
    destinations: tuple[Point, ...] = ()  # of the lifted cards
    arrow: Arrow | None = None


@dataclass(frozen=True)
class Pile:
    place: str  # "1" to "8", "a" to "d", or "h"
    text: str  # its number, letter or suit sign
    words: str  # "column 3", for a screen reader
    cards: tuple[str, ...]  # from buried to exposed; of a foundation, the top card alone
    target: bool = False  # the moving cards go here or have come here, or the banner speaks of it


@dataclass(frozen=True)
class Diagram:
    cells: tuple[Pile, ...]
    foundations: tuple[Pile, ...]  # in the table's order
    columns: tuple[Pile, ...]
    foundations_first: bool = False  # they lie to the left of the free cells
    moving: tuple[str, ...] = ()
    tone: Tone = "plain"  # of the moving cards


@dataclass(frozen=True)
class Line:
    tone: Tone
    text: str


@dataclass(frozen=True)
class Panel:
    """What stands beside the picture."""

    title: str
    diagram: Diagram | None = None
    clock: str = ""
    run_limit: tuple[str, ...] = ()
    outlook: Line | None = None
    moves: tuple[Line, ...] = ()  # the latest, oldest first
    plan: tuple[Line, ...] = ()  # the steps to come, when the player has asked for them


@dataclass(frozen=True)
class Figure:
    name: str
    value: str


@dataclass(frozen=True)
class Summary:
    game: str  # its name in the archive
    title: str
    figures: tuple[Figure, ...]
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Slide:
    """One step of a replay or of a solution."""

    title: str
    banner: Banner
    diagram: Diagram


@dataclass(frozen=True)
class Cue:
    """A sound to play, once for each number."""

    number: int = 0
    sound: Sound = ""


@dataclass(frozen=True)
class Speech:
    """Words to speak, once for each number. With no text, it only silences the voice."""

    number: int
    text: str
    interrupts: bool  # or else it follows whatever is still being spoken
    voice: str = ""  # its name, or nothing for the system's own choice
    speed: float = 1.0


@dataclass(frozen=True)
class View:
    banner: Banner
    scene: Scene | None = None
    panel: Panel | None = None
    summary: Summary | None = None
    phase: Literal["dealing", "playing", "over"] = "dealing"
    counted: int = 0  # the cards that have been read
    total: int = 52  # of the cards that must be read; 0 while none are counted
    notice: str = ""
    lesson: str = ""  # the rule that a first game is teaching
    waiting: str = ""  # tells of a game that has been asked for, and that waits for a camera
    cue: Cue = Cue()
    speech: Speech | None = None  # for as long as it takes to say
    offered: tuple[str, ...] = ()  # the actions that would do something now
    switches: Switches = field(default_factory=Switches)
