"""What is wrong with the picture as a whole, for when cards cannot be read."""

import cv2
import numpy as np

from ..models import crops
from .indices import Indices
from .plane import CARD_HEIGHT, Plane
from .sightings import Sightings

SMALLEST_RANK = 9.0  # pixels; below this the suits blur together
DARKEST_PAPER = 75  # grey level
GLARE_CONTRAST = 0.45  # an index with less than this share of the usual contrast is washed out


def advice(image: np.ndarray, indices: Indices, plane: Plane, sightings: Sightings) -> list[str]:
    if not len(sightings):
        return []
    texts = [
        f"Cards run off the {side} of the picture. Move them or the camera."
        for side in cut_sides(image.shape, plane, sightings.centres[sightings.reality > 0.9])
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
    """The edges of the picture that cards cross, or would if they lay `room` nearer to the player."""
    corners = np.array([(x, y * CARD_HEIGHT + room * (y > 0)) for x in (-0.45, 0.45) for y in (-0.47, 0.47)])
    x, y = plane.to_pixels(centres[:, None] + corners).reshape(-1, 2).T
    outside = {"left": x < 0, "right": x > shape[1], "top": y < 0, "bottom": y > shape[0]}
    return [side for side, points in outside.items() if points.any()]
