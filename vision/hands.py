"""Where hands, arms and sleeves cover the table."""

import cv2
import numpy as np

from .reader import networks


def find_hands(picture: np.ndarray, background: np.ndarray) -> np.ndarray:
    """For each pixel (h, w), return the probability that a hand, an arm or a sleeve covers it.

    Both pictures are BGR uint8 (h, w, 3), registered to each other, and so small that a card is 8 to 26 pixels
    wide. `background` is the table a while ago: cards, shadows and the light may have changed since, and it may
    hold a hand itself. A carried card is not part of the hand, but the fingers on it are.
    """
    height, width = picture.shape[:2]
    pixels = np.empty((6, height + -height % networks.GRID, width + -width % networks.GRID), np.float32)
    for plane, channel in zip(pixels, (*cv2.split(picture), *cv2.split(background)), strict=True):
        plane[:height, :width] = channel
    pixels[:, height:, :width] = pixels[:, height - 1 : height, :width]
    pixels[:, :, width:] = pixels[:, :, width - 1 : width]
    probability = 0.5 + 0.5 * np.tanh(networks.segment_hands(pixels) / 2)  # the logistic function, free of overflow
    return cv2.resize(probability, None, fx=2, fy=2)[:height, :width]
