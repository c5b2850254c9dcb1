"""How hard a deal looks, judged by the length of a short win and by the free cells that a win needs."""

from bisect import bisect
from dataclasses import dataclass, replace
from itertools import count
from random import Random
from typing import Literal, get_args

from .cards import counted
from .moves import HOME
from .position import Position
from .rules import STANDARD, Rules
from .solver import BEAM_WIDTHS, Checkpoint, carry_on, effort_limit, solutions, verdict_of

Level = Literal["easy", "medium", "hard", "very hard"]
LEVELS: tuple[Level, ...] = get_args(Level)
# A deal's score is the moves of its win that send no card home, and CELL_WEIGHT for each free cell that it needs.
CELL_WEIGHT = 4
LOWEST_SCORES = (32, 37, 43)  # of each level above easy; they split the Microsoft deals about 3 : 3 : 3 : 1
EFFORT = 30  # slices of search, after which a win with fewer cells counts as not found
LAST_MICROSOFT_DEAL = 32_000
MOST_DRAWS = 100  # under a house rule of fewer cells, a level may have almost no deals


@dataclass(frozen=True)
class Difficulty:
    level: Level
    cells: int  # the fewest with which a win was found

    @property
    def detail(self) -> str:
        return f"it can be won with {counted(self.cells, 'free cell') if self.cells else 'no free cell'}"


def difficulty(deal: Position) -> Difficulty:
    """Grade a deal that is known to be winnable. A cell that a house rule takes away counts as one more needed."""
    held = deal.rules.cells - deal.free_cells
    needed = deal.rules.cells
    while needed > held and _is_soon_won(replace(deal, rules=replace(deal.rules, cells=needed - 1))):
        needed -= 1
    *_, win = solutions(deal, BEAM_WIDTHS[:2], lambda: False)
    score = sum(move.target != HOME for move in win.moves) + CELL_WEIGHT * (needed + 4 - deal.rules.cells)
    return Difficulty(LEVELS[bisect(LOWEST_SCORES, score)], needed)


def deal_of_level(
    level: Level, rules: Rules = STANDARD, chance: Random | None = None, checkpoint: Checkpoint = carry_on
) -> int:
    """Return the number of a random Microsoft deal that can be won, of that level or else of the nearest one found."""
    chance = chance or Random()
    misses: dict[int, int] = {}  # by how many levels, for each deal
    for draw in count():
        if 0 in misses.values() or (misses and draw >= MOST_DRAWS):
            break
        checkpoint()
        deal = Position.deal(number := chance.randint(1, LAST_MICROSOFT_DEAL), rules)
        if _is_soon_won(deal):
            misses[number] = abs(LEVELS.index(difficulty(deal).level) - LEVELS.index(level))
    return min(misses, key=misses.__getitem__)


def _is_soon_won(position: Position) -> bool:
    return verdict_of(position, effort_limit(EFFORT)) == "winnable"
