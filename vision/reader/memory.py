"""What the player has taught the reader about their decks."""

import numpy as np

from ...models import crops


class DeckMemory:
    def __init__(self) -> None:
        self.lessons: list[tuple[int, np.ndarray]] = []  # a rank, and a crop of its glyph

    def __len__(self) -> int:
        return len(self.lessons)

    def learn(self, image: np.ndarray, points: np.ndarray, card: int) -> None:
        """`points` are those of one or more indices of the card: (n, 4, 2) pixels."""
        self.lessons += [(card // 4, crops.cut(image, p[0], p[1] - p[0])) for p in points.reshape(-1, 4, 2)]

    def forget(self) -> None:
        self.lessons = []
