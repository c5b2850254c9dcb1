"""What a hand does from side to side over the cards without being a wave."""

from collections.abc import Callable

import numpy as np

from freecell_cam.engine.cards import Card

from .acting import GRIP, Actor
from .tables import COLUMN_PILES


def tidy(actor: Actor) -> None:
    """Columns to the left and to the right are straightened in turn."""
    for column in _zigzag(actor, 5):
        foot = _foot(actor, column)
        actor.go(foot - (0, 1), actor.rng.uniform(0.25, 0.5))
        actor.go(foot, actor.rng.uniform(0.25, 0.5))


def hover(actor: Actor) -> None:
    """The empty hand goes from column to column and back, and lingers over each while the player thinks."""
    for column in _zigzag(actor, 5):
        actor.go(_foot(actor, column), actor.rng.uniform(0.3, 0.9))
        actor.wait(actor.rng.uniform(0.3, 0.9))


def square(actor: Actor) -> None:
    """The fingers rub a pile straight, by a centimetre or three."""
    foot, width = _foot(actor, int(actor.rng.integers(8))), actor.rng.uniform(0.15, 0.5)
    actor.go(foot)
    for stroke in range(8):
        actor.go(foot + ((-1) ** stroke * width / 2, 0), 0.2)


def play_briskly(actor: Actor) -> None:
    """Three cards are moved in one breath, all the same way."""
    columns, seconds = _zigzag(actor, 6), actor.rng.uniform(0.2, 0.4)
    for source, target in zip(columns[::2], columns[1::2], strict=True):
        actor.go(_foot(actor, source), seconds)
        actor.table.take([card := _last_card(actor, source)])
        actor.show()
        _lay_quickly(actor, card, target, seconds)


def deal(actor: Actor) -> None:
    """Cards are fetched one by one from beside the columns."""
    cards = [_last_card(actor, column) for column in range(4, 8)]
    seconds, stock = actor.rng.uniform(0.2, 0.4), _foot(actor, 1)
    actor.table.take(cards)
    actor.go((0, actor.out_of_view))
    actor.show()
    actor.wait(1.5)
    for column, card in enumerate(cards, 4):
        actor.go(stock, seconds)
        _lay_quickly(actor, card, column, seconds)


def dither(actor: Actor) -> None:
    """A card is lifted, swung to and fro just as in a wave, and put back."""
    source = int(actor.rng.integers(8))
    cards = [_last_card(actor, source)]
    middle = np.array([actor.rng.uniform(-2, 2), actor.rng.uniform(0, 2)])
    width, seconds = actor.rng.uniform(1.5, 4), actor.rng.uniform(0.2, 0.5)
    actor.lift(cards)
    for stroke in range(6):
        actor.go(middle + ((-1) ** stroke * width / 2, 0), seconds)
    actor.lay(cards, source)


def _zigzag(actor: Actor, count: int) -> list[int]:
    """Return columns that lie on the left and on the right by turns."""
    half = len(COLUMN_PILES) // 2
    return [int(actor.rng.integers(half)) + half * (number % 2) for number in range(count)]


def _last_card(actor: Actor, column: int) -> Card:
    return next(Card(placed.card) for placed in actor.table.piles[column][::-1] if placed.card is not None)


def _foot(actor: Actor, column: int) -> np.ndarray:
    """Return where the fingertips hold a column's last card."""
    last = actor.table.piles[column][-1]
    return np.array([last.x, last.y + GRIP])


def _lay_quickly(actor: Actor, card: Card, column: int, seconds: float) -> None:
    """The card is hidden in the hand, which does not stop to lay it."""
    actor.table.put(column, [card])
    actor.go(_foot(actor, column), seconds)
    actor.show()


FIDGETS: dict[str, Callable[[Actor], None]] = {
    "tidying": tidy,
    "hovering": hover,
    "squaring a pile": square,
    "brisk play": play_briskly,
    "dealing": deal,
    "a card in the hand": dither,
}
