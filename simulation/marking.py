"""Holding the events that were announced against a script."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from freecell_cam.engine.moves import CELLS
from freecell_cam.engine.position import Position
from freecell_cam.engine.state import key_of

from .script import Truth

LATEST = 3.0  # seconds after the hand has gone, for an event to count


@dataclass
class Marks:
    missed: list[Truth] = field(default_factory=list)
    extra: list[Truth] = field(default_factory=list)
    delays: list[tuple[str, float]] = field(default_factory=list)  # by kind of event, from the hand leaving

    @property
    def false_illegal(self) -> int:
        return sum(event.get("legal") is False for event in self.extra)


def mark(truth: Iterable[Truth], events: Iterable[Truth]) -> Marks:
    marks = Marks(extra=[event for event in events if event["event"] in ("position", "move", "undo")])
    for step in truth:
        timely = (event for event in marks.extra if step["landed"] - 0.3 <= event["time"] <= step["clear"] + LATEST)
        if match := next((event for event in timely if _agrees(step, event)), None):
            marks.extra.remove(match)
            marks.delays.append((step["event"], max(0, match["time"] - step["clear"])))
        elif not step.get("optional"):
            marks.missed.append(step)
    return marks


def same_table(one: Position, other: Position) -> bool:
    """Equal but for where the empty columns are and which cell holds what, which a picture need not settle."""
    return key_of(one) == key_of(other) and list(filter(None, one.columns)) == list(filter(None, other.columns))


def _agrees(step: Truth, event: Truth) -> bool:
    if step["event"] != event["event"]:
        return False
    if "board" in step:
        return same_table(Position.parse(step["board"]), Position.parse(event["board"]))
    if "cards" not in step:  # two cards were swapped, and either may be named
        return bool(step["rule"] == event.get("rule"))
    places = all(step[end] == event[end] or {step[end], event[end]} <= set(CELLS) for end in ("from", "to"))
    return places and step["cards"] == event["cards"] and step["rule"] == event.get("rule")
