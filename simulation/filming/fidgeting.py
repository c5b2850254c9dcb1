"""What a hand does from side to side over the cards without being a wave."""

from collections.abc import Callable

import numpy as np

from freecell_cam.engine.cards import Card

from ..acting import GRIP
from ..tables import COLUMN_PILES
from .player import Player


def tidy(player: Player) -> None:
    """Columns to the left and to the right are straightened in turn."""
    for column in _zigzag(player, 5):
        foot = _foot(player, column)
        player.touch(foot - (0, 1), player.rng.uniform(0.25, 0.5))
        player.touch(foot, player.rng.uniform(0.25, 0.5))


def hover(player: Player) -> None:
    """The empty hand goes from column to column and back, and lingers over each while the player thinks."""
    for column in _zigzag(player, 5):
        player.point_at(_foot(player, column), player.rng.uniform(0.3, 0.9))
        player.wait(player.rng.uniform(0.3, 0.9))


def square(player: Player) -> None:
    """The fingers rub a pile straight, by a centimetre or three."""
    foot, width = _foot(player, int(player.rng.integers(8))), player.rng.uniform(0.15, 0.5)
    player.touch(foot, 0.45)
    for stroke in range(8):
        player.touch(foot + ((-1) ** stroke * width / 2, 0), 0.2)


def play_briskly(player: Player) -> None:
    """Three cards are moved in one breath, all the same way."""
    columns = _zigzag(player, 6)
    with player.hurrying():
        for source, target in zip(columns[::2], columns[1::2], strict=True):
            player.carry([_last_card(player, source)], target)


def deal(player: Player) -> None:
    """Cards are fetched one by one from the longest column on the left."""
    with player.hurrying():
        stock = max(range(4), key=lambda column: len(player.table.piles[column]))
        for column in range(4, 8):
            player.carry([_last_card(player, stock)], column)


def dither(player: Player) -> None:
    """A card is lifted, swung to and fro just as in a wave, and put back."""
    source = int(player.rng.integers(8))
    cards = [_last_card(player, source)]
    middle = np.array([player.rng.uniform(-2, 2), player.rng.uniform(0, 2)])
    width, seconds = player.rng.uniform(1.5, 4), player.rng.uniform(0.2, 0.5)
    player.lift(cards)
    for stroke in range(6):
        player.go(middle + ((-1) ** stroke * width / 2, 0), seconds)
    player.lay(cards, source)


def _zigzag(player: Player, count: int) -> list[int]:
    """Return columns that lie on the left and on the right by turns."""
    half = len(COLUMN_PILES) // 2
    return [int(player.rng.integers(half)) + half * (number % 2) for number in range(count)]


def _last_card(player: Player, column: int) -> Card:
    return next(Card(placed.card) for placed in player.table.piles[column][::-1] if placed.card is not None)


def _foot(player: Player, column: int) -> np.ndarray:
    """Return where the fingertips hold a column's last card."""
    last = player.table.piles[column][-1]
    return np.array([last.x, last.y + GRIP])


FIDGETS: dict[str, Callable[[Player], None]] = {
    "tidying": tidy,
    "hovering": hover,
    "squaring a pile": square,
    "brisk play": play_briskly,
    "dealing": deal,
    "a card in the hand": dither,
}
