"""Whole FreeCell tables from decks and fonts that training never sees, for measuring the reader."""

from copy import deepcopy
from dataclasses import replace

import cv2
import numpy as np

from freecell_cam.engine.cards import DECK, Card
from freecell_cam.engine.position import Position
from freecell_cam.engine.solver import solve
from freecell_cam.models.scenes import rooms
from freecell_cam.models.scenes.camera import Optics
from freecell_cam.models.scenes.decks import Deck, random_deck
from freecell_cam.models.scenes.surfaces import surface

from .mishaps import MISHAPS
from .strays import scatter_strays
from .tables import Shot, Table

STRAY_CHANCE = 0.15


def random_table(seed: int, size: tuple[int, int], layout: str = "any") -> tuple[np.ndarray, Position]:
    """Return a JPEG-compressed picture, and the position that it shows. `layout` is as for `Table`."""
    return described_table(seed, size, layout)[:2]


def described_table(
    seed: int, size: tuple[int, int], layout: str = "any", rank_height: float | None = None, mishap: str = ""
) -> tuple[np.ndarray, Position, str]:
    """Return what `random_table` does, and a line that says how the table is laid.

    With `rank_height`, the picture has the shape of `size`, and is so large that its ranks are that many pixels high.
    With the name of a `mishap`, the position is the one before it.
    """
    rng = np.random.default_rng([7, seed])
    deck = random_deck(rng, held_out=True)
    table, position, words = laid_table(rng, deck, layout, mishap)
    corners = table.corners(max(7, *map(len, table.piles[:8])))
    if rank_height:
        trial = Shot.random(deepcopy(rng), deck, corners, (size[0] // 10, size[1] // 10))
        zoom = rank_height / trial.rank_height / 10
        size = round(size[0] * zoom), round(size[1] * zoom)
    shot = Shot.random(rng, deck, corners, size)
    image = shot.render(rng, table.placed(), shot.whole)
    jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), position, ", ".join([*words, shot.describe()])


def laid_table(rng: np.random.Generator, deck: Deck, layout: str, mishap: str) -> tuple[Table, Position, list[str]]:
    """Return a table with a game on it, the position, and words for how it is laid."""
    position = _long_column(rng) if rng.random() < 0.03 else _mid_game(rng)
    longest = max(7, *map(len, position.columns))
    table = Table(rng, deck.height, deck.strip, rng.uniform(0, 1), layout, room=longest + 1)
    position = _decidable(position, table)
    strays = scatter_strays(rng, table, deck) if layout != "top" and rng.random() < STRAY_CHANCE and not mishap else []
    table.lay_out(position)
    piles = [pile for pile in table.piles[:8] if len(pile) > 1]
    if piles and rng.random() < 0.3:  # one card pushed up over the suit of the card before
        pile = piles[rng.integers(len(piles))]
        depth = int(rng.integers(1, len(pile)))
        foot = deck.rank_boxes[7, 1] + deck.rank_boxes[7, 3] * 0.75
        push = pile[depth].y - pile[depth - 1].y - rng.uniform(min(foot, deck.strip), deck.strip)
        pile[depth:] = [replace(placed, y=placed.y - push) for placed in pile[depth:]]
    for pile in table.piles:
        if len(pile) == 1 and rng.random() < 0.15:
            pile[0] = replace(pile[0], angle=rng.uniform(-1, 1) * np.radians(15) + _quarter_turns(pile[0].angle))
    return table, position, [table.describe(), *strays, *([MISHAPS[mishap](rng, table, deck)] if mishap else [])]


def cardless_picture(seed: int) -> np.ndarray:
    """Return a picture of a table with other things on it, which are of the kinds that training sees."""
    rng, size = np.random.default_rng([8, seed]), (640, 480)
    top, letter_height = surface(rng, size), rng.uniform(8, 16)
    rooms.furnish(rng, top, letter_height)
    return Optics.random(rng, size, letter_height, harsh=rng.uniform(0, 0.5)).expose(rng, top)


def _quarter_turns(angle: float) -> float:
    return round(angle / (np.pi / 2)) * np.pi / 2


def _decidable(position: Position, table: Table) -> Position:
    """Return the position with no empty column next to places at the side or in the middle.

    No single picture tells whether a lone card by such a gap is in a free cell or in a column.
    """
    flanks = {"left": [0], "right": [7], "middle": [3, 4]}
    exposed = [column for side in sorted(table.sides) for column in flanks.get(side, [])]
    columns = list(position.columns)
    for column in exposed:
        others = [number for number in range(8) if columns[number] and number not in exposed]
        if not columns[column] and others:
            columns[column], columns[others[0]] = columns[others[0]], ()
    return replace(position, columns=tuple(columns))


def _mid_game(rng: np.random.Generator) -> Position:
    position = Position.deal(int(rng.integers(1, 1_000_000)))
    moves = solve(position).moves
    for move in moves[: int(len(moves) * max(0, rng.uniform(-0.2, 0.9)))]:
        position = position.after(move)
    return position


def _long_column(rng: np.random.Generator) -> Position:
    """Return a position with the longest possible column: six cards and a run from king to ace."""
    run = [Card.of(rank, int(rng.choice((0, 3) if rank % 2 else (1, 2)))) for rank in range(13, 0, -1)]
    rest = [DECK[card] for card in rng.permutation(52) if card not in run]
    columns = [(*rest[:6], *run), *(tuple(rest[6 + i :: 7]) for i in range(7))]
    return Position(tuple(columns[i] for i in rng.permutation(8)))
