"""Reading a live table with no thought of what lay there before: at the start, and when the thread is lost."""

from dataclasses import replace

import numpy as np

from ...engine.cards import Card
from ...engine.physical_board import PhysicalBoard
from ...engine.position import Position
from ...engine.rules import Rules
from ...vision.conditions import STEEPEST_TILT, TILT_ERROR
from ...vision.observation import Observation, Tracks
from ...vision.plane import Plane
from ..reading.foundations import plain_names
from ..reading.layout import ROLES, PlacedPile, TableLayout
from ..reading.piles import piles_of
from ..reading.problems import Cause, Problem
from ..reading.table import SETTLED, Reading, from_the_players_side, read_table
from ..record.entry import table_left_by
from ..record.game import Game
from .belief import Belief
from .hypotheses import Hypothesis
from .sightings import Sightings

INTERVAL = 0.24  # seconds between attempts, each of which costs as much as several frames
# Log odds of a board that owes nothing to the game so far.
SURE_READING, CLOSE_READING = -3.0, -9.0


class Relocaliser:
    def __init__(self, rules: Rules) -> None:
        self.reading = Reading(None, [Problem(Cause.NO_CARDS)])
        self._names: dict[int, Card] = {}  # by track id
        self.rules = rules
        self._hypothesis: Hypothesis | None = None
        self._tried_at = -np.inf

    def reset(self) -> None:
        self._hypothesis, self._tried_at = None, -np.inf

    def refuse(self, problem: Problem) -> None:
        self.reading = replace(self.reading, position=None, problems=[problem])

    def hypothesis(self, observation: Observation, game: Game | None, known: TableLayout | None) -> Hypothesis | None:
        """Return the whole table, if it can be read and no hand is on it."""
        tracks = observation.tracks
        if observation.time - self._tried_at >= INTERVAL:
            self._tried_at = observation.time
            ranks = game.position.foundations if game and not game.over else ()
            finished = [suit for suit, rank in enumerate(ranks) if rank == 13]
            reading = read_table(tracks.cards, self.rules, False, finished, known, observation.stacks)
            # From so low, some reading among many would give a board by chance.
            if reading.position and (observation.conditions.tilt or 0) > STEEPEST_TILT + TILT_ERROR:
                reading = replace(reading, position=None, problems=[Problem(Cause.MISSING, number=len(reading.seen))])
            self.reading = reading = _counted_like(reading, observation.plane, game) if not known else reading
            self._names = {int(tracks.ids[i]): card for card, i in reading.seen.items()}
            self._hypothesis = None
            # A reading takes every spread for a column, even a run that was put in a free cell.
            heads = [column[0] for column in reading.position.columns if column] if reading.position else []
            places = tracks.cards.centres[[reading.seen[card] for card in heads if card in reading.seen]]
            if reading.position and not (known and any(map(known.is_surely_a_cell, places))):
                position, layout = _numbered_like(reading.position, reading.layout, game)
                belief = Belief.of(PhysicalBoard.of(position), layout, tracks, reading.seen)
                odds = SURE_READING if reading.margin >= SETTLED else CLOSE_READING
                self._hypothesis = Hypothesis(
                    belief, Sightings(reading.seen), odds + min(0, reading.home_odds if known else 0)
                )
            elif game and not game.over and (game.warning or not known):
                self._hypothesis = _known_again(game, observation)
        hypothesis = self._hypothesis
        if not hypothesis or observation.disturbs(hypothesis.belief.where[hypothesis.board.showing]).any():
            return None
        return replace(hypothesis, sightings=Sightings(self.seen(observation.tracks)))

    def seen(self, tracks: Tracks) -> dict[Card, int]:
        """Return each card's number among these tracks, by the latest reading."""
        return {self._names[id_]: number for number, id_ in enumerate(tracks.ids.tolist()) if id_ in self._names}


def _counted_like(reading: Reading, plane: Plane | None, game: Game | None) -> Reading:
    """Return the reading with its columns counted from the end at which the game's are, if it is that game."""
    if not (game and reading.position):
        return from_the_players_side(reading, plane)
    # Two deals often share a column's first card, and hardly ever its first two.
    known = [column[:2] for column in game.position.columns]
    shared = [known.index(column[:2]) for column in reading.position.columns if column[1:] and column[:2] in known]
    if len(shared) < 2:
        return from_the_players_side(reading, plane)
    return reading.from_the_other_end() if shared == sorted(shared, reverse=True) else reading


def _numbered_like(position: Position, layout: TableLayout, game: Game | None) -> tuple[Position, TableLayout]:
    """Return both with the empty columns at the edge where the game has them, which a picture cannot tell."""
    used = [number for number, column in enumerate(position.columns) if column]
    if not game or not used or len(layout.sure) > used[-1] - used[0] + 1:
        return position, layout

    def agreement(shift: int) -> int:
        return sum(position.columns[number][:1] == game.position.columns[number - shift][:1] for number in used)

    shift = max(sorted(range(used[-1] - 7, used[0] + 1), key=abs), key=agreement)
    return replace(position, columns=position.columns[shift:] + position.columns[:shift]), layout.shifted(shift)


def board_in_warning(game: Game) -> PhysicalBoard:
    """Return how the cards lie after the illegal move or, if there is none, in the game's position."""
    if not (fouled := game.warning and game.warning.fouled):
        return PhysicalBoard.of(game.position)
    return table_left_by(game.position, fouled)


def _known_again(game: Game, observation: Observation) -> Hypothesis | None:
    """Return the game's own board, if each of its piles shows its top card and no seen card contradicts it.

    This finds a table that cannot be read from nothing, since cards are hidden or an illegal move made it no position.
    """
    cards = observation.tracks.cards
    seen = plain_names(cards)
    names, numbers = list(seen), list(seen.values())
    piles = [[names[i] for i in pile] for pile in piles_of(cards.centres[numbers], cards.angles[numbers])]
    board = board_in_warning(game)
    shown = [[card for card in pile if card in seen] for pile in board.piles]
    is_alike = all(column in piles for column in shown[:8] if column)
    is_alike &= {frozenset(pile) for pile in shown if pile} == set(map(frozenset, piles))
    if is_alike and all(pile[-1] in seen for pile in board.piles if pile and pile not in board.finished):
        placed = [
            PlacedPile(role, pile, cards.centres[seen[some[0]]])
            for role, pile, some in zip(ROLES, board.piles, shown, strict=True)
            if some
        ]
        if found := TableLayout().with_piles(placed):
            return Hypothesis(Belief.of(board, found[1], observation.tracks, seen), Sightings(seen), CLOSE_READING)
    return None
