"""Each piece of advice comes when its cause is there, and not otherwise."""

from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Card, Position
from freecell_cam.referee.reading.problems import Cause, Problem
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.conditions import Conditions
from freecell_cam.vision.observation import Mask
from freecell_cam.vision.plane import Plane
from simulation.simulator import CELLS, CLEAN, GRID, observations

GOOD = Conditions((1920, 1080), brightness=200, rank_height=14, tilt=20, blur=3)
FRAMED = Plane(np.array([[1 / 130, 0, -7.4], [0, 1 / 130, -2.8], [0, 0, 1]]))
SHIFTED = Plane(FRAMED.matrix + [[0, 0, 3.2], [0, 0, 0], [0, 0, 0]])
FAULTS = {
    Cause.DARK: {"conditions": replace(GOOD, brightness=40)},
    Cause.BRIGHT: {"conditions": replace(GOOD, brightness=255, is_overexposed=True)},
    Cause.BLURRED: {"conditions": replace(GOOD, blur=8)},
    Cause.COARSE: {"conditions": replace(GOOD, size=(640, 480), rank_height=6)},
    Cause.LOW_CAMERA: {"conditions": replace(GOOD, tilt=72, rank_height=7)},
    Cause.SMALL_CARDS: {"conditions": replace(GOOD, rank_height=7)},
    Cause.GLARE: {"conditions": replace(GOOD, glare=(1.0, 1.0))},
    Cause.CUT_OFF: {"plane": SHIFTED},
}


def problem_of(game, change=lambda seen: seen, referee=None, **fields):
    referee = referee or Referee()
    for seen in observations(game.script, CLEAN):
        referee.update(change(replace(seen, **{"conditions": GOOD, "plane": FRAMED} | fields)))
    return referee.report().problem


def without(game, word, from_the_start=False):
    game.table.take([Card.parse(word)])
    if from_the_start:
        game.actor.moments.clear()
    game.actor.show()
    game.script.pause(3)
    return game


@pytest.mark.parametrize("cause", FAULTS)
@pytest.mark.parametrize("from_the_start", [False, True])
def test_a_fault_of_the_picture_is_told_when_cards_are_missing(sit, cause, from_the_start):
    problem = problem_of(without(sit(Position.deal(1)), "6H", from_the_start), **FAULTS[cause])
    assert (problem.because or problem).cause == cause
    assert "6♥" in problem.headline or (cause in (Cause.CUT_OFF, Cause.COARSE) and not from_the_start)


def test_no_game_starts_under_a_camera_that_is_far_too_low(sit):
    referee = Referee()
    problem = problem_of(sit(Position.deal(1)), referee=referee, **FAULTS[Cause.LOW_CAMERA])
    assert (referee.game, problem.cause) == (None, Cause.LOW_CAMERA)


@pytest.mark.parametrize("cause", [cause for cause in FAULTS if cause != Cause.LOW_CAMERA])
def test_no_advice_is_given_while_every_card_is_read(sit, cause):
    problem = problem_of(sit(Position.deal(1)), **FAULTS[cause])
    assert problem is None or problem.cause == Cause.NO_ROOM


def test_in_a_good_picture_the_missing_card_is_named_and_nothing_is_blamed(sit):
    before, in_play = (problem_of(without(sit(Position.deal(1)), "6H", start)) for start in (True, False))
    assert before.headline == "I have read 51 of 52 cards, and can't see the 6♥."
    assert in_play.headline == "I can't see the 6♥."


def test_a_low_camera_is_told_how_high_to_go(sit):
    problem = problem_of(without(sit(Position.deal(1)), "6H"), **FAULTS[Cause.LOW_CAMERA])
    assert problem.remedy == "The camera is too low. Raise it to about 70 cm above the table, or more."


def test_a_low_camera_that_is_far_off_is_not_sent_further(sit):
    far = Plane(np.diag([2, 2, 1]) @ FRAMED.matrix)
    problem = problem_of(without(sit(Position.deal(1)), "6H"), plane=far, **FAULTS[Cause.LOW_CAMERA])
    assert problem.because.cause == Cause.SMALL_CARDS


