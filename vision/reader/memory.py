"""What the player has taught the reader about their decks. It is kept as crops, which any weights can read."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from ...models import crops
from . import classifying, networks
from .indices import CLEAR, SURE, softmax
from .searching import find_anywhere

SAMPLES = 16  # crops by which a deck is recognised
MOST_TEMPLATES = 40  # the oldest make room, which bounds the file and the time to load it
SAME_DECK = 0.76  # cosine of styles; one deck gives 0.8 and more under different lamps, and unlike decks 0.1 to 0.7
# Likeness runs up to 1. Prints of one glyph reach about the first, and no glyph counts as the same below the second.
SAME_GLYPH, LEAST_LIKENESS = 0.9, 0.73
LIKENESS_ODDS = 50.0  # log odds for each unit of likeness
SURE_MATCH = 3.0  # log odds from which another index on the table is kept with a template
GLYPH = np.s_[2:22, 15:33]  # of a crop
# How the finder misplaces a glyph: size, width, turn in radians, and shifts in pixels of the crop.
MISPLACINGS = list(product((0.88, 1, 1.13), (0.85, 1, 1.18), (-0.1, 0, 0.1), (-1.5, 0, 1.5), (-1.2, 0, 1.2)))


@dataclass(frozen=True, eq=False)
class DeckLook:
    samples: np.ndarray  # (n, HEIGHT, WIDTH, 3) crops of its indices

    @cached_property
    def style(self) -> np.ndarray:
        return _unit(_unit(networks.classify(self.samples)[:, crops.STYLE]).sum(0))

    def resembles(self, other: "DeckLook") -> bool:
        return bool(self.style @ other.style > SAME_DECK)

    @classmethod
    def of(cls, cutter: classifying.Cutter, points: np.ndarray) -> "DeckLook":
        return cls(cutter(points[:: max(1, len(points) // SAMPLES)][:SAMPLES]))


@dataclass(frozen=True)
class Glyphs:
    """Two views of each, as unit vectors. The classifier's bears a change of light; pixels tell any shapes apart."""

    shapes: np.ndarray
    pixels: np.ndarray

    @classmethod
    def of(cls, cuts: np.ndarray) -> "Glyphs":
        return cls(_unit(networks.classify(cuts)[:, crops.SHAPE]), _pixels(cuts))


@dataclass(frozen=True, eq=False)
class Template:
    rank: int  # 0 for the ace
    glyphs: np.ndarray  # (n, HEIGHT, WIDTH, 3) crops of the named card's indices
    # Crops of other cards of its suit, which must have other ranks. They keep a 9's template from claiming a 7.
    rivals: np.ndarray
    deck: DeckLook
    suit: int | None = None  # Only a joker that stands in for a card is given one.

    def odds(self, seen: Glyphs) -> np.ndarray:
        """Return the log odds that each of these is the taught glyph."""
        return LIKENESS_ODDS * (self._likeness(seen) - self._even_odds)

    def shows(self, cuts: np.ndarray) -> bool:
        """Return whether one of these crops is of the very glyph that was taught."""
        return bool(self._likeness(Glyphs.of(cuts)).max() > SAME_GLYPH)

    def _likeness(self, seen: Glyphs) -> np.ndarray:
        return ((seen.shapes @ self._known.shapes.T).max(1) + 2 * (seen.pixels @ self._known.pixels.T).max(1)) / 3

    @cached_property
    def _known(self) -> Glyphs:
        misplaced = np.array([_misplaced(cut, *error) for cut in self.glyphs for error in MISPLACINGS])
        return Glyphs(Glyphs.of(self.glyphs).shapes, _pixels(misplaced))

    @cached_property
    def _even_odds(self) -> float:
        """Return the likeness that is halfway from the likest rival to the glyph itself."""
        return max(LEAST_LIKENESS, (self._likeness(Glyphs.of(self.rivals)).max(initial=0) + SAME_GLYPH) / 2)


