"""The pace and the quality that each reply sets."""

import cv2
import numpy as np
import pytest

from freecell_cam.app.web.pacing import Pacer
from freecell_cam.vision.observation import Mask, Need, Observation
from freecell_cam.vision.video.watcher import NO_NEED


@pytest.fixture(scope="module")
def table(tables):
    return cv2.imdecode(np.frombuffer(tables["before"]["jpeg"], np.uint8), cv2.IMREAD_COLOR)


def settled(table, need=NO_NEED, moving=False, seconds=10, finer_by=0):
    """Return the pace and the megabits a second that a page comes to, whose browser compresses `finer_by` less."""
    pacer, quality = Pacer(), 0.7
    for time in np.linspace(0, seconds, 8):
        size = len(cv2.imencode(".jpg", table, (cv2.IMWRITE_JPEG_QUALITY, round(quality * 100) + finer_by))[1])
        pace = pacer.after(Observation(time, moving=Mask(np.full((1, 1), moving))), need, quality, size)
        quality = pace.quality
    return pace, size * 8 / pace.latest / 1e6


@pytest.mark.parametrize("finer_by", [0, 10], ids=["Chromium", "iPhone"])
@pytest.mark.parametrize("need", [Need(), Need(search=True, fresh_start=True)])
def test_a_still_table_costs_under_3_megabits(table, need, finer_by):
    pace, megabits = settled(table, need, finer_by=finer_by)
    assert (megabits < 3, pace.soonest <= 0.1, pace.latest <= 1) == (True, True, True)


def test_a_moving_hand_is_sent_often_enough_for_a_wave_however_large_its_frames(table):
    noisy = cv2.add(table, np.random.default_rng(0).integers(0, 60, table.shape, np.uint8))
    assert [settled(picture, moving=True)[0].latest <= 0.1 for picture in (table, noisy)] == [True, True]


def test_a_doubt_about_cards_at_rest_gets_finer_frames_at_the_full_pace(table):
    unsure, moving = settled(table, Need(search=True), seconds=3)[0], settled(table, moving=True)[0]
    assert (unsure.quality > moving.quality + 0.2, unsure.latest <= 0.1) == (True, True)


def test_the_first_motion_restores_the_full_pace():
    pacer = Pacer()
    looks = [Observation(0), Observation(9), Observation(9.1, moving=Mask(np.ones((1, 1), bool))), Observation(9.2)]
    rates = [round(1 / pacer.after(look, Need(), 0.6, 100_000).latest) for look in looks]
    assert rates == [15, 3, 15, 15]
