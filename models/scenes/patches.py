"""Training scenes: a patch of some patience game, under any camera and light."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import cv2
import numpy as np

from .. import glyphs
from . import distractors, letterings, rooms
from .camera import Optics, shift, viewpoint
from .canvas import CARD, JOKER, LABEL_LENGTH, Canvas, Placed
from .decks import WIDTH, Deck, designed_deck, random_deck
from .ink import any_colour
from .large_print import large_print_deck
from .palettes import random_palette, unusual_palette
from .surfaces import surface

SIZE = 288
RANK_HEIGHTS = (6.5, 22.0)  # pixels: from a far 720p webcam to more than the classifier can use
CARDLESS = 0.1  # share of the scenes
LARGE_PRINT = 0.16  # share of the decks
LEAST_SQUASHED_RANK = 5.0  # pixels that a low camera leaves of a rank
STEEPEST = np.radians(68)
SCENES_PER_DECK = 6  # drawing a deck costs as much as several scenes do
GLYPH, INK = LABEL_LENGTH, LABEL_LENGTH + 1  # further columns of a label


def patches(rng: np.random.Generator) -> Iterator[tuple[bytes, np.ndarray, bool]]:
    """Yield compressed pictures without end, each with its labels and whether the reader takes its negative.

    SCENES_PER_DECK in a row show one deck.
    """
    while True:
        deck = _any_deck(rng)
        classes = [glyphs.KNOWN.index(text) if text in glyphs.KNOWN else glyphs.STRANGE for text in deck.texts]
        classes.append(glyphs.JOKER)
        for _ in range(SCENES_PER_DECK):
            file, labels = _patch(rng, deck)
            # The reader also tries the negative of any picture in which it finds few cards.
            dark = deck.dark if len(labels) else rng.random() < 0.3
            ranks, suits = np.divmod(labels[:, CARD].astype(int), 4)
            yield file, np.column_stack([labels, np.take(classes, ranks), np.take(deck.inks, suits)]), dark


def _any_deck(rng: np.random.Generator) -> Deck:
    strange, unusual, large = rng.random(3) < (0.12, 0.25, LARGE_PRINT)
    if not (strange or unusual or large):
        return random_deck(rng)
    palette = unusual_palette(rng) if unusual else random_palette(rng)
    return (large_print_deck if large else designed_deck)(rng, letterings.random_texts(rng, strange), palette)


def _patch(rng: np.random.Generator, deck: Deck) -> tuple[bytes, np.ndarray]:
    between = rng.uniform
    is_a_screen = rng.random() < (0.6 if deck.corners == 1 else 0.03)
    tilt = 0 if is_a_screen else STEEPEST * (between(0.6, 1) if rng.random() < 0.3 else between(0, 0.7))
    least = max(RANK_HEIGHTS[0], LEAST_SQUASHED_RANK / np.cos(tilt))
    most = RANK_HEIGHTS[1] / np.cos(tilt) ** 0.3
    rank_height = float(least * (most / least) ** rng.random() ** 1.2)  # small ranks are the harder, so they come more
    card_width = rank_height / deck.rank_boxes[7, 3]
    layout = _on_a_screen if is_a_screen else [_columns, _fans, _scattered][rng.choice(3, p=[0.78, 0.12, 0.1])]
    cards = _with_other_cards(rng, deck, layout(rng, deck))
    aim = cards[rng.integers(len(cards))]
    towards = rng.normal(0, 0.45) + rng.choice([0, 0, np.pi, np.pi, np.pi / 2, -np.pi / 2])
    roll = between(0, 2 * np.pi) if rng.random() < 0.35 else rng.choice([0, 0, 0, 1, 2, 3]) * np.pi / 2
    # Away from the middle of a picture, the line of sight is not in line with the picture's columns.
    turn = 0 if is_a_screen else towards + roll + rng.normal(0, 0.1 + 0.2 * tilt)
    view = viewpoint(turn, tilt, towards, between(12, 25))
    view = shift(SIZE / 2, SIZE / 2, card_width) @ view @ shift(-aim.x, 0.4 - aim.y)
    top = surface(rng, (SIZE, SIZE))
    has_cards = rng.random() > CARDLESS
    if rng.random() < (0.15 if has_cards else 0.9):
        rooms.furnish(rng, top, rank_height)
    if rng.random() < 0.4:
        distractors.scatter_clutter(rng, top, card_width)
    canvas = Canvas(top, deck, view, shadow=between(0.05, 0.85))
    unevenness = between(0, 1) ** 3 * 0.25
    if has_cards:
        for placed in cards:
            canvas.lay(placed, between(0.96 - unevenness, 1.02))
    if rng.random() < 0.1:
        skin = np.array([0.6, 0.73, 1]) * between(90, 245) * between(0.9, 1.05, 3)
        canvas.reach(aim.x + rng.normal(0, 0.8), aim.y + rng.normal(0, 0.8), rng.normal(0, 0.5), tuple(skin))
    squashed = rank_height * np.cos(tilt)
    if is_a_screen and rng.random() < 0.7:
        return _compressed(rng, canvas.picture(), squashed), canvas.labels()
    # Red on black is lost in light that white cards survive.
    optics = Optics.random(rng, canvas.size, squashed, harsh=min(1, between(0, 0.6 if deck.dark else 1.4)))
    return _compressed(rng, optics.expose(rng, canvas.picture()), squashed), canvas.labels()


def _compressed(rng: np.random.Generator, image: np.ndarray, rank_height: float) -> bytes:
    """Compress it as a JPEG or as a video's frame. WebP is such a frame, and smears where JPEG leaves blocks."""
    quality = round(96 - rng.random() ** 1.5 * min(72, rank_height * 6))
    kind, setting = (".jpg", cv2.IMWRITE_JPEG_QUALITY) if rng.random() < 0.7 else (".webp", cv2.IMWRITE_WEBP_QUALITY)
    return cv2.imencode(kind, image, [setting, quality])[1].tobytes()


