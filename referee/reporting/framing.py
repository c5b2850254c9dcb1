"""Guiding the camera into place by ear, one step at a time, until a whole game will fit into its picture."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from ...vision.detections import Detections
from ...vision.observation import SHAKING, Observation
from ...vision.plane import CARD_HEIGHT, Plane, outlines
from ..reading.columns import USUAL_PITCH, pitch_of
from ..reading.piles import piles_of
from .advice import (
    BLANK_MARGIN,
    GOOD_LAPTOP,
    GOOD_TILT,
    LOWEST_LAPTOP,
    SMALLEST_RANK,
    STEEPEST_TILT,
    cut_side,
    side_of_lost_columns,
)
from .viewpoint import HIGHEST_LAPTOP, Viewpoint

GOOD_RANK = 10.0  # pixels; smaller ranks are read, but with more doubts
USEFUL_RANK = 9.0  # pixels; a camera whose ranks are unreadable is not worth moving for less
# A slant makes ranks lower but no narrower, so lower ones will do: so many pixels, between these degrees of tilt.
SLANTED_RANK, SLANTS = 8.0, (35.0, 56.0)
FEWEST_FOR_A_VIEWPOINT = 8  # cards; fewer show too little perspective
GOOD_LID, LID_TOLERANCE = 45.0, 5.0  # degrees from upright; much further down, the keyboard hides the nearest cards
BOOK = 4.0  # centimetres
LONG_COLUMN = 11  # cards, as the player spaces them; longer columns are rarer, and are laid closer
FEWEST_BURIED = 4  # cards that show on which side the player sits, since an exposed card looks the same from both
# In card widths.
SHORTEST_ROOM = 4.0  # from a column's first card to its last; it holds thirteen that are laid close
GAP = 0.15  # between the columns and the free cells
# As shares of the picture's width or height that the game would fill.
FULLEST = 0.92  # beyond it, the camera would have to be placed to the centimetre
LOOSEST = 0.8  # from here on, little is gained by coming closer
SLIDES = np.arange(20, -20, -0.25)  # card widths towards the cards that are tried for a laptop, the nearest first
# In degrees between the picture's long side and the row of columns.
ALIGNED, CROSSWISE = 10.0, 60.0
# A step is called little up to these.
LITTLE_MOVE, LITTLE_TURN, LITTLE_ZOOM = 1.0, 25.0, 1.2  # card widths, degrees, and a factor


class CameraMove(Enum):
    """What the player should do next. Each value is its sentence, with a gap for "a little"."""

    GOOD = "Good. The table is well framed."
    GOOD_AT_THE_SIDES = "Good, if the free cells and foundations go beside the columns."
    GOOD_SO_FAR = "Good so far. I will look again when the cards are dealt."
    TOO_COARSE = "The picture is too coarse for these cards. Use a sharper camera, or cards with larger print."
    OVERHEAD = "Put the camera over the cards, looking straight down."
    QUARTER_TURN = "Give the camera a quarter turn."
    CLOCKWISE = "Turn the camera {}clockwise, as seen from above."
    ANTICLOCKWISE = "Turn the camera {}anticlockwise, as seen from above."
    HIGHER = "Put the camera {}higher."
    CLOSER = "Bring the camera {}closer to the cards."
    LEFT = "Move the camera {}to your left."
    RIGHT = "Move the camera {}to your right."
    NEAR = "Move the camera {}towards you."
    FAR = "Move the camera {}away from you."
    # These are for a laptop. A webcam or a phone that stands upright sees the same, so the words suit those too.
    LID_DOWN = "Tilt the lid, or the camera, {}further down."
    LID_UP = "Tilt the lid, or the camera, {}further up."
    BOOK = "Raise the camera with another book."
    BOOKS = "Raise the camera with several more books."
    FEWER_BOOKS = "Lower the camera by a book or two."
    SLIDE_CLOSER = "Slide the camera {}closer to the cards."
    SLIDE_BACK = "Slide the camera {}further from the cards."


@dataclass(frozen=True)
class CameraAdvice:
    step: CameraMove
    is_little: bool = False

    @property
    def is_good(self) -> bool:
        return self.step in (CameraMove.GOOD, CameraMove.GOOD_AT_THE_SIDES, CameraMove.GOOD_SO_FAR)

    @property
    def text(self) -> str:
        return self.step.value.format("a little " if self.is_little else "")


@dataclass(frozen=True)
class _View:
    """What the camera sees of the table. An area is given by the (n, 2) centres of the cards at its rim."""

    size: tuple[int, int]
    plane: Plane

    def cut_side(self, area: np.ndarray) -> str:
        return cut_side(self.size, self.plane, area)

    def offset(self, area: np.ndarray) -> np.ndarray:
        """Return how far the camera must move, along the table, to have the area in the middle of its picture."""
        middle = self.plane.from_pixels(np.divide(self.size, 2))
        offset = (area.min(0) + area.max(0)) / 2 - middle
        for _ in range(3):  # perspective shifts the middle, by less each time
            offset += self.plane.from_pixels(self._bounds(area - offset).mean(0)) - middle
        return np.asarray(offset)

    def fill(self, area: np.ndarray) -> float:
        """Return the share of the picture's width or height, whichever is more, that the centred area would take."""
        return float((np.ptp(self._bounds(area - self.offset(area)), axis=0) / self.size).max())

    def skew(self) -> float:
        """Return the degrees, from -90 to 90, by which the long side is turned clockwise from the row of columns."""
        middle = np.divide(self.size, 2)
        x, y = self.plane.from_pixels(middle + np.eye(2)[np.argmax(self.size)]) - self.plane.from_pixels(middle)
        return float((np.degrees(np.arctan2(y, x)) + 90) % 180 - 90)

    def best_rank(self, rank: float, cards: np.ndarray, area: np.ndarray) -> float:
        """Return the height that the ranks of these cards would have if the area filled the picture, from above."""
        top, foot = self.plane.to_pixels(cards.mean(0) + np.array([(0, -0.5), (0, 0.5)]))
        extent = np.ptp(outlines(area, -BLANK_MARGIN).reshape(-1, 2), axis=0)
        return float(rank / np.linalg.norm(foot - top) * FULLEST * (np.sort(self.size) / np.sort(extent)).min())

    def _bounds(self, area: np.ndarray) -> np.ndarray:
        pixels = self.plane.to_pixels(outlines(area, -BLANK_MARGIN).reshape(-1, 2))
        return np.array([pixels.min(0), pixels.max(0)])


