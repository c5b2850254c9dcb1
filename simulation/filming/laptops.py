"""Films from a laptop's own camera, with the laptop on books."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from freecell_cam.engine.position import Position
from freecell_cam.engine.solver import solutions
from freecell_cam.models.scenes import distractors
from freecell_cam.models.scenes.decks import WIDTH, Deck, random_deck
from freecell_cam.models.scenes.solid import props
from freecell_cam.models.scenes.solid.geometry import CARD_WIDTH
from freecell_cam.models.scenes.solid.hand import Hand
from freecell_cam.models.scenes.solid.laptop import SIDES, Laptop
from freecell_cam.models.scenes.solid.phone import Quality
from freecell_cam.models.scenes.solid.room import Room

from ..script import Script
from ..tables import Table
from .player import Manner, Player
from .plays import Take, play_a_stretch, take_of
from .staging import RATE, Production, Stage

# The manual advises 30 to 35 cm of books and 45°, which a player meets only roughly.
BOOKS, TILTS = (280, 370), (42, 50)  # millimetres and degrees
LIDS, FIELDS = (195, 235), (68, 78)  # millimetres, from 13 to 15 inches; degrees across the diagonal
SLACK = 30  # The laptop stands up to so many millimetres further back than it must.
LONG_COLUMN = 11  # The picture has room for so many cards in a column, at the least.
USUAL_RANK = 0.12  # card widths; a deck with smaller ranks needs more pixels than a laptop has
HARDSHIPS = ("drift", "bad first frames")  # Each is met in every other film.


def game(seed: int) -> Take:
    """Return a stretch from anywhere in a game, as `plays.game` does."""
    return laptop_take([28, seed], play_a_stretch)


def laptop_take(seed: list[int], play: Callable[[Script, Player], list[dict[str, Any]] | None]) -> Take:
    """Return what `play` acts out, with any trials that it gives, as a laptop opposite the player films it."""
    for attempt in count():
        rng = np.random.default_rng([*seed, attempt])
        deck, table = usual_table(rng)
        laptop, slack = random_laptop(rng, rng.uniform(*BOOKS), rng.uniform(*TILTS), "opposite"), rng.uniform(0, SLACK)
        if not laptop.facing(table.corners(LONG_COLUMN)):
            continue
        player = Player(rng, table, RATE, Hand.random(rng), Manner.random(rng))
        script = Script(rng, table, RATE, distractors.back(rng, round(deck.height * WIDTH)), player)
        trials = play(script, player)
        if placed := laptop.facing(table.corners(max(LONG_COLUMN, script.longest)), slack):
            laptop = placed
            break
    stage = laptop_stage(rng, deck, player.hand, laptop, player.seat)
    stage = replace(stage, hardships=[name for name in HARDSHIPS if rng.random() < 0.5])
    label, frames = take_of(Production(stage, script, player, None), trials)
    where = f"on {laptop.books / 10:.0f} cm of books, tilted by {np.degrees(laptop.tilt):.0f}°"
    return replace(label, conditions=f"{where}, {label.conditions}"), frames


def usual_table(rng: np.random.Generator) -> tuple[Deck, Table]:
    """Return a deck that training never sees, and a table for it with the classic row over the columns."""
    while (deck := random_deck(rng, held_out=True)).rank_boxes[7, 3] < USUAL_RANK:
        pass
    return deck, Table(rng, deck.height, deck.strip, rng.uniform(0, 0.8))


def random_laptop(rng: np.random.Generator, books: float, degrees: float, side: str) -> Laptop:
    turn = SIDES[side] + rng.normal(0, 0.03)
    return Laptop(books, np.radians(degrees), turn, rng.uniform(*LIDS), np.radians(rng.uniform(*FIELDS)))


def laptop_stage(rng: np.random.Generator, deck: Deck, hand: Hand, laptop: Laptop, seat: float) -> Stage:
    """Return any room as the laptop sees it, with a player at the table's edge, whose y is `seat`."""
    room = replace(Room.random(rng), edge=seat, surroundings=(laptop.base, props.torso(seat, hand.sleeve)))
    return Stage(deck, hand, laptop.camera, room, Quality.of_a_laptop(rng), seed=int(rng.integers(2**32)))


def still(seed: int, books: float, degrees: float, side: str) -> tuple[Stage, Table, Position] | None:
    """Return a table as the laptop sees it, if a game fits into its picture.

    Even seeds have a deal, and odd ones a long column. A seed has the same cards and room for any set-up.
    """
    rng = np.random.default_rng([29, seed])
    deck, table = usual_table(rng)
    position = _with_a_long_column(rng) if seed % 2 else Position.deal(int(rng.integers(1, 32001)))
    table.lay_out(position)
    corners = table.corners(LONG_COLUMN)
    if not (laptop := random_laptop(rng, books, degrees, side).facing(corners, rng.uniform(0, SLACK))):
        return None
    return laptop_stage(rng, deck, Hand.random(rng), laptop, -CARD_WIDTH * (corners[2, 1] + 1)), table, position


def _with_a_long_column(rng: np.random.Generator) -> Position:
    while True:
        position = Position.deal(int(rng.integers(1, 32001)))
        for move in next(solutions(position, (), lambda: False)).moves:
            position = position.after(move)
            if max(map(len, position.columns)) == LONG_COLUMN and all(position.columns):
                return position
