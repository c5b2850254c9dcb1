"""Arms that reach for a place on the table, empty or with cards."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..canvas import Placed
from .geometry import CARD_WIDTH, attitude, to_space
from .grips import HOLDS, pose_of
from .hand import Arm

SEAT = -430.0  # The table's near edge is usually at this y, when the columns' heads are at 0.
CARD_TOP = 2.0  # A finger that presses a card is this many millimetres above the table.


def natural_heading(side: int, at: np.ndarray, seat: float = SEAT) -> float:
    """Return the heading of a hand that has reached for this point from a table's edge at y = `seat`."""
    return float(0.8 * np.arctan2(side * 210 - at[0], max(at[1] - seat, -100) + 330) + side * 0.12)


def shoulder_for(side: int, at: np.ndarray, seat: float = SEAT) -> np.ndarray:
    """Return the shoulder of a player who leans after the hand."""
    reach = at[1] - seat
    return np.array([side * 190 + 0.25 * at[0], seat - 250 + 0.4 * max(0, reach - 285) + min(0, reach), 330])


def reaching(side: int, grip: str, x: float, y: float, height: float = 0.0, heading: float | None = None) -> Arm:
    """Return an empty arm whose fingertips are `height` millimetres above a place on the table.

    `grip` is one of `GRIPS`. With a `heading`, the whole player is moved round the point to suit it.
    """
    at = to_space(x, y, height)
    natural, shoulder = natural_heading(side, at), shoulder_for(side, at)
    heading = natural if heading is None else heading
    return Arm(side, at, heading, pose_of(grip), at + attitude(0, 0, heading - natural) @ (shoulder - at))


def holding(
    side: int, hold: str, cards: Sequence[Placed], card_height: float, height: float = 0.0, heading: float | None = None
) -> Arm:
    """Return an arm that holds the cards `height` millimetres above their places, or presses them there at 0.

    `hold` is one of `HOLDS`, and `card_height` is in card widths. The higher the cards are, the more they tilt.
    """
    at, way = gripped_point(side, hold, cards, card_height), HOLDS[hold]
    share = min(1, height / way.lift)
    arm = reaching(side, way.on_table, at[0] / CARD_WIDTH, -at[1] / CARD_WIDTH, CARD_TOP + height, heading)
    pose = arm.pose + share * (pose_of(way.in_air) - arm.pose)
    tilt = (share * way.pitch, share * side * way.roll, 0, share * way.bend)
    return replace(arm, pose=pose, held=relative_to(at, cards), tilt=tilt)


def gripped_point(side: int, hold: str, cards: Sequence[Placed], card_height: float) -> np.ndarray:
    """Return the (3,) point at which lying cards are taken: on the last one, near the edge that faces the player."""
    last, (across, along) = cards[-1], HOLDS[hold].place
    quarters = round(last.angle / (np.pi / 2))
    width, height = (card_height, 1) if quarters % 2 else (1, card_height)
    offset = np.array([side * across * width, along * height, 0]) * CARD_WIDTH / 2
    return to_space(last.x, last.y, CARD_TOP) + attitude(0, 0, quarters * np.pi / 2 - last.angle) @ offset


def relative_to(at: np.ndarray, cards: Sequence[Placed]) -> tuple[Placed, ...]:
    """Return the cards as they are placed from that point in space."""
    x, y = float(at[0]) / CARD_WIDTH, -float(at[1]) / CARD_WIDTH
    return tuple(replace(placed, x=placed.x - x, y=placed.y - y) for placed in cards)
