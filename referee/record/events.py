"""What the referee and the coach announce."""

import json
from dataclasses import dataclass, field
from typing import Any

from ...engine.cards import Card
from ...engine.fouls import Foul
from ...engine.moves import Move, move_fields
from ...engine.position import Position
from ...engine.rules import Rules

_SENTENCES = {
    "position": "I have read the table.",
    "undo": "Taken back.",
    "won": "You have won!",
    "stuck": "No legal move is left.",
}


@dataclass(frozen=True)
class Event:
    kind: str
    time: float  # seconds into the source
    position: Position | None = None  # for "position", "undo" and "end"; after a legal move, the new one
    move: Move | None = None
    foul: Foul | None = None
    extra: dict[str, object] = field(default_factory=dict)

    @classmethod
    def of(cls, fields: dict[str, Any], rules: Rules) -> "Event":
        """Return the event whose `fields` these are."""
        move = (
            Move(tuple(map(Card.parse, fields["cards"])), fields["from"], fields["to"]) if "cards" in fields else None
        )
        return cls(
            fields["event"],
            float(fields["time"]),
            Position.parse(fields["board"], rules) if fields.get("board") else None,
            move,
            Foul(fields["rule"], fields["reason"]) if "rule" in fields else None,
            {name: fields[name] for name in ("note", "text", "verdict") if name in fields},
        )

    def fields(self) -> dict[str, object]:
        fields: dict[str, object] = {"event": self.kind, "time": round(self.time, 3)}
        if self.kind in ("position", "undo", "end"):
            fields["board"] = f"{self.position}\n" if self.position else None
        if self.move:
            fields |= move_fields(self.move)
        if self.kind == "move":
            fields |= {"legal": not self.foul} | (vars(self.foul) if self.foul else {})
        return fields | self.extra

    def as_json(self) -> str:
        return json.dumps(self.fields())

    def sentence(self) -> str:
        if self.kind == "move" and self.move:
            return f"Illegal: {self.foul.reason}" if self.foul else f"{self.move.describe()}."
        return str(self.extra.get("text") or self.extra.get("note") or _SENTENCES.get(self.kind, ""))

    def in_words(self) -> str:
        """Return the sentence with its time, or nothing for an event that only programs care about."""
        return self.sentence() and f"{clock(self.time):>6}  {self.sentence()}"


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
