"""Glyphs and inks → ranks and suits. The whole table decides: a V is a jack beside a D, and a queen beside an H."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...models import crops, glyphs
from .indices import softmax

FOREIGN = 0.03  # how often a glyph or an ink seems to show, beside the deck's own, that its lettering or scheme lacks
USUAL_MEANING = 0.5  # the chance that a foreign letter means what it does in other decks, and is no misread one
LETTERED_RANKS = [0, 10, 11, 12]


def _meanings() -> np.ndarray:
    """Return how well each glyph serves as each rank: (letterings, glyphs, ranks)."""
    own = np.zeros((len(glyphs.LETTERINGS), glyphs.JOKER, 13))
    for table, lettering in zip(own, glyphs.LETTERINGS, strict=True):
        table[[glyphs.KNOWN.index(text) for text in glyphs.by_rank(lettering)], range(13)] = 1
    usual = np.tensordot(_LETTERING_SHARES, own, 1)
    usual *= USUAL_MEANING / np.maximum(usual.sum(1, keepdims=True), 1e-9)
    usual[:, LETTERED_RANKS] += (1 - usual.sum(1, keepdims=True)) / len(LETTERED_RANKS)
    return np.where(own.any(2, keepdims=True), own, FOREIGN * usual)


_LETTERING_SHARES = np.array(list(glyphs.LETTERINGS.values()))
_SCHEME_SHARES = np.array(list(glyphs.SCHEMES.values()))
_MEANINGS = _meanings()
# (schemes, inks, suits)
_INKINGS = np.where(np.array(list(glyphs.SCHEMES))[:, None] == np.array(glyphs.INKS)[:, None], 1, FOREIGN)


@dataclass(frozen=True)
class Lettering:
    """One deck's use of glyphs and inks. Where the table leaves several open, this is their mean."""

    ranks: np.ndarray  # (glyphs, 13)
    suits: np.ndarray  # (inks, 4)

    @classmethod
    def of(cls, answers: np.ndarray) -> Lettering:
        """Work it out from the classifier's answers for a table's sure indices."""
        shapes = softmax(answers[:, : glyphs.JOKER])
        letterings = softmax(np.log(_LETTERING_SHARES) + np.log(shapes @ _MEANINGS.sum(2).T).sum(0))
        fits = (softmax(answers[:, crops.INKS]) @ _INKINGS * softmax(answers[:, crops.SUITS])).sum(2)
        schemes = softmax(np.log(_SCHEME_SHARES) + np.log(fits).sum(1))
        return cls(np.tensordot(letterings, _MEANINGS, 1), np.tensordot(schemes, _INKINGS, 1))

    def read(self, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the chance that each is an index (n,), and if so of each rank (n, 13) and each suit (n, 4).

        A joker is as likely to be any one card as any other.
        """
        shapes = softmax(answers[:, crops.GLYPHS])
        shapes, joker, nothing = shapes[:, : glyphs.JOKER], shapes[:, glyphs.JOKER], shapes[:, glyphs.NOT_AN_INDEX]
        ranks = shapes @ self.ranks
        suits = softmax(answers[:, crops.SUITS]) * (softmax(answers[:, crops.INKS]) @ self.suits)
        something = ranks.sum(1)
        is_joker = joker > 1 / 2
        confidence = np.where(is_joker, joker, something / (something + joker + nothing))
        ranks[is_joker], suits[is_joker] = 1, 1
        return confidence, ranks / ranks.sum(1, keepdims=True), suits / suits.sum(1, keepdims=True)
