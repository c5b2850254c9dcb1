"""Reading a table from detections, with no pixels."""

from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Card, Position, Rules
from freecell_cam.engine.state import key_of
from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.referee.reading.layout import Role
from freecell_cam.referee.reading.problems import Cause
from freecell_cam.referee.reading.table import read_table
from freecell_cam.vision.piles import find_piles
from freecell_cam.vision.plane import Plane
from simulation.layouts import LAYOUTS
from simulation.marking import same_table
from simulation.simulator import CLEAN, new_script, observations


def detections_of(position, seed=0, layout="top", strays=()):
    script = new_script(seed, layout)
    script.table.strays += strays
    script.table.lay_out(position)
    script.actor.show()
    script.actor.wait(0)
    return next(observations(script, CLEAN)).tracks.cards


def settled(cards, position):
    """Return what is read once each question about a pile's role has been answered truly, and the questions."""
    answers, asked = {}, []
    while doubt := (reading := read_table(cards, answers=answers)).doubt:
        places = {Role.HOME: "h", Role.CELL: "abcd"}[doubt.role]
        answers[doubt.detection, doubt.role] = position.place_of(doubt.card) in places
        asked.append(doubt.problem.cause)
    return reading.position, asked


def with_suits_covered(detections, *words):
    probabilities = detections.probabilities.copy()
    for card in map(Card.parse, words):
        row = detections.probabilities[:, card].argmax()
        probabilities[row, [card, card ^ 3]] = 0.499
    return replace(detections, probabilities=probabilities)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("layout", ["top", *LAYOUTS])
def test_the_cards_tell_free_cells_from_foundations_wherever_they_lie(board, layout, seed):
    position = board("9D 2S/8C/5C 4D", "3S KD 6H", home=(1, 0, 4, 0))
    read, asked = settled(detections_of(position, seed, layout), position)
    assert same_table(read, position)
    assert not asked or (layout, seed) == ("one-side", 3)  # There, a foundation lies amid the free cells.


@pytest.mark.parametrize("seed", range(12))
def test_places_between_the_columns_do_not_push_lone_cards_out_of_the_row(board, seed):
    """The 6♥ could pass for the foundation, if the 5♥ were a stray in an empty column."""
    position = board("9D/5C 2S/8S 3S/7C 4S/9C 5S/TC 6S", "6H", home=(1, 0, 5, 0))
    columns = (*position.columns[:6], position.columns[6] + position.columns[7][1:], position.columns[7][:1])
    position = replace(position, columns=columns)
    assert same_table(settled(detections_of(position, seed, "middle"), position)[0], position)


@pytest.mark.parametrize("slope", [-0.4, 0.4])
def test_rows_may_seem_to_slope(board, slope):
    position = board("9D/8C/5C 4D", "3S KD 6H", home=(1, 0, 4, 0))
    cards = detections_of(position)
    assert same_table(read_table(replace(cards, centres=cards.centres @ [[1, slope], [0, 1]])).position, position)


def test_a_lone_ace_is_called_home(board):
    reading = read_table(detections_of(board("9D//5C", "AS KD", home=(1, 0, 4, 0))))
    assert reading.position.foundations == (1, 0, 4, 1)


@pytest.mark.parametrize("word", ["9D", "KD", "3H", "2H"])
def test_a_card_of_another_deck_is_ignored_when_the_deck_is_whole_without_it(board, word):
    position = board("9D 5C", "KD", home=(1, 0, 4, 0))
    cards = detections_of(position, strays=[Placed(int(Card.parse(word)), 7, 3, 0.6)])
    reading = read_table(cards)
    assert same_table(reading.position, position)
    assert cards.centres[reading.strays, 0] == pytest.approx([7], abs=0.1)


def test_a_stray_that_lies_straight_but_far_off_is_not_taken_for_a_foundation(board):
    position = board("9D 5C", "KD", home=(1, 0, 5, 2))
    cards = detections_of(position, strays=[Placed(int(Card.parse("3H")), 7.5, 3)])
    assert same_table(read_table(cards).position, position)


