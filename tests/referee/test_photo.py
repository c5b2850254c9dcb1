"""A player who answers truly gets the right board from a photo, whichever card the reader has lost."""

from copy import copy
from dataclasses import replace

import cv2
import numpy as np
import pytest

from freecell_cam import Card, Rules
from freecell_cam.app.study.photo import present_photo
from freecell_cam.referee import photo
from freecell_cam.referee.photo import PhotoTable
from freecell_cam.referee.reading.problems import Cause
from freecell_cam.vision.conditions import Conditions
from freecell_cam.vision.photo import look_at, turned_looks


class Photo:
    """A sample that is read once, and whose detections are then spoiled in different ways."""

    def __init__(self, path):
        self.image = cv2.imread(str(path))
        self.look = look_at(self.image, thorough=False)
        whole = self.table(self.look.detections)
        self.position = whole.position
        self.marks = {mark.card: mark for mark in whole.report().marks}

    def table(self, detections, turned=()):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(photo, "look_at", lambda *_: replace(self.look, detections=detections))
            patch.setattr(photo, "turned_looks", lambda *_: (replace(self.look, detections=each) for each in turned))
            patch.setattr(photo, "measure", lambda *_: Conditions())
            return PhotoTable(self.image)

    def without(self, *cards):
        return self.table(self.lacking(*cards))

    def lacking(self, *cards):
        found = self.look.detections
        return found[np.delete(np.arange(len(found)), [self.marks[card].track_id for card in cards])]

    def misreading(self, card, readings):
        probabilities = self.look.detections.probabilities.copy()
        probabilities[self.marks[card].track_id] = [readings.get(name, 1e-6) for name in range(52)]
        return self.table(replace(self.look.detections, probabilities=probabilities))

    def answer_truly(self, table):
        """The player goes by the words of each question, and by the ring only where it names no neighbour."""
        asked = 0
        while question := table.question():
            spot = question.spot
            if spot.relation in ("on", "behind"):
                pile = self.position.pile(self.position.place_of(spot.landmark))
                depth = pile.index(spot.landmark) + (1 if spot.relation == "on" else -1) if pile[1:] else -1
                there = pile[depth] if 0 <= depth < len(pile) else None
            else:
                there = min(self.marks, key=lambda card: np.linalg.norm(self.marks[card].centre - spot.at))
            table.answer(there if there in question.cards or question.is_open else None)
            asked += 1
        return asked


@pytest.fixture(scope="module")
def even_deal(samples):
    return Photo(samples / "rendered-deal.jpg")


@pytest.fixture(scope="module")
def deal(even_deal):
    """The same deal with one wide step in its last column, so that a gap does not show where a lost card lies."""
    deal, found = copy(even_deal), even_deal.look.detections
    under, last = (deal.marks[card] for card in deal.position.columns[7][-2:])
    shift = np.outer(np.arange(len(found)) == last.track_id, (last.centre - under.centre) * 0.6)
    deal.look = replace(deal.look, detections=replace(found, centres=found.centres + shift))
    return deal


@pytest.fixture(scope="module")
def mid_game(samples):
    return Photo(samples / "rendered-mid-game.jpg")


@pytest.mark.parametrize("depth", range(1, 7))
def test_the_one_card_that_the_deck_lacks_is_the_one_in_the_gap(even_deal, depth):
    card = even_deal.position.columns[2][depth]
    table = even_deal.without(card)
    assert table.position == even_deal.position
    told = present_photo("", table).solution[0].banner.detail
    assert told.startswith(f"I take the unread card in column 3 for the {card.name}.")


@pytest.mark.parametrize("depth", range(6))
def test_one_question_places_a_lost_card_under_others(deal, depth):
    table = deal.without(deal.position.columns[2][depth])
    assert (deal.answer_truly(table), table.position) == (1, deal.position)


def test_the_question_names_both_cards_and_the_board_is_shown_before_the_hint(deal):
    under, card = deal.position.columns[3][:2]
    table = deal.without(card)
    asking = present_photo("", table).view
    assert asking.banner.text == f"Is the card on the {under.name} the {card.name}?"
    assert asking.scene.rings[0] == pytest.approx(deal.look.detections.index_xy[deal.marks[card].track_id], abs=0.12)
    table.answer(card)
    check = present_photo("", table).check
    assert check.banner.detail == f"The {card.name} is on the {under.name}, in column 4."
    assert check.diagram.moving == (str(card),)


def test_several_lost_cards_are_placed_even_if_two_are_neighbours(deal):
    columns = deal.position.columns
    table = deal.without(columns[0][2], columns[0][3], columns[5][0], columns[6][4])
    assert (deal.answer_truly(table), table.position) == (4, deal.position)


