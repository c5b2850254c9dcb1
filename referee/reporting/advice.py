"""Advice on the light and the camera. It comes one piece at a time, and only when its cause is measured."""

import math

import numpy as np

from ...vision.conditions import STEEPEST_TILT, Conditions
from ...vision.detections import Detections
from ...vision.plane import CARD_HEIGHT, Plane, outlines
from ..reading.columns import pitch_of
from ..reading.piles import piles_of
from ..reading.problems import Cause, Problem
from ..reading.proposals import ROW_STEP
from .viewpoint import CARD_CM, FOCAL_LENGTH, Viewpoint

DARKEST_PAPER = 75  # grey level; below it, noise drowns the suit signs
SMALLEST_RANK = 7.5  # pixels; below it, the suits blur together
FEWEST_ROWS = 700  # of the picture: with fewer, a whole table's ranks are that small
MOST_BLUR = 1 / 200  # of the picture's short side; a sharp picture's edges have half of that
GOOD_TILT = 45.0  # degrees: what the player is told to aim for
LOWEST_LAPTOP, GOOD_LAPTOP = 43.0, 50  # centimetres up to its camera, which is about 17 above the books
BLANK_MARGIN = 0.15  # card widths that a card may lose to the picture's edge, what with the error of its outline


def advice(conditions: Conditions, plane: Plane | None, cards: Detections) -> Problem | None:
    """Return the likeliest reason why some cards are not read."""
    if conditions.is_a_screenshot:  # No lamp or camera had a part in it.
        return None
    size, small = conditions.size, (conditions.rank_height or np.inf) < SMALLEST_RANK
    if conditions.brightness is not None and conditions.brightness < DARKEST_PAPER:
        return Problem(Cause.DARK)
    if conditions.is_overexposed:
        return Problem(Cause.BRIGHT)
    if size and (conditions.blur or 0) > MOST_BLUR * max(min(size), FEWEST_ROWS):
        return Problem(Cause.BLURRED)
    if size and min(size) < FEWEST_ROWS and (small or not len(cards)):
        return Problem(Cause.COARSE, number=min(size))
    if not (size and plane and len(cards)):
        return None
    cards = cards[cards.confidence.round() == 1]
    # A card that shows an index at each end is in view, wherever its outline is thought to run.
    if side := cut_side(size, plane, cards.centres[~cards.corner_counts.all(1)]):
        return Problem(Cause.CUT_OFF, side=side)
    is_far = small and len(cards) and (np.ptp(plane.to_pixels(cards.centres), axis=0) < np.divide(size, 2)).all()
    if not is_far and ((tilt := conditions.tilt or 0) > STEEPEST_TILT or (small and tilt > GOOD_TILT)):
        if not (viewpoint := Viewpoint(size, plane)).is_like_a_laptops:
            return Problem(Cause.LOW_CAMERA, number=_good_height(size, plane, cards.centres, tilt))
        # A laptop that is high enough gets a steeper view by coming closer.
        is_low = viewpoint.height_cm < LOWEST_LAPTOP
        return Problem(Cause.LOW_CAMERA, number=GOOD_LAPTOP) if is_low else Problem(Cause.SMALL_CARDS)
    if small:
        return Problem(Cause.SMALL_CARDS)
    return Problem(Cause.GLARE, at=conditions.glare) if conditions.glare else None


def cut_side(size: tuple[int, int], plane: Plane, centres: np.ndarray) -> str:
    """Return the player's side on which cards at these (n, 2) centres leave the picture furthest, if any do."""
    corners = outlines(centres, -BLANK_MARGIN).reshape(-1, 2)
    pixels = plane.to_pixels(corners)
    outside = (pixels != pixels.clip(0, size)).any(1)
    if not outside.any():
        return ""
    over = (corners - plane.from_pixels(pixels.clip(0, size)))[outside]
    return ("right", "near", "left", "far")[np.hstack([over, -over]).max(0).argmax()]


def side_of_lost_columns(size: tuple[int, int], plane: Plane, cards: Detections) -> str:
    """Return "left" or "right" if fewer than eight columns show and the next one would lie outside the picture."""
    cards = cards[cards.confidence.round() == 1]
    heads = cards.centres[[pile[0] for pile in piles_of(cards.centres, cards.angles) if len(pile) > 1]]
    if len(heads) < 2:
        return ""
    pitch, level = pitch_of(heads[:, 0]), np.median(heads[:, 1])
    xs = cards.centres[abs(cards.centres[:, 1] - level) < CARD_HEIGHT / 2, 0]  # a column may be one card
    if not len(xs) or round(np.ptp(xs) / pitch) >= 7:
        return ""
    reach = pitch + BLANK_MARGIN  # An index lies in the margin that a card may otherwise lose.
    side = cut_side(size, plane, np.array([(xs.min() - reach, level), (xs.max() + reach, level)]))
    return side if side in ("left", "right") else ""


def is_far_row_lost(size: tuple[int, int], plane: Plane, cards: Detections) -> bool:
    """Return whether the picture ends so close beyond all the cards that a row of places there would not show."""
    centres = cards.centres[cards.confidence.round() == 1]
    beyond = np.array([(centres[:, 0].mean(), centres[:, 1].min() - ROW_STEP)])
    return cut_side(size, plane, beyond) == "far"


def _good_height(size: tuple[int, int], plane: Plane, centres: np.ndarray, tilt: float) -> int:
    """Return the height in centimetres, to the nearest ten, at which the camera would have GOOD_TILT."""
    middle = centres.mean(0)
    card_pixels = np.linalg.norm(plane.to_pixels(middle + np.eye(2)) - plane.to_pixels(middle), axis=1).max()
    along_the_table = FOCAL_LENGTH * max(size) / card_pixels * CARD_CM * math.sin(math.radians(tilt))
    return int(round(along_the_table / math.tan(math.radians(GOOD_TILT)), -1))
