"""Things on a table that must not be read as any of the 52 cards: backs, jokers, print and clutter."""

import cv2
import numpy as np

from . import artwork, fonts
from .decks import WIDTH
from .ink import any_colour, field, stamp

LETTERS = list("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789aeknrs")


def pattern(rng: np.random.Generator, size: tuple[int, int], ground: list[int], ink: list[int]) -> np.ndarray:
    """Return a repeating print, as on a card back or a cloth."""
    side = int(rng.integers(8, 70))
    tile = np.full((side, side, 3), ground, np.uint8)
    kind = rng.integers(4)
    if kind == 0:
        pip = artwork.load(str(rng.choice(artwork.TRAINING))).pips[rng.integers(4)]
        stamp(tile, pip, side / 2, side / 2, side * 0.6, side * 0.7, ink)
    elif kind == 1:
        cv2.circle(tile, (side // 2, side // 2), round(side * rng.uniform(0.1, 0.5)), ink, int(rng.choice([-1, 2])))
    elif kind == 2:
        cv2.line(tile, (0, 0), (side, side), ink, int(rng.integers(1, 4)))
        cv2.line(tile, (side, 0), (0, side), ink, int(rng.integers(1, 4)))
    else:
        tile[abs(field(rng, (side, side), 5, 5)) < 0.35] = ink
        tile = np.hstack([tile, tile[:, ::-1]])
        tile = np.vstack([tile, tile[::-1]])
    width, height = size
    return np.tile(tile, (height // side + 1, width // side + 1, 1))[:height, :width].copy()


def write(rng: np.random.Generator, page: np.ndarray, x: float, y: float, size: float, ink: list[int]) -> None:
    """Print a random word that starts at (x, y)."""
    font = fonts.pick(rng)
    for letter in rng.choice(LETTERS, rng.integers(3, 9)):
        mask = fonts.glyph(font, str(letter))
        width = size * mask.shape[1] / mask.shape[0]
        stamp(page, mask, x + width / 2, y, width, size, ink)
        x += width + size * 0.12


def back(rng: np.random.Generator, height: int) -> np.ndarray:
    grounds = [[150, 70, 30], [40, 35, 170], [30, 28, 25], any_colour(rng, 0, 210)]
    ground, light = grounds[rng.integers(4)], [int(rng.integers(190, 256))] * 3
    card = pattern(rng, (WIDTH, height), ground, ground if rng.random() < 0.2 else light)
    if rng.random() < 0.35:
        upright = rng.random() < 0.5
        page = card if upright else np.rot90(card).copy()
        write(rng, page, rng.uniform(15, 50), page.shape[0] * rng.uniform(0.15, 0.6), rng.uniform(20, 80), light)
        card = page if upright else np.rot90(page, -1).copy()
    for inset in rng.integers(15, 70, rng.integers(0, 4)).tolist():
        cv2.rectangle(card, (inset, inset), (WIDTH - inset, height - inset), light, int(rng.integers(1, 6)))
    if rng.random() < 0.75:
        cv2.rectangle(card, (0, 0), (WIDTH, height), (248, 248, 248), int(rng.integers(16, 40)))
    return card


def joker(rng: np.random.Generator, height: int, corners: int = 2) -> np.ndarray:
    """Return a joker with a word or an emblem in so many corners. Its letters are often smaller than any rank."""
    art = artwork.load(str(rng.choice(artwork.TRAINING)))
    if rng.random() < 0.15 and corners == 2:
        return cv2.resize(art.jokers[rng.integers(2)], (WIDTH, height))
    card = np.full((height, WIDTH, 3), 248, np.uint8)
    figure = art.jokers[rng.integers(2)] if rng.random() < 0.6 else art.figures[int(rng.integers(40, 52))]
    top, side = int(rng.integers(25, 70)), int(rng.integers(36, 60))
    card[top:-top, side:-side] = cv2.resize(figure[30:-30, 30:-30], (WIDTH - 2 * side, height - 2 * top))
    font, size, spacing = fonts.pick(rng), 13 + 19 * rng.random() ** 1.5, rng.uniform(1.1, 1.6)
    ink = np.array([30, 30, rng.choice([30, 200])])
    ink = ink + (248 - ink) * rng.uniform(0, 0.5) * (rng.random() < 0.5)  # Thin strokes look pale.
    slant, width, margin = rng.choice([0, 0, 0.25]), rng.uniform(0.55, 0.95), rng.uniform(14, 25)
    word = str(rng.choice(["JOKER"] * 5 + ["JOLLY", "Joker", "$JOKER", "*JOKER", "$", "@", "*"]))
    for i, letter in enumerate(word):
        mask = fonts.glyph(font, letter)
        rows, columns = mask.shape
        lean = np.array([[1, -slant, slant * rows], [0, 1, 0]])
        mask = cv2.warpAffine(mask, lean, (columns + int(slant * rows), rows))
        tall = size if letter.isalpha() else size * min(1.6, 2 * spacing - 1.1)  # an emblem is larger
        for x in (margin, WIDTH - margin)[: corners // 2]:
            y = margin + size * (0.3 + i * spacing)
            stamp(card, mask, x, y, tall * width, tall, ink)
            stamp(card, mask[::-1, ::-1], WIDTH - x, height - y, tall * width, tall, ink)
    return card


def scatter_clutter(rng: np.random.Generator, canvas: np.ndarray, card_width: float) -> None:
    """Draw cables, crumbs, keys, boxes and print straight on the table."""
    size = np.array(canvas.shape[1::-1])
    for _ in range(rng.integers(1, 7)):
        x, y = (rng.random(2) * size).astype(int).tolist()
        reach = round(card_width * rng.uniform(0.1, 1.2))
        colour, kind = any_colour(rng), rng.integers(7)
        if kind == 0:
            path = np.cumsum(np.cumsum(rng.normal(0, card_width * 0.08, (14, 2)), 0), 0) + (x, y)
            cv2.polylines(canvas, [path.astype(np.int32)], False, colour, max(1, reach // 12))
        elif kind == 1:
            cv2.ellipse(canvas, (x, y), (reach, reach // 2), rng.uniform(0, 180), 0, 360, colour, -1)
        elif kind == 2:
            key, font = round(card_width * 0.28), fonts.pick(rng)
            for left, top in np.mgrid[0:5, 0:3].reshape(2, -1).T * (key + 3) + (x, y):
                cv2.rectangle(canvas, (int(left), int(top)), (int(left + key), int(top + key)), (35, 35, 35), -1)
                mask = fonts.glyph(font, str(rng.choice(LETTERS)))
                stamp(canvas, mask, left + key / 2, top + key / 2, key * 0.3, key * 0.4, (220, 220, 220))
        elif kind == 5:  # knots and stains
            for spot in (rng.random((8, 2)) * size).tolist():
                blot = np.clip(field(rng, (24, 24), 4, 4) * 200, 0, 255) * np.outer(np.hanning(24), np.hanning(24))
                w, h = rng.uniform(0.08, 0.5, 2) * card_width
                stamp(canvas, blot.astype(np.uint8), spot[0], spot[1], w, h, any_colour(rng, 0, 70))
        elif kind == 6:  # a maker's name on a mat
            write(rng, canvas, x, y, card_width * rng.uniform(0.08, 0.3), colour)
        else:
            paper = [240] * 3 if kind == 3 else colour
            cv2.rectangle(canvas, (x, y), (x + reach * 2, y + reach), paper, -1)
            height = card_width * rng.uniform(0.06, 0.25)
            for line in range(rng.integers(1, 4)):
                write(rng, canvas, x + 8, y + height * (1 + 1.5 * line), height, any_colour(rng, 0, 120))
