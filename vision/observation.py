"""What one moment of video shows. It holds no pixels, so a simulator can make one too."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from .detections import Detections
from .plane import CARD_HEIGHT, Plane


class Need(Enum):
    """What the follower of the game asks of the next observation."""

    NOTHING = auto()
    SECOND_LOOK = auto()  # read even what has not changed
    FRESH_START = auto()  # assume nothing about the camera either


@dataclass(frozen=True)
class Observation:
    time: float  # seconds into the source
    detections: Detections
    busy: np.ndarray  # points of the plane that are under a hand, in motion or not yet read
    plane: Plane | None = None  # a new object whenever the coordinates change
    advice: tuple[str, ...] = ()  # on the light and the camera

    def turned(self) -> "Observation":
        return replace(self, detections=self.detections.turned(), busy=-self.busy)

    def covers(self, centres: np.ndarray) -> np.ndarray:
        """For cards lying at these places, whether something busy touches them."""
        across, along = (abs(centres[:, axis, None] - self.busy[:, axis]) for axis in (0, 1))
        return ((across < 0.5) & (along < CARD_HEIGHT / 2)).any(1)
