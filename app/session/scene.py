"""The referee's report → what is drawn on the picture."""

from collections.abc import Collection

import numpy as np

from ...engine.cards import SIGNS, Card
from ...engine.position import Position
from ...engine.safe_moves import safe_moves
from ...referee.reporting.report import Mark, Place, Report
from .view import Arrow, Label, Outline, Point, Scene, Tone


def scene_of(
    report: Report, position: Position | None = None, arrow: Arrow | None = None, lit: Collection[str] = ()
) -> Scene | None:
    """`position` is given when the cards lie as it says, so that those that can go home safely are marked."""
    if not report.plane:
        return None
    safe = {move.cards[0] for move in safe_moves(position)} if position else set()
    marks = sorted(report.marks, key=lambda mark: mark.centre[1])
    problem = report.problem
    return Scene(
        tuple(report.plane.matrix.ravel().tolist()),
        labels=tuple(_label(mark, safe) for mark in marks),
        outlines=tuple(_outline(place, marks, place.name in lit) for place in report.places),
        rings=(point(np.array(problem.at)),) if problem and problem.at is not None else (),
        destinations=tuple(map(point, report.destinations)),
        arrow=arrow,
    )


def arrow_along(way: tuple[np.ndarray, np.ndarray], tone: Tone) -> Arrow:
    cards, destination = way
    return Arrow(tone, tuple(map(point, cards)), point(destination))


def point(centre: np.ndarray) -> Point:
    """Rounded, so that a still table gives equal views."""
    x, y = centre.tolist()
    return round(x, 2), round(y, 2)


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