def framing(observation: Observation) -> CameraAdvice | None:
    """Return the next step towards a well framed table, or None while no cards are seen at rest.

    A camera that will serve is called good however it lies. With only a few cards in view, nobody knows yet where
    the game will lie or which side is the player's, so no side is named.
    """
    conditions, cards = observation.conditions, observation.tracks.cards
    cards = cards[cards.confidence.round() == 1]
    is_unsettled = observation.is_shaking or observation.unread.cells.mean() > SHAKING
    if is_unsettled or not (len(cards) and observation.plane and conditions.size and conditions.rank_height):
        return None
    view, rank, tilt = _View(conditions.size, observation.plane), conditions.rank_height, conditions.tilt or 0
    columns = [cards.centres[pile] for pile in piles_of(cards.centres, cards.angles) if len(pile) > 1]
    is_dealt = sum(len(column) - 1 for column in columns) >= FEWEST_BURIED
    rooms = _rooms(view, cards, columns) if is_dealt else {CameraMove.GOOD_SO_FAR: _centred_room(view)}
    fitting = [step for step, area in rooms.items() if not view.cut_side(area)]
    is_slanted, viewpoint = tilt > SLANTS[0], Viewpoint(view.size, view.plane)
    is_legible = rank >= (SLANTED_RANK if is_slanted and tilt <= SLANTS[1] else GOOD_RANK) and tilt <= STEEPEST_TILT
    is_astray = not is_dealt and bool(view.cut_side(cards.centres))
    if fitting and is_legible and not is_astray:
        return CameraAdvice(fitting[0])
    if is_slanted and len(cards) < FEWEST_FOR_A_VIEWPOINT:
        return CameraAdvice(CameraMove.SLIDE_BACK) if view.cut_side(cards.centres) else None
    area = next(iter(rooms.values()))
    # The verdict on a camera that is placed as well as it can be.
    verdict = CameraAdvice(fitting[0] if fitting and rank >= SMALLEST_RANK else CameraMove.TOO_COARSE)
    if view.best_rank(rank, cards.centres, area) < (SMALLEST_RANK if rank >= SMALLEST_RANK else USEFUL_RANK):
        return verdict
    if viewpoint.is_like_a_laptops and not is_dealt:
        return _books(GOOD_LAPTOP - viewpoint.height_cm) if viewpoint.height_cm < LOWEST_LAPTOP else None
    if viewpoint.is_like_a_laptops:
        return _laptop_step(view, viewpoint, cards.centres, area) or verdict
    if fitting and is_astray:
        return CameraAdvice(CameraMove.OVERHEAD)
    return _overhead_step(view, area, rank, tilt) or verdict


