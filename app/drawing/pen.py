"""Text and shapes. OpenCV's fonts have no suit signs, so Pillow sets the text."""

from functools import cache, lru_cache
from importlib import resources
from io import BytesIO

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ...engine.cards import Card

Colour = tuple[int, int, int]  # blue, green, red
WHITE, INK, GREY, SLATE = (255, 255, 255), (25, 25, 25), (175, 170, 165), (44, 38, 34)
CARD_RED = (35, 25, 200)
# Each tone has a sign as well as a colour, so that nothing is told by colour alone.
TONES: dict[str, tuple[Colour, str]] = {
    "plain": ((85, 72, 62), ""),
    "legal": ((60, 140, 25), "✓"),
    "illegal": ((45, 35, 215), "✗"),
    "hint": ((215, 110, 10), "➜"),
    "lost": ((175, 45, 140), "⚠"),
    "unsure": ((0, 115, 185), "?"),
    "won": ((60, 140, 25), "★"),
}


def ink_of(card: str) -> Colour:
    return CARD_RED if Card.parse(card).red else INK


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    data = (resources.files("freecell_cam.app") / "fonts" / "DejaVuSans-Bold.ttf").read_bytes()
    return ImageFont.truetype(BytesIO(data), size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=600)
def _cover(words: str, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the weights of the ink and of what lies under it."""
    page = Image.new("L", (int(_font(size).getlength(words)) + 2, round(size * 1.25)))
    ImageDraw.Draw(page).text((0, 0), words, 255, _font(size))
    weights = np.asarray(page, np.float32) / 255
    return weights, 1 - weights


def width_of(words: str, size: float) -> int:
    return _cover(words, max(4, round(size)))[0].shape[1]


def text(image: np.ndarray, words: str, x: float, y: float, size: float, colour: Colour = WHITE) -> None:
    """Write the text with its top left at (x, y)."""
    ink, under = _cover(words, max(4, round(size)))
    left, top = round(x), round(y)
    patch = image[max(top, 0) : max(top + ink.shape[0], 0), max(left, 0) : max(left + ink.shape[1], 0)]
    if patch.size:
        part = np.s_[max(-top, 0) : max(-top, 0) + patch.shape[0], max(-left, 0) : max(-left, 0) + patch.shape[1]]
        paint = cv2.rectangle(np.empty_like(patch), (0, 0), patch.shape[1::-1], colour, -1)
        patch[:] = cv2.blendLinear(paint, patch, ink[part], under[part])


def box(image: np.ndarray, x: float, y: float, width: float, height: float, colour: Colour, pen: int = -1) -> None:
    cv2.rectangle(image, (round(x), round(y)), (round(x + width), round(y + height)), colour, pen)


def tag(image: np.ndarray, words: str, at: np.ndarray, size: float, colour: Colour, ground: Colour) -> None:
    """Write the words on a patch of their own, centred on `at`."""
    width, height = width_of(words, size) + 2, size * 1.2
    x, y = at - (width / 2, height / 2)
    box(image, x - 1, y - 1, width + 2, height + 2, INK)
    box(image, x, y, width, height, ground)
    text(image, words, x + 2, y, size, colour)


@lru_cache(maxsize=100)
def wrapped(words: str, size: int, width: int) -> list[str]:
    lines = [""]
    for word in words.split(" "):
        if lines[-1] and _font(max(4, size)).getlength(f"{lines[-1]} {word}") > width:
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return lines


def stroke(image: np.ndarray, points: np.ndarray, colour: Colour, pen: float, closed: bool = False) -> None:
    """Draw a line with a white edge, so that it shows on any table."""
    path = [np.round(np.clip(points, -1e4, 1e4)).astype(np.int32)]
    cv2.polylines(image, path, closed, WHITE, round(pen * 1.4) + 2, cv2.LINE_AA)
    cv2.polylines(image, path, closed, colour, max(1, round(pen)), cv2.LINE_AA)


def hairline(image: np.ndarray, points: np.ndarray) -> None:
    path = [np.round(np.clip(points, -1e4, 1e4)).astype(np.int32)]
    cv2.polylines(image, path, False, INK, 3, cv2.LINE_AA)
    cv2.polylines(image, path, False, WHITE, 1, cv2.LINE_AA)


def dashes(image: np.ndarray, corners: np.ndarray, colour: Colour, pen: float) -> None:
    """Draw a closed outline in dashes, four to a side."""
    shares = np.array([(0, 0.1), (0.23, 0.43), (0.57, 0.77), (0.9, 1)])[..., None]
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        path = np.round(np.clip(start + shares * (end - start), -1e4, 1e4)).astype(np.int32)
        cv2.polylines(image, list(path), False, INK, round(pen) + 2, cv2.LINE_AA)
        cv2.polylines(image, list(path), False, colour, max(1, round(pen)), cv2.LINE_AA)


def arrow(image: np.ndarray, start: np.ndarray, end: np.ndarray, colour: Colour, pen: float) -> None:
    back = (start - end) / max(float(np.hypot(*(start - end))), 1) * pen * 4
    side = back[::-1] * (0.6, -0.6)
    stroke(image, np.array([start, end, end + back + side, end, end + back - side]), colour, pen)
