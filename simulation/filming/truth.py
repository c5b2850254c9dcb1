"""Working out what is true of each card in a frame."""

from collections.abc import Sequence

import cv2
import numpy as np

from freecell_cam.models.scenes.camera import project, shift
from freecell_cam.models.scenes.decks import Deck
from freecell_cam.models.scenes.solid.hand import Arm
from freecell_cam.models.scenes.solid.rig import TIPS
from freecell_cam.models.scenes.solid.scene import Exposure, Scene

from .films import CardState, FrameTruth

MASK_SIDE = 240
TOUCHING = 15.0  # A fingertip touches a card when its middle is less than so many millimetres above the table.
SAMPLES = np.mgrid[0.1:0.9:4j, 0.08:0.92:6j].reshape(2, -1).T  # These are shares of a card's width and height.


def frame_truth(
    time: float, scene: Scene, arms: Sequence[Arm], exposure: Exposure, pose: np.ndarray, size: tuple[int, int]
) -> FrameTruth:
    """`pose` maps the scene's pixels to those of the picture, which has that size."""
    corners, states = np.full((52, 4, 2), np.nan), np.full(52, CardState.ABSENT, np.uint8)
    is_carried, hidden = np.zeros(52, bool), np.zeros(52, np.float16)
    if lying := scene.lying:
        quads = np.array([quad for _, quad in lying])
        ranks = _on_cards(_rank_places(scene.deck), quads)
        is_above = np.arange(len(quads)) > np.arange(len(quads))[:, None, None]
        in_picture = project(pose, ranks)
        shows = ~(_inside(ranks, quads) & is_above).any(2) & ~_looked_up(exposure.hidden, ranks)
        shows &= ((in_picture >= 0) & (in_picture < size)).all(2)
        own = np.where(shows.any(1), CardState.LYING, CardState.COVERED)
        for arm in arms:
            tips = scene.hand.joints(arm)[TIPS]
            tips = scene.camera.project(tips[tips[:, 2] < TOUCHING] * (1, 1, 0))
            held = np.array([quad for _, quad in exposure.held]).reshape(-1, 4, 2)
            for under in _inside(tips[~_inside(tips, held).any(1)], quads):
                own[np.flatnonzero(under)[-1:]] = CardState.HELD
        shares = _looked_up(exposure.hidden, _on_cards(SAMPLES, quads)).mean(1)
        for (placed, quad), state, share in zip(lying, own, shares, strict=True):
            if placed.picture is None:
                corners[placed.card], states[placed.card], hidden[placed.card] = quad, state, share
    for placed, quad in exposure.held:
        if placed.picture is None:
            corners[placed.card], states[placed.card], is_carried[placed.card] = quad, CardState.HELD, True
    zoom = MASK_SIDE / max(size)
    to_mask = shift((zoom - 1) / 2, (zoom - 1) / 2, zoom) @ pose
    hands = cv2.warpAffine(exposure.hands, to_mask[:2], (round(size[0] * zoom), round(size[1] * zoom))) > 127
    # Eighths of a pixel are fine enough, and compress well.
    corners = (np.round(8 * project(pose, corners)) / 8).astype(np.float32)
    return FrameTruth(time, hands, pose @ scene.camera.view, corners, states, is_carried, hidden)


def _rank_places(deck: Deck) -> np.ndarray:
    """Return (2 or 4, 2) the middles of a card's ranks, as shares of its width and height."""
    x, y = deck.rank_boxes[7, :2] / (1, deck.height)
    return np.array([(x, y), (1 - x, 1 - y), (1 - x, y), (x, 1 - y)])[: deck.corners]


def _on_cards(shares: np.ndarray, quads: np.ndarray) -> np.ndarray:
    """Return (cards, n, 2) the pixels of (n, 2) places on each of the (cards, 4, 2) cards."""
    x, y = shares.T
    return np.column_stack([(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y]) @ quads


def _inside(pixels: np.ndarray, quads: np.ndarray) -> np.ndarray:
    """Return (..., cards) whether each of the (..., 2) pixels is on each card, which is taken as a parallelogram."""
    axes = np.linalg.inv(np.stack([quads[:, 1] - quads[:, 0], quads[:, 3] - quads[:, 0]], 2))
    offsets = (axes @ quads.mean(1)[..., None])[..., 0]
    return (abs(pixels @ axes[:, 0].T - offsets[:, 0]) < 0.5) & (abs(pixels @ axes[:, 1].T - offsets[:, 1]) < 0.5)


def _looked_up(mask: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    x, y = np.moveaxis(pixels.round().astype(int).clip(0, np.subtract(mask.shape[::-1], 1)), -1, 0)
    return mask[y, x] > 0
