"""The real window, under Xvfb."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
from PIL import ImageGrab

from freecell_cam import Card, Position
from freecell_cam.app.drawing.pen import FELT, GROUND, TONES, WHITE

pytestmark = pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed")
BANNER, TABLE, PANEL = np.s_[:85], np.s_[100:670, :915], np.s_[100:670, 935:]


@pytest.fixture(scope="module")
def still_table(samples, tmp_path_factory):
    """Two minutes of one table."""
    path = tmp_path_factory.mktemp("video") / "still.mp4"
    picture = cv2.resize(cv2.imread(str(samples / "rendered-deal.jpg")), (1280, 720), interpolation=cv2.INTER_AREA)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 4, (1280, 720))
    for _ in range(480):
        writer.write(picture)
    writer.release()
    return path


class Program:
    def __init__(self, display, events, *words):
        from Xlib.display import Display

        self.display, self.events_file, self.server = display, events, Display(display)
        command = [sys.executable, "-m", "freecell_cam", *map(str, words), "--events", str(events)]
        self.process = subprocess.Popen(
            command, env=os.environ | {"DISPLAY": display}, stderr=subprocess.PIPE, text=True
        )

    def until(self, condition):
        for _ in range(600):
            if result := condition():
                return result
            assert self.process.poll() is None, self.process.stderr.read()
            time.sleep(0.1)
        pytest.fail("it never happened")

    def events(self, kind):
        lines = self.events_file.read_text().split("\n")[:-1] if self.events_file.exists() else []
        return [event for event in map(json.loads, lines) if event["event"] == kind]

    def screen(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display))[..., 2::-1]

    def count(self, colour, part=np.s_[:, :]):
        return int((self.screen()[part] == colour).all(2).sum())

    @property
    def window(self):
        return next(w for w in self.server.screen().root.query_tree().children if w.get_wm_name() == "freecell-cam")

    def press(self, *keys):
        from Xlib import XK, X
        from Xlib.ext import xtest

        self.window.set_input_focus(X.RevertToParent, X.CurrentTime)
        for key in keys:
            code = self.server.keysym_to_keycode(XK.string_to_keysym(key))
            for kind in (X.KeyPress, X.KeyRelease):
                xtest.fake_input(self.server, kind, code)
            self.server.sync()
            time.sleep(0.4)  # OpenCV keeps only the last key between two frames

    def click(self, x, y):
        from Xlib import X
        from Xlib.ext import xtest

        xtest.fake_input(self.server, X.MotionNotify, x=int(x), y=int(y))
        for kind in (X.ButtonPress, X.ButtonRelease):
            xtest.fake_input(self.server, kind, 1)
        self.server.sync()

    def ends_cleanly(self):
        _, errors = self.process.communicate(timeout=60)
        return (self.process.returncode, errors, len(self.events("end"))) == (0, "", 1)


@pytest.fixture
def start(display, tmp_path):
    programs = []

    def start(*words):
        program = Program(display, tmp_path / "events.jsonl", *words)
        programs.append(program)
        program.until(lambda: program.events("position") and program.count(FELT, PANEL) > 10_000)
        return program

    yield start
    for program in programs:
        program.process.kill()
        program.process.communicate()
        program.server.close()


@pytest.mark.parametrize(("hint_key", "quit_key"), [("h", "q"), ("space", "Escape"), ("Next", "q")])
def test_the_hint_key_draws_an_arrow(start, still_table, hint_key, quit_key):
    program = start("play", still_table)
    assert program.count(TONES["hint"][0]) == 0
    program.press(hint_key)
    program.until(lambda: program.count(TONES["hint"][0], TABLE) > 500)
    assert program.events("hint")[0]["text"].startswith("Move ")
    program.press(quit_key)
    assert program.ends_cleanly()


def test_a_game_shows_green_then_red(start, samples):
    program = start("play", samples / "rendered-game.mp4")
    program.until(lambda: program.count(TONES["legal"][0], BANNER) > 20000)
    program.until(lambda: program.count(TONES["illegal"][0], TABLE) > 500)
    program.press("Return")
    program.until(lambda: any("overruled" in event.get("note", "") for event in program.events("position")))


def test_arrow_keys_do_nothing(start, still_table, data):
    program = start("play", still_table)
    program.press("Left", "Up", "Right", "Down", "h")
    program.until(lambda: program.events("hint"))
    assert (len(program.events("position")), list(data.glob("snapshots/*"))) == (1, [])


def test_the_other_keys(start, still_table, data):
    program = start("play", still_table)
    program.press("slash")
    program.until(lambda: program.count(WHITE, TABLE) > 300_000)
    program.press("slash", "m", "o", "s", "r")
    program.until(lambda: len(program.events("position")) == 2)
    assert json.loads((data / "settings.json").read_text()).items() >= {"sounds": False, "level": "referee"}.items()
    assert {path.name for path in data.glob("snapshots/*/*")} >= {"frame.png", "overlay.png", "reading.json"}
    program.until(lambda: program.count(WHITE, PANEL) > 10_000)  # the diagram: the reading is drawn too
    banner = program.count(WHITE, np.s_[:48, :900])
    program.press("p")
    program.until(lambda: program.count(WHITE, np.s_[:48, :900]) < banner / 2)


def test_the_drawing_fills_a_resized_window(start, still_table):
    program = start("play", still_table)
    assert program.count(GROUND, np.s_[800:, 1400:]) == 0
    program.window.configure(width=1600, height=900)
    program.server.sync()
    program.until(lambda: program.count(GROUND, np.s_[800:, 1400:]) > 5000)


def test_clicking_a_card_corrects_it(start, still_table):
    program = start("play", still_table)
    first = Position.parse(program.events("position")[0]["board"]).columns[0][0]
    ys, xs = np.nonzero((program.screen()[250:670, :130] == TONES["plain"][0]).all(2))  # the name of column 1
    program.click(xs.mean(), 250 + ys.mean() + 26)
    program.until(lambda: program.count(TONES["unsure"][0], BANNER) > 20000)
    truly = Card(first ^ 3)
    program.press(*str(truly).lower())
    corrected = program.until(lambda: program.events("position")[1:])[0]
    assert Position.parse(corrected["board"]).columns[0][0] == truly


@pytest.mark.parametrize("how", ["Ctrl-C", "close"])
def test_stopping_finishes_the_recording(start, still_table, tmp_path, how):
    from Xlib.protocol.event import ClientMessage

    program = start("play", still_table, "--record", tmp_path / "out.mp4")
    if how == "close":
        atom, window = program.server.intern_atom, program.window
        message = (32, [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0])
        window.send_event(ClientMessage(window=window, client_type=atom("WM_PROTOCOLS"), data=message))
        program.server.sync()
    else:
        program.process.send_signal(signal.SIGINT)
    assert program.ends_cleanly()
    assert cv2.VideoCapture(str(tmp_path / "out.mp4")).read()[0]


def test_a_game_outlives_a_dropped_stream_and_a_kill(start, phone, data, run):
    program = start("play", phone.url)
    phone.picture = None
    program.until(lambda: program.count(TONES["unsure"][0], BANNER) > 20000)
    phone.picture = phone.tables[1]
    program.until(lambda: program.events("move") and list(data.glob("games/*.json")))
    assert len(program.events("position")) == 1
    program.process.kill()
    program.process.wait()
    program.events_file.unlink()

    program = start("play", phone.url)
    program.press("q")
    assert program.ends_cleanly()
    assert run("stats", "--json").records[0]["games"] == 1
    assert "Unfinished: 1 move " in run("review").out
    assert "127.0.0.1" not in "".join(path.read_text() for path in data.rglob("*.json"))
