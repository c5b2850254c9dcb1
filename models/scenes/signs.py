"""Suit signs built from circles and curves, from the plump English kind to the long-stemmed continental."""

import cv2
import numpy as np

from .artwork import trim


def drawn_signs(rng: np.random.Generator, spindly: bool = False) -> list[np.ndarray]:
    """Return one maker's clubs, diamonds, hearts and spades. `spindly` clubs have thin necks and a forked foot."""
    between = rng.uniform
    club, diamond, heart, spade = np.zeros((4, 130, 130), np.uint8)
    t = np.linspace(0, 1, 16)

    def fill(mask: np.ndarray, x: np.ndarray, y: np.ndarray) -> None:
        """Fill a shape that is given by its right-hand edge."""
        edge = np.column_stack([np.r_[x, -x[::-1]], np.r_[y, y[::-1]]]) * 100 + (65, 12)
        cv2.fillPoly(mask, [np.round(edge * 8).astype(np.int32)], 255, cv2.LINE_AA, 3)

    neck, foot, flare = between(0.012, 0.05), between(0.1, 0.24), between(1.5, 4)
    for mask in (club, spade):
        fill(mask, neck + foot * t**flare, 0.4 + 0.6 * t)
    radius, level, stretch = between(0.17, 0.25), between(0.48, 0.62), between(1, 1.2)
    if spindly:
        radius, level = radius * 0.85, level * 0.88
        for mask in (club, spade):
            cv2.ellipse(mask, (65, 114), (round(foot * 100), int(rng.integers(2, 10))), 0, 0, 360, 0, -1, cv2.LINE_AA)
    for x, y, turn in ((0, radius * stretch, 90), (0.5 - radius, level, 0), (radius - 0.5, level, 0)):
        axes = (round(radius * stretch * 100), round(radius * 100))
        cv2.ellipse(club, (round(65 + x * 100), round(12 + y * 100)), axes, turn, 0, 360, 255, -1, cv2.LINE_AA)
        cv2.line(
            club,
            (65, round(8 + level * 100)),
            (round(65 + x * 100), round(12 + y * 100)),
            255,
            int(rng.integers(6, 18)) // (1 + spindly),
        )

    side = 0.5 * t ** between(1, 1.5)
    fill(diamond, np.r_[side, side[::-1]], np.r_[t, 1 + t] / 2)

    for mask in (heart, spade):
        lobe, cleft, hollow = between(0.22, 0.34), between(0.7, 1), between(-0.1, 0.22)
        arc = np.pi * (1 - t)
        flank = (1 - t ** between(1.3, 1.8)) * (1 - hollow * np.sin(np.pi * t**2) * 2)
        x = np.r_[0.25 + 0.25 * np.cos(arc), 0.5 * flank]
        y = np.r_[lobe * (1 - np.sin(arc)) * np.where(t < 0.5, cleft, 1), lobe + (1 - lobe) * t]
        fill(mask, x, y if mask is heart else (1 - y) * between(0.72, 0.9))
    return [trim(mask) for mask in (club, diamond, heart, spade)]
