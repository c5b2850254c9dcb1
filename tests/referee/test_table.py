"""Reading a table from detections, with no pixels."""

from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Card, Position
from freecell_cam.referee.layout import number_columns
from freecell_cam.referee.table import read_table
from freecell_cam.vision.piles import find_piles
from freecell_cam.vision.plane import Plane
from simulation.marking import same_table
from simulation.simulator import Noise, new_script, observations


def sightings_of(position, seed=0):
    script = new_script(seed)
    script.table.lay_out(position)
    script.actor.show()
    script.actor.wait(0)
    return next(observations(script, Noise(0, 0, False))).detections


def with_suits_covered(detections, *words):
    probabilities = detections.probabilities.copy()
    for card in map(Card.parse, words):
        row = detections.probabilities[:, card].argmax()
        probabilities[row, [card, card ^ 3]] = 0.499
    return replace(detections, probabilities=probabilities)


@pytest.mark.parametrize("seed", range(6))
def test_an_ace_in_a_free_cell_is_told_from_a_foundation(board, seed):
    position = board("9D//5C", "AS KD", home=(1, 0, 4, 0))
    assert same_table(read_table(sightings_of(position, seed)).position, position)


def test_the_last_cards_of_a_game_are_read_from_either_side(board):
    position = board("KS//KD", "KH", home=(13, 12, 12, 12))
    for detections in (sightings_of(position), sightings_of(position).turned()):
        assert same_table(read_table(detections).position, position)


def test_one_covered_suit_is_settled_by_its_twin_and_two_are_not():
    detections = sightings_of(Position.deal(1))
    assert read_table(with_suits_covered(detections, "9D")).position == Position.deal(1)
    reading = read_table(with_suits_covered(detections, "9D", "9H"))
    assert reading.position is None
    assert "Slide the next card down" in reading.problems[0].text


def test_a_misread_corner_of_one_card_casts_no_doubt_on_another():
    detections = sightings_of(Position.deal(1))
    corner = detections[detections.probabilities.argmax(1) == Card.parse("4C")]
    corner = replace(corner, centres=corner.centres + 0.03, probabilities=np.roll(corner.probabilities, 4, axis=1))
    assert read_table(detections + corner).position == Position.deal(1)


def test_a_lone_king_is_no_won_game(board):
    detections = sightings_of(board("KS", home=(13, 13, 13, 12)))
    assert read_table(detections[detections.probabilities.argmax(1) == Card.parse("KS")]).position is None


def test_scan_gives_the_colour_of_a_covered_suit():
    detections = with_suits_covered(sightings_of(Position.deal(1)), "9D", "9H")
    assert [card.card for card in find_piles(detections, Plane(np.eye(3)))[2][:3]] == ["9r", "9S", "9r"]


def test_an_unread_ace_does_not_turn_a_free_cell_into_a_foundation(board):
    detections = sightings_of(board("9D 5C AH 8S/KD QD", "2H"))
    assert read_table(detections[detections.probabilities.argmax(1) != Card.parse("AH")]).position is None


@pytest.mark.parametrize(
    ("xs", "top", "numbers"),
    [
        ([0, 1.2, 3.6, 4.8, 6, 7.2, 8.4], [], [0, 1, 3, 4, 5, 6, 7]),
        ([2.4, 3.6, 4.8, 6, 7.2, 8.4], [0, 8.4], [2, 3, 4, 5, 6, 7]),
        ([0, 1.2, 2.4], [0, 8.4], [0, 1, 2]),
    ],
)
def test_an_empty_column_is_a_gap(xs, top, numbers):
    assert number_columns(np.array(xs), np.array(top)) == numbers
