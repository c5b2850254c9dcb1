"""`scan`, `read` and `Referee`, as another program uses them."""

import os
import subprocess
import sys
import threading
from contextlib import closing

import cv2
import numpy as np
import pytest
from PIL import Image, ImageFile

from freecell_cam import Card, Position, Referee, Rules, SeenCard, read, scan
from freecell_cam.app.sources.video_file import VideoFile
from freecell_cam.referee.announcements import fields_of
from freecell_cam.vision.piles import is_whole_deck


@pytest.fixture(scope="module")
def photo(samples):
    return cv2.imread(str(samples / "rendered-deal.jpg"))


@pytest.fixture(scope="module")
def dealt(samples):
    return Position.parse((samples / "rendered-deal.txt").read_text())


def watching(photo):
    referee = Referee()
    events = [event for tenth in range(15) for event in referee.see(photo, tenth / 10)]
    return referee, events


def test_importing_the_package_loads_neither_opencv_nor_the_networks():
    code = "import sys, freecell_cam; print(*sorted({'cv2', 'onnxruntime', 'numba'} & set(sys.modules)), end='none')"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "none"


def test_scan_gives_what_the_command_gives_for_a_path_or_an_array(run, samples, photo, dealt):
    piles = scan(samples / "rendered-deal.jpg")
    assert tuple(tuple(seen.card for seen in pile) for pile in piles) == dealt.columns
    listed = run("scan", samples / "rendered-deal.jpg", "--json").records[0]["piles"][2][1]
    seen = piles[2][1]
    assert (listed["card"], listed["x"], listed["y"]) == (seen.name, *seen.index)
    assert listed["corners"] == list(map(list, seen.corners))
    upside_down = scan(photo[::-1, ::-1])  # Its strides are negative, which OpenCV refuses.
    assert {tuple(seen.card for seen in pile) for pile in upside_down} == set(dealt.columns)


def test_the_corners_lie_on_the_edges_of_a_card_that_is_turned(photo):
    turned = cv2.warpAffine(
        photo, cv2.getRotationMatrix2D(np.divide(photo.shape[1::-1], 2), 15, 0.75), photo.shape[1::-1]
    )
    paper = cv2.cvtColor(turned, cv2.COLOR_BGR2GRAY)
    for seen in (pile[-1] for pile in scan(turned)):
        corners = np.array(seen.corners, np.float32)
        assert cv2.pointPolygonTest(corners, seen.index, False) > 0
        middle, near_edge = corners.mean(0), corners[2:].mean(0)
        inside, outside = (
            paper[tuple((middle + (near_edge - middle) * share).astype(int)[::-1])] for share in (0.92, 1.12)
        )
        assert inside > 1.1 * outside


def test_a_covered_suit_gives_a_name_but_no_card():
    assert (SeenCard("7r", 0.9, (0, 0), ()).card, SeenCard("7D", 0.9, (0, 0), ()).card) == (None, Card.parse("7D"))


def test_a_quick_look_is_enough_only_if_it_accounts_for_every_card(dealt):
    def is_whole(piles, confidence=1.0):
        return is_whole_deck([[SeenCard(str(card), confidence, (0, 0), ()) for card in pile] for pile in piles])

    ace, two = Card.parse("AS"), Card.parse("2S")
    others = [[card for card in column if card not in (ace, two)] for column in dealt.columns]
    assert (is_whole(dealt.columns), is_whole([*others, [two]])) == (True, True)
    assert not any(map(is_whole, (others, [*others, [ace]], [*dealt.columns, [ace]], dealt.columns[:7], [])))
    assert not is_whole(dealt.columns, confidence=0.9)


def test_read_gives_a_position_or_the_problems(photo, dealt):
    assert (read(photo).position, read(photo).problems) == (dealt, ())
    assert read(photo, Rules(cells=2)).position.free_cells == 2
    half = read(photo[:, : photo.shape[1] // 2])
    assert (half.position, half.problems[0][-1]) == (None, ".")


@pytest.mark.parametrize("call", [scan, read, Referee().see, Referee().annotate])
@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (np.zeros((90, 160), np.uint8), "grey"),
        (np.zeros((90, 160, 4), np.uint8), "shape"),
        (np.zeros((90, 160, 3)), "floating-point"),
        (np.zeros((0, 160, 3), np.uint8), "empty"),
        (np.broadcast_to(np.uint8(0), (40_000, 40_000, 3)), "too large"),
        (np.zeros((2, 900, 3), np.uint8), "narrow"),
        (None, "None"),
        ([[0]], "list"),
    ],
)
def test_a_wrong_picture_gets_an_error_that_names_the_cause(call, image, cause):
    with pytest.raises(ValueError, match=cause):
        call(image)


