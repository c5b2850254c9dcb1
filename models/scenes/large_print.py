"""Decks whose ranks are up to a third of a card high, as for poor eyesight, in casinos and on phones."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from . import artwork, letterings
from .decks import WIDTH, Deck
from .ink import stamp
from .palettes import Palette


def large_print_deck(rng: np.random.Generator, texts: Sequence[str], palette: Palette, held_out: bool = False) -> Deck:
    """`texts` are the ranks as they are printed, from ace to king."""
    design = _Design(rng, texts, palette, held_out)
    height, boxes, strip = design.height / WIDTH, design.boxes / WIDTH, design.foot / WIDTH
    return Deck(cache(design.face), height, boxes, design.corners, strip, texts, palette.inks, palette.dark)


class _Design:
    """One maker's choices, in pixels of a face."""

    def __init__(self, rng: np.random.Generator, texts: Sequence[str], palette: Palette, held_out: bool) -> None:
        between = rng.uniform
        self.palette, self.height = palette, round(WIDTH * between(1.3, 1.6))
        self.glyphs = letterings.rank_masks(rng, texts, held_out)
        self.signs = letterings.suit_masks(rng, held_out)
        self.corners = 1 if rng.random() < 0.55 else 2  # A screen's cards are never turned, so they need only one.
        self.is_sign_across = rng.random() < (0.85 if self.corners == 1 else 0.55)  # It stands in the other corner.
        rank = WIDTH * between(0.27, 0.5 if self.is_sign_across else 0.42)
        eight, usual = self.glyphs[7].shape, min(rank * between(0.5, 0.9), 0.38 * WIDTH)
        widths = np.array([usual * g.shape[1] / g.shape[0] * eight[0] / eight[1] for g in self.glyphs])
        widths[9] = usual * between(1.1, 1.9)
        widths = widths.clip(max=WIDTH * between(0.42, 0.54))
        margin, y = WIDTH * between(0.02, 0.08), rank / 2 + WIDTH * between(0.02, 0.09)
        self.boxes = np.array([[margin + max(width, usual) / 2, y, width, rank] for width in widths])
        self.boxes[11, 3] *= between(1, 1.15)  # The queen has a tail.
        self.sign = np.array([between(0.8, 1.05), 1]) * min(rank * between(0.6, 1.1), 0.42 * WIDTH)
        if self.is_sign_across:
            self.sign_at = WIDTH - self.sign[0] / 2 - WIDTH * between(0.02, 0.1), y + rank * between(-0.1, 0.1)
        else:
            self.sign_at = margin + max(usual, self.sign[0]) / 2, y + rank * between(0.55, 0.7) + self.sign[1] / 2
        self.foot = max(y + rank * 0.55, self.sign_at[1] + self.sign[1] / 2)
        self.pip_share = between(0.7, 1) if self.corners == 1 else between(0.3, 1) * (rng.random() < 0.6)
        self.sheen = between(0, 0.45) * (rng.random() < 0.4)  # A screen's signs may be lighter at the top.
        figures = artwork.load(str(rng.choice(artwork.HELD_OUT if held_out else artwork.TRAINING))).figures
        self.figures = figures if rng.random() < 0.4 and not palette.dark else None
        self.rim = int(rng.integers(0, 3))

    def face(self, card: int) -> np.ndarray:
        rank, suit = divmod(card, 4)
        colour = self.palette.colours[suit]
        face = np.full((self.height, WIDTH, 3), self.palette.paper, np.uint8)
        shading = np.linspace(1 - self.sheen, 1, len(self.signs[suit]))[:, None]
        sign = (self.signs[suit] * shading).astype(np.uint8)
        self._middle(face, card, sign)
        marks: list[tuple] = [(self.glyphs[rank], *self.boxes[rank]), (sign, *self.sign_at, *self.sign)]
        for mask, x, y, width, height in marks:
            stamp(face, mask, x, y, width, height, colour)
            if self.corners == 2:
                stamp(face, mask[::-1, ::-1].copy(), WIDTH - x, self.height - y, width, height, colour)
        if self.rim:
            cv2.rectangle(face, (0, 0), (WIDTH - 1, self.height - 1), (90, 90, 90), 2 * self.rim)
        return face

    def _middle(self, face: np.ndarray, card: int, sign: np.ndarray) -> None:
        """Print one large pip, or a court figure, in the room that the indices leave."""
        top = round(self.foot if self.is_sign_across or self.corners == 1 else self.height / 3) + 4
        bottom = self.height - (8 if self.corners == 1 else top)
        side = 12 if self.is_sign_across or self.corners == 1 else WIDTH // 3
        if self.figures is not None and card >= 40:
            window = face[top:bottom, side:-side]
            figure = self.figures[card][: len(self.figures[card]) // (3 - self.corners)]
            window[:] = cv2.multiply(window, cv2.resize(figure, window.shape[1::-1]), scale=1 / 255)
        elif size := min(bottom - top, WIDTH - 2 * side) * self.pip_share:
            stamp(face, sign, WIDTH / 2, (top + bottom) / 2, size, size, self.palette.colours[card % 4])