class DeckMemory:
    def __init__(self, templates: tuple[Template, ...] = ()) -> None:
        self.templates = templates  # oldest first; replaced whole, so another thread may read it meanwhile
        self._old = templates  # from earlier runs

    def __len__(self) -> int:
        return len(self.templates)

    def learn(self, image: np.ndarray, points: np.ndarray, card: int, is_joker: bool = False) -> None:
        """`points` (n, 4, 2) are the pixels of one or more indices of the card, and `image` shows the whole table."""
        points = points.reshape(-1, 4, 2)
        if not len(points):
            return
        found, framing = find_anywhere(image)
        cutter, answers = classifying.first_look(image, found, framing)
        table, answers = classifying.closer_looks(cutter, found, answers)
        sure = classifying.is_index(answers) > SURE
        suits = softmax(answers[:, crops.SUITS])
        is_rival = (found.score > CLEAR) & (suits[:, card % 4] > SURE) & ~_on_the_card(table, points[0])
        deck = DeckLook.of(cutter, np.concatenate([points, table[sure]]))
        named = Template(card // 4, cutter(points), cutter(table[is_rival]), deck, card % 4 if is_joker else None)
        # The same glyph on the other three cards, in other inks and lights, makes it easier to know again.
        odds = named.odds(Glyphs.of(cutter(table)))
        by_suit = np.where((suits > SURE) & (np.arange(4) != card % 4), odds[:, None], -np.inf)
        others = [column.argmax() for column in by_suit.T if column.max(initial=0) > SURE_MATCH]
        new = named if is_joker else replace(named, glyphs=np.concatenate([named.glyphs, cutter(table[others])]))
        # The template of a glyph that is merely similar stays: the two will each claim their own.
        others_of_the_deck = (old for old in self.about(deck) if (old.rank, old.suit) != (new.rank, new.suit))
        overruled = [old for old in others_of_the_deck if old.shows(named.glyphs)]
        self.templates = (*(old for old in self.templates if old not in overruled), new)[-MOST_TEMPLATES:]

    def forget(self) -> None:
        self.templates = ()

    def about(self, deck: DeckLook) -> list[Template]:
        return [template for template in self.templates if template.deck.resembles(deck)]

    def consistent_templates(
        self, deck: DeckLook, seen: Glyphs, ranks: np.ndarray, suits: np.ndarray
    ) -> tuple[Template, ...]:
        """Return the deck's templates, except old ones that lose cards, as one that reads each 10 as a 4 would.

        New ones always apply, since they may need others that are still to come, and the player can undo them.
        """
        odds = {template: template.odds(seen) for template in self.about(deck)}

        def different_cards(without: Template | None) -> float:
            mended, _ = matched_ranks(
                {template: each for template, each in odds.items() if template is not without}, ranks
            )
            return float((mended[:, :, None] * suits[:, None]).max(0, initial=0).sum())

        with_all = different_cards(None)
        return tuple(
            template for template in odds if template not in self._old or different_cards(template) < with_all + 1
        )


def matched_ranks(odds: Mapping[Template, np.ndarray], ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the (n, 13) chances of the ranks, and the (n,) chance that any template fits, given their log odds."""
    shares = softmax(np.column_stack([np.zeros(len(ranks)), *odds.values()]))
    matches = shares[:, 1:] @ np.eye(13)[[template.rank for template in odds]]
    return matches + ranks * shares[:, :1], 1 - shares[:, 0]


def matched_suits(odds: Mapping[Template, np.ndarray], suits: np.ndarray) -> np.ndarray:
    """Return the (n, 4) chances of the suits, with that of a stand-in wherever its template fits."""
    for template, each in odds.items():
        if template.suit is not None:
            suits = np.where(each[:, None] > 0, np.eye(4)[template.suit], suits)
    return suits


def _on_the_card(table: np.ndarray, index: np.ndarray) -> np.ndarray:
    """Return which indices (n, 4, 2) may share a card with this one (4, 2), even if put in a wrong corner."""
    halves = np.stack([index[2] - index[0], index[3] - index[2]])  # from a rank to its card's centre, across and down
    return (abs((table[:, 3] - index[3]) @ np.linalg.pinv(halves)) < (2.5, 0.7)).all(1)


def _misplaced(cut: np.ndarray, size: float, width: float, turn: float, x: float, y: float) -> np.ndarray:
    linear = np.array([[size * width, -turn], [turn, size]])
    shift = np.add(crops.RANK_CENTRE, (x, y)) - linear @ crops.RANK_CENTRE
    return cv2.warpAffine(cut, np.column_stack([linear, shift]), cut.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def _pixels(cuts: np.ndarray) -> np.ndarray:
    """Return each glyph's pixels as a unit vector, whatever the ink. The rim, where edges show, counts less."""
    darkest = cuts[:, *GLYPH].min(3).astype(np.float32)
    weights = np.sqrt(np.outer(*map(np.hanning, darkest.shape[1:])))
    levelled = darkest - (darkest * weights).sum((1, 2), keepdims=True) / weights.sum()
    return _unit((levelled * weights).reshape(len(cuts), weights.size))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
