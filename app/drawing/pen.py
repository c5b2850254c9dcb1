"""Text and shapes, in the page's colours. OpenCV's fonts have no suit signs, so Pillow sets the text."""

import re
from functools import lru_cache
from importlib.resources import files
from io import BytesIO

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]  # blue, green, red
Point = tuple[float, float] | np.ndarray
WHITE, GROUND, FELT, EDGE = (255, 255, 255), (238, 244, 246), (218, 230, 224), (160, 173, 177)
INK, QUIET, CARD_RED = (31, 35, 25), (93, 99, 87), (44, 29, 194)
# Each tone has a sign as well as a colour, so that nothing is told by colour alone.
TONES: dict[str, tuple[Colour, str]] = {
    "plain": ((69, 75, 61), ""),
    "legal": ((70, 122, 23), "✔"),
    "illegal": ((46, 38, 198), "✖"),
    "hint": ((200, 97, 20), "➜"),
    "lost": ((163, 47, 131), "!"),
    "unsure": ((0, 88, 154), "?"),
    "won": ((79, 107, 15), "★"),
}
EM = 64  # pixels; text is set this large and then reduced, which spaces it evenly
REGULAR, BOLD, SIGNS = (
    ImageFont.truetype(BytesIO(files("freecell_cam.app").joinpath("fonts", name).read_bytes()), EM)
    for name in ("Roboto-Regular.ttf", "Roboto-Bold.ttf", "DejaVuSans-Bold.ttf")
)
ARCS = np.exp(0.5j * np.pi * (np.arange(4)[:, None] + np.linspace(0, 1, 7))).view(float).reshape(4, 7, 2)


def unit_of(width: int, height: int) -> float:
    """Return the size of ordinary text on a screen of this size."""
    return min(width / 80, height / 46)


def _runs(words: str, bold: bool) -> list[tuple[str, ImageFont.FreeTypeFont]]:
    """Return each part of the words with its font. Roboto has no arrows or suits."""
    runs = re.split("([\u2190-\u27bf]+)", words)
    return [(run, SIGNS if index % 2 else BOLD if bold else REGULAR) for index, run in enumerate(runs)]


@lru_cache(maxsize=600)
def width_of(words: str, size: float, bold: bool = False) -> float:
    return sum(font.getlength(run) for run, font in _runs(words, bold)) * size / EM


@lru_cache(maxsize=600)
def _ink(words: str, size: float, bold: bool) -> np.ndarray:
    """Return how much of each pixel the words cover, with the capitals halfway up."""
    page, x = Image.new("L", (int(width_of(words, EM, bold)) + EM, EM * 3 // 2)), 0.0
    for run, font in _runs(words, bold):
        ImageDraw.Draw(page).text((x, EM * 1.1), run, 255, font, "ls")
        x += font.getlength(run)
    scale = max(size, 2) / EM
    return cv2.resize(np.asarray(page), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) / np.float32(255)


def _paint(image: np.ndarray, cover: np.ndarray, left: int, top: int, colour: Colour) -> None:
    """`cover` says how much of each pixel takes the colour, from 0 to 1."""
    patch = image[max(top, 0) : max(top + cover.shape[0], 0), max(left, 0) : max(left + cover.shape[1], 0)]
    if patch.size:
        cover = cover[max(-top, 0) :, max(-left, 0) :][: patch.shape[0], : patch.shape[1]]
        paint = cv2.rectangle(np.empty_like(patch), (0, 0), patch.shape[1::-1], colour, -1)
        patch[:] = cv2.blendLinear(paint, patch, cover, 1 - cover)


def text(image: np.ndarray, words: str, x: float, y: float, size: float, colour: Colour, bold: bool = False) -> float:
    """Write one line with the middle of its left end at (x, y), and return where it ends."""
    _paint(image, _ink(words, size, bold), round(x), round(y - size * 0.75), colour)
    return x + width_of(words, size, bold)


def wrapped(words: str, size: float, width: float, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in words.split(" ") if words else ():
        if lines and width_of(f"{lines[-1]} {word}", size, bold) <= width:
            word = f"{lines.pop()} {word}"
        lines.append(word)
    return lines


def rounded(x: float, y: float, width: float, height: float, radius: float) -> np.ndarray:
    """Return the (n, 2) outline of a rectangle with rounded corners, which ends where it begins."""
    centres = np.array([(1, 1), (0, 1), (0, 0), (1, 0)]) * (width - 2 * radius, height - 2 * radius) + (x, y) + radius
    return np.vstack([*centres[:, None] + ARCS * radius, centres[0] + (radius, 0)])


def fill(image: np.ndarray, points: np.ndarray, colour: Colour, opacity: float = 1) -> None:
    left, top, right, bottom = np.clip([*points.min(0) - 1, *points.max(0) + 3], 0, 1e4).astype(int)
    if (patch := image[top:bottom, left:right]).size:
        path = (np.clip(points - (left, top), -1e4, 1e4) * 16).astype(np.int32)  # in sixteenths of a pixel
        paint = cv2.fillConvexPoly(patch.copy(), path, colour, cv2.LINE_AA, 4)
        cv2.addWeighted(paint, opacity, patch, 1 - opacity, 0, patch)


def line(image: np.ndarray, points: np.ndarray, colour: Colour, width: float = 1, edged: bool = False) -> None:
    """Draw a line through the points. A white edge makes it show on any table."""
    path = (np.clip(points, -1e4, 1e4) * 16).astype(np.int32)
    for paint, extra in [(WHITE, 2), (colour, 0)] if edged else [(colour, 0)]:
        cv2.polylines(image, [path], False, paint, max(1, round(width)) + extra, cv2.LINE_AA, 4)


@lru_cache(maxsize=100)
def _pill(width: int, height: int) -> np.ndarray:
    """Return how much of each pixel a pill of this size covers."""
    y, x = np.abs(np.indices((height, width)) - np.reshape([height - 1, width - 1], (2, 1, 1)) / 2)
    return np.clip(height / 2 + 0.5 - np.hypot(np.maximum(x - (width - height) / 2, 0), y), 0, 1).astype(np.float32)


def tag(image: np.ndarray, words: str, at: Point, size: float, ground: Colour, colour: Colour = WHITE) -> None:
    """Write the words on a pill that is centred on `at`. A single sign gets a disc."""
    length, height = width_of(words, size, True), round(size * 1.4)
    width = round(length + size * 0.7) if len(words) > 1 else height
    left, top = round(at[0] - width / 2), round(at[1] - height / 2)
    _paint(image, _pill(width, height), left, top, ground)
    if words:
        text(image, words, left + (width - length) / 2, top + height / 2, size, colour, True)
