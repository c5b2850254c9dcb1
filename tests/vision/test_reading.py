"""The shipped weights, on pictures rendered from decks and fonts that training never saw."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from freecell_cam import Card, Position
from freecell_cam.models.scenes import distractors
from freecell_cam.models.scenes.camera import Optics, rotation
from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.models.scenes.decks import artwork_deck
from freecell_cam.models.scenes.surfaces import surface
from freecell_cam.referee.photo import PhotoTable
from freecell_cam.vision.photo import scan_photo
from simulation.marking import same_table
from simulation.stills import random_table
from simulation.tables import Shot, Table, framed

pytestmark = pytest.mark.usefixtures("card_artwork")
SIZE = (1920, 1080)


@pytest.mark.parametrize(("size", "least"), [((1920, 1080), 23), ((1280, 720), 22)])
def test_a_slice_of_the_rendered_tables(size, least):
    results = [
        (PhotoTable(image).position, truth) for image, truth in (random_table(n, size, "top") for n in range(24))
    ]
    read = [same_table(position, truth) for position, truth in results if position]
    assert all(read)
    assert len(read) >= least


@pytest.mark.parametrize("name", ["deal", "mid-game", "from-opposite"])
@pytest.mark.parametrize("view", [np.asarray, np.rot90, np.fliplr, lambda image: cv2.resize(image, None, fx=2, fy=2)])
def test_the_samples_read_from_any_side(samples, name, view):
    reading = PhotoTable(np.ascontiguousarray(view(cv2.imread(str(samples / f"rendered-{name}.jpg")))))
    assert same_table(reading.position, Position.parse((samples / f"rendered-{name}.txt").read_text()))


@pytest.fixture
def table():
    deck = artwork_deck("lattmann")
    table = Table(np.random.default_rng(1), deck.height, deck.strip * 1.1, sloppy=0.2)
    table.lay_out(Position.deal(1))
    return table


def photograph(table, extra=()):
    rng = np.random.default_rng(1)
    view = framed(rotation(0.02), table.corners(8), SIZE)
    shot = Shot(artwork_deck("lattmann"), surface(rng, SIZE, "felt"), view, Optics.random(rng, SIZE, 12, 0), 0.4)
    return shot.render(rng, (*table.placed(), *extra), shot.whole)


def problems(image):
    reading = PhotoTable(image)
    assert reading.position is None
    return " ".join(problem.text for problem in reading.problems)


def test_a_double_and_the_card_that_it_replaces_are_named(table):
    table.piles[0][2] = replace(table.piles[0][2], card=Card.parse("9H"))
    text = problems(photograph(table))
    assert "two of the 9♥" in text
    assert "can't see the 2♠" in text


def test_one_wholly_covered_card_is_named_by_elimination_and_two_are_pointed_at(table):
    table.piles[2][3] = replace(table.piles[2][3], y=table.piles[2][4].y)
    assert PhotoTable(photograph(table)).position == Position.deal(1)
    table.piles[5][2] = replace(table.piles[5][2], y=table.piles[5][3].y)
    assert "Column 3: I can't read the card on the 9♦" in problems(photograph(table))


def test_a_column_out_of_view_and_poor_light_are_told(table):
    image = photograph(table)
    right = np.flatnonzero((image.min(2) > 170).any(0))[-1]
    assert "46 of 52 cards" in problems(image[:, : right - 190])
    assert "more light" in problems(image[:, : right - 190] // 5)
    assert "right side" in problems(image[:, : right - 250])


def test_a_card_back_is_no_card(table):
    back = distractors.pattern(np.random.default_rng(3), (240, 340), [150, 70, 30], [250, 250, 250])
    image = photograph(table, [Placed(None, *table.starts[8], picture=back)])
    assert PhotoTable(image).position == Position.deal(1)
    assert sum(map(len, scan_photo(image))) == 52
