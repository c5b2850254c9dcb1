"""Which part of the picture is shown."""

import numpy as np

from ...vision.plane import CARD_HEIGHT, TO_CENTRE, Plane
from ..view.view import Scene, View

Size = tuple[int, int]
# All in card widths. A box is a (2, 2) array of its far left and near right corners.
REACH = np.array([(-0.5, -CARD_HEIGHT / 2 - 0.15), (0.5, CARD_HEIGHT / 2)])  # of a card and its place's name
MARGIN = np.array([(-0.3, -0.3), (0.3, 0.7)])  # the longest column has room to grow
SLACK = 1.5  # so much bare table may show at one side before the crop closes in


class Crop:
    """In a game it is the straightened table, and stays put while it holds the cards. Before, it is the whole frame."""

    _box: np.ndarray | None = None

    def placing(self, frame: np.ndarray, view: View, room: Size) -> tuple[np.ndarray, Size]:
        """Return the map from the frame to a picture that fits the room, and that picture's size."""
        if not (scene := view.scene) or view.phase == "dealing":
            self._box = None
        elif scene.outlines:
            cards = [label.at for label in scene.labels if label.card and label.state != "stray"]
            places, rings = [place.at for place in scene.outlines], [ring + TO_CENTRE for ring in scene.rings]
            centres = np.array([*cards, *places, *rings])
            needed = np.array([centres.min(0), centres.max(0)]) + REACH
            if self._box is None or not all(0 <= spare <= SLACK for spare in ((self._box - needed).T * (-1, 1)).flat):
                self._box = needed + MARGIN
        if not scene or self._box is None:
            return _whole_frame(np.array(frame.shape[1::-1]), scene, room)
        scale = min(room / np.ptp(self._box, axis=0))
        x, y = np.divide(room, 2) - scale * self._box.mean(0)
        return np.array([(scale, 0, x), (0, scale, y), (0, 0, 1)]) @ np.reshape(scene.from_pixels, (3, 3)), room


def _whole_frame(size: np.ndarray, scene: Scene | None, room: Size) -> tuple[np.ndarray, Size]:
    """Scale the frame, and give it the quarter turn or the mirroring with which it faces the player."""
    turn = np.eye(2)
    if scene:
        plane = Plane(np.reshape(scene.from_pixels, (3, 3)))
        steps = plane.from_pixels(size / 2 + np.eye(2)) - plane.from_pixels(size / 2)
        is_upright = abs(steps[0, 0]) + abs(steps[1, 1]) >= abs(steps[0, 1]) + abs(steps[1, 0])
        turn = np.where(steps.T < 0, -1, 1) * (np.eye(2) if is_upright else 1 - np.eye(2))
    turn = turn * min(room / (abs(turn) @ size))
    width, height = np.maximum(abs(turn) @ size, 1).astype(int).tolist()
    shift = (width / 2, height / 2) - turn @ size / 2
    return np.vstack([np.column_stack([turn, shift]), (0, 0, 1)]), (width, height)
