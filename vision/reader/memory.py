"""What the player has taught the reader about their decks. It is kept as crops, which any weights can read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...models import crops
from . import classifying, networks
from .indices import SURE, softmax
from .searching import find_anywhere

SAMPLES = 16  # crops by which a deck is recognised
MOST_LESSONS = 40  # the oldest make room, which bounds the file and the time to load it
SURE_SUIT = 0.99  # the chance from which another card is known to be of the taught card's suit
RIVAL_HANDICAP = 1.0  # log odds in a lesson's favour, where a glyph is as like it as like a rival


@dataclass(frozen=True, eq=False)
class DeckLook:
    samples: np.ndarray  # (n, HEIGHT, WIDTH, 3) crops of its indices

    @cached_property
    def style(self) -> np.ndarray:
        return _unit(_unit(networks.classify(self.samples)[:, crops.STYLE]).sum(0))

    def resembles(self, other: "DeckLook") -> bool:
        return bool(self.style @ other.style > crops.EVEN_ODDS)

    @classmethod
    def of(cls, cutter: classifying.Cutter, points: np.ndarray) -> "DeckLook":
        return cls(cutter(points[:: max(1, len(points) // SAMPLES)][:SAMPLES]))


@dataclass(frozen=True, eq=False)
class Lesson:
    rank: int  # 0 for the ace
    glyphs: np.ndarray  # (n, HEIGHT, WIDTH, 3) crops of the named card's indices
    # Crops of other cards of its suit, which must have other ranks. They keep a lesson on a 9 away from a similar 7.
    rivals: np.ndarray
    deck: DeckLook

    @cached_property
    def shapes(self) -> tuple[np.ndarray, np.ndarray]:
        """Of the glyphs and of the rivals."""
        own, rivals = (_unit(networks.classify(cuts)[:, crops.SHAPE]) for cuts in (self.glyphs, self.rivals))
        return own, rivals

    def odds(self, shapes: np.ndarray) -> np.ndarray:
        """The log odds that each of these is the taught glyph."""
        own, rival = ((shapes @ known.T).max(1, initial=-1) for known in self.shapes)
        return crops.SHARPNESS * (own - np.maximum(crops.EVEN_ODDS, rival - RIVAL_HANDICAP / crops.SHARPNESS))


class DeckMemory:
    def __init__(self, lessons: tuple[Lesson, ...] = ()) -> None:
        self.lessons = lessons  # oldest first; replaced whole, so another thread may read it meanwhile

    def __len__(self) -> int:
        return len(self.lessons)

    def learn(self, image: np.ndarray, points: np.ndarray, card: int) -> None:
        """`points` (n, 4, 2) are the pixels of one or more indices of the card, and `image` shows the whole table."""
        points = points.reshape(-1, 4, 2)
        if not len(points):
            return
        found, framing = find_anywhere(image)
        cutter, answers = classifying.first_look(image, found, framing)
        table, answers = classifying.closer_looks(cutter, found, answers)
        sure = classifying.is_index(answers) > SURE
        to_middle = np.linalg.norm(points[0, 2] - points[0, 0])
        elsewhere = np.linalg.norm(table[:, 3] - points[:, 3].mean(0), axis=1) > to_middle
        rivals = table[sure & elsewhere & (softmax(answers[:, crops.SUITS])[:, card % 4] > SURE_SUIT)]
        deck = DeckLook.of(cutter, np.concatenate([points, table[sure]]))
        new = Lesson(card // 4, cutter(points), cutter(rivals), deck)
        overruled = [old for old in self.about(deck) if old.rank != new.rank and old.odds(new.shapes[0]).max() > 0]
        self.lessons = (*(old for old in self.lessons if old not in overruled), new)[-MOST_LESSONS:]

    def forget(self) -> None:
        self.lessons = ()

    def about(self, deck: DeckLook) -> list[Lesson]:
        return [lesson for lesson in self.lessons if lesson.deck.resembles(deck)]


def taught(lessons: list[Lesson], answers: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """`ranks` (n, 13), the chances that the classifier gave, as the lessons change them."""
    shapes = _unit(answers[:, crops.SHAPE])
    matches = softmax(np.column_stack([np.zeros(len(shapes)), *(lesson.odds(shapes) for lesson in lessons)]))
    return matches[:, :1] * ranks + matches[:, 1:] @ np.eye(13)[[lesson.rank for lesson in lessons]]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