def test_cards_that_have_left_the_picture_whole_are_told_of(sit, mid_game):
    game = sit(mid_game)
    game.script.pause(3)

    def panned(seen):
        ys = seen.tracks.cards.centres[:, 1]
        plane = Plane(FRAMED.matrix + [[0, 0, 0], [0, 0, ys.min() + 3.55], [0, 0, 0]])
        return replace(seen, tracks=seen.tracks[ys > ys.min() + 0.8], plane=plane) if seen.time > 2 else seen

    problem = problem_of(game, panned)
    assert (problem.cause, problem.side) == (Cause.CUT_OFF, "far")


@pytest.mark.parametrize(("rows", "cause"), [(1080, None), (760, Cause.NO_ROOM)])
def test_a_column_near_the_edge_is_told_of(sit, rows, cause):
    problem = problem_of(sit(Position.deal(1)), conditions=replace(GOOD, size=(1920, rows)))
    assert (problem and problem.cause) == cause


@pytest.mark.parametrize(("seconds", "cause"), [(1, None), (3, Cause.SHAKING)])
def test_a_camera_that_keeps_shaking_is_told_of(sit, seconds, cause):
    game, everywhere = sit(Position.deal(1)), Mask(np.ones((1, 1), bool))
    game.script.pause(seconds)

    def shaken(seen):
        return replace(seen, moving=everywhere, tracks=seen.tracks[seen.tracks.ids < 0]) if seen.time > 2 else seen

    problem = problem_of(game, shaken)
    assert (problem and problem.cause) == cause


@pytest.mark.parametrize("has_moved", [False, True])
def test_a_hand_is_asked_to_lift_only_if_it_holds_up_a_verdict(sit, mid_game, has_moved):
    game = sit(mid_game)
    game.actor.go(game.table.starts[1] + (0, 1.7))
    if has_moved:
        game.table.put(1, [placed.card for placed in game.table.take([Card.parse("5H")])])
        game.actor.show()
    game.actor.wait(3.5)
    x, y = GRID.to_pixels(game.table.starts[1] + (0, 0.6)).round().astype(int)
    arm = np.zeros(CELLS, bool)  # It is found over column 2, though the close look shows no finger on a card.
    arm[y:, x - 2 : x + 3] = True
    problem = problem_of(game, lambda seen: replace(seen, hand=Mask(arm, GRID)) if seen.hand else seen, plane=None)
    assert (problem and problem.cause) == (Cause.HAND_IN_THE_WAY if has_moved else None)


def test_one_card_that_lies_in_no_place_is_named(sit, board):
    game = sit(board("9D 8S/4D 3C", "KC KD KH KS"))
    game.table.starts[12] = (-7.5, -4.5)
    game.carry("8S", 12, pause=3)
    assert problem_of(game).headline == "I see the 8♠ where no move could take it."


def test_cards_that_lie_as_in_no_game_are_told_of(sit, mid_game):
    game = sit(mid_game)
    for word, pile in (("5H", 8), ("7D", 9)):
        game.table.put(pile, [placed.card for placed in game.table.take([Card.parse(word)])])
    game.actor.show()
    game.script.pause(3)
    assert problem_of(game).cause == Cause.NO_GAME


@pytest.mark.parametrize("is_decided", [False, True])
def test_a_cleared_table_gives_no_move_and_keeps_no_labels(sit, board, mid_game, is_decided):
    game = sit(board("KS QS/KH", home=(13, 13, 12, 11)) if is_decided else mid_game)
    game.follow()
    assert not game.referee.report().cleared
    game.table.piles = [[] for _ in range(16)]
    game.actor.show()
    game.script.pause(3)
    assert game.follow() == ["position"]
    assert (game.referee.report().cleared, game.referee.report().marks) == (True, ())


@pytest.mark.parametrize("cause", Cause)
def test_every_cause_has_a_headline_and_a_remedy(cause):
    problem = Problem(cause, (Card.parse("7H"), Card.parse("7D")), place="3", number=4, side="left")
    assert problem.headline.endswith(".")
    assert problem.remedy.endswith(".")
    assert "{" not in problem.text
