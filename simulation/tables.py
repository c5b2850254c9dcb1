"""A FreeCell table as one player lays it, and a camera set up over it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from freecell_cam.engine.cards import DECK, Card
from freecell_cam.engine.moves import HOME, PLACES
from freecell_cam.engine.position import Position
from freecell_cam.models.scenes.camera import Optics, project, shift, viewpoint
from freecell_cam.models.scenes.canvas import Canvas, Placed
from freecell_cam.models.scenes.decks import Deck
from freecell_cam.models.scenes.surfaces import surface

from .layouts import LAYOUTS, Ground, head_heights, lettered

COLUMN_PILES, CELL_PILES, HOME_PILES = range(8), range(8, 12), range(12, 16)
FAN = 0.7  # how far a fanned foundation spreads in all
SQUARED_STEP, SQUASHED_STEP = 0.03, 0.07  # These are the steps in a squared run, and in a column's squashed part.
LEFT_SPREAD = 4  # So many cards at the end of a squashed column stay spread.


class Table:
    """Piles are numbered: eight columns, four free cells, then the foundations by suit. Lengths are card widths."""

    def __init__(
        self, rng: np.random.Generator, height: float, strip: float, sloppy: float, layout: str = "top", room: int = 13
    ) -> None:
        """`strip` is how much of a card must show for its index to show; `sloppy` runs from 0 to 1.

        `layout` is `top` for the classic row over level columns, a name from `LAYOUTS`, or `any`.
        Places below the columns leave `room` for that many cards.
        """
        self._rng, self._sloppy, self.height = rng, sloppy, height
        pitch = rng.uniform(1.12 + 0.1 * sloppy, 1.4)
        self.step = strip * rng.uniform(1.02, 1.25)
        self.piles: list[list[Placed]] = [[] for _ in range(16)]
        self.strays: list[Placed] = []  # things that are not in the game; `card` is what they seem to be
        self.squares_runs = False  # A card is laid right on the card that takes it.
        self.squashes_from = 52  # A column of so many cards has its buried part pushed together.
        self.edge: float | None = None  # If given, the picture ends at this y, and not below all the cards.
        self.splits: dict[int, tuple[int, float]] = {}  # By column: the depth at which it goes on aside, and how far.
        cells, homes = np.arange(4), rng.permutation(4) + 4
        slots = np.concatenate([np.arange(8), *((cells, homes) if rng.random() < 0.6 else (cells + 4, homes - 4))])
        top = -height - rng.uniform(0.2, 0.45)
        self.starts = np.column_stack([(slots - 3.5) * pitch, [0] * 8 + [top] * 8])  # (16, 2): each first card's centre
        scatter = rng.normal(0, 0.01 + 0.025 * sloppy, (16, 2))
        # Neighbours lean and curve together, or they would run into each other.
        self._leans = rng.normal(0, 0.04 * sloppy) + rng.normal(0, 0.01 * sloppy, 8)
        self._curve = rng.normal(0, 0.01 * sloppy)
        self.layout = str(rng.choice(list(LAYOUTS))) if layout == "any" else layout
        self.sides = {"above"}  # of the columns, where places lie or have lain
        self.mixed, self.heads, self.foundations = False, "level", "squared"
        self._ground = Ground(self.starts[:8], (room - 1) * self.step * 1.04, height, (pitch, -top))
        if layout != "top":
            self._arrange()
        self.starts += scatter
        self.in_view = self.starts.tolist()  # centres of all that the camera must show, now or at some time

    def _arrange(self) -> None:
        rng, ground = self._rng, self._ground
        self.mixed = bool(rng.random() < 0.25)
        self.heads = str(rng.choice(["level", "ragged", "arc"], p=[0.6, 0.25, 0.15]))
        self.foundations = str(rng.choice(["squared", "sideways", "fanned"], p=[0.6, 0.2, 0.2]))
        wide = {"squared": 1, "sideways": self.height, "fanned": 1 + FAN}[self.foundations]
        across = wide + rng.uniform(0.15, 0.35) + 0.1 * self._sloppy
        groups = LAYOUTS[self.layout][rng.integers(len(LAYOUTS[self.layout]))]
        self.sides = {side for side, _ in groups}
        self.starts[:8, 1] = head_heights(rng, self.heads)
        for side, (files, _) in groups:
            if side == "middle":
                self.starts[:8, 0] += np.repeat([-0.5, 0.5], 4) * (files * across + rng.uniform(0.4, 1))
        foot = ground.foot + self.starts[:8, 1].max()
        self._ground = replace(ground, foot=foot, pitch=(across, ground.pitch[1]))
        places = np.vstack([self.places(side, shape) for side, shape in groups])
        places = rng.permutation(places) if self.mixed else np.roll(places, 4 * rng.integers(2), axis=0)
        self.starts[8:] = np.vstack([lettered(places[:4]), rng.permutation(places[4:])])
        if self.sides & {"left", "right", "middle"}:
            # People keep their columns straighter when something lies beside them.
            self._leans, self._curve = self._leans * 0.3, self._curve * 0.3

    def places(self, side: str, shape: tuple[int, int]) -> np.ndarray:
        """Return the (n, 2) centres for a group of places on that side of the columns."""
        return self._ground.places(self._rng, side, shape)

    @property
    def hides_cards(self) -> bool:
        """Return whether some column cannot be read by itself, or may come to be laid so."""
        steps = [card.y - under.y for pile in self.piles[:8] for under, card in pairwise(pile)]
        return self.squares_runs or self.squashes_from < 52 or min(steps, default=1) < 2 * SQUASHED_STEP

    def describe(self) -> str:
        words = [f"places {self.layout}" + (" mixed" if self.mixed else "")]
        words += [f"{self.heads} heads"] if self.heads != "level" else []
        return ", ".join(words + ([f"{self.foundations} foundations"] if self.foundations != "squared" else []))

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
            if number in COLUMN_PILES:
                is_squared = self.squares_runs and pile and Card(card).goes_on(Card(pile[-1].card or 0))
                step = SQUARED_STEP if is_squared else self.step
                depth = pile[-1].y - y + step * rng.uniform(0.95, 1.12) if pile else 0
                x += self.splits.get(number, (0, 0))[1]
                x += self._leans[number] * depth + self._curve * depth**2 + rng.normal(0, 0.005 + 0.02 * self._sloppy)
                y, angle = y + depth, angle - self._leans[number] - 2 * self._curve * depth
            else:
                x, y = (x, y if squared else y + i * self.step) + rng.normal(0, 0.008 + 0.04 * self._sloppy, 2)
            if number in HOME_PILES and self.foundations == "sideways":
                angle += np.pi / 2
            elif number in HOME_PILES and self.foundations == "fanned":
                x += FAN * (0.5 - 0.78 ** len(pile))  # the steps shrink, so that a whole suit fits
            pile.append(Placed(int(card), float(x), float(y), float(angle)))
        if number in COLUMN_PILES and len(pile) >= self.squashes_from:
            steps = np.diff([placed.y for placed in pile])
            steps[: len(pile) - LEFT_SPREAD] = steps[: len(pile) - LEFT_SPREAD].clip(max=SQUASHED_STEP)
            ys = (pile[0].y + steps.cumsum()).tolist()
            pile[1:] = [replace(placed, y=y) for placed, y in zip(pile[1:], ys, strict=True)]

    def split(self, number: int, depth: int, aside: float) -> None:
        """Lay a column's cards from that depth on so far to its side, level with its head. It then grows there."""
        pile = self.piles[number]
        rise = pile[depth].y - pile[0].y
        pile[depth:] = [replace(placed, x=placed.x + aside, y=placed.y - rise) for placed in pile[depth:]]
        self.splits[number] = depth, aside
        self.in_view.append([pile[depth].x, pile[depth].y])

    def take(self, cards: Sequence[Card]) -> list[Placed]:
        taken = [placed for pile in self.piles for placed in pile if placed.card in cards]
        self.piles = [[placed for placed in pile if placed.card not in cards] for pile in self.piles]
        self.splits = {number: split for number, split in self.splits.items() if len(self.piles[number]) > split[0]}
        return taken

    def add_stray(self, card: int | None = None, picture: np.ndarray | None = None) -> None:
        """Lay a thing askew in free room, as near the game as there is any. `card` is the face that it shows."""
        low, high = self.starts.min(0), np.maximum(self.starts.max(0), (0, 3))
        margin = np.zeros(2)
        while not self.is_free(at := self._rng.uniform(low - margin, high + margin)):
            margin += (0.02, 0.005)
        self.strays.append(Placed(card, float(at[0]), float(at[1]), self._rng.normal(0, 0.5), picture))
        self.in_view.append(at.tolist())

    def is_free(self, at: np.ndarray) -> bool:
        """Return whether a card there, at any angle, would stay clear of the columns, the places and the strays."""
        reach = np.hypot(1, self.height) + 0.15
        left, right, top = self.starts[0, 0], self.starts[7, 0], self.starts[:8, 1].min()
        if left - reach < at[0] < right + reach and at[1] > top - reach:
            return False
        others = np.array([*self.starts[8:], *((stray.x, stray.y) for stray in self.strays)])
        return bool(np.hypot(*(others - at).T).min() > reach)

    def overreach(self, column: int, added: int) -> float:
        """Return by how much the column would come too near the places below it, with that many more cards."""
        foot = (self.piles[column][-1].y if self.piles[column] else 0) + added * self.step * 1.12
        below = self.starts[self.places_below(), 1]
        return max(0.0, foot + self.height + 0.15 - below.min(initial=np.inf))

    def places_below(self) -> list[int]:
        deep = self.starts[:, 1] > self._ground.foot + self.height
        return np.flatnonzero(deep).tolist() if "below" in self.sides else []

    def beside(self, way: int) -> float:
        """Return the x at which a hand lies clear of all the cards, on the left (-1) or the right (1)."""
        return way * (max(way * x for x, _ in self.in_view) + 2.1)

    def placed(self) -> tuple[Placed, ...]:
        """Return the cards from the bottom up. Of a foundation that is not fanned, only the top few can show."""
        shown = 0 if self.foundations == "fanned" else -3
        piles = [pile[shown:] if number in HOME_PILES else pile for number, pile in enumerate(self.piles)]
        return (*(placed for pile in piles for placed in pile), *self.strays)

    def corners(self, longest: int) -> np.ndarray:
        """Return the (4, 2) corners of the area that the game needs, with columns of up to that many cards."""
        depth = (longest - 1) * self.step * 1.04
        drift = abs(self._leans).max() * depth + abs(self._curve) * depth**2
        half = np.array([0.7 if self.foundations == "squared" and not self.strays else 0.95, self.height / 2 + 0.15])
        (left, top), (right, foot) = np.min(self.in_view, 0) - half, np.max(self.in_view, 0) + half
        foot = max(foot, self.starts[:8, 1].max() + depth + half[1] + 0.1) if self.edge is None else self.edge
        return np.array([(left, top), (right, top), (right + drift, foot), (left - drift, foot)])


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
        """Return a shot from any side, tilted up to 45°, perhaps mirrored, and framed on `corners`."""
        quarter = int(rng.choice([0, 0, 0, 2, 2, 1, 3]))
        view = viewpoint(quarter * np.pi / 2 + rng.normal(0, 0.03), rng.uniform(0, 1) ** 2 * np.pi / 4, 0, 16)
        view = np.diag([-1 if rng.random() < 0.1 else 1, 1, 1]) @ view
        size = size[::-1] if quarter % 2 else size  # a camera at the side is turned so that the table fits
        view = framed(view, corners, size)
        rank_height = deck.rank_boxes[7, 3] * _card_width(view)
        optics = Optics.random(rng, size, rank_height, harsh=rng.uniform(0, 0.5))
        return cls(deck, surface(rng, size), view, optics, rng.uniform(0.2, 0.7))

    @property
    def size(self) -> tuple[int, int]:
        return self.top.shape[1], self.top.shape[0]

    @property
    def card_width(self) -> float:
        """Return a card's width in pixels, at the heads of the middle columns."""
        return _card_width(self.view)

    @property
    def rank_height(self) -> float:
        """Return a rank's height in pixels."""
        return float(self.deck.rank_boxes[7, 3] * self.card_width)

    def describe(self) -> str:
        return f"ranks {self.rank_height:.0f} px high"

    def render(self, rng: np.random.Generator, cards: Sequence[Placed], window: tuple[slice, slice]) -> np.ndarray:
        canvas = Canvas(self.top[window], self.deck, shift(-window[1].start, -window[0].start) @ self.view, self.shadow)
        for placed in cards:
            canvas.lay(placed if placed.picture is None else replace(placed, card=None))
        return self.optics.within(window).expose(rng, canvas.picture())

    @property
    def whole(self) -> tuple[slice, slice]:
        return np.s_[0 : self.top.shape[0], 0 : self.top.shape[1]]


def framed(view: np.ndarray, corners: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    points = project(view, corners)
    scale = 0.97 * min(size / np.ptp(points, axis=0))
    x, y = np.array(size) / 2 - scale * (points.min(0) + points.max(0)) / 2
    return shift(x, y, scale) @ view


def _card_width(view: np.ndarray) -> float:
    return float(np.hypot(*np.diff(project(view, np.array([(0, 0), (1, 0)])), axis=0)[0]))
