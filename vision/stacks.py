"""Telling a stack from a single card, by the edge of its top card where that lies on paper and not on the table."""

import cv2
import numpy as np

from .detections import Detections
from .observation import SAME_PLACE
from .plane import CARD_HEIGHT, Plane, distances

SCALE = 100  # A card is looked at from above, with so many pixels to its width.
REACH = np.array([75, 100])  # The view reaches so many of those pixels from the card's centre, across and along.
RIM = 9  # The top card's edge is looked for within so many pixels of the pile's own edge.
# These are shares by which something is darker than the paper.
SEAM = 0.045  # An edge on paper is this dark at least.
TABLE = 0.25  # The table must be this dark for the pile's own edge to be found.
PRINT = 0.3  # Only print is darker.


def find_stacks(image: np.ndarray, plane: Plane, cards: Detections) -> np.ndarray:
    """Return the (n, 2) centres of the cards that lie in no spread, and show another card's edge beside their own.

    About half of all stacks are too neat to show one, so this never tells that a card is single.
    """
    apart = distances(cards.centres, cards.centres)
    lone = cards[(cards.confidence > 1 / 2) & ~((apart > SAME_PLACE) & (apart < 1)).any(1) & cards.corner_counts.all(1)]
    views = (_from_above(image, plane, centre, angle) for centre, angle in zip(lone.centres, lone.angles, strict=True))
    return lone.centres[np.array([_has_a_seam(view) for view in views], bool)]


def _from_above(image: np.ndarray, plane: Plane, centre: np.ndarray, angle: float) -> np.ndarray:
    """Return an upright view of the card, in the darkest of its three colours."""
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) / SCALE
    to_image = np.linalg.solve(plane.matrix, np.vstack([np.column_stack([turn, centre - turn @ REACH]), (0, 0, 1)]))
    view = cv2.warpPerspective(image, to_image, (2 * REACH).tolist(), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return view.min(2).astype(float)


def _has_a_seam(view: np.ndarray) -> bool:
    """Return whether a faint line runs along the rim. A printed border would run along the opposite side too."""
    depths = np.array([_dips(half) for half in (view, view[::-1, ::-1])])
    deeper, shallower = depths.max(0), depths.min(0)
    return bool(((deeper < PRINT) & (deeper - 2 * shallower > SEAM)).any())


def _dips(view: np.ndarray) -> list[float]:
    """Return the deepest dip in each of some stretches of the left and the far rim, which are clear of the indices."""
    x, y = REACH
    left = [view[y + start : y + start + 18, : x - SCALE // 4].mean(0) for start in (-27, -9, 9)]
    far = [view[: y - round(CARD_HEIGHT * SCALE / 3), x + start : x + start + 16].mean(1) for start in (-28, 12)]
    return [_dip(profile) for profile in (*left, *far)]


def _dip(profile: np.ndarray) -> float:
    """Return the deepest dip in the rim, given the brightness from the table inwards, or NaN if no rim stands out."""
    paper = profile[-2 * RIM :].max() + 1
    is_dark = profile < (1 - TABLE) * paper
    is_edge = (np.convolve(is_dark, np.ones(4), "valid") == 4)[:-3] & ~is_dark[6:]
    if not is_edge.any():
        return np.nan
    rim = profile[np.argmax(is_edge) + 4 :][:RIM]
    banks = np.minimum(np.maximum.accumulate(rim), np.maximum.accumulate(rim[::-1])[::-1])
    return float((banks - rim).max() / paper)
