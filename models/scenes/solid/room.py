"""The choices that make one room differ from another."""

from dataclasses import dataclass, replace

import numpy as np

from .geometry import Mesh, to_space, unit
from .poses import SEAT
from .tabletops import TOPS


@dataclass(frozen=True)
class Light:
    lamp: np.ndarray  # (3,) its middle
    lamp_size: float  # its radius over its distance
    lamp_colour: np.ndarray  # (3,) the light that it gives the table, where white is 1
    sky_colour: np.ndarray  # (3,) the light from all around

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Light":
        """Return daylight from a window, or a lamp, of which a camera's white balance leaves some warmth."""
        is_window, around = rng.random() < 0.35, rng.uniform(0, 2 * np.pi)
        slant = rng.uniform(0.7, 1.05) if is_window else rng.uniform(0.3, 0.9)
        way = np.array([np.sin(slant) * np.cos(around), np.sin(slant) * np.sin(around), np.cos(slant)])
        warmth = rng.uniform(-0.12, 0.05) if is_window else rng.uniform(0, 0.3)
        tint, share = 1 + warmth * np.array([-1.2, 0, 0.9]), rng.uniform(0.45, 0.8)
        size = rng.uniform(0.15, 0.3) if is_window else rng.uniform(0.04, 0.14)
        return cls(way * rng.uniform(950, 1900), size, 0.95 * share * tint, 0.95 * (1 - share) * tint)


@dataclass(frozen=True)
class Room:
    top: str  # one of `TOPS`
    light: Light
    roughness: float = 0.14  # of the cards' coating, as the spread of its slopes
    bow: float = 1.0  # how much the cards are bowed, in about millimetres
    edge: float = SEAT  # the y of the table's near edge
    mug: tuple[float, float] | None = None  # its place on the table
    seed: int = 0  # of the table's pattern, and of each card's bow
    surroundings: tuple[Mesh, ...] = ()  # what keeps still, and throws no shadow on the cards

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Room":
        top, roughness, bow = str(rng.choice(TOPS)), rng.uniform(0.12, 0.2), rng.uniform(0.5, 1.5)
        return cls(top, Light.random(rng), roughness, bow, seed=int(rng.integers(2**32)))

    def with_glare(self, rng: np.random.Generator, eye: np.ndarray, x: float, y: float) -> "Room":
        """Return the room with glossy cards, which mirror a small lamp into that eye at this place on the table."""
        spot = to_space(x, y)
        lamp = spot + unit((eye - spot) * (-1, -1, 1)) * rng.uniform(1100, 1500)
        return replace(self, light=replace(self.light, lamp=lamp, lamp_size=0.05), roughness=rng.uniform(0.055, 0.08))
