"""Reading a whole picture of which nothing is known, or a part of one whose camera and deck are known."""

from dataclasses import dataclass, replace

import numpy as np

from ...models import crops, glyphs
from ..detections import survey
from ..plane import Plane
from .classifying import Cutter, answers_to, closer_looks, first_look, has_signs_across, is_index
from .finding import GAME_REACH, RANK_SIZE, Framing, find, is_clear
from .indices import CLEAR, SURE, Indices, softmax
from .lettering import Lettering
from .memory import DeckLook, DeckMemory, Glyphs, Template, matched_ranks, matched_suits
from .searching import find_anywhere, find_more
from .signs import Signs

MOST_INDICES = 800  # that are read in one picture, the best first, which bounds the time
ZOOMS = (1.3, 0.8, 1.0, 1.15)  # second looks vary the scale, so that they are new evidence
# A view that squashes cards to less than this share is straightened: a tilt of 41°, or 32° in a thorough look.
SLANTED = (0.75, 0.85)
MOSTLY = 0.85  # with a smaller share of the clear candidates legible, the camera may be very low
PLAIN_SUIT = 7.0  # pixels of a rank; with fewer, the classifier is surer of a suit than it should be
MARGIN = 4  # rank heights around a region that the finder sees too
LEGIBLE = 0.8  # what looks like no glyph in particular, its likeliest having less chance than this, is often print
# Rank heights, along and across, within which two candidates may be one glyph; and across, from which they need not be.
ONE_GLYPH, SIDE_BY_SIDE = (0.55, 0.8), 0.4


@dataclass(frozen=True)
class ReaderCalibration:
    """What holds for all of one camera's pictures of one deck."""

    framing: Framing
    mirrored: bool
    lettering: Lettering
    deck: DeckLook
    plane: Plane | None = None  # in which the picture's indices lay
    signs: tuple[Signs, ...] = ()  # only from a thorough look
    templates: tuple[Template, ...] = ()  # that apply to this deck
    signs_across: bool = False  # The suit signs stand in the other corner.

    @property
    def rank_height(self) -> float:
        """Return the height of a usual rank, in pixels."""
        return RANK_SIZE / self.framing.zoom


def read_picture(
    image: np.ndarray, thorough: bool = False, memory: DeckMemory | None = None
) -> tuple[Indices, ReaderCalibration]:
    """Return all the indices. `thorough` looks at more scales."""
    found, framing = find_anywhere(image)
    indices, calibration = _read(image, found, framing, memory)

    def try_again(framing: Framing, gain: float) -> None:
        """Keep the new reading if it has `gain` times as many legible indices."""
        nonlocal found, indices, calibration
        again = find(image, framing)
        reading = _read(image, again, framing, memory)
        if _is_ranked(reading[0]).sum() > gain * _is_ranked(indices).sum():
            found, (indices, calibration) = again, reading

    clear = found[found.score > CLEAR]
    if _is_ranked(indices).sum() < MOSTLY * len(clear):
        try_again(framing.stretched(clear), 1 / SURE)
    for _ in range(1 + thorough):  # a straightened view shows the slant more exactly than the first look does
        if calibration.plane and calibration.plane.squash(indices.points[:, 0].mean(0)) < SLANTED[thorough]:
            try_again(framing.straightened(calibration.plane, indices[indices.confidence > SURE]), SURE)
    if thorough and len(found):
        return _read(image, find_more(image, found, calibration.framing), calibration.framing, memory, thorough)
    return indices, calibration


def _is_ranked(indices: Indices) -> np.ndarray:
    """Return which indices have a rank beyond doubt."""
    return indices.confidence * np.exp(indices.log_probabilities).reshape(-1, 13, 4).sum(2).max(1) > SURE


def _read(
    image: np.ndarray, found: Indices, framing: Framing, memory: DeckMemory | None, thorough: bool = False
) -> tuple[Indices, ReaderCalibration]:
    found = found[np.arange(min(len(found), MOST_INDICES))]
    cutter, answers = first_look(image, found, framing, thorough)
    points, answers = closer_looks(cutter, found, answers, thorough)
    if has_signs_across(cutter, points, answers):
        cutter = replace(cutter, signs_across=True)
        points, answers = closer_looks(cutter, found, answers_to(cutter(found.points), thorough), thorough)
    sure = (is_index(answers) > SURE) & (answers[:, crops.GLYPHS].argmax(1) != glyphs.JOKER)
    calibration = ReaderCalibration(
        framing,
        cutter.mirrored,
        Lettering.of(answers[sure]),
        DeckLook.of(cutter, points[sure]),
        signs_across=cutter.signs_across,
    )
    if thorough:
        calibration = replace(
            calibration, signs=Signs.of(cutter, points[sure], calibration.lettering.read(answers[sure])[2])
        )
    if memory and memory.about(calibration.deck):
        clear = found.score > CLEAR
        confidence, ranks, suits = calibration.lettering.read(answers[clear])
        seen = Glyphs.of(cutter(points[clear]))
        calibration = replace(
            calibration,
            templates=memory.consistent_templates(calibration.deck, seen, ranks * confidence[:, None], suits),
        )
    indices = _one_to_a_glyph(_named(cutter, Indices.unread(points, found.score), answers, calibration))
    return indices, replace(calibration, plane=survey(indices, calibration.mirrored))


