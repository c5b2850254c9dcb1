"""A hand that goes to and fro asks for a hint only if it is empty."""

from dataclasses import replace

import pytest

from freecell_cam import Card
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.video.waves import WaveDetector
from simulation.simulator import CLEAN, observations

FIVE = Card.parse("5H")


def swing(game, around):
    for stroke in range(8):
        game.actor.go((around[0] + (-1) ** stroke * 1.2, around[1]), 0.4)


def waves_in(game, unread=None):
    referee, count = Referee(), 0
    detector = WaveDetector(referee.is_hand_empty)
    for view in observations(game.script, CLEAN):
        if unread is not None and view.time > 2:
            view = replace(view, tracks=view.tracks[view.tracks.cards.probabilities[:, unread] < 0.5])
        referee.update(view)
        count += detector.update(view)
    return count


@pytest.mark.parametrize("unread", [None, Card.parse("9D")], ids=["all are read", "a buried card goes unread"])
def test_an_empty_hand_waves(sit, mid_game, unread):
    game = sit(mid_game)
    with game.actor.reaching():
        swing(game, (0, 0))
    game.script.pause(1)
    assert waves_in(game, unread) == 1


@pytest.mark.parametrize("around", [(0, 0), (-4.5, -1)], ids=["its place shows", "the arm passes over its place"])
def test_a_hand_that_holds_a_card_does_not_wave(sit, mid_game, around):
    game = sit(mid_game)
    with game.actor.reaching():
        game.actor.lift([FIVE])
        swing(game, around)
        game.actor.lay([FIVE], 0)
    game.script.pause(1)
    assert waves_in(game) == 0


def test_a_hand_does_not_wave_while_a_card_is_laid(sit, mid_game):
    game = sit(mid_game)
    with game.actor.reaching():
        for stroke in range(5):
            game.actor.go(((-1) ** stroke * 1.2, 0), 0.4)
            if stroke == 2:
                game.table.put(10, [placed.card for placed in game.table.take([FIVE])])
                game.actor.show()
    game.script.pause(1)
    assert waves_in(game) == 0


def test_a_wave_straight_after_a_move_is_answered_if_it_goes_on(sit, mid_game):
    game = sit(mid_game)
    with game.actor.reaching():
        game.actor.carry([FIVE], 10)
        swing(game, (0, 0))
    game.script.pause(1)
    assert waves_in(game) == 1
