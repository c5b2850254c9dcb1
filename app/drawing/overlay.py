"""The picture, turned to face the player, with the view drawn on the cards where they lie."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ...vision.plane import Plane
from ..view.view import Banner, View
from . import pen
from .panel import draw_panel, draw_summary
from .scene import draw_scene

PANEL_SHARE = 0.25  # of the width
# The foot of the window names the keys of these actions, while they are offered.
SHORT_KEYS = {"overrule": "Enter overrule", "hint": "H hint", "nudge": "N nudge", "card-by-card": "B card by card"}
STANDING_KEYS = ("D new game", "I how to play", "? all keys", "Q quit")
SNAPSHOT_SIZE = (1600, 900)


@dataclass(frozen=True)
class Screen:
    pixels: np.ndarray
    plane: Plane | None  # from the pixels of this screen


def illustrate(frame: np.ndarray, view: View) -> np.ndarray:
    return draw_view(frame, view, SNAPSHOT_SIZE).pixels


def draw_view(
    frame: np.ndarray | None, view: View, size: tuple[int, int], keys: Sequence[tuple[str, str]] = ()
) -> Screen:
    """`keys` are listed over the picture, each with its meaning."""
    width, height = size
    unit = min(width / 64, height / 38)  # the size of ordinary text
    image = np.zeros((height, width, 3), np.uint8)
    stage = round(width * (1 - PANEL_SHARE)) if view.panel else width
    top, foot = round(unit * 3.6), round(height - unit * 1.6) if view.panel else height
    plane = None
    if frame is not None:
        from_frame = Plane(np.reshape(view.scene.from_pixels, (3, 3))) if view.scene else None
        placing = _placing(frame, from_frame, stage, foot - top)
        image[top:foot, :stage] = cv2.warpAffine(frame, placing[:2], (stage, foot - top), flags=cv2.INTER_LINEAR)
        placing[1, 2] += top
        if view.scene and from_frame:
            plane = Plane(from_frame.matrix @ np.linalg.inv(placing))
            draw_scene(image[:, :stage], view.scene, plane)
    if view.summary:
        draw_summary(image[top:foot, :stage], view.summary, unit)
    if view.notice:
        _draw_notice(image[:foot, :stage], view.notice, unit)
    _draw_banner(image[:top, :stage], view.banner, unit)
    if view.panel:
        named = [words for action, words in SHORT_KEYS.items() if action in view.offered]
        pen.box(image, 0, foot, stage, height - foot, pen.SLATE)
        pen.text(image, "    ".join((*named, *STANDING_KEYS)), unit / 2, foot + unit * 0.35, unit * 0.72, pen.GREY)
        image[:, stage:] = draw_panel(view.panel, width - stage, height)
    if keys:
        _draw_keys(image[top:], keys, unit)
    return Screen(image, plane)


def _placing(frame: np.ndarray, plane: Plane | None, width: int, height: int) -> np.ndarray:
    """Return the map from the frame to a space of that size: a quarter turn or a mirroring, and a scale."""
    size = np.array(frame.shape[1::-1])
    turn = np.eye(2)
    if plane:
        steps = plane.from_pixels(size / 2 + np.eye(2)) - plane.from_pixels(size / 2)
        straight = abs(steps[0, 0]) + abs(steps[1, 1]) >= abs(steps[0, 1]) + abs(steps[1, 0])
        turn = np.where(steps.T < 0, -1, 1) * (np.eye(2) if straight else 1 - np.eye(2))
    turn = turn * min((width, height) / (abs(turn) @ size))
    return np.vstack([np.column_stack([turn, (width / 2, height / 2) - turn @ size / 2]), (0, 0, 1)])


def _draw_notice(image: np.ndarray, notice: str, unit: float) -> None:
    foot, width = image.shape[:2]
    lines = pen.wrapped(notice, round(unit * 0.75), round(width - unit))
    height = unit * (len(lines) + 0.4)
    pen.box(image, 0, foot - height, width, height, pen.TONES["unsure"][0])
    for i, line in enumerate(lines):
        pen.text(image, line, unit / 2, foot - unit * (len(lines) - i + 0.15), unit * 0.75)


def _draw_keys(image: np.ndarray, keys: Sequence[tuple[str, str]], unit: float) -> None:
    step = min(unit * 1.4, (len(image) - unit * 3) / len(keys))
    pen.box(image, unit * 4, unit, unit * 42, len(keys) * step + unit * 1.6, pen.SLATE)
    for i, (key, meaning) in enumerate(keys):
        pen.text(image, key, unit * 5, unit * 2 + i * step, unit * 0.9)
        pen.text(image, meaning, unit * 11.5, unit * 2 + i * step, unit * 0.9, pen.GREY)


def _draw_banner(strip: np.ndarray, banner: Banner, unit: float) -> None:
    colour, sign = pen.TONES[banner.tone]
    pen.box(strip, 0, 0, strip.shape[1], len(strip), colour)
    pen.text(strip, sign, unit * 0.5, unit * 0.5, unit * 2.1)
    left = unit * (3.1 if sign else 0.7)
    room = strip.shape[1] - left - unit / 2
    size = unit * 1.1
    lines = [banner.text]
    if pen.width_of(banner.text, size) > room * 1.2:  # two lines are easier to read than one that is tiny
        size = unit * 0.9
        first, *rest = pen.wrapped(banner.text, round(size), round(room))
        lines = [first, " ".join(rest)]
    rows = [(words, size) for words in lines] + ([(banner.detail, size * 0.8)] if banner.detail else [])
    y = (len(strip) - sum(size * 1.3 for _, size in rows)) / 2
    for words, size in rows:
        pen.text(strip, words, left, y, min(size, int(size * room / pen.width_of(words, size))))
        y += size * 1.3
