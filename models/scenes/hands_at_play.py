"""Training scenes for the hand mask: a small picture of a game, and what the table looked like a while before."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cache
from itertools import islice

import cv2
import numpy as np

from . import distractors, rooms
from .camera import project, rotation, shift, viewpoint
from .canvas import OVERSAMPLE, Canvas, Placed
from .decks import WIDTH, Deck, random_deck
from .hands import SKINS, Hand, random_hand
from .ink import any_colour, field
from .surfaces import surface

SIZE = (192, 128)
CARD_WIDTHS = (7.0, 28.0)  # pixels
TABLES_PER_DECK, SCENES_PER_TABLE = 12, 5  # decks and tables cost more to draw than hands do
SHARD_SCENES = 2 * TABLES_PER_DECK * SCENES_PER_TABLE
FIRST_COURT = 40  # card number
# Channels of a scene.
PICTURE, BACKGROUND, COVER, NEAR_FINGERTIPS = slice(0, 3), slice(3, 6), 6, 7


def scenes(rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Yield arrays (h, w, 8) of uint8, without end. Training adds what lamp and sensor do."""
    while True:
        deck = shrunk(rng, random_deck(rng))
        height = round(deck.height * WIDTH)
        others = [_small(draw(rng, height)) for draw in (distractors.back, distractors.back, distractors.joker)]
        for _ in range(TABLES_PER_DECK):
            table = _Table(rng, deck, others)
            for _ in range(SCENES_PER_TABLE):
                yield table.scene()


def shard(seed: int, number: int) -> np.ndarray:
    """Return scenes (SHARD_SCENES, h, w, 8) that are made from a seed of their own."""
    cv2.setNumThreads(1)
    return np.stack(list(islice(scenes(np.random.default_rng([seed, number, 3])), SHARD_SCENES)))


def _small(face: np.ndarray) -> np.ndarray:
    return cv2.resize(face, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)


def shrunk(rng: np.random.Generator, deck: Deck) -> Deck:
    """Give the deck small faces, and robe half its courts in colours that are easily taken for skin."""

    @cache
    def face(card: int) -> np.ndarray:
        small = _small(deck.face(card))
        if card < FIRST_COURT or rng.random() < 0.5:
            return small
        height, width = small.shape[:2]
        robe = ((width / 2, height / 2), (width * rng.uniform(0.45, 0.8), height * rng.uniform(0.5, 0.85)), 0)
        dye = (rng.uniform(40, 190), rng.uniform(110, 230), rng.uniform(215, 255))
        return cv2.multiply(small, cv2.ellipse(np.full_like(small, 255), robe, dye, -1), scale=1 / 255)

    return replace(deck, face=face)


