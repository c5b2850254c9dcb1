"""Jokers, boxes, stacks, large print and screenshots, in rendered pictures of decks that training never saw."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from freecell_cam import Card, Position
from freecell_cam.app.store.decks import load_decks, save_decks
from freecell_cam.app.study.photo import present_photo
from freecell_cam.models.glyphs import by_rank
from freecell_cam.models.scenes import distractors
from freecell_cam.models.scenes.camera import Optics, shift
from freecell_cam.models.scenes.canvas import Canvas, Placed
from freecell_cam.models.scenes.decks import WIDTH
from freecell_cam.models.scenes.large_print import large_print_deck
from freecell_cam.models.scenes.palettes import random_palette
from freecell_cam.referee.photo import PhotoTable
from freecell_cam.referee.reading.problems import Cause
from freecell_cam.vision.photo import look_at
from freecell_cam.vision.reader.memory import DeckMemory
from simulation.deals import Scene, deck_of
from simulation.marking import same_table
from simulation.tables import Table

pytestmark = pytest.mark.usefixtures("card_artwork")
SIZE = (1600, 1000)


def laid_out(position, deck):
    table = Table(np.random.default_rng(3), deck.height, deck.strip, sloppy=0)
    table.lay_out(position)
    return table


def pictured(table, deck, is_a_screenshot=False):
    rng, top = np.random.default_rng(1), np.full((*SIZE[::-1], 3), (60, 110, 40), np.uint8)
    canvas = Canvas(top, deck, shift(750, 330, 100), shadow=0.5)
    for placed in table.placed():
        canvas.lay(replace(placed, angle=0) if is_a_screenshot else placed)
    return canvas.picture() if is_a_screenshot else Optics.random(rng, SIZE, 12, 0).expose(rng, canvas.picture())


def with_a_joker(table, deck, column, depth):
    picture = distractors.joker(np.random.default_rng(2), round(deck.height * WIDTH), deck.corners)
    table.piles[column][depth] = replace(table.piles[column][depth], card=None, picture=picture)
    return pictured(table, deck)


@pytest.mark.parametrize("depth", [0, 3, 6])
def test_a_joker_stands_in_for_the_card_that_is_missing(run, tmp_path, depth):
    deck, deal = deck_of(), Position.deal(1)
    cv2.imwrite(str(tmp_path / "joker.png"), with_a_joker(laid_out(deal, deck), deck, 0, depth))
    result = run("read", tmp_path / "joker.png")
    assert (result.status, Position.parse(result.out)) == (0, deal)
    assert f"I take the joker in column 1 for the {deal.columns[0][depth].name}." in result.err
    assert sum(map(len, run("scan", tmp_path / "joker.png", "--json").records[0]["piles"])) == 51


def test_a_joker_that_is_left_in_a_deal_is_pointed_out():
    deck = deck_of()
    table = laid_out(Position.deal(1), deck)
    table.put(4, [0])
    assert PhotoTable(with_a_joker(table, deck, 4, -1)).problems[0].cause == Cause.JOKER


def test_a_joker_that_has_been_named_is_remembered_with_the_deck(board):
    deck, memory, lost = deck_of(), DeckMemory(), Card.parse("6S")
    image = with_a_joker(laid_out(Position.deal(1), deck), deck, 0, -1)
    indices = look_at(image, thorough=False).indices
    memory.learn(image, indices[indices.is_joker].points, lost, is_joker=True)
    save_decks(memory)
    later = board("9D 5C", "6S")
    image = with_a_joker(laid_out(later, deck), deck, 8, 0)
    assert PhotoTable(image).position is None
    assert same_table(PhotoTable(image, memory=load_decks()).position, later)


def test_the_small_ace_on_a_box_is_no_card_though_it_lies_in_the_row_of_foundations(board):
    deck, position = deck_of(), board("9D 5C", "KC", home=(0, 0, 0, 2))
    table = laid_out(position, deck)
    box = cv2.copyMakeBorder(deck.face(Card.parse("AS")), 90, 90, 60, 60, cv2.BORDER_CONSTANT, value=(40, 30, 160))
    table.strays.append(Placed(None, *table.starts[12], picture=cv2.resize(box, (WIDTH, round(deck.height * WIDTH)))))
    image = pictured(table, deck)
    assert Card.parse("AS") not in look_at(image, thorough=True).detections.probabilities.argmax(1)
    assert same_table(PhotoTable(image).position, position)


@pytest.mark.parametrize("aside", [0, 0.05])
def test_a_two_among_the_free_cells_is_asked_about_unless_an_edge_shows_under_it(board, aside):
    deck, position = deck_of(), board("9D 5C", "KC", home=(0, 0, 2, 0))
    table = laid_out(position, deck)
    x, y = table.starts[9]
    table.piles[14] = [Placed(int(Card.parse("AH")), x + aside, y), Placed(int(Card.parse("2H")), x, y)]
    photo = PhotoTable(pictured(table, deck))
    if not aside:
        assert present_photo("", photo).view.banner.text == "Is the 2♥ on its foundation?"
        photo.answer(None)
        assert photo.missing == [Card.parse("AH")]
        photo.undo()
        photo.answer(Card.parse("2H"))
    assert same_table(photo.position, position)


def test_a_photo_that_ends_just_beyond_the_columns_is_said_to_be_cut_off(board):
    deck = deck_of()
    image = pictured(laid_out(board("9D 5C", "KC KD", home=(2, 0, 3, 0)), deck), deck)
    problem = PhotoTable(np.ascontiguousarray(image[245:])).problems[0]
    assert (problem.cause, problem.side) == (Cause.CUT_OFF, "far")


def large_print(seed):
    rng = np.random.default_rng(seed)
    return large_print_deck(rng, by_rank("A J Q K"), random_palette(rng), held_out=True)


@pytest.mark.parametrize("seed", range(4))
def test_ranks_a_third_of_a_card_high_are_read(seed):
    assert PhotoTable(Scene(large_print(seed)).image).position == Position.deal(1)


def test_a_screenshots_owner_is_not_told_to_move_the_camera():
    deck = deck_of()
    table = laid_out(Position.deal(1), deck)
    table.piles = [[replace(each, x=table.starts[i, 0]) for each in pile] for i, pile in enumerate(table.piles)]
    photo, screenshot = (pictured(table, deck, is_a_screenshot)[:430] for is_a_screenshot in (False, True))
    assert "camera" in PhotoTable(photo).problems[0].text
    assert not any("camera" in problem.text for problem in PhotoTable(screenshot).problems)
