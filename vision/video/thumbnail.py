"""A frame made small, and where two such frames differ by more than light and noise explain."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

LONG_SIDE = 240  # pixels, as the hand network takes them; a card is then 8 to 26 wide
NEIGHBOURHOOD = 9  # pixels over which light is taken to be even: about a card's width
SOFTNESS = 0.55  # pixels; print that is finer than this would change with the least error of registration
BLACK = 22  # grey level; a frame with nothing brighter shows nothing, and darker parts get no more gain
# What a pixel's contrast may differ by without a change.
NOISE_SPREADS = 4.0  # standard deviations of the measured noise, which chance passes only in specks
COMPRESSION = 0.07  # blocks that an encoder refreshes
EDGE_SHARE = 0.35  # of the strongest contrast next to it: focus, tone curves and a third of a pixel's shift
MEDIAN_TO_SPREAD = 1.48  # from the median absolute value of Gaussian noise to its standard deviation
SPECK = 2  # pixels; no more than this, alone, is no card and no finger


@dataclass(frozen=True)
class Thumbnail:
    colour: np.ndarray  # (rows, columns, 3) uint8
    light: np.ndarray  # (rows, columns) grey level of each pixel's neighbourhood
    contrast: np.ndarray  # (rows, columns) against that light; exposure, tint, bands and soft shadows cancel in it

    @classmethod
    def of(cls, frame: np.ndarray, to_frame: np.ndarray) -> Thumbnail:
        """`to_frame` is the (3, 3) affine map from the thumbnail's pixels to the frame's."""
        width, height = size_for(frame)
        # Sampled at twice the size and then averaged, since OpenCV averages quickly only when it halves.
        if max(frame.shape) >= 8 * LONG_SIDE:  # No lens draws print so finely that every row is needed.
            frame = cv2.resize(frame[::2], None, fx=1 / 2, fy=1 / 2)
            frame, to_frame = cv2.resize(frame, None, fx=1 / 2, fy=1), scaling(1 / 4, 1 / 4) @ to_frame
        while max(frame.shape) >= 4 * LONG_SIDE:  # with gaps between the samples, print would flicker as it sways
            frame, to_frame = cv2.resize(frame, None, fx=1 / 2, fy=1 / 2), scaling(1 / 2, 1 / 2) @ to_frame
        if abs(to_frame - scaling(frame.shape[1] / width, frame.shape[0] / height)).max() > 1e-6:
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            from_double = (to_frame @ scaling(1 / 2, 1 / 2))[:2]
            double = cv2.warpAffine(
                frame, from_double, (2 * width, 2 * height), flags=flags, borderMode=cv2.BORDER_REPLICATE
            )
        else:  # the camera has never moved, and the same samples come quicker
            double = cv2.resize(frame, (2 * width, 2 * height))
        colour = cv2.resize(double, (width, height), interpolation=cv2.INTER_AREA)
        # Brightness alone: on a saturated cloth the weakest colour channel is mostly noise.
        grey = cv2.GaussianBlur(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY).astype(np.float32), (3, 3), SOFTNESS)
        mean = cv2.blur(grey, (NEIGHBOURHOOD, NEIGHBOURHOOD))
        return cls(colour, mean + BLACK, (grey - mean) / (mean + BLACK))

    @property
    def is_black(self) -> bool:
        return bool(self.colour.max() < BLACK)

    def noise_against(self, other: Thumbnail) -> float:
        """Return the standard deviation, in grey levels, of the difference from a frame that is mostly the same."""
        some = np.s_[::3, ::3]
        sample = (abs(self.contrast[some] - other.contrast[some]) * self.light[some]).ravel()
        return MEDIAN_TO_SPREAD * float(np.sort(sample)[len(sample) // 2])  # np.median is slow among ties

    def differs_from(self, contrast: np.ndarray, noise: float) -> np.ndarray:
        """Return the pixels whose contrast changed by more than the noise."""
        difference = cv2.absdiff(self.contrast, contrast)
        if difference.max() < COMPRESSION:
            return np.zeros(difference.shape, bool)
        strongest = cv2.dilate(cv2.min(np.abs(self.contrast), np.abs(contrast)), _square(1))
        changed = difference > cv2.magnitude(COMPRESSION + EDGE_SHARE * strongest, NOISE_SPREADS * noise / self.light)
        neighbours = cv2.boxFilter(changed.view(np.uint8), -1, _square(1).shape, normalize=False)
        return changed & (neighbours > SPECK)


def size_for(frame: np.ndarray) -> tuple[int, int]:
    """Return the thumbnail's width and height."""
    height, width = frame.shape[:2]
    scale = LONG_SIDE / max(height, width)
    return max(1, round(width * scale)), max(1, round(height * scale))


def scaling(x: float, y: float) -> np.ndarray:
    """Return the (3, 3) map from a picture's pixels to those of a copy that is so many times as wide and as high."""
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def grown(mask: np.ndarray, pixels: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), _square(pixels)).view(bool)


@cache
def _square(reach: int) -> np.ndarray:
    return np.ones((2 * reach + 1,) * 2, np.uint8)
