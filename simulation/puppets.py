"""Painting a player's hands, and the cards that they carry, on frames. Quick, because little is drawn twice."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from freecell_cam.models.scenes.camera import project, rotation, shift
from freecell_cam.models.scenes.canvas import Canvas, Placed
from freecell_cam.models.scenes.hands import random_hand

from .tables import Shot

RESOLUTION = 56  # of a hand's sprite, in pixels per card width
OPEN, GRIPPING = 0.15, 0.4  # how far the fingers curl
ZONE = 3.0  # card widths within which a hand keeps one size and slant in the picture
STREAK = 0.3  # card widths by which a moving hand is blurred


@dataclass(frozen=True)
class _Layer:
    """A hand with its shadow, in the picture's pixels."""

    passed: np.ndarray  # (h, w, 3) uint8: how much of what lies under it still shows, of 255
    paint: np.ndarray  # (h, w, 3) uint8, added to that
    tips: np.ndarray  # (2,) where in the layer the fingertips are


class Puppet:
    """One person's hands under one lamp."""

    def __init__(self, person: int, shot: Shot) -> None:
        """`person` seeds the skin, the sleeve and the direction of the shadows."""
        self._shot = shot
        tone = _tone_curve(shot)
        self._deck = replace(shot.deck, face=cache(lambda card: cv2.LUT(shot.deck.face(card), tone)))
        self._tone = tone
        self._hands = {c: random_hand(np.random.default_rng(person), RESOLUTION, curl=c) for c in (OPEN, GRIPPING)}
        rng = np.random.default_rng([person, 1])
        self._size = rng.uniform(0.8, 1.05)
        self._shadow_offset = rng.uniform(-0.45, 0.45, 2) * shot.card_width
        self._shadow_depth, self._shadow_spread = rng.uniform(0.15, 0.45), rng.uniform(0.2, 0.6) * shot.card_width
        self._layer = cache(self._draw)

    def paint_cards(self, frame: np.ndarray, view: np.ndarray, cards: tuple[Placed, ...]) -> None:
        """Paint the cards on `frame`, to which `view` maps the table."""
        if window := window_around(view, cards, frame):
            to_window = shift(-window[1].start, -window[0].start) @ view
            canvas = Canvas(frame[window], self._deck, to_window, shadow=0.45, oversample=1)
            for placed in cards:
                canvas.lay(
                    placed if placed.picture is None else replace(placed, picture=cv2.LUT(placed.picture, self._tone))
                )
            frame[window] = canvas.pixels

    def paint_hand(
        self,
        frame: np.ndarray,
        view: np.ndarray,
        tips: tuple[float, float],
        angle: float,
        gripping: bool = False,
        moving: bool = False,
        other_hand: bool = False,
    ) -> None:
        zone = (round(tips[0] / ZONE), min(round(tips[1] / ZONE), 2))
        layer = self._layer(zone, angle, gripping, moving, other_hand)
        corner = np.round(project(view, np.array(tips)) - layer.tips).astype(int)
        (left, top), (right, foot) = np.clip([corner, corner + layer.paint.shape[1::-1]], 0, frame.shape[1::-1])
        if left < right and top < foot:
            part = np.s_[top - corner[1] : foot - corner[1], left - corner[0] : right - corner[0]]
            under = frame[top:foot, left:right]
            cv2.add(cv2.multiply(under, layer.passed[part], scale=1 / 255), layer.paint[part], under)

    def _draw(self, zone: tuple[int, int], angle: float, gripping: bool, moving: bool, other_hand: bool) -> _Layer:
        shot, at = self._shot, np.array(zone) * ZONE
        # An arm is above the table, so it does not share the table's perspective: the view is taken as it is at `at`.
        tips, across, along = project(shot.view, at + np.array([(0, 0), (1, 0), (0, 1)]))
        to_picture = np.vstack([np.column_stack([across - tips, along - tips, tips]), (0, 0, 1)])
        to_picture = to_picture @ rotation(angle) @ np.diag([-self._size if other_hand else self._size, self._size, 1])
        outline = project(to_picture, np.array([(x, y) for x in (-2.4, 2.4) for y in (-1, 40)]))
        slack = ZONE * shot.card_width
        low, high = np.clip([outline.min(0), outline.max(0)], -slack, np.array(shot.top.shape[1::-1]) + slack)
        # Drawn at half size, as a hand is nearer than the focus and a little soft.
        half = np.maximum((high - low) // 2, 1).astype(int).tolist()
        colour, cover = self._hands[GRIPPING if gripping else OPEN].seen(
            shift(0, 0, 0.5) @ shift(*-low) @ to_picture, half
        )
        solid = cv2.cvtColor(cover, cv2.COLOR_GRAY2BGR)
        paint = cv2.multiply(cv2.LUT(colour, self._tone), solid, scale=1 / 255)
        if moving:
            streak = (round(STREAK * shot.card_width / 4) | 1, round(STREAK * shot.card_width / 2) | 1)
            paint, cover = cv2.blur(paint, streak), cv2.blur(cover, streak)
        shadow = cv2.warpAffine(cover, shift(*self._shadow_offset / 2)[:2], half, borderMode=cv2.BORDER_REPLICATE)
        shadow = cv2.blur(shadow, (round(self._shadow_spread / 2) | 1,) * 2)
        passed = cv2.multiply(
            cv2.convertScaleAbs(shadow, alpha=-self._shadow_depth, beta=255), 255 - cover, scale=1 / 255
        )
        left, top, width, height = cv2.boundingRect(255 - passed)
        used = np.s_[top : top + max(height, 1), left : left + max(width, 1)]
        passed, paint = (cv2.resize(part[used], None, fx=2, fy=2) for part in (passed, paint))
        return _Layer(cv2.cvtColor(passed, cv2.COLOR_GRAY2BGR), paint, tips - low - (2 * left, 2 * top))


def window_around(view: np.ndarray, cards: tuple[Placed, ...], frame: np.ndarray) -> tuple[slice, slice] | None:
    """Return the part of `frame` that holds these cards and their shadows, if any of it does."""
    if not cards:
        return None
    points = np.array([(placed.x + dx, placed.y + dy) for placed in cards for dx in (-1, 1) for dy in (-1.05, 1.05)])
    pixels = project(view, points)
    (left, top), (right, foot) = np.clip([pixels.min(0), pixels.max(0)], 0, frame.shape[1::-1]).astype(int).tolist()
    return np.s_[top:foot, left:right] if min(foot - top, right - left) > 12 else None


def _tone_curve(shot: Shot) -> np.ndarray:
    """Return a (1, 256, 3) look-up table that does to a colour what lamp and camera do in the picture's middle."""
    rows, columns = (side // 2 for side in shot.top.shape[:2])
    optics = replace(shot.optics.within(np.s_[rows : rows + 1, columns : columns + 1]), noise=0)
    ramp = np.broadcast_to(np.arange(256, dtype=np.uint8)[:, None], (16, 256, 3))
    return optics.expose(np.random.default_rng(0), ramp)[8:9].copy()
