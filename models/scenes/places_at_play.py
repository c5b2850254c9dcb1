"""Training scenes for the place network: close views of cards that lie, are held or have gone, with hands about.

Most are drawn in 3D. The rest have flat hands, which come with gloves, rings and odd light.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import cv2
import numpy as np

from .. import places
from . import distractors, hands_at_play
from .camera import project, rotation, shift
from .canvas import Canvas, Placed
from .decks import WIDTH, Deck, designed_deck, random_deck
from .hands import random_hand
from .letterings import random_texts
from .palettes import random_palette
from .solid.camera import Camera
from .solid.grips import EMPTY_GRIPS, GRIPS, HOLDS
from .solid.hand import Arm, Hand
from .solid.phone import Phone, Quality
from .solid.poses import holding, reaching
from .solid.room import Room
from .solid.scene import Scene

SOLID_VIEWS, FLAT_VIEWS = 360, 240  # in a shard, which has one deck for each kind
SHARD_SCENES = SOLID_VIEWS + FLAT_VIEWS
PICTURES_PER_TABLE = 5
PICTURE, COVER = slice(0, 3), slice(3, 5)  # These are a view's channels, and the last two are as `places` orders them.


def shard(seed: int, number: int) -> np.ndarray:
    """Return views (SHARD_SCENES, SIDE, SIDE, 5) of uint8 that are made from a seed of their own."""
    cv2.setNumThreads(1)
    rng = np.random.default_rng([seed, number, 4])
    solid, flat = _solid_views(rng, _any_deck(rng)), _flat_views(rng, hands_at_play.shrunk(rng, _any_deck(rng)))
    return np.stack(list(chain(islice(solid, SOLID_VIEWS), islice(flat, FLAT_VIEWS))))


def _any_deck(rng: np.random.Generator) -> Deck:
    if rng.random() < 0.06:
        return designed_deck(rng, random_texts(rng, strange=False), random_palette(rng, dark=True))
    return random_deck(rng)


def _columns(rng: np.random.Generator, deck: Deck) -> tuple[list[Placed], list[Placed]]:
    """Return the cards of three piles, and for each pile a card that might come next. The middle one is at 0."""
    lying, coming = [], []
    pitch, step = rng.uniform(1.08, 1.6), rng.choice([0.03, *rng.uniform(0.25, 0.55, 4)])
    back = distractors.back(rng, round(deck.height * WIDTH))

    def card(x: float, y: float) -> Placed:
        number = int(rng.integers(rng.choice([0, hands_at_play.FIRST_COURT]), 52))
        angle = rng.normal(0, rng.choice([0.03, 0.03, 0.15])) + np.pi / 2 * (rng.random() < 0.04)
        placed = Placed(number, x + rng.normal(0, 0.03), y, angle)
        return replace(placed, card=None, picture=back) if rng.random() < 0.03 else placed

    for x in (0, -pitch, pitch):
        end = rng.normal(0, 0.9) if x else 0
        lying += [card(x, end - depth * step) for depth in range(rng.choice([0, 0, 1, 2, 4]), 0, -1)]
        coming.append(card(x, end))
    return lying, coming


def _views(rng: np.random.Generator, layers: list[np.ndarray], view: np.ndarray, at: list[Placed]) -> np.ndarray:
    """Return the views of these cards' places in a picture and in its masks of hands and of cards."""
    picture, hands, cards = layers
    centres = np.array([(placed.x, placed.y) for placed in at])
    centres += rng.normal(0, 1, centres.shape) * rng.choice([0.04, 0.04, 0.3], (len(at), 1))
    view = view @ np.diag([*rng.normal(1, 0.06, 2), 1])  # The table's plane is never quite right.
    masks = places.cut(cv2.merge([hands, cv2.subtract(cards, hands), hands * 0]), view, centres)
    masks[masks[..., 2] > 0] = 0  # These pixels lie outside the picture.
    return np.concatenate([places.cut(picture, view, centres), masks[..., :2]], axis=3)