def _overhead_step(view: _View, area: np.ndarray, rank: float, tilt: float) -> CameraAdvice | None:
    """Return the next step towards the nearest view of the area from above, or None if the camera is there."""
    fill, skew = view.fill(area), view.skew()
    if tilt > GOOD_TILT:
        return CameraAdvice(CameraMove.OVERHEAD)
    if abs(skew) > ALIGNED and (fill > FULLEST or rank < GOOD_RANK):
        return _turn(skew)
    if side := view.cut_side(area):
        if fill > FULLEST:
            return CameraAdvice(CameraMove.HIGHER, fill / FULLEST < LITTLE_ZOOM)
        return _move(side, view.offset(area))
    return CameraAdvice(CameraMove.CLOSER, FULLEST / fill < LITTLE_ZOOM**2) if fill < LOOSEST else None


def _laptop_step(view: _View, viewpoint: Viewpoint, cards: np.ndarray, area: np.ndarray) -> CameraAdvice | None:
    """Return the next step towards the nearest view of the area from a pile of books, or None if it is there."""
    if abs(skew := (view.skew() + 45) % 90 - 45) > ALIGNED:  # It may stand on any side of the table.
        return _turn(skew)
    middle, ahead, is_cut = (area.min(0) + area.max(0)) / 2, viewpoint.ahead, bool(view.cut_side(area))
    offset = middle - view.plane.from_pixels(np.multiply(view.size, (0.5, 1)))
    aside = offset - (offset @ ahead) * ahead
    if not (goal := _laptop_goal(viewpoint, area - aside)):
        return CameraAdvice(CameraMove.OVERHEAD)
    rise, tilt, slide = goal
    if np.hypot(*aside) > LITTLE_MOVE and slide > -LITTLE_MOVE:  # From too near, the middle is only a guess.
        return _move("", aside)
    closer = CameraAdvice(CameraMove.SLIDE_CLOSER, slide < 2 * LITTLE_MOVE)
    back = CameraAdvice(CameraMove.SLIDE_BACK, -slide < 2 * LITTLE_MOVE)
    lid = CameraAdvice(CameraMove.LID_DOWN if tilt > 0 else CameraMove.LID_UP, abs(tilt) < 2 * LID_TOLERANCE)
    # Some steps bring the cards down the picture, and the others up. Those come first that keep them in view.
    down = [(rise > 0, _books(rise)), (tilt < 0, lid), (slide > LITTLE_MOVE / 2, closer)]
    up = [(tilt > 0, lid), (rise < -BOOK / 2, CameraAdvice(CameraMove.FEWER_BOOKS)), (slide < -LITTLE_MOVE / 2, back)]
    is_high_in_the_picture = view.plane.to_pixels(cards)[:, 1].mean() < view.size[1] / 2
    if steps := [step for is_due, step in (down + up if is_high_in_the_picture else up + down) if is_due]:
        return steps[0]
    if not is_cut:
        return None
    return _move("", aside) if np.hypot(*aside) > abs(slide) else closer if slide > 0 else back


