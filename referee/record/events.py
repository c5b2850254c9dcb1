"""The events of a game's record. They hold cards and places, and never a sentence.

They are saved just as they are declared here, so a changed tag or field is a new format of the saved games.
docs/architecture.md lists the steps for a new kind.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ...engine.cards import Card
from ...engine.moves import Move
from ...engine.position import Position

Seconds = Annotated[float, Meta(ge=0, le=1e9)]
HelpKind = Literal["hint", "nudge", "winning-moves", "variation"]


class _Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="event"):
    time: Seconds = 0.0  # on the game's clock


class Moved(_Event, frozen=True, tag="moved"):
    move: Move


class Tidied(_Event, frozen=True, tag="tidied"):
    """The same table now has its cards in other free cells, or its columns under other numbers."""

    position: Position


class Fouled(_Event, frozen=True, tag="fouled"):
    """An illegal move, which leaves the game as it was. It is the game's warning until the table changes again."""

    move: Move
    rule: str
    foundation: Annotated[int, Meta(ge=0, le=3)] | None = None  # the suit of the foundation that the card was laid on
    swapped_with: Card | None = None  # the card that has taken the moved one's place


class PutBack(_Event, frozen=True, tag="put-back"):
    """The cards of the illegal move went back."""


class Overruled(_Event, frozen=True, tag="overruled"):
    """The player said that the illegal move was none."""

    position: Position


class PlayedOn(_Event, frozen=True, tag="played-on"):
    """The illegal move was left standing."""

    position: Position


class TookBack(_Event, frozen=True, tag="took-back"):
    turns: Annotated[int, Meta(ge=1)]


class ReadAnew(_Event, frozen=True, tag="read-anew"):
    """The table was taken as it lay, though no move led there."""

    position: Position


class Restarted(_Event, frozen=True, tag="restarted"):
    """The first reading had a card out of place, so the game begins from this position instead."""

    position: Position


class Renamed(_Event, frozen=True, tag="renamed"):
    """Two cards have had each other's names all along."""

    cards: tuple[Card, Card]


class Helped(_Event, frozen=True, tag="helped"):
    kind: HelpKind
    moves: tuple[Move, ...] = ()  # those that a hint named


class Ended(_Event, frozen=True, tag="ended"):
    """The game was given up or, if it was decided, its cards were cleared away."""


class CarriedOver(_Event, frozen=True, tag="carried-over"):
    """What the counts of a game of format 1 have beyond its events."""

    hints: int = 0
    illegal_moves: int = 0
    played_on: bool = False


GameEvent = (
    Moved
    | Tidied
    | Fouled
    | PutBack
    | Overruled
    | PlayedOn
    | TookBack
    | ReadAnew
    | Restarted
    | Renamed
    | Helped
    | Ended
    | CarriedOver
)
