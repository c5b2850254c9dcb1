"""Everything that is shown at one moment, as a plain value."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ...engine.cards import Card
from ...engine.position import Position
from ...vision.plane import Plane

Tone = Literal["plain", "legal", "illegal", "hint", "lost", "unsure", "won"]


@dataclass(frozen=True)
class Banner:
    tone: Tone
    text: str
    detail: str = ""


@dataclass(frozen=True)
class Arrow:
    tone: Tone
    cards: np.ndarray  # the centres of the cards to frame, in the plane
    to: np.ndarray | None = None  # None for a move that is done, and only framed


@dataclass(frozen=True)
class Panel:
    position: Position | None = None
    caption: str = ""
    outlook: str = ""
    moves: tuple[tuple[Tone, str], ...] = ()


@dataclass(frozen=True)
class View:
    banner: Banner
    plane: Plane | None = None
    cards: dict[Card, np.ndarray] = field(default_factory=dict)  # read, with their centres
    unseen: dict[Card, np.ndarray] = field(default_factory=dict)  # believed to be there
    safe: frozenset[Card] = frozenset()
    faults: tuple[np.ndarray, ...] = ()  # places that the banner speaks of
    destinations: tuple[np.ndarray, ...] = ()  # of the lifted card
    arrow: Arrow | None = None
    notice: str = ""
    panel: Panel | None = None  # None on a photo
    all_keys: bool = False
