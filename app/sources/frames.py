"""What every source gives."""

from dataclasses import dataclass

import cv2
import numpy as np

USUAL_RATE = 30.0


@dataclass(frozen=True)
class Frame:
    pixels: np.ndarray
    time: float  # seconds into the source


def rate_of(capture: cv2.VideoCapture) -> float:
    rate = capture.get(cv2.CAP_PROP_FPS)  # may be 0, -1 or NaN
    return rate if 1 <= rate <= 240 else USUAL_RATE
