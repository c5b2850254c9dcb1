"""A whole screen: the banner, the picture with its overlay, the panel and the keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from ...vision.plane import Plane
from ..view.view import Banner, Panel, View
from . import pen
from .crop import Crop, Size
from .panel import draw_panel, draw_sheet, draw_summary
from .scene import draw_scene

GAP, BANNER, LESSON, FOOT, PANEL = 0.7, 4.6, 4.0, 2.8, 21.0  # of the size of ordinary text
# The foot of the window names the keys of these actions, while they are offered.
SHORT_KEYS = {"hint": "H Hint", "nudge": "N Nudge", "card-by-card": "B Card by card", "overrule": "Enter Overrule"}
STANDING_KEYS = ["D New game", "I How to play", "? All keys", "Q Quit"]


@dataclass(frozen=True)
class Screen:
    pixels: np.ndarray
    plane: Plane | None  # from the pixels of this screen


def illustrate(frame: np.ndarray, view: View) -> np.ndarray:
    return draw_view(frame, view, (1600, 900)).pixels


def annotate(frame: np.ndarray, view: View) -> np.ndarray:
    """Return a copy of the whole frame with the marks on the cards, and the run limit and the banner at its foot."""
    image, unit = frame.copy(), pen.unit_of(*frame.shape[1::-1])
    draw_scene(image, view, np.eye(3))
    strip = image[-round(unit * (BANNER + GAP)) :]
    _draw_banner(strip, view.banner, unit, round(unit * GAP))
    if view.panel and (limit := ", ".join(view.panel.run_limit)):
        at = (unit * (GAP + 0.4) + pen.width_of(limit, unit * 1.1, True) / 2, len(image) - len(strip) - unit * 1.3)
        pen.tag(image, limit, at, unit * 1.1, pen.WHITE, pen.INK)
    return image


def draw_view(
    frame: np.ndarray | None, view: View, size: Size, keys: Sequence[tuple[str, str]] = (), crop: Crop | None = None
) -> Screen:
    """`keys` are listed over the picture, each with its meaning. Pass the same `crop` for all frames of a source."""
    surround, (top, bottom, left, right) = _surround(
        view.banner, view.panel, view.lesson, view.notice, view.offered, view.switches.four_colours, size
    )
    image, unit, plane = surround.copy(), pen.unit_of(*size), None
    stage = image[top:bottom, left:right]
    if frame is not None:
        placing, (width, height) = (crop or Crop()).placing(frame, view, (right - left, bottom - top))
        x, y = (left + right - width) // 2, (top + bottom - height) // 2
        picture = image[y : y + height, x : x + width]
        # What lies beyond the frame's edge takes the colour of that edge.
        unseen = np.median(np.vstack([*frame[[0, -1], ::40], frame[::40, 0], frame[::40, -1]]), axis=0).tolist()
        cv2.warpPerspective(frame, placing, (width, height), picture, cv2.INTER_LINEAR, cv2.BORDER_CONSTANT, unseen)
        draw_scene(picture, view, placing)
        if view.scene:
            plane = Plane(
                np.reshape(view.scene.from_pixels, (3, 3)) @ np.linalg.inv(placing + np.outer((x, y, 0), placing[2]))
            )
        rim = pen.rounded(-unit / 3, -unit / 3, width + unit / 1.5 - 1, height + unit / 1.5 - 1, unit * 1.2)
        pen.line(picture, rim, pen.GROUND, unit / 1.5)  # it rounds the corners off
    else:
        pen.fill(stage, pen.rounded(0, 0, right - left - 1, bottom - top - 1, unit * 0.85), pen.FELT)
    if view.summary:
        draw_summary(stage, view.summary, unit)
    if keys:
        sheet = draw_sheet(stage, unit * 1.6 * len(keys), unit)
        for row, (key, meaning) in enumerate(keys):
            pen.text(sheet, key, 0, middle := (row + 0.5) * len(sheet) / len(keys), unit, pen.INK, True)
            pen.text(sheet, meaning, unit * 7, middle, unit, pen.QUIET)
    return Screen(image, plane)


@lru_cache(maxsize=2)  # for a window and a recording
def _surround(
    banner: Banner,
    panel: Panel | None,
    lesson: str,
    notice: str,
    offered: tuple[str, ...],
    four_colours: bool,
    size: Size,
) -> tuple[np.ndarray, tuple[int, int, int, int]]:
    """Return all that lies around the picture, and the top, bottom, left and right of the room that is left for it."""
    (width, height), unit, gap = size, pen.unit_of(*size), round(pen.unit_of(*size) * GAP)
    image = cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), size, pen.GROUND, -1)
    top, right = 2 * gap + round(unit * BANNER), width - gap
    bottom = height - round(unit * (FOOT if panel or notice else GAP))
    _draw_banner(image[gap:top], banner, unit, gap)
    x, y = gap + unit / 2, (bottom + height) / 2
    if notice:
        _draw_note(image[bottom + gap // 2 : -gap // 2, gap:-gap], notice, unit)
    elif panel:
        for words in [SHORT_KEYS[action] for action in offered if action in SHORT_KEYS] + STANDING_KEYS:
            x = pen.text(image, words.split()[0], x, y, unit * 0.9, pen.INK, True)
            x = pen.text(image, words.split(" ", 1)[1], x + unit * 0.45, y, unit * 0.9, pen.QUIET) + unit * 1.8
    if panel and panel.diagram:
        right -= round(unit * PANEL) + gap
        draw_panel(image[top:bottom, right + gap : -gap], panel, panel.diagram, unit, four_colours)
    if lesson:
        _draw_note(image[bottom - round(unit * LESSON) : bottom, gap:right], lesson, unit * 1.1)
        bottom -= round(unit * LESSON) + gap
    return image, (top, bottom, gap, right)


def _draw_note(strip: np.ndarray, words: str, unit: float) -> None:
    pen.fill(strip, pen.rounded(0, 0, strip.shape[1] - 1, len(strip) - 1, unit * 0.7), pen.FELT)
    _draw_words(strip[:, round(unit) :], "", words, unit, pen.INK)


def _draw_banner(strip: np.ndarray, banner: Banner, unit: float, gap: int) -> None:
    """Fill the strip, but for a gap at its sides and foot."""
    height, width, (colour, sign) = len(strip) - gap, strip.shape[1] - 2 * gap, pen.TONES[banner.tone]
    pen.fill(strip, pen.rounded(gap, 0, width - 1, height - 1, unit * 0.85), colour)
    if sign:
        pen.tag(strip, sign, (gap + height / 2, height / 2), unit * 2, pen.WHITE, colour)
    left = height if sign else round(unit * 1.2)
    _draw_words(strip[:height, gap + left : gap + width], banner.text, banner.detail, unit, pen.WHITE)


def _draw_words(box: np.ndarray, headline: str, detail: str, unit: float, colour: pen.Colour) -> None:
    """Write the words halfway up the box. A long text is set smaller until it fits."""
    for scale in np.arange(1, 0.3, -0.05) * unit:
        parts, room = ((headline, scale * 1.6, True), (detail, scale * 1.05, False)), box.shape[1] - unit
        rows = [(row, size, bold) for words, size, bold in parts for row in pen.wrapped(words, size, room, bold)]
        if (y := (len(box) - 1.3 * sum(size for _, size, _ in rows)) / 2) >= unit * 0.2:
            break
    for words, size, bold in rows:
        pen.text(box, words, 0, y + size * 0.65, size, colour, bold)
        y += size * 1.3
