"""Decks of card faces: whole artwork decks, and new ones composed from fonts, pips and court figures."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from . import artwork, fonts, strokes
from .artwork import trim
from .ink import reshape, stamp
from .signs import drawn_signs

WIDTH = 240  # of every face, in pixels
ENGLISH = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
# Ace, jack, queen and king, with how often the generator uses them.
LETTERS = {
    "A J Q K": 0.7,
    "A B D K": 0.1,
    "1 V D R": 0.07,
    "E Kn D K": 0.07,
    "1 Kn D K": 0.02,
    "1 B D K": 0.04,
}
_SIDES = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX = [*_SIDES, (-1, 0), (1, 0)]
_EIGHT = [*_SIDES, *((x, y / 3) for x, y in _SIDES)]
PIP_PLACES: list[list] = [
    [(0, 0)],
    [(0, -1), (0, 1)],
    [(0, -1), (0, 0), (0, 1)],
    _SIDES,
    [*_SIDES, (0, 0)],
    _SIX,
    [*_SIX, (0, -0.5)],
    [*_SIX, (0, -0.5), (0, 0.5)],
    [*_EIGHT, (0, 0)],
    [*_EIGHT, (0, -0.67), (0, 0.67)],
]


@dataclass(frozen=True)
class Deck:
    face: Callable[[int], np.ndarray]  # by card number
    height: float  # in card widths, like all lengths here
    rank_boxes: np.ndarray  # by rank: centre x, centre y, width, height, from the card's top left
    corners: int
    strip: float  # how much of a card must show for its whole index to show


def random_deck(rng: np.random.Generator, held_out: bool = False, tricky: bool = False) -> Deck:
    """`tricky` favours the kinds of deck that are misread most: jumbo, lettered by hand, with odd pips."""
    if rng.random() < (0.04 if tricky else 0.15):
        return artwork_deck(str(rng.choice(artwork.HELD_OUT if held_out else artwork.TRAINING)))
    design = _Design(rng, held_out, tricky)
    return Deck(cache(design.face), design.height / WIDTH, design.boxes / WIDTH, design.corners, design.foot / WIDTH)


def artwork_deck(name: str) -> Deck:
    art = artwork.load(name)
    boxes = np.array(art.rank_boxes, float)
    boxes[:, :2] += boxes[:, 2:] / 2
    strip = (boxes[7, 1] + 1.55 * boxes[7, 3]) / WIDTH
    return Deck(art.faces.__getitem__, artwork.CARD_SIZE[1] / WIDTH, boxes / WIDTH, art.corners, strip)


class _Design:
    """One maker's choices, in pixels of a face."""

    def __init__(self, rng: np.random.Generator, held_out: bool, tricky: bool) -> None:
        between = rng.uniform
        sheets = artwork.HELD_OUT if held_out else artwork.TRAINING
        self.height = round(WIDTH * between(1.37, 1.6))
        self.jumbo = rng.random() < (0.4 if tricky else 0.17)
        self.corners = 4 if rng.random() < (0.25 if self.jumbo else 0.55) else 2
        self.paper = np.minimum(255, between(240, 255) - between(0, 1) ** 3 * np.array([45, 14, 2]))
        self.panel = self.paper * (between(0.55, 0.9), between(0.88, 0.98), 1)
        self.panel_under_index = not self.jumbo and rng.random() < 0.1
        self.black = between(5, 50) + between(-5, 10, 3)
        self.red = np.array([between(10, 75), between(5, 65), between(150, 245)])

        rank = WIDTH * (between(0.19, 0.29) if self.jumbo else between(0.09, 0.18))
        self.glyphs = _rank_glyphs(rng, held_out, tricky, sheets)
        eight = self.glyphs[7].shape
        usual = rank * between(0.46, 0.92 if self.jumbo else 0.82)
        widths = np.array([usual * g.shape[1] / g.shape[0] * eight[0] / eight[1] for g in self.glyphs])
        widths = np.minimum(widths, usual * between(1.0, 1.5))
        widths[9] = usual * between(1.05, 1.6)
        if tricky:
            widths[11] = max(widths[11], usual * between(1, 1.3))
        self.sign = np.array([between(0.72, 1.0), 1]) * rank * between(0.55, 1.0)
        x = max(usual * 1.1, self.sign[0]) / 2 + WIDTH * between(0.018, 0.06)
        y = rank / 2 + WIDTH * between(0.035, 0.1)
        if self.panel_under_index:
            x, y = x + 9, y + 6
        self.boxes = np.array([[max(x, w / 2 + 3), y, w, rank] for w in widths])
        self.boxes[11, 3] *= between(1, 1.12)  # the queen's tail
        self.sign_at = (x, y + rank * (0.56 + 0.42 * between(0, 1) ** 2) + self.sign[1] / 2)
        self.foot = self.sign_at[1] + self.sign[1] / 2
        self.inner = x + max(usual, self.sign[0]) / 2 + WIDTH * between(0.005, 0.04)

        self.pips = _suit_signs(rng, held_out, tricky, sheets)
        self.signs = self.pips if rng.random() < 0.6 else _suit_signs(rng, held_out, tricky, sheets)
        pip = WIDTH * (between(0.11, 0.16) if self.jumbo else between(0.19, 0.3))
        self.pip = np.array([pip * between(0.75, 1.0), pip])
        self.pip[0] = min(self.pip[0], (WIDTH - 2 * self.inner) / 2.6)
        self.frame_top = y + rank * (between(0, 0.7) if self.jumbo else between(-0.5, 0.6))
        self.pip_spread = np.array(
            [
                WIDTH / 2 - self.inner - self.pip[0] / 2 - WIDTH * between(-0.01, 0.04),
                self.height / 2 - self.frame_top - pip / 2 - (4 if self.jumbo else 0),
            ]
        )
        if tricky and not self.jumbo:
            self.pip *= between(1, 1.2)
        self.figures = artwork.load(str(rng.choice(sheets))).figures
        self.frame_colour = [(30, 30, 30), (150, 80, 30), (200, 150, 70)][rng.integers(3)]
        self.frame_pen = int(rng.integers(0, 4))
        self.notched = not self.jumbo and rng.random() < 0.2  # a wide frame, cut back around the indices
        self.ace_size = between(1, 2.6)
        self.spare_signs = self.corners == 2 and rng.random() < 0.06  # a suit sign in the other corners
        self.wear = int(between(0, 60)) if rng.random() < 0.25 else 0
        self.seed = int(rng.integers(2**32))

    def face(self, card: int) -> np.ndarray:
        rank, suit = divmod(card, 4)
        rng = np.random.default_rng([self.seed, card])
        colour = self.red if suit in (1, 2) else self.black
        face = np.empty((self.height, WIDTH, 3), np.uint8)
        cv2.rectangle(face, (0, 0), (WIDTH, self.height), self.paper.tolist(), -1)
        left, top = round(self.inner), round(self.frame_top)
        if self.panel_under_index:
            cv2.rectangle(face, (10, 11), (WIDTH - 11, self.height - 12), self.panel.tolist(), -1)
        elif self.jumbo and self.frame_pen:
            cv2.rectangle(face, (left, top), (WIDTH - left, self.height - top), self.panel.tolist(), -1)
        if rank >= 10:
            self._court(rng, face, card)
        else:
            size = self.pip * (self.ace_size if rank == 0 and suit == 3 else 1)
            for place in PIP_PLACES[rank]:
                x, y = (WIDTH / 2, self.height / 2) + self.pip_spread * place
                mask = self.pips[suit][::-1] if place[1] > 0 else self.pips[suit]
                stamp(face, mask, x, y, size[0], size[1], colour)
        if self.frame_pen and (self.jumbo or (rank >= 10 and not self.notched)):
            cv2.rectangle(face, (left, top), (WIDTH - left, self.height - top), self.frame_colour, self.frame_pen)
        marks: list[tuple] = [(self.glyphs[rank], *self.boxes[rank]), (self.signs[suit], *self.sign_at, *self.sign)]
        for mask, x, y, w, h in marks:
            for across in (x, WIDTH - x)[: self.corners // 2]:
                stamp(face, mask, across, y, w, h, colour)
                stamp(face, mask[::-1, ::-1], WIDTH - across, self.height - y, w, h, colour)
        if self.spare_signs:
            x, y = self.boxes[0, :2]
            spares = [(self.signs[suit], WIDTH - x, y), (self.signs[suit][::-1], x, self.height - y)]
            for mask, x, y in spares:
                stamp(face, mask, x, y, self.sign[0], self.sign[1], colour)
        for spot in (rng.random((self.wear, 2)) * (WIDTH, self.height)).astype(int):
            dirt = self.paper * rng.choice([1, 1, rng.uniform(0.7, 1)])
            cv2.line(
                face,
                spot.tolist(),
                (spot + rng.integers(-7, 8, 2)).tolist(),
                dirt.tolist(),
                int(rng.integers(1, 3)),
            )
        if self.wear > 30:
            cv2.rectangle(face, (0, 0), (WIDTH - 1, self.height - 1), (self.paper * rng.uniform(0.4, 0.9)).tolist(), 3)
        return face

    def _court(self, rng: np.random.Generator, face: np.ndarray, card: int) -> None:
        left = round(self.sign_at[0] if self.notched else self.inner)
        top = round(self.frame_top)
        window = face[top:-top, left:-left]
        figure = cv2.resize(self.figures[card], window.shape[1::-1], interpolation=cv2.INTER_AREA)
        if rng.random() < 0.3:
            figure = cv2.flip(figure, 1)
        if rng.random() < 0.5:  # another robe, so that no one drawing is learnt by heart
            robe = figure[len(figure) // 4 : -len(figure) // 4]
            cloth = self.figures[int(rng.integers(40, 52))]
            cloth = np.rot90(cloth[len(cloth) // 5 : -len(cloth) // 5], int(rng.integers(4)))[..., rng.permutation(3)]
            robe[:] = cv2.resize(np.ascontiguousarray(cloth), robe.shape[1::-1], interpolation=cv2.INTER_AREA)
        if self.notched:
            cv2.rectangle(figure, (0, 0), (figure.shape[1] - 1, figure.shape[0] - 1), self.frame_colour, 2)
            deep, wide = round(self.foot - top) + 5, round(self.inner - left) + 2
            figure[:deep, :wide] = figure[-deep:, -wide:] = 255
            if self.corners == 4:
                figure[:deep, -wide:] = figure[-deep:, :wide] = 255
        window[:] = cv2.multiply(window, figure, scale=1 / 255)


def _rank_glyphs(rng: np.random.Generator, held_out: bool, tricky: bool, sheets: tuple[str, ...]) -> list[np.ndarray]:
    ace, *courts = str(rng.choice(list(LETTERS), p=list(LETTERS.values()))).split()
    texts = [ace, *ENGLISH[1:10], *courts]
    font = fonts.pick(rng, held_out)
    glyphs = [fonts.glyph(font, text) for text in texts]
    if rng.random() < 0.6:  # a ten whose one is a bare stroke
        zero = fonts.glyph(font, "0")
        stroke = np.zeros((zero.shape[0], round(zero.shape[1] * rng.uniform(0.4, 0.6))), np.uint8)
        stroke[:, : max(5, int((zero[zero.shape[0] // 2] > 128).sum() / 2))] = 255
        glyphs[9] = np.hstack([stroke, np.zeros_like(stroke[:, :3]), zero])
    source = rng.random()
    if source < (0.45 if tricky else 0.3) and not held_out:
        drawn = strokes.lettering(rng)
        glyphs = [drawn.get(text, glyph) for text, glyph in zip(texts, glyphs, strict=True)]
    elif source < 0.5:
        cut = artwork.load(str(rng.choice(sheets))).glyphs
        glyphs = [old if new is None else new for old, new in zip(glyphs, cut, strict=True)]
    if tricky and rng.random() < 0.4:
        glyphs[11] = strokes.barred(rng, fonts.glyph(font, "O") if rng.random() < 0.4 else None)
    if rng.random() < 0.35:
        glyphs = [trim(cv2.resize(reshape(rng, glyph, 0.13), glyph.shape[::-1])) for glyph in glyphs]
    if rng.random() < 0.25:  # squeezing thins the stems, so makers thicken them
        pen = np.ones((1, rng.integers(2, 5)), np.uint8)
        glyphs = [trim(cv2.dilate(np.pad(glyph, 4), pen)) for glyph in glyphs]
    return glyphs


def _suit_signs(rng: np.random.Generator, held_out: bool, tricky: bool, sheets: tuple[str, ...]) -> list[np.ndarray]:
    source = rng.random()
    if tricky and source < 0.45:
        masks = drawn_signs(rng, spindly=source < 0.3)
    elif held_out or source < 0.5:
        masks = artwork.load(str(rng.choice(sheets))).pips
    elif source < 0.82:
        masks = drawn_signs(rng)
    else:
        font = fonts.family(str(rng.choice(fonts.SUIT_SIGNS)))[0]
        masks = [fonts.glyph(font, sign) for sign in "♣♦♥♠"]
    return [trim(reshape(rng, mask, 0.16)) for mask in masks]
