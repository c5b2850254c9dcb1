import http.server
import threading
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from freecell_cam.app.errors import UserError
from freecell_cam.app.sources import live_source
from freecell_cam.app.sources.opening import open_source
from freecell_cam.app.sources.video_file import VideoFile
from freecell_cam.app.store.settings import Settings


class Webcam:
    """Opens small, gives large frames only as MJPG set after the size, and lies in `get`."""

    def __init__(self, name, picture=None, sizes=((1920, 1080), (1280, 720))):
        self.name, self.picture, self.sizes = name, picture, sizes
        self.fault, self.open_captures, self.frames = None, 0, 0
        self.most_open = self.restarts = 0


class FakeCapture:
    def __init__(self, webcam, settings=()):
        self.webcam, self.asked, self.size = webcam, {}, (640, 480)
        self.opened = webcam is not None and webcam.fault is None
        if self.opened:
            webcam.open_captures += 1
            webcam.most_open = max(webcam.most_open, webcam.open_captures)
            for setting, value in zip(settings[::2], settings[1::2], strict=True):
                self.set(setting, value)
            webcam.restarts = 0

    def isOpened(self):
        return self.opened

    def set(self, setting, value):
        self.asked[setting] = value
        self.webcam.restarts += 1
        size = self.asked.get(cv2.CAP_PROP_FRAME_WIDTH), self.asked.get(cv2.CAP_PROP_FRAME_HEIGHT)
        self.size = size if setting == cv2.CAP_PROP_FOURCC and size in self.webcam.sizes else (640, 480)

    def get(self, setting):
        return float("nan")

    def read(self):
        webcam = self.webcam
        time.sleep(0.01)
        while webcam.fault == "blocks":
            time.sleep(0.01)
        if webcam.fault == "stalls":  # as DirectShow does
            time.sleep(0.5)
            return True, np.zeros((*self.size[::-1], 3), np.uint8)
        if webcam.fault == "fails":
            return False, None
        webcam.frames += webcam.fault != "repeats"
        frame = cv2.resize(np.zeros((2, 2, 3), np.uint8) if webcam.picture is None else webcam.picture, self.size)
        frame[0, 0] = webcam.frames % 256
        return True, frame

    def release(self):
        if self.opened:
            self.webcam.open_captures -= 1
            self.opened = False


@pytest.fixture
def webcams(monkeypatch):
    plugged = {}
    listed = lambda backend: [SimpleNamespace(index=n, name=webcam.name) for n, webcam in plugged.items()]  # noqa: E731
    monkeypatch.setattr("freecell_cam.app.sources.cameras.enumerate_cameras", listed)
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, backend, *asked: FakeCapture(plugged.get(number), *asked))
    return plugged


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(live_source, "LOST_AFTER", 0.3)
    monkeypatch.setattr(live_source, "RETRY", 0.05)


def serve_until(source, condition):
    for _ in range(2000):
        frame = source.newest(0.02)
        if condition(frame):
            return frame
    pytest.fail("it never happened")


def test_cameras_are_listed_and_the_one_that_sees_cards_is_picked(webcams, run, samples):
    table = cv2.imread(str(samples / "rendered-deal.jpg"))
    webcams |= {0: Webcam("Built-in"), 2: Webcam("Desk camera", table), 5: Webcam("Virtual")}
    assert run("cameras").out == "0  Built-in\n2  Desk camera\n5  Virtual\n"
    with closing(open_source(None, Settings(camera="Built-in"))) as source:
        assert source.name == "Desk camera"
        assert serve_until(source, bool).pixels.shape == (1080, 1920, 3)
        assert source.rate == 30
    assert [webcam.open_captures for webcam in webcams.values()] == [0, 0, 0]


def test_with_no_cards_in_view_the_remembered_camera_is_used_and_can_be_switched(webcams):
    webcams |= {0: Webcam("Built-in"), 2: Webcam("Old", sizes=[(1280, 720)])}
    with closing(open_source(None, Settings(camera="Built-in"))) as source:
        assert source.name == "Built-in"
        assert source.next_camera().name == "Old"
        serve_until(source, lambda frame: frame and len(frame.pixels) == 720)


def test_a_busy_camera_is_one_line(webcams):
    webcams[0] = Webcam("Desk camera")
    webcams[0].fault = "fails"
    with pytest.raises(UserError, match="can't open Desk camera. Close programs"):
        open_source("desk", Settings())


@pytest.mark.parametrize("fault", ["fails", "blocks", "repeats"])
def test_a_lost_camera_is_reported_and_found_again_under_a_new_number(webcams, fault):
    webcams[0] = lost = Webcam("Desk camera")
    with closing(open_source("0", Settings())) as source:
        before = serve_until(source, bool)
        lost.fault = fault
        serve_until(source, lambda frame: "Reconnecting" in source.trouble)
        webcams[3] = Webcam("Desk camera", np.full((2, 2, 3), 200, np.uint8))
        del webcams[0]
        after = serve_until(source, lambda frame: frame and frame.pixels.mean() > 100 and not source.trouble)
        assert after.time > before.time
        lost.fault = "fails"


