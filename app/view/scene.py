"""What is drawn on the picture, worked out from the referee's report."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...engine.cards import SIGNS, Card
from ...engine.position import Position
from ...engine.safe_moves import safe_moves
from ...referee.following.belief import USUAL_STEP
from ...referee.reading.problems import AT_AN_INDEX, Cause
from ...referee.reporting.report import Mark, Place, Report
from ...vision.observation import SAME_PLACE
from ...vision.plane import TO_CENTRE
from .view import Arrow, Label, Outline, Point, Scene, Tone


def scene_of(
    report: Report, position: Position | None = None, arrow: Arrow | None = None, lit: Collection[str] = ()
) -> Scene | None:
    """`position` is given when the cards lie as it says, so that those that can go home safely are marked."""
    if not report.plane:
        return None
    safe = {move.cards[0] for move in safe_moves(position)} if position else set()
    marks = sorted(_merged(report.marks), key=lambda mark: mark.centre[1])
    problem = report.problem
    return Scene(
        tuple(report.plane.matrix.ravel().tolist()),
        labels=tuple(_label(mark, safe) for mark in marks),
        outlines=tuple(_outline(place, marks, place.name in lit) for place in report.places),
        rings=(_ring(problem.at, problem.cause),) if problem and problem.at is not None else (),
        destinations=tuple(map(point, report.destinations)),
        arrow=arrow,
    )


def arrow_along(way: tuple[np.ndarray, np.ndarray], tone: Tone) -> Arrow:
    cards, destination = way
    return Arrow(tone, tuple(map(point, cards)), point(destination))


def point(centre: np.ndarray) -> Point:
    """Return the point rounded, so that a still table gives equal views."""
    x, y = centre.tolist()
    return round(x, 2), round(y, 2)


def index_of(centre: Point) -> Point:
    """Return where a card with this centre has its index, which shows even when the next card covers the rest."""
    return point(centre - TO_CENTRE)


def _ring(at: Point, cause: Cause) -> Point:
    if cause not in AT_AN_INDEX:
        return index_of(at)
    # A covered card's problem points at the card under it, since that is the one which was read.
    return point(np.add(at, (0, USUAL_STEP if cause == Cause.COVERED else 0)))


def _merged(marks: Sequence[Mark]) -> Iterator[Mark]:
    """Yield one mark where a card is believed to lie unseen and something nameless was found.

    It keeps the track of what was found. Without that, a card that was once called "not a card" could not be named.
    """
    nameless = [mark for mark in marks if mark.card is None]
    for mark in (mark for mark in marks if mark.card is not None):
        for number, other in enumerate(nameless if mark.state == "unseen" else ()):
            if np.linalg.norm(other.centre - mark.centre) < SAME_PLACE:
                mark = replace(mark, track_id=nameless.pop(number).track_id)
                break
        yield mark
    yield from nameless


def _label(mark: Mark, safe: Collection[Card]) -> Label:
    at, card = point(mark.centre), mark.card
    if mark.state == "stray":
        return Label(mark.track_id, at, str(card) if card else None, "stray", "ignored")
    if not card:
        return Label(mark.track_id, at, None, mark.state, "?")
    if mark.state != "sure":
        return Label(mark.track_id, at, str(card), mark.state, f"{card.name}?")
    if card in safe:
        return Label(mark.track_id, at, str(card), "safe", f"{card.name}↑")
    return Label(mark.track_id, at, str(card), "sure", card.name)


def _outline(place: Place, marks: Collection[Mark], lit: bool) -> Outline:
    x, y = at = point(place.centre)
    covered = any(abs(mark.centre[0] - x) < 0.5 and abs(mark.centre[1] - y) < 0.5 for mark in marks)
    return Outline(place.name if place.suit is None else SIGNS[place.suit], at, place.known, not covered, lit)
