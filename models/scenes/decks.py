"""Decks of card faces: whole artwork decks, and new ones composed from fonts, pips and court figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from .. import glyphs
from . import artwork, fonts, letterings
from .ink import stamp
from .palettes import USUAL_INKS, Palette, random_palette

WIDTH = 240  # of every face, in pixels
ENGLISH = glyphs.by_rank("A J Q K")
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
    corners: int  # that have an index: 1, 2 or 4
    strip: float  # how much of a card must show for its whole index to show
    texts: Sequence[str] = tuple(ENGLISH)  # by rank
    inks: tuple[int, ...] = USUAL_INKS  # by suit
    dark: bool = False  # light print on black


def random_deck(rng: np.random.Generator, held_out: bool = False) -> Deck:
    """Return a deck that is red and black on white, in any known lettering."""
    if rng.random() < 0.12:
        return artwork_deck(str(rng.choice(artwork.HELD_OUT if held_out else artwork.TRAINING)))
    return designed_deck(rng, letterings.random_texts(rng, strange=False), random_palette(rng), held_out)


def designed_deck(rng: np.random.Generator, texts: Sequence[str], palette: Palette, held_out: bool = False) -> Deck:
    """`texts` are the ranks as they are printed, from ace to king."""
    design = _Design(rng, texts, palette, held_out)
    height, boxes, strip = design.height / WIDTH, design.boxes / WIDTH, design.foot / WIDTH
    return Deck(cache(design.face), height, boxes, design.corners, strip, texts, palette.inks, palette.dark)


def artwork_deck(name: str) -> Deck:
    art = artwork.load(name)
    boxes = np.array(art.rank_boxes, float)
    boxes[:, :2] += boxes[:, 2:] / 2
    strip = (boxes[7, 1] + 1.55 * boxes[7, 3]) / WIDTH
    return Deck(art.faces.__getitem__, artwork.CARD_SIZE[1] / WIDTH, boxes / WIDTH, art.corners, strip, art.texts)


class _Design:
    """One maker's choices, in pixels of a face."""

    def __init__(self, rng: np.random.Generator, texts: Sequence[str], palette: Palette, held_out: bool) -> None:
        between = rng.uniform
        self.palette, self.held_out = palette, held_out
        self.height = round(WIDTH * between(1.37, 1.62))
        self.jumbo = rng.random() < 0.2
        self.corners = 4 if rng.random() < (0.25 if self.jumbo else 0.5) else 2
        self.panel = palette.paper * (between(0.55, 0.9), between(0.88, 0.98), 1)
        self.panel_under_index = not self.jumbo and rng.random() < 0.08
        self.border = not self.jumbo and rng.random() < 0.12  # a line around a court card, outside its indices
        self.glyphs = letterings.rank_masks(rng, texts, held_out)
        self.pips = letterings.suit_masks(rng, held_out)
        self.signs = self.pips if rng.random() < 0.6 else letterings.suit_masks(rng, held_out)
        self._place_index(rng)

        pip = WIDTH * (between(0.11, 0.16) if self.jumbo else between(0.18, 0.3))
        self.pip = np.array([min(pip * between(0.75, 1.05), (WIDTH - 2 * self.inner) / 2.6), pip])
        self.pip_spread = np.array(
            [
                WIDTH / 2 - self.inner - self.pip[0] / 2 - WIDTH * between(-0.01, 0.04),
                self.height / 2 - self.frame_top - pip / 2 - (4 if self.jumbo else 0),
            ]
        )
        self.pip *= between(1, 1.2) if rng.random() < 0.3 and not self.jumbo else 1
        self.figures = artwork.load(str(rng.choice(artwork.HELD_OUT if held_out else artwork.TRAINING))).figures
        unusual = palette.dark or palette.inks != USUAL_INKS
        self.one_ink_courts = rng.random() < (0.5 if unusual else 0.04)
        self.own_court_pips = (unusual and not self.one_ink_courts) or rng.random() < 0.45
        self.court_pip = self.pip * between(0.7, 1.1)
        self.court_pip_drop = between(0, 1) ** 2 * 40 + 4
        self.frame_colour = [(30, 30, 30), (150, 80, 30), (200, 150, 70), (150, 150, 150)][rng.integers(4)]
        self.frame_pen = int(rng.integers(0, 4))
        # A wide figure, cut back around the indices.
        self.notched = not self.jumbo and not self.beside and (self.border or rng.random() < 0.2)
        self.ace_size = between(1, 2.6)
        self.scenic_aces = rng.random() < 0.12
        self.spare_signs = self.corners == 2 and rng.random() < 0.06  # a suit sign in the other corners
        self.wear = int(between(0, 60)) if rng.random() < 0.25 else 0
        self.seed = int(rng.integers(2**32))

    def _place_index(self, rng: np.random.Generator) -> None:
        between = rng.uniform
        rank = WIDTH * (between(0.18, 0.3) if self.jumbo else between(0.08, 0.18))
        eight = self.glyphs[7].shape
        usual = rank * between(0.44, 0.92)
        widths = np.array([usual * g.shape[1] / g.shape[0] * eight[0] / eight[1] for g in self.glyphs])
        widths = np.minimum(widths, usual * between(1.0, 1.6))
        widths[9] = usual * between(1.05, 1.7)
        # Decks for training have more of what is rare and hard: a ten that runs into a pip, and a sign beside a rank.
        if not self.held_out and rng.random() < 0.15:
            widths[9] = usual * between(1.6, 2.1)
        self.sign = np.array([between(0.72, 1.05), 1]) * rank * between(0.48, 1.0)
        x = max(usual * 1.1, self.sign[0]) / 2 + WIDTH * between(0.015, 0.06)
        y = rank / 2 + WIDTH * between(0.03, 0.1)
        if self.panel_under_index or self.border:
            x, y = x + 10, y + 7
        self.boxes = np.array([[max(x, w / 2 + 3), y, w, rank] for w in widths])
        self.boxes[11, 3] *= between(1, 1.12)  # the queen's tail
        self.beside = rng.random() < (0.1 if self.held_out else 0.16) and (self.corners == 2 or not self.jumbo)
        self.under = not self.beside or rng.random() < 0.4
        self.sign_at = (x, y + rank * (0.56 + 0.42 * between(0, 1) ** 2) + self.sign[1] / 2)
        self.sign_gap = rank * between(0.08, 0.35)
        self.foot = self.sign_at[1] + self.sign[1] / 2 if self.under else y + rank * 0.7
        self.inner = x + max(usual, self.sign[0]) / 2 + WIDTH * between(0.005, 0.04)
        lowest = between(0.6, 0.9) if self.beside else between(0, 0.7) if self.jumbo else between(-0.5, 0.6)
        self.frame_top = y + rank * lowest

    def face(self, card: int) -> np.ndarray:
        rank, suit = divmod(card, 4)
        rng = np.random.default_rng([self.seed, card])
        colour = self.palette.colours[suit]
        face = np.empty((self.height, WIDTH, 3), np.uint8)
        cv2.rectangle(face, (0, 0), (WIDTH, self.height), self.palette.paper.tolist(), -1)
        left, top = round(self.inner), round(self.frame_top)
        if self.panel_under_index:
            cv2.rectangle(face, (10, 11), (WIDTH - 11, self.height - 12), self.panel.tolist(), -1)
        elif self.jumbo and self.frame_pen:
            cv2.rectangle(face, (left, top), (WIDTH - left, self.height - top), self.panel.tolist(), -1)
        if rank >= 10:
            self._court(rng, face, card)
        elif rank == 0:
            self._ace(rng, face, suit)
        else:
            pip = cv2.resize(self.pips[suit], self.pip.round().astype(int).tolist(), interpolation=cv2.INTER_AREA)
            for place in PIP_PLACES[rank]:
                x, y = (WIDTH / 2, self.height / 2) + self.pip_spread * place
                stamp(face, pip[::-1] if place[1] > 0 else pip, x, y, pip.shape[1], pip.shape[0], colour)
        if self.frame_pen and (self.jumbo or (rank >= 10 and not self.notched)):
            cv2.rectangle(face, (left, top), (WIDTH - left, self.height - top), self.frame_colour, self.frame_pen)
        if self.border and rank >= 10:
            cv2.rectangle(face, (9, 9), (WIDTH - 10, self.height - 10), self.frame_colour, max(1, self.frame_pen))
        self._indices(face, rank, suit)
        self._wear(rng, face)
        return face

    def _indices(self, face: np.ndarray, rank: int, suit: int) -> None:
        x, y, width, _ = self.boxes[rank]
        marks: list[tuple] = [(self.glyphs[rank], *self.boxes[rank])]
        if self.under:
            marks.append((self.signs[suit], *self.sign_at, *self.sign))
        if self.beside:
            marks.append((self.signs[suit], x + (width + self.sign[0]) / 2 + self.sign_gap, y, *self.sign))
        if self.corners == 4:
            marks += [(mask, WIDTH - across, *rest) for mask, across, *rest in marks]
        elif self.spare_signs:
            marks.append((self.signs[suit], WIDTH - x, y, *self.sign))
        for mark in marks:
            self._both_ways(face, suit, *mark)

    def _both_ways(self, face: np.ndarray, suit: int, mask: np.ndarray, x: float, y: float, w: float, h: float) -> None:
        mask = cv2.resize(mask, (max(1, round(w)), max(1, round(h))), interpolation=cv2.INTER_AREA)
        stamp(face, mask, x, y, w, h, self.palette.colours[suit])
        stamp(face, mask[::-1, ::-1], WIDTH - x, self.height - y, w, h, self.palette.colours[suit])

    def _ace(self, rng: np.random.Generator, face: np.ndarray, suit: int) -> None:
        colour = self.palette.colours[suit]
        if self.scenic_aces:
            left, top = round(self.inner), round(self.frame_top)
            window = face[top:-top, left:-left]
            self._print(window, cv2.resize(self._cloth(rng), window.shape[1::-1]), suit)
        width, height = self.pip * (self.ace_size if suit == 3 else 1)
        stamp(face, self.pips[suit], WIDTH / 2, self.height / 2, width, height, colour)
        if rng.random() < 0.3:  # the maker's name
            font, size = fonts.pick(rng, self.held_out), rng.uniform(9, 20)
            y = self.height / 2 + rng.choice([-1, 1]) * min(height / 2 + size, self.height / 2 - self.foot)
            for i, letter in enumerate(rng.choice(list("ABCDEHJKNORSTV0123456789"), 7), -3):
                stamp(face, fonts.glyph(font, str(letter)), WIDTH / 2 + i * size * 0.85, y, size * 0.7, size, colour)

    def _court(self, rng: np.random.Generator, face: np.ndarray, card: int) -> None:
        suit = card % 4
        left = round(self.sign_at[0] if self.notched else self.inner)
        top = round(self.frame_top)
        window = face[top:-top, left:-left]
        # Without its pips a figure can stand for any card, so that the suit is never learnt from a robe.
        figure = self.figures[int(rng.integers(40, 52) if self.own_court_pips else 40 + 4 * rng.integers(3) + suit)]
        figure = cv2.resize(figure, window.shape[1::-1])
        if rng.random() < 0.3:
            figure = cv2.flip(figure, 1)
        if rng.random() < 0.5:
            robe = figure[len(figure) // 4 : -len(figure) // 4]
            robe[:] = cv2.resize(self._cloth(rng), robe.shape[1::-1])
        if self.own_court_pips:
            deep, wide = round(len(figure) * 0.26), round(figure.shape[1] * 0.33)
            for corner in _corners(figure, deep, wide):
                corner[:] = 255 if rng.random() < 0.7 else cv2.resize(self._cloth(rng), (wide, deep))
        if self.notched:
            if not self.border:
                cv2.rectangle(figure, (0, 0), (figure.shape[1] - 1, figure.shape[0] - 1), self.frame_colour, 2)
            deep, wide = max(1, round(self.foot - top) + 5), round(self.inner - left) + 2
            for corner in _corners(figure, deep, wide)[: self.corners]:
                corner[:] = 255
        self._print(window, figure, suit)
        if self.own_court_pips and rng.random() < 0.8:
            x, y = self.inner + self.court_pip[0] / 2 + 3, top + self.court_pip[1] / 2 + self.court_pip_drop
            self._both_ways(face, suit, self.pips[suit], x if rng.random() < 0.7 else WIDTH - x, y, *self.court_pip)

    def _cloth(self, rng: np.random.Generator) -> np.ndarray:
        """Return a piece of some robe in other colours, so that no one drawing is learnt by heart."""
        cloth = self.figures[int(rng.integers(40, 52))]
        cloth = np.ascontiguousarray(cloth[len(cloth) // 3 : -len(cloth) // 3])
        turned = cv2.rotate(cloth, int(rng.integers(3)))
        return cv2.transform(turned, np.eye(3)[rng.permutation(3)])

    def _print(self, window: np.ndarray, picture: np.ndarray, suit: int) -> None:
        """`picture` is drawn on white."""
        mask = 255 - cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        height, width = mask.shape
        if self.one_ink_courts:
            stamp(window, mask, width / 2, height / 2, width, height, self.palette.colours[suit])
        elif self.palette.dark:
            np.copyto(window, picture, where=mask[..., None] > 25)
        else:
            window[:] = cv2.multiply(window, picture, scale=1 / 255)

    def _wear(self, rng: np.random.Generator, face: np.ndarray) -> None:
        paper = self.palette.paper
        starts = (rng.random((self.wear, 2)) * (WIDTH, self.height)).astype(int)
        ends, shades = starts + rng.integers(-7, 8, starts.shape), np.minimum(1, rng.uniform(0.7, 1.6, self.wear))
        for start, end, shade in zip(starts.tolist(), ends.tolist(), shades, strict=True):
            cv2.line(face, start, end, (paper * shade).tolist(), 1 + start[0] % 2)
        if self.wear > 30:
            edge = paper + rng.uniform(20, 150) if self.palette.dark else paper * rng.uniform(0.4, 0.9)
            cv2.rectangle(face, (0, 0), (WIDTH - 1, self.height - 1), edge.tolist(), 3)


def _corners(picture: np.ndarray, deep: int, wide: int) -> list[np.ndarray]:
    """Return views of its corners, the two that always have an index first."""
    return [picture[:deep, :wide], picture[-deep:, -wide:], picture[:deep, -wide:], picture[-deep:, :wide]]
