"""What the referee and the coach announce as it happens, which `--events` writes. A game's record is in `record/`."""

from dataclasses import dataclass
from typing import Literal

from ..engine.fouls import Foul
from ..engine.moves import Move, move_fields
from ..engine.position import Position

Kind = Literal["position", "move", "undo", "outlook", "hint", "nudge", "say", "won", "stuck", "end"]
_SENTENCES = {
    "position": "I have read the table.",
    "undo": "Taken back.",
    "won": "You have won!",
    "stuck": "No legal move is left.",
}
_VERDICTS = {"winnable": "The game can be won.", "lost": "No win is left.", "unknown": "I can't find a win from here."}


@dataclass(frozen=True)
class Event:
    """Something that has happened at the table. `str()` gives it as a sentence."""

    kind: Kind
    """What has happened, named as in `--events`."""
    time: float
    """Seconds into the source."""
    position: Position | None = None
    """The table that was read, that a legal move has led to, or that the game has gone back to."""
    move: Move | None = None
    """The move that was made, legal or not, or that a hint names."""
    foul: Foul | None = None
    """Why that move is illegal, if it is."""
    text: str = ""
    """The words of a hint, a nudge or a `say`, or the note of a `position`."""
    verdict: str = ""
    """Of an `outlook`: `winnable`, `lost` or `unknown`."""

    def __str__(self) -> str:
        if self.kind == "move" and self.move:
            return f"Illegal: {self.foul.reason}" if self.foul else f"{self.move.describe()}."
        return self.text or _SENTENCES.get(self.kind) or _VERDICTS.get(self.verdict, "")


@dataclass(frozen=True)
class End(Event):
    played_on: bool = False  # an illegal move was left standing


def fields_of(event: Event) -> dict[str, object]:
    """Return the fields of the event's JSON."""
    fields: dict[str, object] = {"event": event.kind, "time": round(event.time, 3)}
    if event.kind in ("position", "undo", "end"):
        fields["board"] = f"{event.position}\n" if event.position else None
    if event.move:
        fields |= move_fields(event.move)
    if event.kind == "move":
        fields |= {"legal": not event.foul} | (vars(event.foul) if event.foul else {})
    if event.kind == "outlook":
        fields["verdict"] = event.verdict
    if isinstance(event, End):
        fields["played_on"] = event.played_on
    if event.text:
        fields["note" if event.kind == "position" else "text"] = event.text
    return fields


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
