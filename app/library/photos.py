"""`scan` and `read`, which do what the commands of those names do."""

from dataclasses import dataclass

from ...engine.cards import checked
from ...engine.position import Position
from ...engine.rules import STANDARD, Rules
from ...referee.photo import PhotoTable
from ...vision.photo import scan_photo
from ...vision.piles import SeenCard
from .images import Image, pixels_of


@dataclass(frozen=True)
class Reading:
    """What a picture of a FreeCell table shows."""

    position: Position | None
    """The board, or None if the picture does not settle it. It is never a guess."""
    problems: tuple[str, ...]
    """Sentences that say what keeps the table from being read, and what to do about it."""


def scan(image: Image) -> tuple[tuple[SeenCard, ...], ...]:
    """Return the piles of face-up cards in a picture, whatever the game. Each runs from buried to exposed.

    `image` is a path, or a (height, width, 3) array of bytes in OpenCV's order of colours.
    """
    pixels, scale = pixels_of(image)
    return tuple(map(tuple, scan_photo(pixels, scale=scale)))


def read(image: Image, rules: Rules = STANDARD) -> Reading:
    """Read a picture of a FreeCell table as a board.

    `image` is a path, or a (height, width, 3) array of bytes in OpenCV's order of colours.
    """
    checked(rules, Rules, "`rules`")
    table = PhotoTable(pixels_of(image)[0], rules)
    return Reading(table.position, tuple(problem.text for problem in table.problems))
