import json
import os
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from freecell_cam.app.drawing.recorder import SIZE, Recorder
from freecell_cam.app.errors import UserError
from freecell_cam.app.pictures import load_with_scale

PROGRAM = [sys.executable, "-m", "freecell_cam"]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, signals and limits")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def frames_in(name):
    capture, count = cv2.VideoCapture(name), 0
    while capture.grab():
        count += 1
    return count


def record(name, frames):
    noise = np.random.default_rng(0).integers(0, 255, (*SIZE[::-1], 3), np.uint8)
    with Recorder(name, 10) as recorder:
        for number in range(frames):
            recorder.write(noise, number / 10)


def test_no_link_lets_an_output_replace_its_input(run, samples, tmp_path):
    shutil.copy(samples / "rendered-deal.jpg", "p.jpg")
    os.link("p.jpg", "hard.jpg")
    assert run("hint", "p.jpg", "--draw", "hard.jpg").status == 2
    assert (tmp_path / "p.jpg").read_bytes() == (samples / "rendered-deal.jpg").read_bytes()


def test_scan_draws_over_no_photo_and_no_other_drawing(run, tmp_path):
    os.mkdir("other")
    for name in ("p.jpg", "p-scan.jpg", "other/p.jpg"):
        Image.new("RGB", (64, 48), "green").save(name)
    before = (tmp_path / "p-scan.jpg").stat().st_mtime_ns
    run("scan", "p.jpg", "other/p.jpg", "p-scan.jpg", "--draw", ".")
    assert (tmp_path / "p-scan.jpg").stat().st_mtime_ns == before
    assert len(list(tmp_path.glob("*.jpg"))) == 5


@pytest.mark.parametrize(("video", "events"), [("keep.mp4", "absent/e.jsonl"), ("absent/v.mp4", "keep.jsonl")])
def test_a_bad_name_for_one_output_leaves_the_other_as_it_was(run, samples, tmp_path, video, events):
    for name in ("keep.mp4", "keep.jsonl"):
        (tmp_path / name).write_text("mine")
    assert run(samples / "rendered-game.mp4", "--no-window", "--record", video, "--events", events).status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"] * 2


def test_a_whole_recording_replaces_the_old_one(tmp_path):
    (tmp_path / "keep.mp4").write_text("mine")
    record("keep.mp4", 3)
    assert (os.listdir(), frames_in("keep.mp4")) == (["keep.mp4"], 3)


def test_a_recording_stops_before_the_disk_is_full_and_can_be_played(tmp_path, monkeypatch):
    room = iter([10**9] * 3 + [1000])
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=next(room)))
    (tmp_path / "keep.mp4").write_text("mine")
    with pytest.raises(UserError, match="keep.partial-1.mp4 has only the first"):
        record("keep.mp4", 6)
    assert ((tmp_path / "keep.mp4").read_text(), frames_in("keep.partial-1.mp4")) == ("mine", 3)


@linux
def test_a_recording_that_could_not_be_written_is_an_error():
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, limits[1]))
    try:
        with pytest.raises(UserError, match="could not be written"):
            record("new.mp4", 4)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert os.listdir() == []


@linux
def test_sigterm_ends_the_events_and_the_recording(samples):
    command = [*PROGRAM, "play", samples / "rendered-game.mp4", "--no-window", "--events", "-", "--record", "game.mp4"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as program:
        program.stdout.readline()
        program.send_signal(signal.SIGTERM)
        last = json.loads(program.stdout.readlines()[-1])
    assert (program.returncode, last["event"]) == (0, "end")
    assert 0 < frames_in("game.mp4") < 200


@linux
@pytest.mark.parametrize("command", ["deal 1", "--help", "solve --deal 1-9"])
def test_output_to_a_full_disk_is_one_line_and_no_clean_no(command):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*PROGRAM, *command.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "No space left" in done.stderr


@pytest.mark.parametrize(
    ("fault", "status", "said"), [(MemoryError, 2, "too little memory"), (KeyError, 70, "KeyError")]
)
def test_no_crash_looks_like_a_clean_no(run, monkeypatch, fault, status, said):
    def fail(options):
        raise fault

    monkeypatch.setattr("freecell_cam.app.cli.boards.deal", fail)
    result = run("deal", 1)
    assert (result.status, said in result.err) == (status, True)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_large_photo_is_decoded_small_and_upright(monkeypatch, kind):
    monkeypatch.setattr("freecell_cam.app.pictures.MOST_PIXELS_KEPT", 10_000)
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (360, 240), "red").save("large", kind, exif=exif)
    picture, scale = load_with_scale("large")
    assert (picture.shape, scale) == ((120, 80, 3), 3)


def test_places_in_a_large_photo_are_given_in_its_own_pixels(run, samples, monkeypatch):
    photo = Image.open(samples / "rendered-deal.jpg")
    photo.resize((photo.width * 2, photo.height * 2)).save("large.jpg", quality=92)
    monkeypatch.setattr("freecell_cam.app.pictures.MOST_PIXELS_KEPT", photo.width * photo.height)
    small, large = run("scan", samples / "rendered-deal.jpg", "large.jpg", "--json").records
    places = [[[card["x"], card["y"]] for card in record["piles"][0]] for record in (small, large)]
    assert np.array(places[1]) == pytest.approx(2 * np.array(places[0]), abs=8)
