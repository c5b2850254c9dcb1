"""The believed table, and where on the plane its cards and places are."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..engine.cards import Card
from ..engine.moves import HOME, PLACES, Move
from ..engine.physical_board import CELL_PILES, COLUMN_PILES, HOME_PILES, PhysicalBoard
from ..vision.detections import Detections
from ..vision.plane import CARD_HEIGHT, Plane
from .layout import all_column_places
from .problems import Problem
from .report import Mark, Place, Report

USUAL_STEP = 0.33  # from card to card in a column
# Fewer cards than this may all have been moved alike, so only a shift too small for a move counts as a bump.
MANY, SMALL_BUMP = 10, 0.7
OFF_CENTRE = 0.3  # card widths from the table's middle before a card counts as being on one side


@dataclass(frozen=True)
class Belief:
    table: PhysicalBoard
    where: np.ndarray  # the centre of each card, by card number
    column_xs: np.ndarray
    line: float  # the level of the columns' first cards
    cell_side: int = 0  # -1 if the free cells are on the left, 1 on the right, 0 until the player shows it

    @classmethod
    def first(cls, table: PhysicalBoard, seen: Mapping[Card, np.ndarray], line: float) -> Belief:
        xs = [centre[0] for centre in seen.values()]
        spread = np.mean([min(xs), max(xs)]) + (np.arange(8) - 3.5) * 1.25
        face_down = [number for number in HOME_PILES if not seen.keys() & table.piles[number]]
        face_up = PhysicalBoard(tuple(() if number in face_down else pile for number, pile in enumerate(table.piles)))
        belief = cls(face_up, np.zeros((52, 2)), spread, line).updated(face_up, seen)
        for number in face_down:
            belief.where[list(table.piles[number])] = belief._next_place(number)
        return replace(belief, table=table)

    def updated(self, table: PhysicalBoard, seen: Mapping[Card, np.ndarray]) -> Belief:
        where = self.where.copy()
        for card, centre in seen.items():
            where[card] = centre
        for number, pile in enumerate(table.piles):
            if number in COLUMN_PILES:
                for lower, card in zip(pile, pile[1:], strict=False):
                    if card not in seen and self.table.pile_of[card] != number:
                        where[card] = where[lower] + (0, USUAL_STEP)
            elif pile:
                shown = [card for card in pile if card in seen] or [pile[0]]
                where[[card for card in pile if card not in seen]] = where[shown[-1]]
        belief = replace(self, table=table, where=where)
        if numbers := [number for number in COLUMN_PILES if table.piles[number]]:
            heads = where[[table.piles[number][0] for number in numbers]]
            # A few columns say little about the rest, which keep the places that they had.
            if len(numbers) >= 4 or not self.where.any():
                belief = replace(
                    belief,
                    column_xs=all_column_places(numbers, heads[:, 0]),
                    line=float(np.median(heads[:, 1])),
                )
            else:
                offsets = np.interp(np.arange(8), numbers, heads[:, 0] - self.column_xs[numbers])
                belief = replace(belief, column_xs=self.column_xs + offsets * np.isin(np.arange(8), numbers))
        return replace(belief, cell_side=belief._shown_cell_side() or self.cell_side)

    def following(self, detections: Detections) -> Belief:
        """Moved along with the cards, if most of them have shifted together: the camera was bumped."""
        cards = detections.probabilities.argmax(1)
        sure = (detections.probabilities.max(1, initial=0) > 0.8) & (
            np.bincount(np.array(self.table.showing, int), minlength=52) > 0
        )[cards]
        if sure.sum() < 3:
            return self
        shifts = detections.centres[sure] - self.where[cards[sure]]
        shift = np.sort(shifts, axis=0)[len(shifts) // 2]
        farthest = np.inf if len(shifts) >= MANY else SMALL_BUMP
        if not 0.05 < np.hypot(*shift) < farthest or (np.linalg.norm(shifts - shift, axis=1) < 0.3).mean() < 0.6:
            return self
        return replace(self, where=self.where + shift, column_xs=self.column_xs + shift[0], line=self.line + shift[1])

    def side_of(self, x: float) -> int:
        offset = x - self.column_xs.mean()
        return int(np.sign(offset)) if abs(offset) > OFF_CENTRE else 0

    def way_of(self, move: Move) -> tuple[np.ndarray, np.ndarray]:
        """Where the cards of a move lie, and where the first of them would go."""
        pile = HOME_PILES[move.cards[0].suit] if move.target == HOME else PLACES.index(move.target)
        return self.where[list(move.cards)], self._next_place(pile)

    def _next_place(self, pile: int) -> np.ndarray:
        cards = self.table.piles[pile]
        if pile in COLUMN_PILES:
            return self.where[cards[-1]] + (0, USUAL_STEP) if cards else np.array([self.column_xs[pile], self.line])
        if cards:
            return self.where[cards[-1]]
        taken = self.where[[cards[-1] for cards in self.table.piles[8:] if cards]]
        homes = [self.where[cards[0], 0] for cards in self.table.piles[12:] if cards]
        cells_left = (self.cell_side or -self.side_of(float(np.mean(homes)) if homes else np.inf)) <= 0
        half = self.column_xs[:4] if cells_left == (pile in CELL_PILES) else self.column_xs[4:]
        if pile in CELL_PILES:
            half = np.roll(half, CELL_PILES.start - pile)
        x = max(half, key=lambda x: min(0.9, abs(taken[:, 0] - x).min(initial=9)))
        return np.array([x, np.median(taken[:, 1]) if len(taken) else self.line - CARD_HEIGHT * 1.2])

    def _shown_cell_side(self) -> int:
        """An ace alone shows nothing: it may be parked, or home."""
        piles = self.table.piles
        cells = [piles[n][0] for n in CELL_PILES if piles[n] and piles[n][0].rank > 1]
        homes = [piles[n][0] for n in HOME_PILES if len(piles[n]) > 1]
        votes = [self.side_of(self.where[card, 0]) for card in cells]
        return int(np.sign(sum(votes) - sum(self.side_of(self.where[card, 0]) for card in homes)))


def report_of(
    plane: Plane | None, seen: Mapping[Card, np.ndarray], belief: Belief | None, problems: list[Problem]
) -> Report:
    marks = [Mark(int(card), centre, card, "sure") for card, centre in seen.items()]
    places = []
    if belief:
        marks += [Mark(-1, belief.where[card], card, "unseen") for card in belief.table.showing if card not in seen]
        for number, pile in enumerate(belief.table.piles):
            centre = belief.where[pile[0]] if pile else belief._next_place(number)
            places.append(Place(PLACES[min(number, 12)], number - 12 if number >= 12 else None, centre, bool(pile)))
    return Report(bool(belief), plane, tuple(marks), tuple(places), problems[0] if problems else None)


def mark_at(report: Report, point: np.ndarray) -> Mark | None:
    there = [mark for mark in report.marks if (abs(mark.centre - point) < (0.5, CARD_HEIGHT / 2)).all()]
    return max(there, key=lambda mark: mark.centre[1], default=None)
