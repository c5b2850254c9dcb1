"""The picture, turned to face the player, with the view drawn on the cards where they lie."""

from dataclasses import dataclass

import cv2
import numpy as np

from ...vision.plane import Plane, outlines
from ..session.view import Banner, View
from . import pen
from .panel import draw_panel

PANEL_SHARE = 0.25  # of the width
LABEL_AT = np.array([0.0, -0.56])  # from a card's centre: in the strip that shows, and clear of the index
FRAME_MARGIN = 0.02  # card widths between a card and the frame around it
SHORT_KEYS = "H or Space hint    R read anew    P pause    M mute    ? all keys    Q or Esc quit"
ALL_KEYS = (
    ("H, Space", "hint; again for the next few moves"),
    ("Enter", "overrule the warning"),
    ("R", "read the table anew"),
    ("Click", "correct a card, then type its rank and suit"),
    ("P", "pause"),
    ("O", "show or hide the outlook"),
    ("M", "mute"),
    ("V", "speak hints and reasons"),
    ("C", "next camera"),
    ("F", "full screen"),
    ("S", "save a snapshot"),
    ("?", "show or hide these keys"),
    ("Q, Esc", "quit"),
)


@dataclass(frozen=True)
class Screen:
    pixels: np.ndarray
    plane: Plane | None  # from the pixels of this screen


def draw_view(frame: np.ndarray | None, view: View, size: tuple[int, int]) -> Screen:
    width, height = size
    unit = min(width / 64, height / 38)  # the size of ordinary text
    image = np.zeros((height, width, 3), np.uint8)
    stage = round(width * (1 - PANEL_SHARE)) if view.panel else width
    top, foot = round(unit * 3.6), round(height - unit * 1.6) if view.panel else height
    plane = None
    if frame is not None:
        placing = _placing(frame, view.plane, stage, foot - top)
        image[top:foot, :stage] = cv2.warpAffine(frame, placing[:2], (stage, foot - top), flags=cv2.INTER_LINEAR)
        placing[1, 2] += top
        if view.plane:
            plane = Plane(view.plane.matrix @ np.linalg.inv(placing))
            _draw_on_table(image[:, :stage], view, plane)
    if view.notice:
        lines = pen.wrapped(view.notice, round(unit * 0.75), round(stage - unit))
        pen.box(
            image,
            0,
            foot - unit * (len(lines) + 0.4),
            stage,
            unit * (len(lines) + 0.4),
            pen.TONES["unsure"][0],
        )
        for i, line in enumerate(lines):
            pen.text(image, line, unit / 2, foot - unit * (len(lines) - i + 0.15), unit * 0.75)
    _draw_banner(image[:top, :stage], view.banner, unit)
    if view.panel:
        pen.box(image, 0, foot, stage, height - foot, pen.SLATE)
        pen.text(image, SHORT_KEYS, unit / 2, foot + unit * 0.35, unit * 0.72, pen.GREY)
        image[:, stage:] = draw_panel(view.panel, width - stage, height)
    if view.all_keys:
        pen.box(image, unit * 4, top + unit * 2, unit * 33, unit * (len(ALL_KEYS) * 1.5 + 1.6), pen.SLATE)
        for i, (key, meaning) in enumerate(ALL_KEYS):
            pen.text(image, key, unit * 5, top + unit * (3 + i * 1.5), unit * 0.9)
            pen.text(image, meaning, unit * 11.5, top + unit * (3 + i * 1.5), unit * 0.9, pen.GREY)
    return Screen(image, plane)


def _placing(frame: np.ndarray, plane: Plane | None, width: int, height: int) -> np.ndarray:
    """From the frame to a space of that size: a quarter turn or a mirroring, and a scale."""
    size = np.array(frame.shape[1::-1])
    turn = np.eye(2)
    if plane:
        steps = plane.from_pixels(size / 2 + np.eye(2)) - plane.from_pixels(size / 2)
        straight = abs(steps[0, 0]) + abs(steps[1, 1]) >= abs(steps[0, 1]) + abs(steps[1, 0])
        turn = np.where(steps.T < 0, -1, 1) * (np.eye(2) if straight else 1 - np.eye(2))
    turn = turn * min((width, height) / (abs(turn) @ size))
    return np.vstack([np.column_stack([turn, (width / 2, height / 2) - turn @ size / 2]), (0, 0, 1)])


def _draw_on_table(image: np.ndarray, view: View, plane: Plane) -> None:
    card_width = float(np.hypot(*np.diff(plane.to_pixels(np.array([(-0.5, 0), (0.5, 0)])), axis=0)[0]))
    size, line = float(np.clip(card_width * 0.17, 9, 40)), float(np.clip(card_width * 0.045, 2, 10))
    for centre in view.destinations:
        pen.stroke(image, plane.to_pixels(outlines(centre, FRAME_MARGIN)), pen.TONES["legal"][0], line, closed=True)
        pen.tag(image, "here", plane.to_pixels(centre), size, pen.WHITE, pen.TONES["legal"][0])
    for cards, seen in ((view.cards, True), (view.unseen, False)):
        places = plane.to_pixels(np.array(list(cards.values())).reshape(-1, 2) + LABEL_AT)
        for card, at in zip(cards, places, strict=True):
            if not seen:
                pen.tag(image, f"{card.name}?", at, size, pen.WHITE, pen.TONES["unsure"][0])
            elif card in view.safe:
                pen.tag(image, f"{card.name}↑", at, size, pen.WHITE, pen.TONES["legal"][0])
            else:
                pen.tag(image, card.name, at, size, pen.ink_of(card), (215, 255, 255))
    circle = np.exp(np.linspace(0, 2j * np.pi, 24)).view(float).reshape(-1, 2) * card_width * 0.35
    for place in view.faults:
        pen.stroke(image, plane.to_pixels(place) + circle, pen.TONES["unsure"][0], line)
    if view.arrow:
        colour, sign = pen.TONES[view.arrow.tone]
        framed = view.arrow.cards
        outline = plane.to_pixels(outlines(framed, FRAME_MARGIN)[[0, 0, -1, -1], range(4)])
        pen.stroke(image, outline, colour, line, closed=True)
        if view.arrow.to is not None:
            start, end = plane.to_pixels(np.array([framed.mean(0), view.arrow.to]))
            pen.arrow(image, start, end, colour, line * 1.5)
        if view.arrow.tone != "hint":
            pen.tag(image, sign, outline[2], size * 2, pen.WHITE, colour)


def _draw_banner(strip: np.ndarray, banner: Banner, unit: float) -> None:
    colour, sign = pen.TONES[banner.tone]
    pen.box(strip, 0, 0, strip.shape[1], len(strip), colour)
    pen.text(strip, sign, unit * 0.5, unit * 0.5, unit * 2.1)
    left = unit * (3.1 if sign else 0.7)
    room = strip.shape[1] - left - unit / 2
    for words, size, y in (
        (banner.text, unit * 1.1, 0.45 if banner.detail else 1.1),
        (banner.detail, unit * 0.85, 2.1),
    ):
        size = min(size, int(size * room / pen.width_of(words, size)))
        pen.text(strip, words, left, unit * y, size)
