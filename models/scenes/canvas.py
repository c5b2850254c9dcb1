"""Laying cards and hands on a table as one camera sees it, and labelling the indices that stay in view."""

from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np

from .camera import project, rotation, shift
from .decks import WIDTH, Deck

OVERSAMPLE = 2  # edges are hard on the canvas, and come out smooth when it is shrunk
HAND = 255  # in the map of what lies on top
# Columns of a label. The four points are the rank's centre, one rank height below it, the middle of the
# card at the rank's level, and the card's centre.
POINTS, CARD, VISIBLE, ON_THE_RIGHT = slice(0, 8), 8, 9, 10
LABEL_LENGTH = 11
# The corner of a back is labelled too, as this card, so that training can show it as no index.
DECOY = -1
JOKER = 52  # This is the card of a joker's corner.
CORNER_BOX = np.array([22, 26, 17, 24]) / WIDTH  # This stands for the rank's box on both.


@dataclass(frozen=True)
class Placed:
    card: int | None  # It is None for a back or a blank. They bring their own picture, as a JOKER does.
    x: float  # of the centre, in card widths
    y: float
    angle: float = 0.0
    picture: np.ndarray | None = field(default=None, compare=False)


class Canvas:
    def __init__(
        self, top: np.ndarray, deck: Deck, view: np.ndarray, shadow: float, oversample: int = OVERSAMPLE
    ) -> None:
        """`view` maps the table to the picture, which is as large as `top`."""
        self.size = (top.shape[1], top.shape[0])
        self.pixels = cv2.resize(top, None, fx=oversample, fy=oversample)
        self.on_top = np.zeros(self.pixels.shape[:2], np.uint8)
        self.deck, self.view, self.shadow = deck, view, shadow
        self.fine_view = shift((oversample - 1) / 2, (oversample - 1) / 2, oversample) @ view
        self.laid: list[Placed] = []

    def lay(self, placed: Placed, brightness: float = 1.0) -> None:
        to_canvas = self.fine_view @ self._pose(placed)
        outline = project(to_canvas, _outline(self.deck.height))
        width = float(np.hypot(*np.diff(project(to_canvas, np.array([[0, 0.7], [1, 0.7]])), axis=0)[0]))
        margin = round(width * 0.03) + 2
        low = np.maximum(outline.min(0) - margin, 0).astype(int)
        high = np.minimum(outline.max(0) + margin, self.on_top.shape[::-1]).astype(int)
        if (high - low).min() < 2 or len(self.laid) == HAND - 1:
            return
        picture = placed.picture
        if picture is None:
            assert placed.card is not None
            picture = self.deck.face(placed.card)
        while picture.shape[1] > 2.2 * width:
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        pixel = 1 / picture.shape[1]
        warp = shift(-low[0], -low[1]) @ to_canvas @ shift(pixel / 2, pixel / 2, pixel)
        face = cv2.warpPerspective(picture, warp, (high - low).tolist(), borderMode=cv2.BORDER_REPLICATE)
        mask = np.zeros(face.shape[:2], np.uint8)
        cv2.fillConvexPoly(mask, np.round((outline - low) * 8).astype(np.int32), 255, cv2.LINE_8, 3)
        self.laid.append(placed)
        window = np.s_[low[1] : high[1], low[0] : high[0]]
        self._cover(window, cv2.convertScaleAbs(face, alpha=brightness), mask, len(self.laid), margin)

    def reach(self, x: float, y: float, angle: float, skin: tuple[float, ...], length: float = 8) -> None:
        """Draw a hand with its fingertips at (x, y) and its arm running off towards the player."""
        to_canvas = self.fine_view @ shift(x, y) @ rotation(angle)
        unit = float(np.hypot(*np.diff(project(to_canvas, np.array([[0, 1], [1, 1]])), axis=0)[0]))
        limbs = [(0.05, 2.3, 0.25, 4.5, 0.9), (0.25, 4.5, 0.4, length, 1.1), (0, 1.4, 0.03, 1.9, 1.2)]
        limbs += [(-0.45, 1.8, -0.9, 1.0, 0.34)]
        limbs += [(i * 0.28, 1.2, i * 0.31, 0.12 + 0.12 * i * i, 0.29) for i in (-1.4, -0.45, 0.5, 1.45)]
        paint, mask = np.zeros_like(self.pixels), np.zeros_like(self.on_top)
        for x0, y0, x1, y1, girth in limbs:
            start, end = project(to_canvas, np.array([[x0, y0], [x1, y1]])).astype(int).tolist()
            cv2.line(mask, start, end, 255, max(1, round(girth * unit)))
        # Nested strokes, lighter towards the middle, make the limbs look round.
        for share, light in ((1.05, 0.72), (0.9, 0.84), (0.7, 0.94), (0.45, 1.0)):
            for x0, y0, x1, y1, girth in limbs:
                start, end = project(to_canvas, np.array([[x0, y0], [x1, y1]])).astype(int).tolist()
                cv2.line(paint, start, end, [c * light for c in skin], max(1, round(girth * unit * share)))
        margin = round(unit * 0.3) + 2
        left, top, width, height = cv2.boundingRect(mask)
        if width:
            window = np.s_[max(0, top - margin) : top + height + margin, max(0, left - margin) : left + width + margin]
            soft = round(unit * 0.04) + 1
            self._cover(window, cv2.blur(paint[window], (soft, soft)), mask[window], HAND, margin)

    def picture(self) -> np.ndarray:
        return cv2.resize(self.pixels, self.size, interpolation=cv2.INTER_AREA)

    def labels(self) -> np.ndarray:
        """Return one row for each index whose rank's centre is in the picture, covered or not."""
        rows = []
        probes = np.mgrid[-0.45:0.45:4j, -0.45:0.45:5j].reshape(2, -1).T
        for number, placed in enumerate(self.laid, 1):
            card = DECOY if placed.card is None else placed.card
            x, y, width, height = self._rank_box(card)
            corners = 2 if card == DECOY else self.deck.corners
            for half_turn in (np.eye(3), shift(1, self.deck.height, -1))[:corners]:
                pose = self._pose(placed) @ half_turn
                for right, across in enumerate((x, 1 - x)[: 1 + corners // 4]):
                    marks = [[across, y], [across, y + height], [0.5, y], [0.5, self.deck.height / 2]]
                    points = project(self.view @ pose, np.array(marks))
                    if (points[0] < 0).any() or (points[0] >= self.size).any():
                        continue
                    at = project(self.fine_view @ pose, probes * (width, height) + (across, y)).astype(int)
                    at = at[((at >= 0) & (at < self.on_top.shape[::-1])).all(1)]
                    visible = (self.on_top[at[:, 1], at[:, 0]] == number).sum() / len(probes)
                    rows.append([*points.ravel(), card, visible, right])
        return np.array(rows, np.float32).reshape(-1, LABEL_LENGTH)

    def _rank_box(self, card: int) -> np.ndarray:
        """A joker's corner is about as large as the ranks around it, so that it is read at their scale."""
        if card == JOKER:
            return CORNER_BOX * (1, 1, 1, 0) + (0, 0.02, 0, np.clip(self.deck.rank_boxes[7, 3], 0.1, 0.18))
        return CORNER_BOX if card == DECOY else self.deck.rank_boxes[card // 4]

    def _pose(self, placed: Placed) -> np.ndarray:
        return shift(placed.x, placed.y) @ rotation(placed.angle) @ shift(-0.5, -self.deck.height / 2)

    def _cover(self, window: tuple, paint: np.ndarray, mask: np.ndarray, number: int, spread: int) -> None:
        shade = cv2.convertScaleAbs(cv2.blur(mask, (spread | 1, spread | 1)), alpha=-self.shadow, beta=255)
        shaded = cv2.multiply(self.pixels[window], cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR), scale=1 / 255)
        self.pixels[window] = cv2.copyTo(paint, mask, shaded)
        self.on_top[window][mask > 0] = number


@cache
def _outline(height: float) -> np.ndarray:
    radius = 13 / WIDTH
    centres = [
        (1 - radius, height - radius),
        (radius, height - radius),
        (radius, radius),
        (1 - radius, radius),
    ]
    return np.array(
        [
            (x + radius * np.cos(angle), y + radius * np.sin(angle))
            for quarter, (x, y) in enumerate(centres)
            for angle in (quarter + np.linspace(0, 1, 4)) * np.pi / 2
        ]
    )
