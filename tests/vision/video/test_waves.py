"""The wave detector, on simulated observations and on one rendered wave."""

from dataclasses import replace

import numpy as np
import pytest

from freecell_cam.vision.detections import Detections
from freecell_cam.vision.observation import Mask, Observation, Tracks
from freecell_cam.vision.plane import TO_CENTRE
from freecell_cam.vision.video.watcher import Watcher
from freecell_cam.vision.video.waves import WaveDetector
from simulation.waving import Wave, wave_observations

PLACES = np.array([((number % 8 - 3.5) * 1.25, number // 8 * 0.3) for number in range(52)])
CARDS = Detections(PLACES, np.eye(52), np.ones(52), np.tile((1, 0), (52, 1)), PLACES - TO_CENTRE)
TABLE = Observation(0, Tracks(np.arange(52), CARDS))


def wave_times(*films, is_empty=lambda *_: True):
    detector = WaveDetector(is_empty)
    return [seen.time for film in films for seen in film if detector.update(seen)]


def filmed(wave, rate=10, table=TABLE):
    return [table, *wave_observations(table, wave, rate)]


@pytest.mark.parametrize("rate", [5, 10, 30])
@pytest.mark.parametrize(
    "wave",
    [
        Wave(strokes=4),
        Wave(strokes=4, width=5, stroke_seconds=0.6, joint="shoulder", first_way=-1),
        Wave(strokes=4, width=1.6, stroke_seconds=0.4, joint="wrist", slant=0.4, wait=1),
        Wave(strokes=20, unevenness=0.12),
    ],
    ids=["plain", "wide and slow", "small, from a resting left wrist", "long and uneven"],
)
def test_a_wave_is_reported_once_and_within_a_second_of_its_fourth_stroke(wave, rate):
    (time,) = wave_times(filmed(wave, rate))
    assert wave.turn_times[3] < time < wave.turn_times[4] + 1


@pytest.mark.parametrize(
    "gesture",
    [
        Wave(strokes=3),
        Wave(strokes=8, width=0.4, stroke_seconds=0.2),
        Wave(strokes=8, stroke_seconds=1.2),
        Wave(strokes=8, slant=1.5),
        Wave(strokes=8, centre=(11, 0)),
    ],
    ids=["three strokes", "squaring a pile", "hovering", "along a column", "beside the cards"],
)
def test_other_movements_are_no_wave(gesture):
    assert wave_times(filmed(gesture)) == []


def test_a_hand_that_stops_at_each_end_is_no_wave():
    film, wave = filmed(Wave(strokes=6, stroke_seconds=0.25), rate=20), Wave(strokes=6, stroke_seconds=0.25)
    halting = [seen for seen in film for _ in range(11 if np.isclose(seen.time, wave.turn_times).any() else 1)]
    assert len(wave_times(film)) == 1
    assert wave_times([replace(seen, time=number / 20) for number, seen in enumerate(halting)]) == []


def test_a_second_wave_counts_after_the_hand_was_withdrawn():
    first = filmed(Wave())
    assert len(wave_times(first, filmed(Wave(), table=first[-1]))) == 2


def test_a_second_wave_counts_after_the_hand_has_rested_over_the_cards():
    wave = Wave(strokes=4, wait=0.5)
    staying = [seen for seen in filmed(wave) if 0.5 < seen.time < wave.turn_times[-1] + 0.45]
    again = [replace(seen, time=seen.time + len(staying) / 10) for seen in staying]
    assert len(wave_times([TABLE], staying, again)) == 2


def test_a_new_source_whose_clock_starts_again_is_watched_too():
    assert len(wave_times(filmed(Wave()), filmed(Wave()))) == 2


@pytest.mark.parametrize("answer", [False, None])
def test_a_hand_that_is_not_known_to_be_empty_does_not_wave(answer):
    assert wave_times(filmed(Wave(strokes=10)), is_empty=lambda *_: answer) == []


def test_a_hand_that_pushes_and_pulls_along_its_arm_does_not_wave():
    still = filmed(Wave(slant=-0.9, wait=1))[8]
    pushed = [np.roll(still.hand.cells, (5 * way, 6 * way), (0, 1)) for way in [0, 1, 2, 1] * 4]
    masks = [replace(still.hand, cells=cells) for cells in pushed]
    assert wave_times([replace(TABLE, time=n / 8, hand=mask, moving=mask) for n, mask in enumerate(masks)]) == []


def test_a_wave_is_seen_while_the_other_hand_lies_further_forward():
    film = filmed(Wave())[1:]
    other = np.zeros_like(film[0].hand.cells)
    other[60:, 40:46] = True
    assert (
        len(wave_times([replace(seen, hand=replace(seen.hand, cells=seen.hand.cells | other)) for seen in film])) == 1
    )


def test_a_swinging_shadow_is_no_wave():
    assert wave_times([replace(seen, hand=Mask()) for seen in filmed(Wave(strokes=10))]) == []


def test_the_watcher_sees_enough_of_a_rendered_wave(wave_frames):
    watcher = Watcher()
    film = [watcher.observe(frame, number / 10) for number, frame in enumerate(wave_frames)]
    assert len(wave_times(film)) == 1
