"""A FreeCell table as one player lays it, and a camera set up over it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from freecell_cam.engine.cards import DECK, Card
from freecell_cam.engine.moves import HOME, PLACES
from freecell_cam.engine.position import Position
from freecell_cam.models.scenes.camera import Optics, project, shift, viewpoint
from freecell_cam.models.scenes.canvas import Canvas, Placed
from freecell_cam.models.scenes.decks import Deck
from freecell_cam.models.scenes.surfaces import surface


class Table:
    """Piles are numbered: eight columns, four free cells, then the foundations by suit. Lengths are card widths."""

    def __init__(self, rng: np.random.Generator, height: float, strip: float, sloppy: float) -> None:
        """`strip` is how much of a card must show for its index to show; `sloppy` runs from 0 to 1."""
        self._rng, self._sloppy, self.height = rng, sloppy, height
        pitch = rng.uniform(1.12 + 0.1 * sloppy, 1.4)
        self.step = strip * rng.uniform(1.02, 1.25)
        self.piles: list[list[Placed]] = [[] for _ in range(16)]
        cells, homes = np.arange(4), rng.permutation(4) + 4
        slots = np.concatenate([np.arange(8), *((cells, homes) if rng.random() < 0.6 else (cells + 4, homes - 4))])
        top = -height - rng.uniform(0.2, 0.45)
        self.starts = np.column_stack([(slots - 3.5) * pitch, [0] * 8 + [top] * 8])
        self.starts += rng.normal(0, 0.01 + 0.025 * sloppy, (16, 2))
        # Neighbours lean and curve together, or they would run into each other.
        self._leans = rng.normal(0, 0.04 * sloppy) + rng.normal(0, 0.01 * sloppy, 8)
        self._curve = rng.normal(0, 0.01 * sloppy)

    def lay_out(self, position: Position) -> None:
        for number in range(16):
            self.piles[number] = []
            cards = position.pile(PLACES[number]) if number < 12 else DECK[number - 12 :: 4]
            self.put(number, cards if number < 12 else cards[: position.foundations[number - 12]], squared=number >= 12)

    def put(self, number: int, cards: Sequence[int], squared: bool = False) -> None:
        rng, pile = self._rng, self.piles[number]
        for i, card in enumerate(cards):
            x, y = self.starts[number]
            angle = rng.normal(0, 0.008 + 0.035 * self._sloppy)
            if number < 8:
                depth = pile[-1].y - y + self.step * rng.uniform(0.95, 1.12) if pile else 0
                x += self._leans[number] * depth + self._curve * depth**2 + rng.normal(0, 0.005 + 0.02 * self._sloppy)
                y, angle = y + depth, angle - self._leans[number] - 2 * self._curve * depth
            else:
                x, y = (x, y + i * self.step * (not squared)) + rng.normal(0, 0.008 + 0.04 * self._sloppy, 2)
            pile.append(Placed(int(card), float(x), float(y), float(angle)))

    def take(self, cards: Sequence[Card]) -> list[Placed]:
        taken = [placed for pile in self.piles for placed in pile if placed.card in cards]
        self.piles = [[placed for placed in pile if placed.card not in cards] for pile in self.piles]
        return taken

    def placed(self) -> tuple[Placed, ...]:
        """From the bottom up. Of a foundation only the top few can show."""
        return tuple(placed for number, pile in enumerate(self.piles) for placed in pile[-3 * (number >= 12) :])

    def corners(self, longest: int) -> np.ndarray:
        """Of the area that the game needs, with columns of up to that many cards."""
        foot = (longest - 1) * self.step * 1.04
        drift = abs(self._leans).max() * foot + abs(self._curve) * foot**2
        x, top = self.starts[7, 0] + 0.7, self.starts[8:, 1].min() - self.height / 2 - 0.15
        foot += self.height / 2 + 0.25
        return np.array([(-x, top), (x, top), (x + drift, foot), (-x - drift, foot)])


def pile_number(place: str, card: Card) -> int:
    return 12 + card.suit if place == HOME else PLACES.index(place)


@dataclass(frozen=True)
class Shot:
    deck: Deck
    top: np.ndarray  # the bare table, as the camera sees it
    view: np.ndarray
    optics: Optics
    shadow: float

    @classmethod
    def random(cls, rng: np.random.Generator, deck: Deck, corners: np.ndarray, size: tuple[int, int]) -> "Shot":
        """From any side, tilted up to 45°, perhaps mirrored, and framed on `corners`."""
        quarter = int(rng.choice([0, 0, 0, 2, 2, 1, 3]))
        view = viewpoint(quarter * np.pi / 2 + rng.normal(0, 0.03), rng.uniform(0, 1) ** 2 * np.pi / 4, 0, 16)
        view = np.diag([-1 if rng.random() < 0.1 else 1, 1, 1]) @ view
        size = size[::-1] if quarter % 2 else size  # a camera at the side is turned so that the table fits
        view = framed(view, corners, size)
        rank_height = deck.rank_boxes[7, 3] * np.hypot(*np.diff(project(view, np.array([(0, 0), (1, 0)])), axis=0)[0])
        optics = Optics.random(rng, size, rank_height, harsh=rng.uniform(0, 0.5))
        return cls(deck, surface(rng, size), view, optics, rng.uniform(0.2, 0.7))

    def render(self, rng: np.random.Generator, cards: Sequence[Placed], window: tuple[slice, slice]) -> np.ndarray:
        canvas = Canvas(self.top[window], self.deck, shift(-window[1].start, -window[0].start) @ self.view, self.shadow)
        for placed in cards:
            canvas.lay(placed)
        return self.optics.within(window).expose(rng, canvas.picture())

    @property
    def whole(self) -> tuple[slice, slice]:
        return np.s_[0 : self.top.shape[0], 0 : self.top.shape[1]]


def framed(view: np.ndarray, corners: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    points = project(view, corners)
    scale = 0.97 * min(size / np.ptp(points, axis=0))
    x, y = np.array(size) / 2 - scale * (points.min(0) + points.max(0)) / 2
    return shift(x, y, scale) @ view
