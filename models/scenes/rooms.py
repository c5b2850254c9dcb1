"""What a camera sees where there are no cards: board games, print, plants and heaps of things.

Much of it has lone letters and numbers on plain ground, which differ from an index only by what surrounds them.
"""

import cv2
import numpy as np

from . import fonts
from .camera import project, rotation, shift
from .distractors import LETTERS, write
from .ink import any_colour, field, stamp

RANK_LIKE = [*"23456789AJQKBD", "10"]


def furnish(rng: np.random.Generator, top: np.ndarray, letter_height: float) -> None:
    """Draw one or two kinds of thing on the table top, with print of about that many pixels."""
    kinds = (_board, _board, _rulers, _tiles, _page, _plants, _heap, _heap)
    for kind in rng.integers(len(kinds), size=rng.integers(1, 3)):
        kinds[kind](rng, top, letter_height * rng.uniform(0.75, 1.3))


def _paper_and_ink(rng: np.random.Generator) -> tuple[list[int], list[int]]:
    pale = (rng.uniform(190, 255) * (1 - rng.random() ** 2 * np.array([0.45, 0.15, 0]))).astype(int).tolist()
    dark = [any_colour(rng, 0, 60), any_colour(rng, 0, 60), [40, 35, 200], any_colour(rng, 0, 160)][rng.integers(4)]
    return (pale, dark) if rng.random() < 0.85 else (dark, pale)


def _letters(rng: np.random.Generator, page: np.ndarray, places: np.ndarray, height: float, ink: list[int]) -> None:
    """Print one letter or number at each of the places (n, 2)."""
    font, turns, squeeze = fonts.pick(rng), rng.choice([0, 0, 1, 2]), rng.uniform(0.7, 1.1)
    for x, y in places.tolist():
        mask = fonts.glyph(font, str(rng.choice(RANK_LIKE if rng.random() < 0.8 else LETTERS)))
        size = (height * squeeze * mask.shape[1] / mask.shape[0], height)[:: -1 if turns == 1 else 1]
        stamp(page, np.rot90(mask, turns).copy(), x, y, size[0], size[1], ink)


def _box(page: np.ndarray, centre: np.ndarray, size: np.ndarray | float, colour: list[int], pen: int = -1) -> None:
    low, high = (np.round(centre + way * np.divide(size, 2)).astype(int).tolist() for way in (-1, 1))
    cv2.rectangle(page, low, high, colour, pen)


def _lattice(first: np.ndarray, pitch: float, count: int) -> np.ndarray:
    return first + np.mgrid[:count, :count].reshape(2, -1).T * pitch


def _board(rng: np.random.Generator, top: np.ndarray, height: float) -> None:
    """Draw a chequered or ruled board, with letters along its rim and pieces on it."""
    paper, ink = _paper_and_ink(rng)
    pitch, rim, count = height * rng.uniform(2.5, 7), height * rng.uniform(1.6, 4), int(rng.integers(3, 9))
    on_the_rim = rng.permutation([rng.choice([-0.5, 0.5]), rng.uniform(-0.5, 0.5)]) * pitch * count
    middle = rng.uniform(0.25, 0.75, 2) * top.shape[1::-1] - on_the_rim
    squares = _lattice(middle - pitch * (count - 1) / 2, pitch, count)
    dye, is_ruled = [any_colour(rng, 0, 170), [50, 80, 140]][rng.integers(2)], rng.random() < 0.3
    _box(top, middle, pitch * count + 2 * rim, paper)
    for number, square in enumerate(squares):
        if is_ruled or sum(divmod(number, count)) % 2:
            _box(top, square, pitch, dye, 1 if is_ruled else -1)
    _box(top, middle, pitch * count, dye, int(rng.integers(1, 4)))
    edge = np.column_stack([squares[:count, 1] - middle[1], np.full(count, (pitch * count + rim) / 2)])
    _letters(rng, top, middle + np.vstack([edge, -edge, edge[:, ::-1], -edge[:, ::-1]]), height, ink)
    for square in squares[rng.random(len(squares)) < rng.uniform(-0.2, 0.5)]:
        colour, lean = np.array(_paper_and_ink(rng)[rng.integers(2)]), rng.normal(0, pitch / 8, 2)
        for level, radius in enumerate(np.array([0.33, 0.18, 0.22, 0.05]) * pitch * rng.uniform(0.6, 1.1)):
            centre = np.round(square + lean * level).astype(int).tolist()
            cv2.circle(top, centre, round(radius), (colour * (0.6 + 0.2 * level) + 15 * level).tolist(), -1)