@pytest.mark.parametrize("home_angle", [0, np.pi / 2])
def test_a_stray_that_lies_across_the_foundations_is_not_taken_for_one(board, home_angle):
    """The 3♥ lies straight at the end of their row, and could be at home if the 4♥ were in a free cell."""
    position = board("9D 5C", "KD", home=(2, 2, 4, 2))
    plain = detections_of(position)
    places = plain.centres[np.isin(plain.probabilities.argmax(1), [Card.parse(word) for word in ("2C", "2S")])]
    x, y = max(places.tolist(), key=lambda place: abs(place[0]))
    cards = detections_of(position, strays=[Placed(int(Card.parse("3H")), x + 1.6 * np.sign(x), y)])
    names = cards.probabilities.argmax(1)
    angles = np.where(np.isin(names, [Card.parse(word) for word in ("2C", "2D", "4H", "2S")]), home_angle, cards.angles)
    reading = read_table(replace(cards, angles=np.where(names == Card.parse("3H"), np.pi / 2 - home_angle, angles)))
    assert reading.position is None or same_table(reading.position, position)


def test_free_cells_and_foundations_may_all_lie_sideways(board):
    position = board("9D 5C", "KD 5H", home=(1, 0, 4, 0))
    cards = detections_of(position)
    is_above = cards.centres[:, 1] < -1
    assert is_above.sum() == 4
    reading = read_table(replace(cards, angles=np.where(is_above, np.pi / 2, cards.angles)))
    assert same_table(reading.position, position)


def test_a_stray_does_not_stand_in_for_its_double_that_is_poorly_read(board):
    cards = detections_of(board("9D 5C", "KD", home=(1, 0, 4, 0)), strays=[Placed(int(Card.parse("5C")), 7, 3, 0.2)])
    is_real = (cards.probabilities.argmax(1) == Card.parse("5C")) & (cards.centres[:, 0] < 6)
    reading = read_table(replace(cards, confidence=np.where(is_real, 0.15, cards.confidence)))
    assert (reading.position, reading.problems[0].cause) == (None, Cause.UNSURE)


def test_a_foundation_is_not_renamed_to_make_room_for_its_double(board):
    position = board("9D 5C", "KD", home=(1, 0, 4, 0))
    cards = detections_of(position, strays=[Placed(int(Card.parse("4H")), 7, 3, 0.6)])
    probabilities = cards.probabilities.copy()
    probabilities[(probabilities.argmax(1) == Card.parse("4H")) & (cards.centres[:, 0] < 6), Card.parse("3H")] = 1e-3
    assert same_table(read_table(replace(cards, probabilities=probabilities)).position, position)


def test_a_card_that_may_be_in_a_column_or_a_free_cell_is_not_guessed(board):
    position = board("9D/5C 2S/8S 3S")
    cards = detections_of(position)
    lone = cards.probabilities.argmax(1) == Card.parse("9D")
    readings = [
        read_table(replace(cards, centres=cards.centres - lone[:, None] * (out, 0))) for out in np.arange(0, 1.3, 0.1)
    ]
    outcomes = [
        reading.position.place_of(Card.parse("9D")) if reading.position else reading.problems[0].cause
        for reading in readings
    ]
    assert list(dict.fromkeys(outcomes)) == ["1", Cause.UNCLEAR_PLACE, "a"]


def test_too_many_cards_in_free_cells_are_told_of(board):
    cards = detections_of(board("9D", "KC KD KH"))
    assert read_table(cards, Rules(cells=2)).problems[0].cause == Cause.TOO_MANY_CELLS


@pytest.mark.parametrize(("pile", "cause"), [(8, Cause.TWO_IN_A_CELL), (0, Cause.TOO_MANY_COLUMNS)])
def test_piles_that_fit_no_place_are_told_of(board, pile, cause):
    cards = detections_of(board("9D 4S 5C 6C", "KC"))
    names, centres = cards.probabilities.argmax(1), cards.centres.copy()
    if pile == 8:
        centres[names == Card.parse("6C")] = centres[names == Card.parse("KC")] + (0, 0.25)
    else:
        centres[np.isin(names, [Card.parse("5C"), Card.parse("6C")])] += (0, 2)
    assert read_table(replace(cards, centres=centres)).problems[0].cause == cause


def test_the_last_cards_of_a_game_are_read_from_either_side(board):
    position = board("KS//KD", "KH", home=(13, 12, 12, 12))
    upright = detections_of(position)
    for detections in (upright, replace(upright, centres=-upright.centres)):
        assert key_of(settled(detections, position)[0]) == key_of(position)