def read_region(
    image: np.ndarray, box: tuple[int, int, int, int], calibration: ReaderCalibration, attempt: int = 0
) -> Indices:
    """Return the indices whose ranks lie in `box`: left, top, width and height in pixels.

    Each attempt has its scale.
    """
    low, high, margin = np.array(box[:2]), np.add(box[:2], box[2:]), MARGIN * calibration.rank_height
    framing = calibration.framing.scaled(ZOOMS[(attempt - 1) % len(ZOOMS)] if attempt else 1)
    if calibration.plane and not framing.plane:  # even under a mild tilt, a long column ends in much larger cards
        framing = framing.scaled(1 / max(1, calibration.plane.magnification((low + high) / 2)))
    found = find(image, framing, np.array([low - margin, high + margin]), GAME_REACH)
    found = found[np.flatnonzero(((found.points[:, 0] >= low) & (found.points[:, 0] < high)).all(1))[:MOST_INDICES]]
    cutter = Cutter(image, calibration.mirrored, framing.dark, calibration.signs_across)
    points, answers = closer_looks(cutter, found, answers_to(cutter(found.points), attempt > 0), attempt > 0)
    return _one_to_a_glyph(_named(cutter, Indices.unread(points, found.score), answers, calibration))


def read_again(image: np.ndarray, known: Indices, calibration: ReaderCalibration) -> Indices:
    """Return what now shows at each of these places. It needs no finder, and so costs little."""
    cutter = Cutter(image, calibration.mirrored, calibration.framing.dark, calibration.signs_across)
    return _named(cutter, known, answers_to(cutter(known.points)), calibration)


def _named(cutter: Cutter, found: Indices, answers: np.ndarray, calibration: ReaderCalibration) -> Indices:
    confidence, ranks, suits = calibration.lettering.read(answers)
    is_joker = ranks.max(1, initial=0) == ranks.min(1, initial=1)
    for signs in calibration.signs:
        suits = np.where(is_joker[:, None], suits, signs.weigh(cutter, found.points, suits))
    suits = softmax(np.log(suits + 1e-12) * np.minimum(1, found.sizes[:, None] / PLAIN_SUIT) ** 2)
    if calibration.templates:
        seen = Glyphs.of(cutter(found.points))
        odds = {template: template.odds(seen) for template in calibration.templates}
        (ranks, matched), suits = matched_ranks(odds, ranks), matched_suits(odds, suits)
        confidence = np.maximum(confidence, matched * (found.score > CLEAR))
    legible = np.maximum(ranks.max(1), softmax(answers[:, : glyphs.JOKER])[:, glyphs.STRANGE]) + is_joker
    cards = np.log((ranks[:, :, None] * suits[:, None]).reshape(-1, 52) + 1e-12)
    return Indices(found.points, found.score, confidence * np.minimum(1, legible / LEGIBLE), cards)


def _one_to_a_glyph(read: Indices) -> Indices:
    """Keep the best candidate of each glyph, which may be found in halves, both ways up, or by its suit sign."""
    read = read[read.confidence > 1 - SURE]
    is_ranked = _is_ranked(read)
    order = np.argsort(-read.score * read.confidence - is_ranked, kind="stable")
    read, is_ranked = read[order], is_ranked[order]
    ranks, right, down = (vectors @ (1, 1j) for vectors in (read.points[:, 0], *crops.axes(read.points)))
    steps, area = ranks - ranks[:, None], abs((right.conj() * down).imag)[:, None] + 1e-9
    across, along = (abs((steps * other.conj()[:, None]).imag) / area for other in (down, right))
    overlaps = np.triu((along < ONE_GLYPH[0]) & (across < ONE_GLYPH[1]), 1)
    # In a fan or a sloppy stack, though, the clear indices of two cards do stand side by side.
    cards = read.log_probabilities.argmax(1)
    clear = is_clear(read) & (cards != cards[:, None])
    is_its_sign = is_ranked[:, None] & ~is_ranked & (along < ONE_GLYPH[0]) & (across < 2 * ONE_GLYPH[1])
    return read[~((overlaps & ~(clear & (across > SIDE_BY_SIDE))) | is_its_sign).any(0)]
