"""Finding the indices of a picture whose scale is unknown, and whose cards may be black."""

from dataclasses import replace

import numpy as np

from .classifying import first_look, is_index
from .finding import RANK_SIZE, Framing, find
from .indices import CLEAR, SURE, Indices, distinct

# Long sides, in pixels, to try. The small ones cost little and lie closer, since giant ranks are found less readily.
TRIAL_SIDES = (1056, 1920, 420, 280, 180)
LARGEST_ZOOM = 1.5  # of a trial; ranks that need more are too small to read
GOOD_SIZES = (8.0, 14.5)  # pixels: near enough to the finder's rank size to save a second pass
PLENTY = 24  # clear candidates; a scale that gives this many is near enough to measure the right one from
FINER, COARSER = 1.35, 0.6  # the scales of a thorough look


def find_anywhere(image: np.ndarray) -> tuple[Indices, Framing]:
    found, proven, framing = Indices.none(), Indices.none(), Framing(1.0)
    for number, zoom in enumerate(
        dict.fromkeys(min(LARGEST_ZOOM, side / max(image.shape[:2])) for side in TRIAL_SIDES)
    ):
        for dark in (framing.dark,) if number else (False, True):
            if len(proven) < PLENTY:
                trial = find(image, Framing(zoom, dark))
                sure = _proven(image, trial, Framing(zoom, dark))
                # A negative has to do clearly better, since black cards are rare.
                if sure.score.sum() > proven.score.sum() + (dark != framing.dark):
                    found, proven, framing = trial, sure, Framing(zoom, dark)
    for _ in range(2):  # ranks that are far too small are overrated, so the first correction may fall short
        if not len(proven):
            break
        size = float(np.median(proven.sizes))
        is_good = GOOD_SIZES[0] <= size * framing.zoom <= GOOD_SIZES[1]
        framing = replace(framing, zoom=RANK_SIZE / size)
        if is_good:
            break
        found = find(image, framing)
        proven = _proven(image, found, framing)
    return found, framing


def find_more(image: np.ndarray, found: Indices, framing: Framing) -> Indices:
    """Return the candidates with what a finer and a coarser look add."""
    found = distinct(found + find(image, framing.scaled(FINER)))
    # The coarse look misjudges ordinary glyphs, so it adds only what is too large for the others.
    large = find(image, Framing(framing.zoom * COARSER, framing.dark))
    return distinct(found + large[large.sizes * framing.zoom > GOOD_SIZES[1]])


def _proven(image: np.ndarray, found: Indices, framing: Framing) -> Indices:
    """Return the clear candidates. If they are few, they may be grain or print, and the classifier must agree."""
    clear = found[found.score > CLEAR]
    if len(clear) >= max(PLENTY, len(found) / 2):
        return clear
    best = found[np.arange(min(len(found), PLENTY))]
    return best[is_index(first_look(image, best, framing)[1]) * best.score > SURE]
