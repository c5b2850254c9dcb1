"""What can be shown of the table at one moment. Points are (2,) arrays in card widths, as the player sees the table."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...engine.cards import Card
from ...vision.plane import Plane
from ..reading.problems import Cause, Problem

# `doubtful`: named by elimination or by its place. `unseen`: believed to be there, though it does not show.
# `unread`: surely a card, but with no name. `stray`: not in the game.
MarkState = Literal["sure", "doubtful", "unseen", "unread", "stray"]


@dataclass(frozen=True)
class Mark:
    track_id: int  # negative for an unseen card
    centre: np.ndarray
    card: Card | None
    state: MarkState


@dataclass(frozen=True)
class Place:
    name: str  # "1" to "8", "a" to "d", or "h"
    suit: int | None  # of a foundation
    centre: np.ndarray  # of its first card
    known: bool  # False while it is only proposed


@dataclass(frozen=True)
class Report:
    following: bool = False  # a whole table has been read
    plane: Plane | None = None  # from the latest frame's pixels
    marks: tuple[Mark, ...] = ()
    places: tuple[Place, ...] = ()
    problem: Problem | None = None
    destinations: tuple[np.ndarray, ...] = ()  # where the lifted cards may go
    cleared: bool = False  # the cards have been taken away
    stand_in: Problem | None = None  # what a card with no name is taken for
    at_home: int = 0  # cards under the foundations' top cards, while a nearly whole table is being read
    laid: int | None = None  # cards that lie as they should, while a given position is laid out
    total: int = 52  # what `counted` must reach; of a position that is laid out, only the cards that will show

    @property
    def counted(self) -> int:
        """The number of cards that are accounted for, or that are in place while a given position is laid out."""
        if self.laid is not None:
            return self.laid
        if self.problem and self.problem.cause == Cause.MISSING:
            return self.problem.number
        return self.at_home + sum(mark.state in ("sure", "doubtful") for mark in self.marks)
