"""What is wrong with the picture as a whole, for when cards cannot be read."""

import cv2
import numpy as np

from ..models import crops
from .detections import Detections
from .plane import Plane, outlines
from .reader.indices import Indices

SMALLEST_RANK = 9.0  # pixels; below this the suits blur together
DARKEST_PAPER = 75  # grey level
GLARE_CONTRAST = 0.45  # an index with less than this share of the usual contrast is washed out


def advice(image: np.ndarray, indices: Indices, plane: Plane, detections: Detections) -> list[str]:
    if not len(detections):
        return []
    texts = [
        f"Cards run out of the picture on the player's {side} side. Move them or the camera."
        for side in cut_sides(image.shape, plane, detections.centres[detections.confidence > 0.9])
    ]
    if np.median(indices.heights) < SMALLEST_RANK:
        texts.append("The cards are too small in the picture. Move the camera closer.")
    cuts = [crops.cut(image, points[0], points[1] - points[0])[3:21, 17:31] for points in indices.points]
    ink, paper = np.percentile([cv2.cvtColor(cut, cv2.COLOR_BGR2GRAY) for cut in cuts], [5, 90], axis=(1, 2))
    if np.median(paper) < DARKEST_PAPER:
        texts.append("The picture is dark. Add more light.")
    elif ((paper - ink < GLARE_CONTRAST * np.median(paper - ink)) & (paper >= np.median(paper))).any():
        texts.append("Glare washes some cards out. Tilt the camera or the lamp away from it.")
    return texts


def cut_sides(shape: tuple[int, ...], plane: Plane, centres: np.ndarray, room: float = 0.0) -> list[str]:
    """The player's sides on which cards leave the picture, or would if they lay `room` nearer to the player."""
    corners = outlines(centres, -0.05)  # a card may lose its blank margin
    corners[:, 2:, 1] += room
    size = np.array(shape[1::-1])
    pixels = plane.to_pixels(corners).reshape(-1, 2)
    over = plane.from_pixels(pixels) - plane.from_pixels(np.clip(pixels, 0, size))
    sides = (("left", "right"), ("far", "near"))
    return sorted({sides[axis][int(step[axis] > 0)] for step in over[over.any(1)] for axis in [abs(step).argmax()]})
