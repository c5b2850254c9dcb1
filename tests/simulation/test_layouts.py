from itertools import combinations

import cv2
import numpy as np
import pytest

from freecell_cam import Position
from simulation import disturbances
from simulation.layouts import LAYOUTS, RAGGEDEST
from simulation.script import Script
from simulation.tables import Table

HEIGHT = 1.45


def table_of(seed, layout):
    return Table(np.random.default_rng(seed), HEIGHT, 0.35, sloppy=0.3, layout=layout)


def fill(table):
    """Every pile as large as it gets."""
    for pile in range(16):
        table.put(pile, range(1 if 8 <= pile < 12 else 13), squared=True)


def touching(piles):
    def box(placed):
        return (placed.x, placed.y), (0.97, HEIGHT * 0.97), np.degrees(placed.angle)

    return [
        (one, other)
        for (one, cards), (other, more) in combinations(enumerate(piles), 2)
        if other >= 8 and any(cv2.rotatedRectangleIntersection(box(a), box(b))[0] for a in cards for b in more)
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_places_and_strays_keep_clear_of_each_other_and_lie_in_the_picture(layout):
    for seed in range(12):
        table = table_of(seed, layout)
        table.add_stray(7)
        fill(table)
        assert touching([*table.piles, table.strays]) == []
        outline = table.corners(13).astype(np.float32)
        assert min(cv2.pointPolygonTest(outline, (placed.x, placed.y), True) for placed in table.placed()) > 0.45


def test_any_layout_covers_what_people_do():
    tables = [table_of(seed, "any") for seed in range(100)]
    assert {side for table in tables for side in table.sides} == {"above", "below", "left", "right", "middle"}
    assert {table.foundations for table in tables} == {"squared", "sideways", "fanned"}
    assert {table.heads for table in tables} == {"level", "ragged", "arc"}
    assert {table.mixed for table in tables} == {True, False}
    assert 1.4 < max(np.ptp(table.starts[:8, 1]) for table in tables) < RAGGEDEST + 0.1


def test_free_cells_are_lettered_left_to_right_and_then_far_to_near():
    for seed in range(50):
        for dx, dy in np.diff(table_of(seed, "any").starts[8:12], axis=0):
            assert dx > 0.15 or (abs(dx) <= 0.15 and dy > 0)


def test_places_move_with_their_cards_and_give_no_event():
    table = table_of(1, "below")
    script = Script(np.random.default_rng(1), table, 10)
    script.begin(Position.deal(1), moves_made=25)
    before, cards = table.starts.copy(), [[placed.card for placed in pile] for pile in table.piles]
    disturbances.move_places(script)
    assert (table.starts != before).any(1).sum() == 4
    assert [[placed.card for placed in pile] for pile in table.piles] == cards
    assert touching(table.piles) == []
    assert len(script.truth) == 1


def test_places_below_give_way_to_a_growing_column():
    table = Table(np.random.default_rng(2), HEIGHT, 0.35, sloppy=0.3, layout="below", room=7)
    script = Script(np.random.default_rng(2), table, 10)
    script.begin(Position.deal(1))
    before = table.starts[8:, 1].min()
    while not script.position.won:
        script.play(1)
        assert touching(table.piles) == []
    assert table.starts[8:, 1].min() > before
