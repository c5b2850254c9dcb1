"""Measurements of the light and the camera, which may explain why cards cannot be read."""

from dataclasses import dataclass

import numpy as np

from ..models import crops
from .plane import Plane
from .reader.indices import Indices

GLARE_CONTRAST = 0.45  # share of the usual contrast; ink varies less than this, so a paler index is washed out
INK_AND_PAPER = (5, 95)  # percentiles of a rank's pixels, which leave out specks and noise
_RANK = np.s_[:, 3:21, 17:31, 1]  # of crops: the glyph, in the green channel, where red ink is dark too


@dataclass(frozen=True)
class Conditions:
    size: tuple[int, int] | None = None  # of the picture: width and height in pixels
    brightness: float | None = None  # grey level of the cards' paper or, with no cards, of the brightest things
    rank_height: float | None = None  # pixels
    tilt: float | None = None  # degrees from straight down
    glare: tuple[float, float] | None = None  # a place on the table that it washes out


def measure(image: np.ndarray, indices: Indices, plane: Plane | None) -> Conditions:
    """`indices` and `plane` are in the pixels of `image`."""
    size = image.shape[1], image.shape[0]
    indices = indices[indices.confidence.round() == 1]
    if not plane or not len(indices):
        return Conditions(size, float(np.percentile(image[::8, ::8].max(2), INK_AND_PAPER[1])))
    glyphs = crops.cut(image, indices.points)[_RANK]
    ink, paper = np.percentile(glyphs, INK_AND_PAPER, axis=(1, 2))
    contrast = paper - ink
    washed_out = np.flatnonzero((contrast < GLARE_CONTRAST * np.median(contrast)) & (paper >= np.median(paper)))
    ranks = indices.points[:, 0]
    return Conditions(
        size,
        brightness=float(np.median(paper)),
        rank_height=float(np.median(indices.heights)),
        tilt=plane.tilt(ranks.mean(0)),
        glare=tuple(plane.from_pixels(ranks[washed_out[0]]).tolist()) if len(washed_out) else None,
    )