class _Table:
    def __init__(self, rng: np.random.Generator, deck: Deck, others: list[np.ndarray]) -> None:
        """`others` are the pictures of cards without a face."""
        between = rng.uniform
        self.rng, self.others = rng, others
        close_up = rng.random() < 0.1
        self.card_width = float(np.exp(between(*np.log((28, 70) if close_up else CARD_WIDTHS))))
        self.turn = between(0, 2 * np.pi) if rng.random() < 0.4 else rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1)
        view = viewpoint(self.turn, between(0, 1) ** 1.5 * 1.15, rng.choice([0, 1, 2, 3]) * np.pi / 2, between(20, 40))
        middle = np.array(SIZE) * between(0.3, 0.7, 2)
        self.view = shift(middle[0], middle[1], self.card_width) @ view
        self.canvas = Canvas(np.zeros((*SIZE[::-1], 3), np.uint8), deck, self.view, shadow=between(0.05, 0.8))
        self.canvas.pixels = _room(rng, self.card_width * OVERSAMPLE)
        self.paper = between(0.7, 1.02)
        self.ends: list[tuple[float, float]] = []  # where the next card of each pile would lie
        pitch, strip, columns = between(1.05, 1.5), between(0.25, 0.55), 8 * (rng.random() < 0.85) * (not close_up)
        for column in range(columns):
            x, y = (column - 3.5) * pitch, rng.normal(-1.2, 0.15)
            self.ends.append((x, y - 1.9))
            if rng.random() < 0.5:
                self._lay(self.canvas, x, y - 1.9)
            for _ in range(rng.integers(0, 9)):
                self._lay(self.canvas, x, y)
                y += strip
            self.ends.append((x, y))
        self.hand = self._new_hand()

    def scene(self) -> np.ndarray:
        rng, between = self.rng, self.rng.uniform
        now, before = copy(self.canvas), copy(self.canvas)
        changed = []
        for canvas in (now, before):
            canvas.pixels, canvas.laid = canvas.pixels.copy(), []
            for _ in range(rng.choice([0, 0, 1, 1, 2, 3, 8])):
                changed.append(self._anywhere())
                for depth in range(rng.choice([1, 1, 1, 2, 4, 7])):
                    self._lay(canvas, changed[-1][0], changed[-1][1] + 0.35 * depth)
            if rng.random() < 0.05:
                put_thing(rng, canvas.pixels, self.card_width * OVERSAMPLE, between(0.25, 0.75, 2))
        for _ in range(rng.choice([0, 0, 1, 4])):  # cards that were nudged
            placed = self._card(*self._anywhere())
            before.lay(placed, self.paper)
            now.lay(replace(placed, x=placed.x + rng.normal(0, 0.15), y=placed.y + rng.normal(0, 0.15)), self.paper)
        picture, background = now.picture().astype(np.float32), before.picture().astype(np.float32)
        background += (picture - background) * max(0, between(-1, 1))  # it follows the cards slowly
        cover, tips = np.zeros((2, *SIZE[::-1]), np.float32)
        for _ in range(rng.choice([0, 1, 2], p=[0.55, 0.35, 0.1])):  # a hand that has gone, or a part or trace of it
            stale = background.copy()
            paint_hand(rng, stale, self.hand, self._reach(self._anywhere()), streak_of(rng, 0))
            share = np.clip(field(rng, SIZE, 5, 4) * 8 + 4, 0, 1)[..., None] if rng.random() < 0.3 else 1
            background += (stale - background) * share * min(1, between(0.1, 2.5))
        if rng.random() < 0.25:  # the shadow of someone who is out of the picture
            shape = self.hand.seen(self._reach(self._anywhere()) @ shift(0, 0, between(1, 3)), SIZE)[1]
            _shade(rng, picture if rng.random() < 0.55 else background, shape / np.float32(255), self.card_width)
        for _ in range(rng.choice([0, 1, 2], p=[0.17, 0.68, 0.15])):
            at = changed[rng.integers(len(changed))] if changed and rng.random() < 0.5 else self._anywhere()
            added, tip = self._add_hand(now, picture, background, at)
            cover = np.maximum(cover, added)
            cv2.circle(tips, np.round(tip).astype(int).tolist(), round(self.card_width * 1.2), 1, -1)
        scene = np.dstack([picture, _misregistered(rng, background), cover * 255, tips * 255])
        _spoil_border(rng, scene)
        return np.clip(scene, 0, 255).astype(np.uint8)

    def _add_hand(
        self, canvas: Canvas, picture: np.ndarray, background: np.ndarray, at: tuple[float, float]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Paint a hand with its fingertips at `at`. Gives its cover (h, w) and where the fingertips are."""
        rng, between = self.rng, self.rng.uniform
        if rng.random() < 0.6:
            self.hand = self._new_hand()
        view = self._reach(at)
        resting = rng.random() < 0.45
        streak = streak_of(rng, self.card_width * between(0, 1) ** 2 * 1.8 * (not resting and rng.random() < 0.45))
        tip = project(view, np.zeros(2))
        if rng.random() < 0.45 and not resting:
            bare = canvas.picture().astype(np.float32)
            x, y = project(np.linalg.inv(self.view), tip) + rng.normal(0, (0.25, 0.4))
            carried = self._card(x, y)
            for depth in range(rng.choice([1, 1, 1, 3])):
                canvas.lay(
                    replace(carried, y=y + 0.35 * depth, angle=rng.normal(0, 0.3)), self.paper * between(0.8, 1.1)
                )
            picture += cv2.filter2D(canvas.picture() - bare, -1, streak)
        seed = rng.integers(2**32)
        cover = paint_hand(np.random.default_rng(seed), picture, self.hand, view, streak)
        # Only a hand that shows up to its knuckles can be told by its looks alone.
        knuckles = project(view, np.array([0, 1.6]))
        if resting and self.hand.has_fingers and all(((point > 0) & (point < SIZE)).all() for point in (tip, knuckles)):
            moved = shift(*rng.normal(0, self.card_width * rng.choice([0, 0, 0, 0.05, 0.3, 0.8]), 2))
            paint_hand(np.random.default_rng(seed), background, self.hand, moved @ view, streak)
        return cover, tip

    def _new_hand(self) -> Hand:
        hand = random_hand(self.rng, min(max(self.card_width * 1.2, 14), 24), odd=True)
        if self.rng.random() < 0.07:  # the arm passes behind something, and does not reach the border
            hand.sprite[round(len(hand.sprite) * self.rng.uniform(0.35, 0.9)) :, :, 3] = 0
        return hand

    def _reach(self, at: tuple[float, float]) -> np.ndarray:
        """Return a view of a hand whose fingertips are at `at`, or now and then only just inside the picture."""
        rng, between = self.rng, self.rng.uniform
        tip = np.clip(project(self.view, np.array(at)), 0, SIZE)
        angle = self.turn + rng.normal(0, 0.5) if rng.random() < 0.7 else between(0, 2 * np.pi)
        scale = self.card_width * (between(0.7, 1.35) if rng.random() < 0.8 else between(1.35, 3))
        outwards = np.array([-np.sin(angle), np.cos(angle)])
        to_edge = (((outwards > 0) * SIZE - tip) / outwards).min()
        if rng.random() < 0.1:
            tip = tip + outwards * (to_edge - scale * between(0.3, 2))
        elif to_edge < 3 * scale and rng.random() < 0.7:  # reach across the picture, so that the sleeve shows
            angle += np.pi
        squash = between(0, np.pi)
        slant = rotation(squash) @ np.diag([1, 1 - 0.6 * between(0, 1) ** 2, 1]) @ rotation(-squash)
        return shift(tip[0], tip[1], scale) @ slant @ rotation(angle)

    def _anywhere(self) -> tuple[float, float]:
        if self.ends and self.rng.random() < 0.6:
            return self.ends[self.rng.integers(len(self.ends))]
        x, y = np.clip(project(np.linalg.inv(self.view), self.rng.random(2) * SIZE), -10, 10)
        return x, y

    def _card(self, x: float, y: float) -> Placed:
        rng = self.rng
        placed = Placed(
            int(rng.integers(rng.choice([0, FIRST_COURT]), 52)),
            x + rng.normal(0, 0.04),
            y,
            rng.normal(0, rng.choice([0.03, 0.03, 0.15])),
        )
        return replace(placed, card=None, picture=self.others[rng.integers(3)]) if rng.random() < 0.04 else placed

    def _lay(self, canvas: Canvas, x: float, y: float) -> None:
        canvas.lay(self._card(x, y), self.paper * self.rng.uniform(0.96, 1.02))


def _room(rng: np.random.Generator, card_width: float) -> np.ndarray:
    """Return a table top at the canvas's size, with things on it and, past its edge, whatever else is in the room."""
    size = (SIZE[0] * OVERSAMPLE, SIZE[1] * OVERSAMPLE)
    room = any_cloth(rng, size)
    for _ in range(rng.choice([0, 0, 0, 1, 2, 3])):
        beyond, angle = np.zeros(size[::-1], np.uint8), rng.integers(4) * np.pi / 2 + rng.normal(0, 0.25)
        edge = rng.uniform(0.55, 0.95) * (abs(np.sin(angle)) * size[0] + abs(np.cos(angle)) * size[1]) / 2
        far = edge + rng.choice([900, rng.uniform(5, 50)])
        corners = np.array([[-900, edge], [900, edge], [900, far], [-900, far]])
        cv2.fillConvexPoly(beyond, project(shift(size[0] / 2, size[1] / 2) @ rotation(angle), corners).astype(int), 255)
        cv2.copyTo(cv2.convertScaleAbs(any_cloth(rng, size), alpha=rng.uniform(0.15, 1)), beyond, room)
    if rng.random() < 0.3:
        rooms.furnish(rng, room, rng.uniform(5, 16))
    if rng.random() < 0.3:
        distractors.scatter_clutter(rng, room, max(card_width, 24))
    for _ in range(rng.choice([0, 0, 1, 3, 8, 20])):
        put_thing(rng, room, card_width, rng.random(2))
    return room


def any_cloth(rng: np.random.Generator, size: tuple[int, int]) -> np.ndarray:
    zoom = rng.uniform(1, 2)
    wood = "wood" if rng.random() < 0.15 else None  # more often than usual, since it is the colour of skin
    cloth = cv2.resize(surface(rng, (round(size[0] * zoom), round(size[1] * zoom)), wood), size)
    kind = rng.random()
    if kind < 0.3:  # the same weave in other dyes, or in the colours of skin
        dyes = [any_colour(rng) if kind < 0.15 else _skin_tone(rng) for _ in range(2)]
        ramp = np.linspace(dyes[0], dyes[1], 256).astype(np.uint8)[None]
        return cv2.LUT(cv2.cvtColor(cv2.extractChannel(cloth, 1), cv2.COLOR_GRAY2BGR), ramp)
    if kind < 0.38:  # one strong dye, against which a dark hand has little contrast
        dye = rng.permutation([rng.uniform(0, 30), rng.uniform(10, 110), rng.uniform(110, 240)])
        return cv2.convertScaleAbs(cloth.mean(2, keepdims=True) / max(cloth.mean(), 1) * dye)
    if kind < 0.52:  # creases and marbling
        bumps = field(rng, size, *rng.integers(3, 40, 2).tolist())
        shade = 1 + (abs(bumps) - 0.8 if kind < 0.45 else bumps) * rng.uniform(0.05, 0.3)
        return cv2.convertScaleAbs(cloth * shade[..., None])
    return cloth


def _skin_tone(rng: np.random.Generator) -> np.ndarray:
    return np.minimum(SKINS[rng.integers(len(SKINS))] * rng.uniform(0.85, 1.1, 3), 255)


def put_thing(rng: np.random.Generator, room: np.ndarray, card_width: float, where: np.ndarray) -> None:
    """Draw a rounded thing, such as a mug, a loaf or a phone. `where` is in shares of the picture's sides."""
    length = min(card_width, 40) * rng.uniform(0.15, 1.5)
    axes, angle = np.array([length, length * rng.uniform(0.15, 1)]), rng.uniform(0, 180)
    colour = _skin_tone(rng) if rng.random() < 0.4 else np.array(any_colour(rng)) * rng.uniform(0.1, 1)
    centre, boxy, rim = where * room.shape[1::-1], rng.random() < 0.4, rng.uniform(0.4, 1)
    for share in np.linspace(1, 0.3, 6):
        box = (centre.tolist(), (2 * (axes - axes[1] * (1 - share))).tolist(), angle)
        paint = (colour * (1 - (1 - rim) * share**3)).tolist()
        if boxy:
            cv2.fillConvexPoly(room, cv2.boxPoints(box).astype(int), paint)
        else:
            cv2.ellipse(room, box, paint, -1)


def streak_of(rng: np.random.Generator, length: float) -> np.ndarray:
    """Return the kernel of a blur by movement over this many pixels."""
    reach = min(round(length / 2), 12)
    kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    angle = rng.uniform(0, np.pi)
    end = np.round(np.array([np.cos(angle), np.sin(angle)]) * reach).astype(int)
    cv2.line(kernel, (reach - end).tolist(), (reach + end).tolist(), 1)
    return kernel / kernel.sum()


def _shade(rng: np.random.Generator, picture: np.ndarray, shape: np.ndarray, card_width: float) -> None:
    """Cast the shadow of `shape` (h, w), in place."""
    offset = shift(*rng.normal(0, card_width * rng.uniform(0.1, 0.9), 2))[:2]
    shadow = cv2.warpAffine(shape, offset, SIZE, borderMode=cv2.BORDER_REPLICATE)
    spread = round(card_width * rng.uniform(0.05, 0.9)) | 1
    shadow = cv2.blur(cv2.blur(shadow, (spread, spread)), (spread, spread))
    depth = rng.uniform(0.05, 0.75) * rng.uniform(0.92, 1.08, 3)
    picture *= cv2.merge([1 - shadow * loss for loss in depth.tolist()])


def paint_hand(
    rng: np.random.Generator, picture: np.ndarray, hand: Hand, view: np.ndarray, streak: np.ndarray
) -> np.ndarray:
    """Paint a hand and its shadows in place, and give its cover (h, w)."""
    colour, solid = hand.seen(view, SIZE)
    sharp = solid / np.float32(255)
    cover = cv2.filter2D(sharp, -1, streak)
    for _ in range(rng.choice([0, 1, 1, 1, 2])):
        _shade(rng, picture, cover, float(np.hypot(*view[:2, 0])))
    picture *= cv2.merge([1 - cover] * 3)
    picture += cv2.filter2D(colour * cv2.merge([sharp * rng.uniform(0.7, 1.15)] * 3), -1, streak)
    return cover


def _misregistered(rng: np.random.Generator, background: np.ndarray) -> np.ndarray:
    error = rng.choice([0, 0.2, 0.4, 0.9])
    matrix = cv2.getRotationMatrix2D((SIZE[0] / 2, SIZE[1] / 2), rng.normal(0, error / 3), 1)
    matrix[:, 2] = matrix[:, 2] + rng.normal(0, error, 2)
    return cv2.warpAffine(background, matrix, SIZE, borderMode=cv2.BORDER_REPLICATE)


def _spoil_border(rng: np.random.Generator, scene: np.ndarray) -> None:
    """Registration leaves strips at the border that are black or smeared, in either picture or in both."""
    for quarter in range(4):
        if rng.random() < 0.08:
            side, depth = np.rot90(scene, quarter), int(rng.integers(1, 12))
            channels = ([0, 1, 2, COVER], [3, 4, 5], list(range(COVER + 1)))[rng.integers(3)]
            side[:depth, :, channels] = side[depth : depth + 1, :, channels] * rng.integers(2)