def _with_other_cards(rng: np.random.Generator, deck: Deck, cards: list[Placed]) -> list[Placed]:
    """Now and then, turn some of the cards into backs or jokers."""
    height = round(deck.height * WIDTH)
    kind = rng.choice(["backs", "jokers", "none"], p=[0.25, 0.35, 0.4])
    if kind == "jokers" and not deck.dark and deck.corners > 1:
        joker = partial(distractors.joker, rng, height, deck.corners)
        return [replace(each, card=JOKER, picture=joker()) if rng.random() < 0.13 else each for each in cards]
    if kind != "backs":
        return cards
    picture = cache(partial(distractors.back, rng, height))
    return [replace(placed, card=None, picture=picture()) if rng.random() < 0.3 else placed for placed in cards]


def _on_a_screen(rng: np.random.Generator, deck: Deck) -> list[Placed]:
    """Return columns as a program draws them, under a row of cards of which some may be faded or framed."""
    pitch, step = rng.uniform(1.02, 1.4), deck.strip * rng.uniform(0.95, 1.4)
    above, fading = -deck.height - rng.uniform(0.1, 0.6), rng.uniform(0.3, 0.8)
    tint, frame = any_colour(rng, 60, 220), any_colour(rng)
    cards = []
    for column in range(6):
        for y in [above] * (rng.random() < 0.6) + [step * depth for depth in range(rng.integers(9))]:
            card, picture = int(rng.integers(52)), None
            if y == above and fading < 0.6:
                picture = (deck.face(card) * (1 - fading) + np.multiply(tint, fading)).astype(np.uint8)
            elif rng.random() < 0.1:
                picture = cv2.rectangle(deck.face(card).copy(), (0, 0), (WIDTH, round(deck.height * WIDTH)), frame, 12)
            cards.append(Placed(card, column * pitch, y, picture=picture))
    return cards or [Placed(int(rng.integers(52)), 0, 0)]


def _columns(rng: np.random.Generator, deck: Deck) -> list[Placed]:
    between = rng.uniform
    sloppy, pitch = between(0, 1) ** 2, between(1.03, 1.5)
    rank_foot = deck.rank_boxes[7, 1] + deck.rank_boxes[7, 3] / 2
    tight, grid = rng.random(2) < (0.35, 0.08)
    cards: list[Placed] = []

    def add(x: float, y: float, angle: float) -> None:
        cards.append(Placed(int(rng.integers(52)), x, y, angle + rng.normal(0, 0.01 + 0.09 * sloppy)))

    for column in range(5):
        x, y, lean = column * pitch, rng.normal(0, 0.15), rng.normal(0, 0.02 + 0.07 * sloppy)
        if rng.random() < 0.6:
            above, fan = y - deck.height - between(0.08, 0.5), between(0.05, 0.35) if rng.random() < 0.1 else 0
            turn = np.pi / 2 if rng.random() < 0.08 else 0
            for i in range(rng.integers(1, 4)):
                dx, dy = rng.normal(0, 0.01 + 0.07 * sloppy, 2)
                add(x + dx + fan * (i - 1), above + dy, turn)
        for _ in range(3 if grid else rng.integers(1, 11)):
            add(x + rng.normal(0, 0.01 + 0.05 * sloppy), y, -lean)
            step = between(rank_foot * 0.92, max(rank_foot, deck.strip)) if tight else deck.strip * between(0.9, 1.55)
            step = deck.height + between(0.02, 0.3) if grid else step
            x, y = x + lean * step, y + step
    return cards


def _fans(rng: np.random.Generator, deck: Deck) -> list[Placed]:
    """Return hands of cards spread sideways, straight or in an arc."""
    cards = []
    rank_edge = deck.rank_boxes[7, 0] + deck.rank_boxes[7, 2] / 2
    for row in range(2):
        x, y, angle = 0.0, row * (deck.height + 0.5), 0.0
        bend, way, room = rng.choice([0, rng.uniform(0, 0.15)]), rng.choice([1, 1, -1]), rng.uniform(1.2, 2.5)
        for _ in range(rng.integers(5, 14)):
            cards.append(Placed(int(rng.integers(52)), x, y + rng.normal(0, 0.03), angle + rng.normal(0, 0.03)))
            step = rank_edge * rng.uniform(0.9, room) * way
            x, y, angle = x + step * np.cos(angle), y + step * np.sin(angle), angle + bend * way
    return cards


def _scattered(rng: np.random.Generator, deck: Deck) -> list[Placed]:
    places = rng.uniform(0, (4, 3 * deck.height, 2 * np.pi), (rng.integers(5, 16), 3))
    return [Placed(int(rng.integers(52)), *place) for place in places.tolist()]
