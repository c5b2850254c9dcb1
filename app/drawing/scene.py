"""Labels, outlines and arrows, drawn on the cards where they lie."""

from math import dist

import numpy as np

from ...vision.plane import CARD_HEIGHT, Plane
from ..view.view import Arrow, View
from . import pen

# All in card widths.
LABEL_AT = np.array([0.12, -0.56])  # from a card's centre: in the strip that shows, and clear of the index
DOT_AT = np.array([0.36, -0.58])  # in the corner of that strip
NAME_AT = np.array([0.0, -CARD_HEIGHT / 2 - 0.15])  # from a place's centre: just beyond its far edge
RING = pen.rounded(-0.24, -0.18, 0.48, 0.48, 0.24)  # around a rank: it holds one index, and not the next card's
FRAME = pen.rounded(-0.53, -CARD_HEIGHT / 2 - 0.03, 1.06, CARD_HEIGHT + 0.06, 0.09)  # around a card's centre
AMBER = (0, 134, 224)
LABEL_TONES = {"sure": "plain", "safe": "legal", "stray": "plain"}  # the other states are doubts


def draw_scene(image: np.ndarray, view: View, placing: np.ndarray) -> None:
    """`placing` maps the pixels of the frame to those of `image`."""
    if not (scene := view.scene):
        return
    plane = Plane(np.reshape(scene.from_pixels, (3, 3)) @ np.linalg.inv(placing))
    card_width = dist(*plane.to_pixels(np.array([(-0.5, 0), (0.5, 0)])))
    size, width = round(np.clip(card_width * 0.16, 10, 40)), float(np.clip(card_width * 0.035, 2, 10))
    for place in scene.outlines:
        outline = plane.to_pixels(FRAME * 0.94 + place.at)
        if place.empty:
            pen.fill(image, outline, pen.WHITE, 0.13)
        if place.lit:  # a column's cards run over its near edge, which is left open
            pen.line(image, outline if place.empty else outline[13:], pen.TONES["hint"][0], width, edged=True)
        elif place.empty and place.known:
            pen.line(image, outline, pen.EDGE)
    for centre in scene.destinations:
        pen.line(image, plane.to_pixels(FRAME + centre), pen.TONES["legal"][0], width, edged=True)
        pen.tag(image, "here", plane.to_pixels(np.array(centre)), size, pen.TONES["legal"][0])
    for label in scene.labels:
        # A hand hides cards at every move, so a doubt shows only beside a ring, of which the banner speaks.
        is_ringed = label.state != "sure" and any(dist(label.at, ring) < 0.9 for ring in scene.rings)
        is_framed = scene.arrow and any(dist(label.at, card) < 0.1 for card in scene.arrow.cards)
        is_wanted = view.switches.labels and label.card and label.state != "unseen"
        if is_wanted or is_ringed or (label.state in ("safe", "stray") and not is_framed):
            colour = pen.TONES[LABEL_TONES.get(label.state, "unsure")][0]
            pen.tag(image, label.text, plane.to_pixels(label.at + LABEL_AT), size, colour)
        elif view.phase == "dealing" and label.state == "sure":  # a dot says that the card has been read
            pen.tag(image, "", plane.to_pixels(label.at + DOT_AT), size / 2, pen.TONES["legal"][0])
    for ring in scene.rings:
        pen.line(image, plane.to_pixels(RING + ring), AMBER, width, edged=True)
    if scene.arrow:
        _draw_arrow(image, scene.arrow, plane, size, width)
    for place in scene.outlines:
        colour = pen.TONES["hint" if place.lit else "plain"][0]
        pen.tag(image, place.text, plane.to_pixels(place.at + NAME_AT), size, colour)


def _draw_arrow(image: np.ndarray, arrow: Arrow, plane: Plane, size: float, width: float) -> None:
    colour, sign = pen.TONES[arrow.tone]
    outline = plane.to_pixels(FRAME + np.where(FRAME[:, 1:] < 0, arrow.cards[0], arrow.cards[-1]))
    pen.line(image, outline, colour, width, edged=True)
    if arrow.to:
        pen.fill(image, plane.to_pixels(FRAME + arrow.to), colour, 0.25)
        pen.line(image, plane.to_pixels(FRAME + arrow.to), colour, width / 2)
        # A bow is easier to follow across rows of cards than a straight line. Its points are complex numbers.
        start, end = plane.to_pixels(np.array([np.mean(arrow.cards, 0), arrow.to])) @ (1, 1j)
        bend, share = (end - start) * (0.3j if end.real < start.real else -0.3j), np.linspace(0, 1, 25)
        barbs = end + np.exp(1j * (np.angle(start - end + bend) + np.array([0.55, -0.55]))) * width * 7
        path = np.array([*(start + (end - start + bend * (1 - share)) * share), barbs[0], end, barbs[1]])
        pen.line(image, path.view(float).reshape(-1, 2), colour, width * 1.4, edged=True)
    if arrow.tone != "hint":
        pen.tag(image, sign, outline[3], size * 1.4, colour)