@pytest.mark.parametrize("miss", [(0, 0), (-0.6, 0), (0.6, 0), (0, -0.7), (0, 0.7)])
def test_a_tap_that_misses_places_no_card_by_itself(deal, miss):
    card = deal.position.columns[4][2]
    table = deal.without(card)
    table.point_at(tuple(deal.marks[card].centre + miss), card)
    assert table.position is None
    deal.answer_truly(table)
    assert table.position == deal.position


def test_naming_a_neighbour_as_the_lost_card_only_brings_the_question_back(deal):
    card, neighbour = deal.position.columns[4][2:4]
    table = deal.without(card)
    table.correct(next(mark.track_id for mark in table.report().marks if mark.card == neighbour), card)
    assert (deal.answer_truly(table), table.position) == (1, deal.position)


def test_a_lost_card_in_a_free_cell_is_placed_by_pointing(mid_game):
    card = next(card for card in mid_game.position.cells if card)
    table = mid_game.without(card)
    mid_game.answer_truly(table)
    assert present_photo("", table).view.banner.text == f"Where is the {card.name}?"
    table.point_at(tuple(mid_game.marks[card].centre), card)
    mid_game.answer_truly(table)
    assert (table.position.columns, card in table.position.cells) == (mid_game.position.columns, True)


def test_a_card_that_is_read_as_another_is_asked_about(deal):
    card, other = deal.position.columns[1][3], deal.position.columns[6][1]
    table = deal.misreading(card, {other: 1})
    assert 0 < deal.answer_truly(table) <= 2
    assert table.position == deal.position


def test_undo_takes_back_one_answer_at_a_time(deal):
    card = deal.position.columns[3][1]
    table = deal.without(card)
    first = table.question()
    table.answer(None)
    assert table.question() != first
    table.undo()
    table.answer(card)
    table.undo()
    assert (table.question(), table.position, table.can_undo) == (first, None, False)
    with pytest.raises(ValueError, match="no correction"):
        table.undo()


def test_a_card_that_was_called_no_card_can_be_named_again(deal):
    card = deal.position.columns[0][3]
    table, track_id = deal.table(deal.look.detections), deal.marks[card].track_id
    table.correct(track_id, None)
    assert table.position is None
    table.correct(track_id, card)
    assert (table.position, present_photo("", table).check) == (deal.position, None)


def test_new_rules_give_a_new_solution(deal):
    table = deal.table(deal.look.detections)
    table.set_rules(Rules(cells=3))
    assert {len(slide.diagram.cells) for slide in present_photo("", table).solution} == {3}


def test_the_banner_and_the_counter_agree_when_lone_cards_pass_for_foundations(deal):
    shown = {Card.parse(word) for word in ("KC", "KH", "KS", "2D")}
    view = present_photo("", deal.without(*(set(deal.marks) - shown))).view
    assert (view.banner.text, view.counted) == ("I have read 4 of 52 cards.", 4)


def test_a_photo_that_ends_between_two_columns_is_said_to_be_cut_off(deal):
    xs = [deal.look.plane.to_pixels(deal.marks[column[3]].centre)[0] for column in deal.position.columns[4:6]]
    table = PhotoTable(np.ascontiguousarray(deal.image[:, : int(np.mean(xs))]))
    assert (table.problems[0].cause, table.problems[0].side, table.question()) == (Cause.CUT_OFF, "right", None)


def test_a_refused_photo_is_settled_only_by_turned_looks_that_agree(deal):
    found = deal.look.detections
    one, other = (deal.marks[card].track_id for card in deal.position.columns[2][:2])
    lacking, order = found[np.delete(np.arange(len(found)), one)], np.arange(len(found))
    order[[one, other]] = other, one
    swapped = replace(found, probabilities=found.probabilities[order])
    assert deal.table(lacking, [found, lacking, found]).position == deal.position
    assert deal.table(lacking, [found, lacking, lacking]).position is None
    assert deal.table(lacking, [found, found, swapped]).position is None


def test_a_turned_look_gives_its_places_in_the_pictures_own_pixels(deal):
    card, upright = deal.position.columns[2][0], deal.look
    wanted = upright.plane.to_pixels(upright.detections.index_xy[deal.marks[card].track_id])
    for look in turned_looks(deal.image):
        there = look.detections.index_xy[look.detections.probabilities[:, card].argmax()]
        assert look.plane.to_pixels(there) == pytest.approx(wanted, abs=2)


def test_a_first_look_that_may_be_upside_down_is_not_trusted(deal, monkeypatch):
    cards = deal.look.detections
    cards = replace(cards, centres=-cards.centres, index_xy=-cards.index_xy, corner_counts=cards.corner_counts[:, ::-1])
    turned = replace(deal.look, detections=cards)
    monkeypatch.setattr(photo, "look_at", lambda image, thorough, memory: deal.look if thorough else turned)
    assert PhotoTable(deal.image).position == deal.position
