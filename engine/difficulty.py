"""How hard a deal looks: the fewest free cells with which a short search can win it."""

from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from .cards import counted
from .position import Position
from .solver import solutions

Level = Literal["easy", "medium", "hard", "very hard"]
LEVELS: tuple[Level, ...] = ("easy", "easy", "medium", "hard", "very hard")  # by the free cells needed
EFFORT = 30  # times that a search may ask whether to stop: a limit in states, so every machine gives the same answer


@dataclass(frozen=True)
class Difficulty:
    level: Level
    cells: int  # the fewest with which a win was found

    @property
    def detail(self) -> str:
        return f"it can be won with {counted(self.cells, 'free cell') if self.cells else 'no free cell'}"


def difficulty(deal: Position) -> Difficulty:
    """Of a deal that is known to be winnable. With fewer cells by house rule, the same need is that much harder."""
    held = deal.rules.cells - deal.free_cells
    needed = deal.rules.cells
    while needed > held and _is_soon_won(replace(deal, rules=replace(deal.rules, cells=needed - 1))):
        needed -= 1
    return Difficulty(LEVELS[needed + 4 - deal.rules.cells], needed)


def _is_soon_won(position: Position) -> bool:
    asked = count()
    return next(solutions(position, (), lambda: next(asked) >= EFFORT)).verdict == "winnable"
