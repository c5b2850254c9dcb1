"""House rules."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Rules:
    """House rules. The defaults are standard FreeCell."""

    cells: int = 4
    relaxed: bool = False  # runs of any length may move
    from_foundation: bool = False  # cards may come back from the foundations

    def __post_init__(self) -> None:
        if self.cells not in range(5):
            raise ValueError("There are 0 to 4 free cells.")


STANDARD = Rules()
