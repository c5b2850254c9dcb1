import shutil
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

pytest.importorskip("moderngl")
pytest.importorskip("pygltflib")
pytest.importorskip("scipy")

from freecell_cam import Card, Position
from freecell_cam.models.scenes.camera import project
from freecell_cam.models.scenes.decks import artwork_deck
from freecell_cam.models.scenes.solid.hand import Hand
from simulation.filming import plays, trials
from simulation.filming.filmer import film, instants_of
from simulation.filming.films import CardState, Film, Label
from simulation.filming.mount import Mount
from simulation.filming.player import Manner, Player
from simulation.filming.staging import RATE, plain_stage
from simulation.script import Script
from simulation.tables import Table

pytestmark = pytest.mark.usefixtures("opengl")


@pytest.fixture(scope="module")
def one_move(opengl):
    """The script of one move under a swaying camera, and its frames."""
    rng, deck = np.random.default_rng(0), artwork_deck("lattmann")
    table = Table(rng, deck.height, deck.strip, sloppy=0.3)
    player = Player(rng, table, RATE, Hand.random(rng), Manner(holds=("pinch",), rests=0, lingers=0, steadies=0))
    script = Script(rng, table, RATE, actor=player)
    script.begin(Position.deal(617))
    with player.reaching():
        player.go((0, 0))
    script.play(1)
    stage = replace(plain_stage(deck, player.hand, table.corners(9), (480, 360)), hardships=["sway"])
    return script, list(film(stage, instants_of(player, stage)))


def test_the_truth_follows_a_card_from_the_table_to_the_hand_and_back(one_move):
    script, frames = one_move
    step, truths = script.truth[-1], [truth for _, truth in frames]
    card = Card.parse(step["cards"][0])
    carrying = [truth for truth in truths if truth.is_carried[card]]
    assert 0 < step["landed"] - carrying[-1].time <= 1 / RATE
    assert all(truth.states[card] == CardState.HELD and truth.hands.any() for truth in carrying)
    assert any((truth.states == CardState.COVERED).any() and truth.hidden.max() == 1 for truth in truths)
    for truth in truths[0], truths[-1]:
        assert (truth.states == CardState.LYING).all()
        assert (truth.hands.shape, truth.hands.any()) == ((180, 240), False)
    (placed,) = [placed for placed in script.table.placed() if placed.card == card]
    middle = project(truths[-1].view, np.array([placed.x, placed.y]))
    assert np.allclose(truths[-1].corners[card].mean(0), middle, atol=1)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_a_film_is_read_as_it_was_written(one_move, tmp_path):
    script, frames = one_move
    label, path = Label(script.truth, "sway", RATE, 5.0), tmp_path / "films" / "move"
    assert not Film(path).exists
    Film(path).write(label, frames)
    assert Film(path).label == label
    for (picture, truth), (read, read_truth) in zip(frames, Film(path), strict=True):
        assert cv2.absdiff(picture, read).mean() < 5
        assert all(np.array_equal(value, vars(read_truth)[name]) for name, value in vars(truth).items())


@pytest.mark.parametrize(("seed", "least", "most"), [(0, 14, 60), (1, 9, 14)])
def test_a_seed_gives_one_game_with_fouls_and_its_cards_in_the_picture(seed, least, most):
    (label, frames), (again, same_frames) = (plays.game(seed, ["dim room"]) for _ in range(2))
    assert label == again
    assert "dim room" in label.conditions
    assert least <= label.rank_height <= most
    assert sum(bool(step.get("rule")) for step in label.steps) in (2, 3)
    ((picture, truth),), ((same, _),) = islice(frames, 1), islice(same_frames, 1)
    assert np.array_equal(picture, same)
    corners = truth.corners[truth.states != CardState.ABSENT]
    assert ((corners > 0) & (corners < picture.shape[1::-1])).all()


def test_cards_are_held_for_ten_seconds_in_each_hold_and_no_event_is_due():
    label, _ = trials.held(1, 4)
    assert {trial["hold"] for trial in label.trials} == {"slide", "pinch", "corner", "span"}
    assert [round(trial["leaves"] - trial["arrives"]) for trial in label.trials] == [10] * 4
    assert [step["event"] for step in label.steps] == ["position"]


@pytest.mark.parametrize(("sways", "least", "most"), [(False, 0, 0), (True, 8, 10)])
def test_a_swaying_camera_moves_by_ten_pixels_and_half_a_degree(sways, least, most):
    mount, middle = Mount(np.random.default_rng(0), (1920, 1080), sways, False, False), np.array([960, 540])
    poses = [mount.pose(time) for time in np.arange(0, 30, 0.1)]
    assert least <= max(abs(project(pose, middle + mount.margin) - middle).max() for pose in poses) <= most
    assert least / 20 <= max(abs(np.degrees(pose[1, 0])) for pose in poses) <= most / 20
