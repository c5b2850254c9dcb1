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
    late: int = 0  # So many of the missed events came after all, each as one of the extra ones.
    late_fouls: int = 0  # So many of those were fouls.

    @property
    def false_illegal(self) -> int:
        """Return how many accusations were of moves that broke no rule, or another rule."""
        return sum(event.get("legal") is False for event in self.extra) - self.late_fouls

    @property
    def wrong(self) -> int:
        """Return how many events never came, or came and should not have. Accusations are among them."""
        return len(self.missed) + len(self.extra) - 2 * self.late


def mark(truth: Iterable[Truth], events: Iterable[Truth]) -> Marks:
    marks = Marks(extra=[event for event in events if event["event"] in ("position", "move", "undo")])
    for step in truth:
        timely = (event for event in marks.extra if step["landed"] - 0.3 <= event["time"] <= step["clear"] + LATEST)
        if match := next((event for event in timely if _agrees(step, event)), None):
            marks.extra.remove(match)
            marks.delays.append((step["event"], max(0, match["time"] - step["clear"])))
        elif not step.get("optional"):
            marks.missed.append(step)
    unclaimed = list(marks.extra)
    for step in marks.missed:
        if match := next(
            (event for event in unclaimed if event["time"] > step["clear"] and _agrees(step, event)), None
        ):
            unclaimed.remove(match)
            marks.late += 1
            marks.late_fouls += match.get("legal") is False
    return marks


def same_table(one: Position, other: Position) -> bool:
    """Return whether the two are equal but for where the empty columns are, and which cell holds what."""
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