def test_a_stalled_direct_show_camera_gives_no_blank_frame_and_is_released_before_it_is_reopened(webcams, monkeypatch):
    monkeypatch.setattr("freecell_cam.app.sources.cameras.BACKEND", cv2.CAP_DSHOW)
    webcams[0] = webcam = Webcam("Desk camera", np.full((2, 2, 3), 200, np.uint8))
    frames = []
    with closing(open_source("0", Settings())) as source:
        assert (serve_until(source, bool).pixels.shape, webcam.restarts) == ((1080, 1920, 3), 0)
        webcam.fault = "stalls"
        serve_until(source, lambda frame: frames.append(frame) or source.trouble)
        webcam.fault = None
        serve_until(source, lambda frame: frames.append(frame) or (frame and not source.trouble))
    assert all(frame.pixels.any() for frame in frames if frame)
    assert webcam.most_open == 1


def test_a_raspberry_pis_image_processors_are_no_cameras(webcams, run):
    webcams |= {0: Webcam("USB camera"), 14: Webcam("bcm2835-isp-capture0"), 23: Webcam("pispbe-output0")}
    assert run("cameras").out == "0  USB camera\n"


@pytest.fixture
def stream():
    """An MJPEG server on this machine that hangs up after every few frames."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if "wrong" in self.path:
                self.send_error(401)
                return
            if self.path == "/":
                self.send_response(200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.end_headers()
                self.wfile.write(b"<html><img src='/video'></html>")
                return
            server.visits += 1
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            jpeg = cv2.imencode(".jpg", np.full((120, 160, 3), min(250, server.visits * 60), np.uint8))[1].tobytes()
            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
            self.wfile.write((head + jpeg + b"\r\n") * 40)

        def log_message(self, *words):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.visits = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_stream_that_drops_is_taken_up_again(stream):
    with closing(open_source(f"http://{stream}/video", Settings())) as source:
        serve_until(source, lambda frame: frame and frame.pixels.mean() > 170)


def test_a_stream_password_is_never_shown(stream, run):
    for url in (f"http://me:sesame@{stream}/wrong", f"http://{stream}/wrong?password=sesame"):
        result = run("play", url, "--no-window")
        assert (result.status, "can't open the stream" in result.err, "sesame" in result.err) == (2, True, False)


@pytest.mark.parametrize(
    "command",
    [
        "play me:sesame@{}/video",
        "me:ses/ame@{}/video",
        "play {}/video?password=sesame",
        "review rtsp://me:sesame@{}/video",
        "read http://me:sesame@{}/shot.jpg",
        "play 0 http://me:sesame@{}/video",
        "solve http://{}/board?key=sesame",
    ],
)
def test_no_other_message_shows_a_password(stream, run, webcams, command):
    result = run(*command.format(stream).split())
    assert (result.status, len(result.err.splitlines())) == (2, 1)
    assert "ame@" not in result.err and "sesame" not in result.err


@pytest.mark.parametrize(
    ("address", "cause"), [("http://{}/", "a web page"), ("http://{}/wrong", "password"), ("{}/video", "Put http://")]
)
def test_a_wrong_address_is_told_what_is_wrong(stream, run, address, cause):
    assert cause in run("play", address.format(stream), "--no-window").err


def test_video_needs_no_ffmpeg_where_there_is_another_back_end(samples, monkeypatch):
    real = cv2.VideoCapture
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda backend: backend != cv2.CAP_FFMPEG)
    monkeypatch.setattr(cv2, "VideoCapture", lambda name, backend: real() if backend == cv2.CAP_FFMPEG else real(name))
    with closing(VideoFile(str(samples / "rendered-game.mp4"))) as video:
        assert next(iter(video)).pixels.ndim == 3


def test_a_video_cut_short_is_followed_as_far_as_it_goes(tmp_path, capsys):
    path = tmp_path / "cut.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (160, 120))
    for frame in np.random.default_rng(0).integers(0, 255, (60, 120, 160, 3), np.uint8):
        writer.write(frame)
    writer.release()
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with closing(VideoFile(str(path))) as video:
        times = [frame.time for frame in video]
    assert 25 < len(times) < 35
    assert times == pytest.approx(np.arange(len(times)) / 10)
    assert "the video ends at" in capsys.readouterr().err


def test_a_phone_video_is_turned_upright_and_keeps_its_own_clock():
    """The file has a rotation tag, and its frames come at uneven times."""
    with closing(VideoFile(str(Path(__file__).with_name("turned-uneven.mp4")))) as video:
        frames = list(video)
    assert frames[0].pixels.shape == (64, 32, 3)
    assert [frame.time for frame in frames] == pytest.approx([0, 0.1, 0.4, 0.9, 1.6])