def test_other_wrong_arguments_get_such_an_error_too(photo, tmp_path):
    referee = Referee()
    referee.see(photo, 5)
    for call, cause in (
        (lambda: scan(tmp_path / "none.jpg"), "no such file"),
        (lambda: read(photo, 4), "Rules"),
        (lambda: Referee("standard"), "Rules"),
        (lambda: referee.see(photo, 4), "go back"),
        (lambda: referee.see(photo, float("nan")), "number of seconds"),
        (lambda: referee.annotate(photo[:100]), "another size"),
    ):
        with pytest.raises(ValueError, match=cause):
            call()


@pytest.mark.parametrize("size", [(1, 1), (7, 40), (90, 160)])
def test_a_tiny_picture_has_no_cards(size):
    tiny, referee = np.full((*size, 3), 128, np.uint8), Referee()
    assert (scan(tiny), read(tiny).position, referee.see(tiny), referee.hint()) == ((), None, [], None)
    assert referee.annotate(tiny).shape == tiny.shape


def test_a_hint_is_the_same_however_often_it_is_asked_for_and_is_drawn(photo, dealt):
    referee, events = watching(photo)
    assert [(event.kind, event.position, str(event)) for event in events][0] == (
        "position",
        dealt,
        "I have read the table.",
    )
    untouched, plain = photo.copy(), referee.annotate(photo)
    (hint,) = {referee.hint() for _ in range(5)}
    assert (dealt.check(hint.move), str(hint)) == (None, hint.text)
    assert not np.array_equal(referee.annotate(photo), plain)
    assert np.array_equal(photo, untouched)


@pytest.mark.slow
def test_another_game_that_takes_the_tables_place_at_once_is_read(photo, samples):
    referee, _ = watching(photo)
    other = cv2.imread(str(samples / "rendered-mid-game.jpg"))
    for half_seconds in range(4, 24):
        referee.see(other, half_seconds / 2)
    assert referee.position == read(other).position


def test_it_prints_nothing_writes_nothing_and_leaves_no_thread_or_setting_behind(photo, samples, data, capfd):
    threads = threading.enumerate()
    referee, _ = watching(photo)
    referee.hint(), referee.annotate(photo), scan(samples / "rendered-deal.jpg")
    assert (capfd.readouterr(), data.exists()) == (("", ""), False)
    assert set(threading.enumerate()) <= set(threads)
    assert (ImageFile.LOAD_TRUNCATED_IMAGES, bool(Image.MAX_IMAGE_PIXELS)) == (False, True)


@pytest.mark.slow
def test_two_referees_at_once_each_give_the_events_of_play(run, samples, photo, dealt):
    video = samples / "rendered-game.mp4"
    one, other, events = Referee(), Referee(), []
    with closing(VideoFile(str(video))) as frames:
        for frame in frames:
            events += one.see(frame.pixels, frame.time)
            frame.pixels[:] = 0  # A caller may use its array again.
            other.see(photo, frame.time)
    assert [fields_of(event) for event in events] == run("play", video, "--no-window", "--events", "-").records[:-1]
    assert (any(event.foul for event in events), other.position) == (True, dealt)


@pytest.mark.slow
def test_the_sample_loop_referees_the_demo(samples, display):
    command = [sys.executable, samples / "webcam_referee.py", samples / "demo.mp4"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"DISPLAY": display})
    lines = done.stdout.splitlines()
    assert (done.returncode, lines[0], "Taken back." in lines) == (0, "I have read the table.", True)
    assert sum(line.startswith("Illegal: ") for line in lines) == 1


@pytest.mark.slow
def test_the_sample_for_supervision_finds_the_whole_deck(samples, tmp_path):
    command = [
        sys.executable,
        samples / "supervision_detections.py",
        samples / "rendered-deal.jpg",
        tmp_path / "out.jpg",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout[:9], (tmp_path / "out.jpg").exists()) == (0, "52 cards:", True), done.stderr
