import shutil
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from freecell_cam import Position
from freecell_cam.models.scenes import artwork
from freecell_cam.models.scenes.camera import project
from freecell_cam.models.scenes.decks import artwork_deck
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.hands import find_hands
from freecell_cam.vision.video.activity import SURELY_HAND
from freecell_cam.vision.video.watcher import Watcher
from simulation.film import RATE, film, frames
from simulation.marking import mark
from simulation.script import Script
from simulation.tables import Shot, Table
from simulation.webcam import Flaws, Mount, Sensor

needs_artwork = pytest.mark.skipif(
    not (artwork.SHEETS.exists() and shutil.which("rsvg-convert")), reason="the card artwork is not installed"
)
SIZE = (480, 270)


def filmed_moves(seed):
    """The script of two moves, its shot, and its frames without noise."""
    rng, deck = np.random.default_rng(seed), artwork_deck("lattmann")
    script = Script(rng, Table(rng, deck.height, deck.strip, sloppy=0.3, layout="any"), RATE)
    script.begin(Position.deal(seed + 1))
    script.play(1)
    script.play(1)
    shot = Shot.random(rng, deck, script.table.corners(9), SIZE)
    return script, shot, list(frames(rng, shot, script.actor.moments, RATE, Flaws(noise=0)))


@needs_artwork
def test_repainting_only_what_changed_gives_the_whole_picture():
    script, shot, pictures = filmed_moves(0)
    clean = replace(shot, optics=replace(shot.optics, noise=0))
    whole = clean.render(script.rng, script.table.placed(), shot.whole)
    assert (cv2.absdiff(pictures[0], whole) > 40).sum() > 500
    assert (cv2.absdiff(pictures[-1], whole) > 40).sum() < 20


@needs_artwork
@pytest.mark.parametrize("seed", range(4))
def test_the_hand_mask_touches_a_carried_card_and_is_empty_once_the_hand_has_gone(seed):
    script, shot, pictures = filmed_moves(seed)
    small = [cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for picture in pictures]
    touched = []
    for moment, picture in zip(script.actor.moments, small, strict=True):
        for card in moment.carried[-1:]:
            corners = np.array([(-0.5, -0.7), (0.5, -0.7), (0.5, 0.7), (-0.5, 0.7)]) + (card.x, card.y)
            outline = np.round(project(shot.view, corners) / 2).astype(int)
            on_card = cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.uint8), outline, 1) > 0
            touched.append(find_hands(picture, small[0])[on_card].max() > 0.5)
    assert np.mean(touched) > 0.9
    mask = find_hands(small[-1], small[0])
    assert (mask.shape, mask.dtype) == (small[0].shape[:2], np.float32)
    assert mask.max() < SURELY_HAND


@needs_artwork
def test_a_seed_gives_one_game_and_its_conditions_are_named():
    (script, first), (_, second) = (film(3, SIZE, ["sway", "dim room"]) for _ in range(2))
    assert "sway, dim room" in script.conditions
    assert np.array_equal(list(islice(first, 40)), list(islice(second, 40)))


@needs_artwork
def test_a_filmed_episode_gives_its_scripts_events_and_no_others():
    script, pictures = film(100_001, (1280, 720), [], "squashed columns")
    watcher, referee, events = Watcher(), Referee(), []
    for number, picture in enumerate(pictures):
        events += [event.fields() for event in referee.update(watcher.observe(picture, number / RATE, referee.need))]
    marks = mark(script.truth, events)
    assert (marks.missed, marks.extra) == ([], [])
    assert [event["rule"] for event in events if event.get("legal") is False] == script.rules_broken != []


@pytest.mark.parametrize(("flaws", "least", "most"), [(Flaws(), 0, 0), (Flaws(sway=True), 8, 10)])
def test_a_swaying_camera_moves_by_ten_pixels_and_half_a_degree(flaws, least, most):
    mount = Mount(np.random.default_rng(0), flaws, (1920, 1080), margin=0)
    poses = [mount.pose(time) for time in np.arange(0, 30, 0.1)]
    assert least <= max(abs(project(pose, np.array([960, 540])) - (960, 540)).max() for pose in poses) <= most
    assert least / 20 <= max(abs(np.degrees(pose[1, 0])) for pose in poses) <= most / 20


def test_the_sensor_wakes_tinted_and_its_noise_is_new_in_each_frame():
    flaws = Flaws(first_frames="tinted", light=0.5, noise=0, colour_noise=(6, 0, 0))
    sensor, grey = Sensor(np.random.default_rng(0), flaws, SIZE), np.full((*SIZE[::-1], 3), 160, np.uint8)
    first, *_, one, other = (sensor.expose(grey, dark=False).astype(float) for _ in range(8))
    assert np.ptp(first.mean((0, 1))) > 40
    assert np.allclose(other.mean((0, 1)), 80, atol=1)
    assert np.allclose((one - other).std((0, 1)), [6 * 2**0.5, 0, 0], atol=1.5)