def _solid_views(rng: np.random.Generator, deck: Deck) -> Iterator[np.ndarray]:
    while True:
        card_width = float(np.exp(rng.uniform(*np.log((28, 56)))))
        size = (round(card_width * 5.2) // 2 * 2,) * 2
        camera, room = Camera.random(rng, size, (0, 0.2), card_width), Room.random(rng)
        room = room.with_glare(rng, camera.eye, *rng.normal(0, 1, 2)) if rng.random() < 0.12 else room
        scene = Scene(deck, camera, room, Hand.random(rng))
        phone = Phone(rng, size, Quality.random(rng, dim=rng.random() < 0.3))
        lying, coming = _columns(rng, deck)
        for _ in range(PICTURES_PER_TABLE):
            is_held = rng.random() < 0.5
            scene.lay(lying + [placed for placed in coming[is_held:] if rng.random() < 0.75])
            arm = _arm(rng, deck, coming[0], is_held)
            later = [replace(arm, at=arm.at + rng.normal(0, 8, 3) * (1, 1, 0))] if rng.random() < 0.2 else []
            exposure, cards = scene.expose([arm], later), np.zeros(size, np.uint8)
            for _, corners in (*scene.lying, *exposure.held):
                cv2.fillConvexPoly(cards, corners.round().astype(np.int32), 255)
            yield from _views(rng, [phone.photograph(exposure.light), exposure.hands, cards], camera.view, coming)


def _arm(rng: np.random.Generator, deck: Deck, card: Placed, is_held: bool) -> Arm:
    """Return an arm that holds the card, or an empty one that rests beside its place or passes over it."""
    side, heading = int(rng.choice([-1, 1])), rng.normal(0, 0.5) if rng.random() < 0.85 else rng.uniform(0, 2 * np.pi)
    height = rng.choice([0, rng.uniform(0, 70)])
    if is_held:
        arm = holding(side, str(rng.choice(list(HOLDS))), [card], deck.height, height, heading)
    else:
        grip = str(rng.choice(EMPTY_GRIPS if rng.random() < 0.7 else list(GRIPS)))
        x, y = rng.normal((0, 0.8), (1, 0.8))
        arm = reaching(side, grip, x, y, height + 2, heading)
    return replace(arm, pose=arm.pose + np.r_[np.zeros(6), rng.normal(0, 0.07, len(arm.pose) - 6)])


def _flat_views(rng: np.random.Generator, deck: Deck) -> Iterator[np.ndarray]:
    size = hands_at_play.SIZE
    while True:
        card_width = rng.uniform(26, 36)
        view = shift(size[0] / 2, size[1] / 2, card_width)
        canvas = Canvas(hands_at_play.any_cloth(rng, size), deck, view, rng.uniform(0.05, 0.8))
        lying, coming = _columns(rng, deck)
        paper = rng.uniform(0.7, 1.02)
        for placed in lying + [placed for placed in coming if rng.random() < 0.75]:
            canvas.lay(placed, paper)
        table = canvas.picture()
        cards = cv2.resize((canvas.on_top > 0) * np.uint8(255), size, interpolation=cv2.INTER_AREA)
        if rng.random() < 0.15:  # A mug or the like stands on a card.
            bare, at = table.copy(), project(view, np.array([coming[0].x, coming[0].y]) + rng.normal(0, 0.3, 2))
            hands_at_play.put_thing(rng, table, 0.7 * card_width, at / size)
            cards[(table != bare).any(2)] = 255
        hand = random_hand(rng, 24, odd=rng.random() < 0.4)
        for _ in range(PICTURES_PER_TABLE):
            picture, angle = table.astype(np.float32), rng.normal(0, rng.choice([0.4, 0.4, 2]))
            x, y = rng.normal((0, 0.5), (0.9, 0.7))
            reach = view @ shift(x, y, rng.uniform(0.75, 1.5)) @ rotation(angle)
            streak = hands_at_play.streak_of(rng, card_width * rng.random() * (rng.random() < 0.15))
            cover = hands_at_play.paint_hand(rng, picture, hand, reach, streak)
            layers = [cv2.convertScaleAbs(picture), cv2.convertScaleAbs(cover, alpha=255), cards]
            yield from _views(rng, layers, view, coming)
