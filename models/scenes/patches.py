"""Training scenes: a patch of some patience game, under any camera and light."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from . import distractors
from .camera import Optics, shift, viewpoint
from .canvas import Canvas, Placed
from .decks import WIDTH, Deck, random_deck
from .surfaces import surface

SIZE = 352
RANK_HEIGHTS = (8.0, 24.0)  # pixels: from a far 720p webcam to more than the classifier can use
SCENES_PER_DECK = 3  # drawing a deck costs as much as a scene does


def patches(rng: np.random.Generator, tricky: bool = False) -> Iterator[tuple[bytes, np.ndarray]]:
    """JPEG files with their labels, without end."""
    while True:
        deck = random_deck(rng, tricky=tricky)
        for _ in range(SCENES_PER_DECK):
            yield _patch(rng, deck, tricky)


def _patch(rng: np.random.Generator, deck: Deck, tricky: bool) -> tuple[bytes, np.ndarray]:
    between = rng.uniform
    rank_height = float(np.exp(between(*np.log(RANK_HEIGHTS))))
    card_width = rank_height / deck.rank_boxes[7, 3]
    cards = _layout(rng, deck, tricky)
    aim = cards[rng.integers(len(cards))]
    turn = between(0, 2 * np.pi) if rng.random() < 0.35 else rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1)
    tilt = between(0, 1) ** 2 * 0.85
    view = viewpoint(turn, tilt, rng.normal(0, 0.5) + rng.choice([0, 0, 0, np.pi / 2]), between(10, 25))
    view = shift(SIZE / 2, SIZE / 2, card_width / np.cos(tilt) ** 0.6) @ view @ shift(-aim.x, 0.4 - aim.y)
    top = surface(rng, (SIZE, SIZE))
    if rng.random() < 0.4:
        distractors.scatter_clutter(rng, top, card_width)
    canvas = Canvas(top, deck, view, shadow=between(0.05, 0.85))
    if rng.random() < 0.96:
        for placed in cards:
            canvas.lay(placed, between(0.94, 1.02))
    if rng.random() < 0.1:
        skin = np.array([0.6, 0.73, 1]) * between(90, 245) * between(0.9, 1.05, 3)
        canvas.reach(aim.x + rng.normal(0, 0.8), aim.y + rng.normal(0, 0.8), rng.normal(0, 0.5), tuple(skin))
    optics = Optics.random(rng, canvas.size, rank_height, harsh=min(1, between(0, 1.4)))
    image = optics.expose(rng, canvas.picture())
    quality = round(96 - between(0, 1) ** 1.5 * min(72, rank_height * 5))
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes(), canvas.labels()


def _layout(rng: np.random.Generator, deck: Deck, tricky: bool) -> list[Placed]:
    between = rng.uniform
    height = round(deck.height * WIDTH)
    back = distractors.back(rng, height) if rng.random() < 0.4 else None
    sloppy = between(0, 1) ** 2
    pitch = between(1.03, 1.5)
    rank_foot = deck.rank_boxes[7, 1] + deck.rank_boxes[7, 3] / 2
    tight = rng.random() < (0.4 if tricky else 0.25)
    cards: list[Placed] = []

    def add(x: float, y: float, angle: float, face_down: bool = False, buried: bool = False) -> None:
        placed = Placed(int(rng.integers(52)), x, y, angle + rng.normal(0, 0.01 + 0.09 * sloppy))
        if face_down:
            placed = replace(placed, card=None, picture=back)
        elif rng.random() < (0.08 * (not buried) if tricky else 0.025):  # a buried joker may show only a J
            placed = replace(placed, card=None, picture=distractors.joker(rng, height))
        cards.append(placed)

    grid = rng.random() < 0.1
    for column in range(6):
        x, y, lean = column * pitch, rng.normal(0, 0.08), rng.normal(0, 0.02 + 0.07 * sloppy)
        if rng.random() < 0.75:
            above, face_down = y - deck.height - between(0.08, 0.5), back is not None and rng.random() < 0.2
            fan = between(0.17, 0.35) if rng.random() < 0.08 else 0
            for i in range(rng.integers(1, 4)):
                dx, dy = rng.normal(0, 0.01 + 0.07 * sloppy, 2)
                add(x + dx + fan * (i - 1), above + dy, 0, face_down)
        hidden = rng.integers(0, 5) if back is not None else 0
        for i in range(count := 3 if grid else rng.integers(1, 10)):
            add(x + rng.normal(0, 0.01 + 0.05 * sloppy), y, -lean, bool(i < hidden) and not grid, bool(i < count - 1))
            step = between(rank_foot * 0.9, deck.strip) if tight else deck.strip * between(0.9, 1.55)
            step = deck.height + between(0.02, 0.3) if grid else step
            x, y = x + lean * step, y + step
    return cards
