"""Whole decks from Debian's gnome-cards-data, and the glyphs, pips and court figures cut out of them."""

import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from ..glyphs import by_rank

SHEETS = Path("/usr/share/aisleriot/cards")
CARD_SIZE = (240, 340)
# Decks of the English pattern stand more than once: most people own one.
TRAINING = (
    *("anglo", "anglo_modern", "anglo_poker") * 3,
    *("ancient_french", "bellot", "berlin", "dondorf", "gnomangelo", "neoclassical", "orell", "paris"),
    *("plastic", "rheinland", "slavic_costumes", "anglo_bitmap"),
)
HELD_OUT = ("atlasnye", "lattmann", "tigullio")
FOUR_CORNERS = ("dondorf",)
NOT_ENGLISH = {
    "ancient_french": "1 V D R",
    "slavic_costumes": "T B Д K",
    **dict.fromkeys(("berlin", "lattmann", "orell", "rheinland"), "A B D K"),
}

Box = tuple[int, int, int, int]  # left, top, width, height


class MissingArtworkError(SystemExit):
    """A package that the generator draws from is not installed."""


@dataclass(frozen=True)
class Artwork:
    faces: list[np.ndarray]  # by card number
    rank_boxes: list[Box]  # by rank, ace first
    texts: list[str]  # by rank
    glyphs: dict[str, np.ndarray]  # ink masks by text, but for those that touch other ink
    pips: list[np.ndarray]  # ink masks by suit
    figures: dict[int, np.ndarray]  # court cards without their indices, by card number
    corners: int
    jokers: list[np.ndarray]


@cache
def load(name: str) -> Artwork:
    sheet = rasterise(SHEETS / f"{name}.svgz")
    width, height = CARD_SIZE
    faces = [
        sheet[suit * height : (suit + 1) * height, rank * width : (rank + 1) * width].copy()
        for rank in range(13)
        for suit in range(4)
    ]
    for face in faces:
        # The outline is there for screens; paper has none.
        paper = faces[4][height // 2, width // 8]
        face[:4] = face[-4:] = face[:, :4] = face[:, -4:] = paper
        for rows in (slice(0, 9), slice(-9, None)):
            face[rows, :9] = face[rows, -9:] = paper
    usual = min((box for box, _ in _corner_blobs(faces[7 * 4])), key=lambda box: box[0] + 2 * box[1])
    found = [_rank_glyph(faces[rank * 4 : rank * 4 + 4], usual) for rank in range(13)]
    boxes = [box for box, _ in found]
    corners = 4 if name in FOUR_CORNERS else 2
    texts = by_rank(NOT_ENGLISH.get(name, "A J Q K"))
    return Artwork(
        faces=faces,
        rank_boxes=boxes,
        texts=texts,
        glyphs={text: glyph for text, (_, glyph) in zip(texts, found, strict=True) if glyph is not None},
        pips=[_middle_pip(faces[2 * 4 + suit]) for suit in range(4)],
        figures={card: _figure(faces[card], boxes[card // 4], corners) for card in range(40, 52)},
        corners=corners,
        jokers=[sheet[4 * height + 5 : -5, i * width + 5 : (i + 1) * width - 5].copy() for i in range(2)],
    )


def trim(mask: np.ndarray) -> np.ndarray:
    left, top, width, height = cv2.boundingRect((mask > 60).astype(np.uint8))
    return mask[top : top + height, left : left + width]


def rasterise(path: Path) -> np.ndarray:
    size = ["-w", str(CARD_SIZE[0] * 13), "-h", str(CARD_SIZE[1] * 5)]
    try:
        png = subprocess.run(["rsvg-convert", "-u", "-b", "white", *size, path], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise MissingArtworkError(
            f"Can't draw {path.name}: install the Debian packages gnome-cards-data and librsvg2-bin."
        ) from error
    return np.asarray(cv2.imdecode(np.frombuffer(png.stdout, np.uint8), cv2.IMREAD_COLOR))


def _ink(face: np.ndarray) -> np.ndarray:
    return np.clip((225 - face.min(axis=2).astype(np.float32)) * 1.7, 0, 255).astype(np.uint8)


def _corner_blobs(face: np.ndarray) -> list[tuple[Box, np.ndarray]]:
    ink = _ink(face[:110, :80])
    count, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 110).astype(np.uint8))
    blobs = []
    for label in range(1, count):
        left, top, width, height, area = stats[label].tolist()
        if area > 50 and 18 < height < 70 and left + width < 80:
            near = cv2.dilate((labels == label).astype(np.uint8), np.ones((3, 3), np.uint8))
            blobs.append(((left, top, width, height), ink * near))
    return blobs


def _rank_glyph(faces: list[np.ndarray], usual: Box) -> tuple[Box, np.ndarray | None]:
    left, top, width, height = usual
    for face in faces:
        parts = [
            mask
            for (x, y, w, h), mask in _corner_blobs(face)
            if abs(y - top) < 0.3 * height and 0.8 < h / height < 1.35 and x + w / 2 < left + 1.3 * width
        ]
        if parts:
            mask = np.max(parts, axis=0)
            x, y, w, h = cv2.boundingRect((mask > 110).astype(np.uint8))
            return (x, y, w, h), trim(mask)
    return usual, None


def _middle_pip(three: np.ndarray) -> np.ndarray:
    return trim(_ink(three[125:215, 70:170]))


def _figure(face: np.ndarray, rank_box: Box, corners: int) -> np.ndarray:
    left, top, width, height = rank_box
    right, foot = left + width + 2, top + round(height * 2.15)
    paper = np.percentile(face.reshape(-1, 3), 90, axis=0)
    figure = np.clip(face * (255 / paper), 0, 255).astype(np.uint8)
    figure[:foot, :right] = figure[-foot:, -right:] = 255
    if corners == 4:
        figure[:foot, -right:] = figure[-foot:, :right] = 255
    x, y, w, h = cv2.boundingRect((_ink(figure) > 110).astype(np.uint8))
    return figure[y : y + h, x : x + w]
