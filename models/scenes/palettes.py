"""The paper and inks of one deck."""

from dataclasses import dataclass

import numpy as np

from .. import glyphs
from ..glyphs import BLUE, GREEN, ORANGE, PLAIN, RED

USUAL_INKS = (PLAIN, RED, RED, PLAIN)
# The least and the most of blue, green and red in each coloured ink.
RANGES = {
    RED: ((10, 5, 150), (85, 70, 250)),
    ORANGE: ((0, 105, 215), (60, 185, 255)),
    BLUE: ((135, 45, 0), (235, 140, 55)),
    GREEN: ((15, 100, 0), (95, 175, 65)),
}


@dataclass(frozen=True)
class Palette:
    paper: np.ndarray  # blue, green, red
    inks: tuple[int, ...]  # by suit, as `glyphs` names them
    colours: np.ndarray  # (4, 3), by suit

    @property
    def dark(self) -> bool:
        return bool(self.paper.max() < 128)


def random_palette(rng: np.random.Generator, inks: tuple[int, ...] = USUAL_INKS, dark: bool = False) -> Palette:
    between = rng.uniform
    paper = np.minimum(255, between(240, 255) - between(0, 1) ** 3 * np.array([55, 18, 2]))
    shades = {ink: between(*limits) for ink, limits in RANGES.items()}
    shades[PLAIN] = between(5, 50) + between(-5, 10, 3)
    if dark:
        paper = between(8, 45) + between(0, 12, 3)
        gold = rng.random() < 0.15
        shades[PLAIN] = between(165, 250) * (np.array([0.5, 0.83, 1]) if gold else between(0.95, 1, 3))
    colours = np.array([shades[ink] for ink in inks])
    if inks == (PLAIN, ORANGE, RED, PLAIN) and not dark and rng.random() < 0.8:  # a bridge deck's grey clubs
        colours[0] = between(85, 150) + between(-8, 12, 3)
    if rng.random() < 0.2:  # faded print
        colours += (paper - colours) * between(0, 0.4)
    return Palette(paper, inks, colours)


def unusual_palette(rng: np.random.Generator) -> Palette:
    """Return a palette of four colours, or of light print on black."""
    if rng.random() < 0.35:
        return random_palette(rng, USUAL_INKS if rng.random() < 0.8 else any_scheme(rng), dark=True)
    while (inks := any_scheme(rng)) == (PLAIN,) * 4:
        pass
    return random_palette(rng, inks)


def any_scheme(rng: np.random.Generator) -> tuple[int, ...]:
    """Return any scheme of inks but the usual one."""
    schemes = [scheme for scheme in glyphs.SCHEMES if scheme != USUAL_INKS]
    shares = np.array([glyphs.SCHEMES[scheme] for scheme in schemes])
    return schemes[rng.choice(len(schemes), p=shares / shares.sum())]
