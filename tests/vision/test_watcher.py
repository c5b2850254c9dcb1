from itertools import islice

import cv2
import numpy as np
import pytest

from freecell_cam.app.sources.video_file import VideoFile
from freecell_cam.vision.reader import networks
from freecell_cam.vision.video.watcher import Watcher


@pytest.fixture(scope="module")
def frames(samples):
    return [frame.pixels for frame in islice(VideoFile(str(samples / "rendered-game.mp4")), 48)]


def test_a_still_table_is_read_once_even_if_the_lamp_flickers(frames, monkeypatch):
    watcher = Watcher()
    assert len(watcher.observe(frames[0], 0).detections) == 52
    monkeypatch.setattr(networks, "find", lambda *_: pytest.fail("it read again"))
    for number in range(1, 20):
        seen = watcher.observe(np.uint8(frames[number] * (0.75 + 0.2 * (number % 2))), number / 10)
        assert (len(seen.detections), len(seen.busy)) == (52, 0)


def test_an_arm_that_lies_quite_still_is_busy_and_leaves_no_ghost(frames):
    watcher = Watcher()
    busy = [len(watcher.observe(frames[0 if n in range(10) or n > 100 else 47], n / 10).busy) for n in range(110)]
    assert min(busy[10:50]) > 20
    assert busy[9] == busy[109] == 0


def test_black_frames_hide_everything_and_change_nothing(frames):
    watcher = Watcher()
    plane = watcher.observe(frames[0], 0).plane
    assert len(watcher.observe(frames[0] * 0, 1).detections) == 0
    seen = watcher.observe(frames[1], 2)
    assert (len(seen.detections), seen.plane) == (52, plane)


def trembling(frame, number):
    shift = np.array([[1, 0, 3 * np.sin(number)], [0, 1, 2 * np.sin(1.7 * number)]])
    return cv2.warpAffine(frame, shift, frame.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def banded(frame, number):
    return np.uint8(frame * (0.9 + 0.09 * np.sin(np.linspace(0, 18, len(frame)) + 2 * number))[:, None, None])


@pytest.mark.parametrize("turn", [np.asarray, np.rot90])
@pytest.mark.parametrize("spoil", [trembling, banded])
def test_tremor_and_bands_are_no_change(frames, spoil, turn):
    watcher = Watcher()
    seen = [watcher.observe(np.ascontiguousarray(turn(spoil(frames[n], n))), n / 10) for n in range(8)]
    assert min(len(view.detections) for view in seen) >= 50
    assert max(len(view.busy) for view in seen) < 30  # specks; an arm is hundreds


def test_a_knock_is_got_over_while_a_hand_fidgets_at_the_edge(frames):
    cloth = np.uint8(frames[0] * (0.8 + 0.2 * np.sin(np.arange(1920) / 6))[:, None])
    watcher = Watcher()
    for number in range(20):
        frame = np.roll(cloth, 19 * (number >= 5), axis=1)
        frame[900:, : 100 + 12 * (number % 2)] = (150, 180, 240)
        seen = watcher.observe(frame, number / 10)
    assert len(seen.detections) >= 50
    assert len(seen.busy) < 100
