"""Labels, outlines and arrows, drawn on the cards where they lie."""

import numpy as np

from ...vision.plane import CARD_HEIGHT, Plane, outlines
from ..view.view import Arrow, Label, Scene
from . import pen

LABEL_AT = np.array([0.0, -0.56])  # from a card's centre: in the strip that shows, and clear of the index
NAME_AT = np.array([0.0, -CARD_HEIGHT / 2 - 0.16])  # from a place's centre: just beyond its far edge
RING_AT = np.array([0.0, 0.06])  # from a rank: between it and its suit
RING = 0.24  # card widths: the radius that holds one index, and not the next card's
FRAME_MARGIN = 0.02  # card widths between a card and the frame around it
PAPER = (215, 255, 255)


def draw_scene(image: np.ndarray, scene: Scene, plane: Plane) -> None:
    """`plane` maps from the pixels of `image`."""
    card_width = float(np.hypot(*np.diff(plane.to_pixels(np.array([(-0.5, 0), (0.5, 0)])), axis=0)[0]))
    size, line = float(np.clip(card_width * 0.17, 9, 40)), float(np.clip(card_width * 0.045, 2, 10))

    def frame_at(centre: tuple[float, float]) -> np.ndarray:
        return plane.to_pixels(outlines(np.array(centre), FRAME_MARGIN))

    for place in scene.outlines:
        corners, colour = frame_at(place.at), pen.TONES["hint" if place.lit else "plain"][0]
        path = corners[[3, 0, 1, 2, 3] if place.empty else [3, 0, 1, 2]]  # a column's cards run over its near edge
        if place.lit:
            pen.stroke(image, path, colour, line)
        elif place.known:
            pen.hairline(image, path)
        else:
            pen.dashes(image, corners, pen.GREY, 1)
        pen.tag(image, place.text, plane.to_pixels(place.at + NAME_AT), size, pen.WHITE, colour)
    for centre in scene.destinations:
        pen.stroke(image, frame_at(centre), pen.TONES["legal"][0], line, closed=True)
        pen.tag(image, "here", plane.to_pixels(np.array(centre)), size, pen.WHITE, pen.TONES["legal"][0])
    spots = plane.to_pixels(np.array([label.at for label in scene.labels]).reshape(-1, 2) + LABEL_AT)
    for label, spot in zip(scene.labels, spots, strict=True):
        if label.state == "stray":
            pen.dashes(image, frame_at(label.at), pen.WHITE, line * 0.6)
        pen.tag(image, label.text, spot, size, *_colours(label))
    circle = np.exp(np.linspace(0, 2j * np.pi, 24)).view(float).reshape(-1, 2) * card_width * RING
    for ring in scene.rings:
        pen.stroke(image, plane.to_pixels(ring + RING_AT) + circle, pen.TONES["unsure"][0], line)
    if scene.arrow:
        _draw_arrow(image, scene.arrow, plane, size, line)


def _colours(label: Label) -> tuple[pen.Colour, pen.Colour]:
    """Return the colours of the text and of its background."""
    if label.state == "sure" and label.card:
        return pen.ink_of(label.card), PAPER
    return pen.WHITE, pen.TONES[{"safe": "legal", "stray": "plain"}.get(label.state, "unsure")][0]


def _draw_arrow(image: np.ndarray, arrow: Arrow, plane: Plane, size: float, line: float) -> None:
    colour, sign = pen.TONES[arrow.tone]
    cards = np.array(arrow.cards)
    outline = plane.to_pixels(outlines(cards, FRAME_MARGIN)[[0, 0, -1, -1], range(4)])
    pen.stroke(image, outline, colour, line, closed=True)
    if arrow.to:
        start, end = plane.to_pixels(np.array([cards.mean(0), arrow.to]))
        pen.arrow(image, start, end, colour, line * 1.5)
    if arrow.tone != "hint":
        pen.tag(image, sign, outline[2], size * 2, pen.WHITE, colour)
