"""House rules."""

from dataclasses import dataclass

from .cards import is_number_in


@dataclass(frozen=True, kw_only=True)
class Rules:
    """House rules. The defaults are standard FreeCell."""

    cells: int = 4
    relaxed: bool = False  # runs of any length may move
    from_foundation: bool = False  # cards may come back from the foundations

    def __post_init__(self) -> None:
        if not is_number_in(self.cells, range(5)):
            raise ValueError(f"There are 0 to 4 free cells, not {self.cells!r}.")
        if self.relaxed not in (False, True) or self.from_foundation not in (False, True):
            raise ValueError("The rules `relaxed` and `from_foundation` are True or False.")


STANDARD = Rules()
