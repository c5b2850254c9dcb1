"""One maker's rank glyphs and suit signs, as ink masks."""

from collections.abc import Sequence

import cv2
import numpy as np

from .. import glyphs
from . import artwork, fonts, strokes
from .artwork import trim
from .ink import reshape
from .signs import drawn_signs

# Letters of no known lettering. Greek is left out, so that it can test a lettering that training never saw.
OTHER_LETTERS = "CFGLMNPUXYabdefghkmnrБГЖИЛЦЧШЭЮЯ&%#?"
SCRIBBLE = "~"  # stands for a glyph of random strokes


def random_texts(rng: np.random.Generator, strange: bool) -> list[str]:
    """Return the ranks from ace to king. Rare letterings come more often than in life, to be learnt."""
    shares = np.array(list(glyphs.LETTERINGS.values())) ** 0.75
    texts = glyphs.by_rank(str(rng.choice(list(glyphs.LETTERINGS), p=shares / shares.sum())))
    if strange:
        for rank, letter in zip((0, 10, 11, 12), rng.permutation(list(OTHER_LETTERS)), strict=False):
            texts[rank] = str(rng.choice([texts[rank], letter, SCRIBBLE], p=[0.15, 0.45, 0.4]))
    return texts


def rank_masks(rng: np.random.Generator, texts: Sequence[str], held_out: bool) -> list[np.ndarray]:
    font = fonts.pick(rng, held_out, "".join(texts))
    masks = [strokes.scribble(rng) if text == SCRIBBLE else fonts.glyph(font, text) for text in texts]
    if rng.random() < 0.6:  # a ten whose one is a bare stroke
        zero = fonts.glyph(font, "0")
        stroke = np.zeros((zero.shape[0], round(zero.shape[1] * rng.uniform(0.4, 0.6))), np.uint8)
        stroke[:, : max(5, int((zero[zero.shape[0] // 2] > 128).sum() / 2))] = 255
        masks[9] = np.hstack([stroke, np.zeros_like(stroke[:, :3]), zero])
    source, others = rng.random(), {}
    if source < 0.38 and not held_out:
        others = strokes.lettering(rng, texts)
    elif source < 0.55:
        others = _any_artwork(rng, held_out).glyphs
    masks = [others.get(text, mask) for text, mask in zip(texts, masks, strict=True)]
    if texts[11] == "Q" and not held_out and rng.random() < 0.15:
        masks[11] = strokes.barred(rng, fonts.glyph(font, "O") if rng.random() < 0.4 else None)
    if rng.random() < 0.45:
        masks = [trim(cv2.resize(reshape(rng, mask, 0.15), mask.shape[::-1])) for mask in masks]
    if rng.random() < 0.25:  # squeezing thins the stems, so makers thicken them
        pen = np.ones((rng.integers(1, 3), rng.integers(2, 6 if held_out else 9)), np.uint8)
        masks = [trim(cv2.dilate(np.pad(mask, 4), pen)) for mask in masks]
    return masks


def suit_masks(rng: np.random.Generator, held_out: bool) -> list[np.ndarray]:
    source = rng.random()
    if held_out or source < 0.45:
        masks = _any_artwork(rng, held_out).pips
    elif source < 0.85:
        masks = drawn_signs(rng, spindly=source < 0.57)
    else:
        font = fonts.family(str(rng.choice(fonts.SUIT_SIGNS)))[0]
        masks = [fonts.glyph(font, sign) for sign in "♣♦♥♠"]
    return [trim(reshape(rng, mask, 0.16)) for mask in masks]


def _any_artwork(rng: np.random.Generator, held_out: bool) -> artwork.Artwork:
    return artwork.load(str(rng.choice(artwork.HELD_OUT if held_out else artwork.TRAINING)))
