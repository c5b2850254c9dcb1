"""Measurements of the light and the camera, which may explain why cards cannot be read."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..models import crops
from .plane import Plane
from .reader.indices import Indices

GLARE_CONTRAST = 0.45  # share of the usual contrast; ink varies less than this, so a paler index is washed out
INK_AND_PAPER = (5, 95)  # percentiles of a rank's pixels, which leave out specks and noise
WHITE = 250  # grey level from which a sensor is saturated
STRONG_EDGE = 60  # grey levels; paper against ink or a cloth has more, and wood's grain and soft shadows less
STEEPEST_TILT = 63.0  # degrees from straight down; beyond it, the far ranks are too flat to read
TILT_ERROR = 3.0  # degrees by which so steep a tilt may be overrated
RULED = 0.04  # share of the edges; photos of cards have under 0.03 such, and screenshots mostly over 0.07
_RANK = np.s_[:, 3:21, 17:31]  # of crops: the glyph


@dataclass(frozen=True)
class Conditions:
    size: tuple[int, int] | None = None  # of the picture: width and height in pixels
    brightness: float | None = None  # grey level of paper, of a black deck's ink, or else of the brightest things
    rank_height: float | None = None  # pixels
    tilt: float | None = None  # degrees from straight down
    glare: tuple[float, float] | None = None  # a place on the table that it washes out
    is_overexposed: bool = False
    blur: float | None = None  # pixels over which the sharpest edges are spread, in the worse direction
    is_a_screenshot: bool = False


def measure(image: np.ndarray, indices: Indices, plane: Plane | None) -> Conditions:
    """`indices` and `plane` are in the pixels of `image`."""
    size = image.shape[1], image.shape[0]
    indices = indices[indices.confidence.round() == 1]
    if not plane or not len(indices):
        some = image[::8, ::8]
        brightest, whitest = np.percentile([some.max(2), some.min(2)], INK_AND_PAPER[1], axis=(1, 2)).tolist()
        return Conditions(
            size, brightest, is_overexposed=whitest > WHITE, blur=_blur(image), is_a_screenshot=_is_a_screenshot(image)
        )
    glyphs = crops.cut(image, indices.points)[_RANK]
    green = glyphs[..., 1]  # where red ink is dark too
    ink, paper = np.percentile(green, INK_AND_PAPER, axis=(1, 2))
    contrast, is_black = paper - ink, np.median(green) < np.median(ink + paper) / 2 and np.median(ink) < STRONG_EDGE
    washed_out = np.flatnonzero((contrast < GLARE_CONTRAST * np.median(contrast)) & (paper >= np.median(paper)))
    ranks = indices.points[:, 0]
    return Conditions(
        size,
        brightness=float(np.median(glyphs.max((1, 2, 3)) if is_black else paper)),
        rank_height=float(np.median(indices.heights)),
        tilt=plane.tilt(ranks.mean(0)),
        glare=tuple(plane.from_pixels(ranks[washed_out[0]]).tolist()) if len(washed_out) else None,
        is_overexposed=bool(np.median(paper) > WHITE and np.median(ink) > WHITE / 2),
        blur=_blur(image),
        is_a_screenshot=_is_a_screenshot(image),
    )


def _is_a_screenshot(image: np.ndarray) -> bool:
    """Return whether many strong edges run exactly down the picture, level for level, as no lens would leave them."""
    rows, lower = image[:-8:16, :, 1].astype(int), image[8::16, :, 1].astype(int)
    is_edge, is_same = abs(rows[:, 2:] - rows[:, :-2]) > STRONG_EDGE, abs(rows - lower) <= 2
    return bool((is_edge & is_same[:, 2:] & is_same[:, 1:-1] & is_same[:, :-2]).sum() > RULED * is_edge.sum())


def _blur(image: np.ndarray) -> float | None:
    """Return the height of the strongest edges over their slope, or None if there are none."""
    widths = []
    for lines in (image[::16, :, 1], image[:, ::16, 1].T):
        window = np.ones((1, max(3, min(image.shape[:2]) // 50)), np.uint8)  # about a rank's height
        height, slope = (
            np.percentile(cv2.morphologyEx(np.ascontiguousarray(lines), cv2.MORPH_GRADIENT, steps), share)
            for steps, share in ((window, 99), (window[:, :2], 99.9))
        )
        widths += [float(height / max(slope, 1))] if height > STRONG_EDGE else []
    return max(widths, default=None)