def test_one_covered_suit_is_settled_by_its_twin_and_two_are_not():
    detections = detections_of(Position.deal(1))
    assert read_table(with_suits_covered(detections, "9D")).position == Position.deal(1)
    reading = read_table(with_suits_covered(detections, "9D", "9H"))
    assert reading.position is None
    assert "Slide the next card down" in reading.problems[0].text


def test_in_play_a_card_in_a_column_that_reads_as_its_twin_is_named_by_what_is_missing():
    detections = detections_of(Position.deal(1))
    probabilities = detections.probabilities.copy()
    row = probabilities[:, Card.parse("3H")].argmax()
    probabilities[row, [Card.parse("3H"), Card.parse("3D")]] = 0.0015, 0.998
    probabilities[detections.probabilities[:, Card.parse("3D")].argmax(), Card.parse("3H")] = 1e-5
    cards = replace(detections, probabilities=probabilities)
    assert [read_table(cards, strict=strict).position for strict in (True, False)] == [None, Position.deal(1)]


def test_a_misread_corner_of_one_card_casts_no_doubt_on_another():
    detections = detections_of(Position.deal(1))
    corner = detections[detections.probabilities.argmax(1) == Card.parse("4C")]
    corner = replace(corner, centres=corner.centres + 0.03, probabilities=np.roll(corner.probabilities, 4, axis=1))
    assert read_table(detections + corner).position == Position.deal(1)


def test_a_lone_king_is_no_won_game(board):
    detections = detections_of(board("KS", home=(13, 13, 13, 12)))
    assert read_table(detections[detections.probabilities.argmax(1) == Card.parse("KS")]).position is None


def test_scan_gives_the_colour_of_a_covered_suit():
    detections = with_suits_covered(detections_of(Position.deal(1)), "9D", "9H")
    assert [card.name for card in find_piles(detections, Plane(np.eye(3)))[2][:3]] == ["9r", "9S", "9r"]


def test_scan_takes_a_doubtful_rank_that_lies_alone_with_no_suit_for_print(board):
    cards = detections_of(board("9D 5C", "KD"))
    lone = cards[cards.probabilities.argmax(1) == Card.parse("KD")]
    lone = replace(lone, confidence=np.array([0.75]))
    found = [find_piles(each, Plane(np.eye(3))) for each in (lone, with_suits_covered(lone, "KD"))]
    assert [len(piles) for piles in found] == [1, 0]


def test_an_unread_ace_does_not_turn_a_free_cell_into_a_foundation(board):
    detections = detections_of(board("9D 5C AH 8S/KD QD", "2H"))
    assert read_table(detections[detections.probabilities.argmax(1) != Card.parse("AH")]).position is None


def with_a_box(position, word, at, seed=0):
    return detections_of(position, seed, strays=[Placed(int(Card.parse(word)), *at)])


def centre_of(cards, word):
    return cards.centres[cards.probabilities[:, Card.parse(word)].argmax()]


def test_a_box_that_shows_an_ace_is_not_the_foundation(board):
    position = board("9D 5C", "KD 7H", home=(3, 1, 0, 2))
    assert same_table(read_table(with_a_box(position, "AS", (7, 1))).position, position)


def test_a_box_in_the_row_of_places_never_gives_a_wrong_board(board):
    position = board("9D 5C", "KD 7H", home=(0, 0, 0, 2))
    plain = detections_of(position)
    x, y = centre_of(plain, "2S")
    for step in (-2.6, -1.3, 1.3, 2.6):
        if np.linalg.norm(plain.centres - (x + step, y), axis=1).min() > 1.1:
            assert same_table(settled(with_a_box(position, "AS", (x + step, y)), position)[0], position)


def test_a_two_among_the_free_cells_is_asked_about_unless_it_shows_the_edges_of_a_stack(board):
    cards = detections_of(board("9D 5C/KD QD AH", "KC 2H"))
    cards = cards[cards.probabilities.argmax(1) != Card.parse("AH")]
    cards.corner_counts[cards.probabilities.argmax(1) == Card.parse("QD")] = 1
    reading = read_table(cards)
    assert reading.problems[0].text.startswith("I can't see the A♥, unless it is under the 2♥. Slide the 2♥ a little")
    assert read_table(cards, stacks=centre_of(cards, "2H")[None]).position.foundations == (0, 0, 2, 0)
    denied = read_table(cards, answers={(reading.doubt.detection, Role.HOME): False})
    assert (denied.position, denied.missing) == (None, [Card.parse("AH")])


