from itertools import pairwise

import numpy as np
import pytest

pytest.importorskip("pygltflib")
pytest.importorskip("scipy")

from freecell_cam import Position
from freecell_cam.models.scenes.solid.geometry import CARD_WIDTH
from freecell_cam.models.scenes.solid.hand import Hand
from simulation.episodes import KINDS, play_episode
from simulation.filming.player import Manner, Player
from simulation.filming.resting import gaps
from simulation.script import Script
from simulation.tables import Table

RATE = 20


def new_script(seed, **manner):
    rng = np.random.default_rng(seed)
    table = Table(rng, 1.45, 0.3, sloppy=0.4)
    player = Player(rng, table, RATE, Hand.random(rng), Manner(**manner))
    return Script(rng, table, RATE, np.zeros((3, 2, 3), np.uint8), player), player


def places_at(player, number):
    """Each card's place in that frame, whether it lies or is held, and the cards that are held."""
    arm = player.motions[0].arm(number / RATE)
    x, y, _ = arm.at / CARD_WIDTH
    held = [(placed.card, (placed.x + x, placed.y - y)) for placed in arm.held]
    return [(placed.card, (placed.x, placed.y)) for placed in player.moments[number].resting] + held, arm.held


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)))
def test_no_card_is_doubled_or_jumps_as_it_is_taken_or_let_go(seed, kind):
    script, player = new_script(seed, fumbles=0.3, steadies=0.5)
    play_episode(script, kind)
    frames = [places_at(player, number) for number in range(len(player.moments))]
    assert any(held for _, held in frames)
    for (before, was_held), (after, is_held) in pairwise(frames):
        assert len(dict(after)) == len(after)
        changed = {placed.card for placed in was_held} ^ {placed.card for placed in is_held}
        for card in changed & dict(before).keys() & dict(after).keys():
            assert np.hypot(*np.subtract(dict(before)[card], dict(after)[card])) < 0.4


@pytest.mark.parametrize("fumbles", [0, 1])
def test_a_move_has_landed_when_it_is_let_go_and_the_hand_then_rests_clear_of_the_cards(fumbles):
    script, player = new_script(1, rests=1, lingers=0, fumbles=fumbles)
    script.begin(Position.deal(617))
    for _ in range(4):
        script.play(1)
        step, motion = script.truth[-1], player.motions[0]
        assert motion.arm(step["landed"] - 0.01).held
        assert not motion.arm(step["landed"] + 0.01).held
        resting = player.hand.mesh(motion.arm(step["clear"])).points
        assert resting[:, 2].min() < 3
        assert 2 < gaps(resting, player.now.resting, script.table.height).min() < 75
    assert len(player.motions[0].loads) > 4


def test_a_resting_hand_never_keeps_quite_still():
    script, player = new_script(2, rests=1, lingers=0)
    script.begin(Position.deal(617))
    script.play(1)
    joints = np.array([player.hand.joints(player.motions[0].arm(player.time + wait))[:-1] for wait in range(6)])
    assert 0.5 < np.ptp(joints, axis=0).max(1).min() <= np.ptp(joints, axis=0).max() < 15
