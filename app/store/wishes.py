"""What the player has asked of the next game. It is kept, so that a half-laid deal or a first game outlasts Quit."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from ...engine.position import Position
from . import files
from .game_format import decoded, encoded

FORMAT = 1


@dataclass(frozen=True)
class Deal:
    """A position that the player is guided to lay out."""

    position: Position
    number: int | None = None


@dataclass(frozen=True)
class Wish:
    deal: Deal | None = None  # until it lies on the table
    first_game: bool = False  # the rules are explained, until that game is won


def load_wish() -> Wish:
    return files.read(files.data_folder() / "wish.json", FORMAT, partial(decoded, kind=Wish)) or Wish()


def save_wish(wish: Wish) -> None:
    with suppress(OSError):  # The wish holds for this sitting anyway, and saving the game tells of a full disk.
        files.write(files.data_folder() / "wish.json", FORMAT, encoded(wish))