def _rulers(rng: np.random.Generator, top: np.ndarray, height: float) -> None:
    """Draw strips with a row or a column of numbers, as on a tape measure or a cutting mat."""
    for _ in range(rng.integers(1, 4)):
        paper, ink = _paper_and_ink(rng)
        along, middle = np.eye(2)[rng.integers(2)], rng.random(2) * top.shape[1::-1]
        pitch, width = height * rng.uniform(2, 6), height * rng.uniform(1.5, 4)
        _box(top, middle, along * 17 * pitch + along[::-1] * width, paper)
        places = middle + np.arange(-8, 9)[:, None] * along * pitch
        for place in places if rng.random() < 0.4 else []:
            _box(top, place + along[::-1] * width * 0.45, along[::-1] * width * 0.15, ink)
        _letters(rng, top, places, height, ink)


def _tiles(rng: np.random.Generator, top: np.ndarray, height: float) -> None:
    """Draw keys, the days of a calendar, letter tiles or dice."""
    paper, ink = _paper_and_ink(rng)
    side, is_dice = height * rng.uniform(1.5, 3.2), rng.random() < 0.25
    places = _lattice(rng.uniform(-0.1, 0.5, 2) * top.shape[1::-1], side * rng.uniform(1.03, 1.3), 6)
    if rng.random() < 0.5:
        places = rng.random((14, 2)) * top.shape[1::-1]
    for place in places:
        _box(top, place + 1.5, side, [channel // 2 for channel in paper])
        _box(top, place, side, paper)
        for spot in _lattice(place - side / 4, side / 4, 3)[(rng.random(9) < 0.45) & is_dice]:
            cv2.circle(top, np.round(spot).astype(int).tolist(), round(side / 10), ink, -1, cv2.LINE_AA)
    if not is_dice:
        _letters(rng, top, places, height, ink)


def _page(rng: np.random.Generator, top: np.ndarray, height: float) -> None:
    paper, ink = _paper_and_ink(rng)
    corner, size = rng.uniform(-0.1, 0.5, 2) * top.shape[1::-1], height * rng.uniform(8, 18, 2)
    _box(top, corner + size / 2, size, paper)
    for y in np.arange(height * 1.5, size[1] - height, height * rng.uniform(1.4, 3)):
        write(rng, top, corner[0] + height * rng.uniform(0.5, 3), corner[1] + y, height * rng.uniform(0.6, 1.2), ink)


def _plants(rng: np.random.Generator, top: np.ndarray, height: float) -> None:
    """Draw leaves and petals on stems, which are often shaped like pips."""
    along = np.linspace(0, 1, 9)
    for _ in range(rng.integers(2, 7)):
        root, length = rng.random(2) * top.shape[1::-1], height * np.exp(rng.uniform(-0.5, 1.3))
        dye = np.array([[40, 110, 45], [25, 50, 25], [60, 40, 200], any_colour(rng)][rng.choice([0, 0, 1, 2, 3])])
        girth = np.sin(np.pi * along ** rng.uniform(0.5, 1.2)) * rng.uniform(0.08, 0.5)
        leaf = np.column_stack([np.r_[along, along[::-1]], np.r_[girth, -girth[::-1]]])
        for x, y in root + rng.normal(0, length * rng.uniform(1, 3), (rng.integers(8, 50), 2)):
            colour = (dye * np.exp(rng.normal(0, 0.4)) + rng.normal(0, 8, 3)).tolist()
            outline = project(shift(x, y, length * rng.uniform(0.5, 1.2)) @ rotation(rng.uniform(0, 7)), leaf)
            if rng.random() < 0.3:
                cv2.line(top, root.astype(int).tolist(), (int(x), int(y)), colour, 1, cv2.LINE_AA)
            cv2.fillPoly(top, [np.round(outline * 8).astype(np.int32)], colour, cv2.LINE_AA, 3)


def _heap(rng: np.random.Generator, top: np.ndarray, height: float) -> None:
    """Draw shapes of all sizes that cover each other, which gives the edges and corners of a photograph of anything."""
    size = top.shape[1::-1]
    dyes = rng.uniform(0, 255, (6, 1)) + rng.normal(0, rng.uniform(5, 60), (6, 3))
    for length in np.sort(height * 0.4 / rng.uniform(0.002, 1, rng.integers(30, 300)) ** 0.65)[::-1]:
        box = ((rng.random(2) * size).tolist(), (length, length * rng.uniform(0.1, 1)), rng.uniform(0, 180))
        colour, kind = (dyes[rng.integers(6)] * rng.uniform(0.6, 1.2)).tolist(), rng.random()
        if kind < 0.4:
            cv2.fillConvexPoly(top, cv2.boxPoints(box).astype(np.int32), colour, cv2.LINE_AA)
        else:
            cv2.ellipse(top, box, colour, -1 if kind < 0.85 else int(rng.integers(1, 4)), cv2.LINE_AA)
    shade = 1 + field(rng, size, *rng.integers(4, 80, 2).tolist()) * rng.uniform(0, 0.2)
    top[:] = cv2.convertScaleAbs(top * shade[..., None])
