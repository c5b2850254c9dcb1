"""Joining indices into cards, with no pixels."""

from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Card
from freecell_cam.vision.detections import detect, survey
from freecell_cam.vision.plane import TO_CENTRE, Plane
from freecell_cam.vision.reader.indices import Indices


def index(word, rank, down, on_the_left=True):
    """`rank` is its place and `down` the way that it points, both as x + iy in card widths."""
    middle = rank + down * (-1j if on_the_left else 1j) * TO_CENTRE[0]
    points = np.array([rank, rank + 0.15 * down, middle, middle + down * TO_CENTRE[1]])
    reading = np.log(np.where(np.arange(52) == Card.parse(word), 1, 1e-9))
    return Indices(np.stack([points.real, points.imag], 1)[None], np.ones(1), np.full(1, 0.99), reading[None])


def believed(*indices):
    column = [index(word, 3 + 0.3j * row, 1j) for row, word in enumerate(f"{rank}H" for rank in "A23456789TJQK")]
    cards = detect(sum([*indices, *column], Indices.none()), Plane(np.eye(3)))
    names = cards.probabilities.argmax(1)[(cards.confidence > 0.5) & (cards.centres[:, 0] < 2)]
    return sorted(str(Card(int(name))) for name in names)


@pytest.mark.parametrize("down", [-1j, 1, -1])
def test_a_second_corner_that_is_read_turned_is_no_card(down):
    assert believed(index("6S", 0j, 1j), index("9C", 0.8 + 0j, down)) == ["6S"]


def test_an_eight_that_is_read_upside_down_in_one_corner_keeps_its_place_in_the_column():
    column = index("6C", 0j, 1j) + index("8D", 0.3j, 1j) + index("TS", 0.6j, 1j)
    cards = detect(column + index("8D", 0.8 + 0.38j, -1j), Plane(np.eye(3)))
    in_order = cards.probabilities.argmax(1)[cards.centres[:, 1].argsort()]
    assert [str(Card(int(name))) for name in in_order] == ["6C", "8D", "TS"]


def test_a_card_of_which_only_the_near_corner_shows_is_a_card():
    assert believed(index("6S", 0j, 1j), index("9C", 0.8 + 2j, -1j)) == ["6S", "9C"]


def test_a_stray_with_four_corners_is_one_card_among_a_deck_with_two():
    corners = [(0j, 1j, True), (0.8 + 0j, 1j, False), (0.8 + 1.16j, -1j, True), (1.16j, -1j, False)]
    assert believed(*(index("QC", *corner) for corner in corners)) == ["QC"]


def test_a_faint_finding_is_believed_in_a_column_and_not_apart_from_one():
    def with_faint(rank):
        return believed(index("6S", 0j, 1j), replace(index("5D", rank, 1j), score=np.full(1, 0.5)))

    assert with_faint(0.35j) == ["5D", "6S"]
    assert with_faint(-2 + 0.35j) == ["6S"]


def test_a_doubt_that_it_is_a_card_is_no_doubt_of_its_name():
    cards = detect(replace(index("6S", 0j, 1j), confidence=np.full(1, 0.6)), Plane(np.eye(3)))
    assert cards.confidence[0] == pytest.approx(0.6)
    assert cards.probabilities[0, Card.parse("6S")] > 0.99


def test_letters_that_the_finder_doubts_make_no_table_until_one_index_is_clear():
    rim = sum((index(f"{rank}S", 0.5j * rank, 1j) for rank in range(2, 9)), Indices.none())
    rim = replace(rim, points=rim.points * 100, score=np.full(len(rim), 0.7))
    card = index("KH", 2 + 0j, 1j)
    assert survey(rim, mirrored=False) is None
    assert survey(rim + replace(card, points=card.points * 100), mirrored=False)
