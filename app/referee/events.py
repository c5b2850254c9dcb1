"""What the referee and the coach announce."""

import json
from dataclasses import dataclass, field

from ..engine.moves import Move
from ..engine.position import Position
from ..engine.rules import Foul


@dataclass(frozen=True)
class Event:
    kind: str
    time: float  # seconds into the source
    position: Position | None = None  # for "position", "undo" and "end"; after a legal move, the new one
    move: Move | None = None
    foul: Foul | None = None
    extra: dict[str, object] = field(default_factory=dict)

    def as_json(self) -> str:
        fields: dict[str, object] = {"event": self.kind, "time": round(self.time, 3)}
        if self.kind in ("position", "undo", "end"):
            fields["board"] = f"{self.position}\n" if self.position else None
        if self.move:
            fields |= self.move.as_json()
        if self.kind == "move":
            fields |= {"legal": not self.foul} | (vars(self.foul) if self.foul else {})
        return json.dumps(fields | self.extra)