def test_a_card_between_two_free_cells_is_asked_about_if_its_foundation_may_be_covered(board):
    cards = detections_of(board("9D 5C", "KC 4H KD", home=(2, 0, 3, 2)))
    reading = read_table(cards[cards.probabilities.argmax(1) != Card.parse("3H")])
    assert reading.problems[0].headline == "I can't see the 3♥, unless it is under the 4♥."


def test_a_blank_at_the_end_of_a_deals_short_column_is_the_missing_card():
    cards = detections_of(Position.deal(1))
    lacking = cards[cards.probabilities.argmax(1) != Card.parse("6S")]
    assert read_table(lacking).position == Position.deal(1)
    lacking.corner_counts[lacking.probabilities.argmax(1) == Card.parse("6D")] = 1
    assert read_table(lacking).position is None


def test_a_neat_two_apart_from_the_free_cells_is_a_foundation(board):
    position = board("9D 5C", "KC", home=(0, 0, 2, 0))
    assert settled(detections_of(position), position)[1] == []


def test_a_gap_in_an_unevenly_spread_table_names_no_card():
    cards = detections_of(Position.deal(1))
    lacking = cards[cards.probabilities.argmax(1) != Card.parse("4C")]
    assert read_table(lacking).position == Position.deal(1)
    is_last = lacking.probabilities.argmax(1) == Card.parse("TC")
    assert read_table(replace(lacking, centres=lacking.centres + np.outer(is_last, (0, 0.2)))).position is None


def test_two_cards_side_by_side_in_a_column_have_no_order():
    cards = detections_of(Position.deal(1))
    centres = cards.centres.copy()
    centres[cards.probabilities.argmax(1) == Card.parse("6S")] = centre_of(cards, "6D") + (-0.4, 0.02)
    assert read_table(replace(cards, centres=centres)).problems[0].cause == Cause.NO_ORDER


def test_an_eight_that_is_read_upside_down_makes_no_column_of_its_own(board):
    cards = detections_of(board("9S 8D 7C/", "KC"))
    is_eight = cards.probabilities.argmax(1) == Card.parse("8D")
    cards.centres[is_eight] -= (0.8, 1.16)
    cards.corner_counts[is_eight] = (0, 1)
    assert read_table(cards).problems[0].cause == Cause.NO_ORDER


def test_a_stray_does_not_stand_in_for_its_double_that_leaves_a_gap(board):
    cards = with_a_box(board("9D 5C 8S", "KD 7H", home=(1, 0, 4, 0)), "5C", (8, 1))
    is_real = (cards.probabilities.argmax(1) == Card.parse("5C")) & (cards.centres[:, 0] < 6)
    assert read_table(cards[~is_real]).problems[0].cause == Cause.GAP


@pytest.mark.parametrize("reading", [np.full(52, 1 / 52), 0.5 * np.eye(52)[Card.parse("8S")] + 0.5 / 52])
def test_what_has_no_room_in_its_column_is_not_the_missing_card(reading):
    cards = detections_of(Position.deal(1))
    is_lost = cards.probabilities.argmax(1) == Card.parse("8S")
    cards.centres[cards.probabilities.argmax(1) == Card.parse("9C")] = centre_of(cards, "8S")
    cards.centres[is_lost] = (centre_of(cards, "KD") + centre_of(cards, "2S")) / 2 + (0.2, 0)
    cards.probabilities[is_lost] = reading
    assert read_table(cards).position is None


def test_of_two_aces_the_one_that_lies_askew_and_shows_one_corner_is_the_box(board):
    position = board("9D 5C", "KD 7H", home=(0, 0, 2, 1))
    y = centre_of(detections_of(position), "KD")[1]
    cards = with_a_box(position, "AS", (6.2, y, 0.2))
    cards.corner_counts[-1] = (0, 1)
    assert read_table(cards, strict=False).strays == [len(cards) - 1]