def _laptop_goal(viewpoint: Viewpoint, area: np.ndarray) -> tuple[float, float, float] | None:
    """Return how far a laptop must rise (cm), tilt (degrees) and slide (card widths) to show the area at its largest.

    A height or a tilt that will do is kept. There is no goal if the area fits from no pile of books.
    """
    now, corners = viewpoint.height_cm, outlines(area, BLANK_MARGIN).reshape(-1, 2)
    lid = viewpoint.lid if abs(viewpoint.lid - GOOD_LID) <= LID_TOLERANCE else GOOD_LID
    slid = corners - SLIDES[:, None, None] * viewpoint.ahead
    for height in np.arange(now if LOWEST_LAPTOP <= now <= GOOD_LAPTOP + BOOK else GOOD_LAPTOP, HIGHEST_LAPTOP, BOOK):
        pixels = viewpoint.changed(height, lid).plane.to_pixels(slid)
        if (fits := ((pixels >= 0) & (pixels <= viewpoint.size)).all((1, 2))).any():
            return float(height - now), lid - viewpoint.lid, float(SLIDES[fits.argmax()])
    return None


def _books(centimetres: float) -> CameraAdvice:
    return CameraAdvice(CameraMove.BOOKS if centimetres > 2.5 * BOOK else CameraMove.BOOK)


def _turn(skew: float) -> CameraAdvice:
    if abs(skew) > CROSSWISE:
        return CameraAdvice(CameraMove.QUARTER_TURN)
    return CameraAdvice(CameraMove.ANTICLOCKWISE if skew > 0 else CameraMove.CLOCKWISE, abs(skew) < LITTLE_TURN)


def _move(cut: str, offset: np.ndarray) -> CameraAdvice:
    """Return a move towards any side that is cut off, or else along it, if a slanting view is wider over there."""
    distances = dict(zip(("right", "near", "left", "far"), [*offset, *-offset], strict=True))
    side = cut if distances.get(cut, 0) > LITTLE_MOVE / 2 else max(distances, key=lambda side: distances[side])
    return CameraAdvice(CameraMove[side.upper()], bool(distances[side] < LITTLE_MOVE))


def _rooms(view: _View, cards: Detections, columns: list[np.ndarray]) -> dict[CameraMove, np.ndarray]:
    """Return the area that the game will need with its free cells above the columns, and with them at the sides."""
    heads = np.array([column[0] for column in columns])
    step = float(np.median(np.concatenate([np.diff(column[:, 1]) for column in columns])))
    left, right, head = heads[:, 0].min(), heads[:, 0].max(), float(np.median(heads[:, 1]))
    if lost := side_of_lost_columns(view.size, view.plane, cards):
        width = 7 * pitch_of(heads[:, 0])
        left, right = (right - width, right) if lost == "left" else (left, left + width)
    foot = head + max((LONG_COLUMN - 1) * step, SHORTEST_ROOM)
    above = _rectangle(left, right, head - CARD_HEIGHT - GAP, foot)
    beside = _rectangle(left - 1 - GAP, right + 1 + GAP, head, foot)
    return {
        CameraMove.GOOD: np.vstack([above, cards.centres]),
        CameraMove.GOOD_AT_THE_SIDES: np.vstack([beside, cards.centres]),
    }


def _centred_room(view: _View) -> np.ndarray:
    """Return the area of a usual game with a little to spare, in the middle of the picture."""
    area = _rectangle(0, 7 * USUAL_PITCH, -CARD_HEIGHT - GAP, SHORTEST_ROOM) / FULLEST
    return np.asarray(area - view.offset(area))


def _rectangle(left: float, right: float, far: float, near: float) -> np.ndarray:
    return np.array([(left, far), (right, far), (right, near), (left, near)])
