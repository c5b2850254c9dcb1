import http.server
import json
import os
import shutil
import signal
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import cv2
import pytest
from hypothesis import settings

from freecell_cam.app.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"  # no test asks the real desktop to stay awake

ROOT = Path(__file__).parent.parent
# A test that asks for one of these needs more than Python, so it is left out of the quick suite.
SYSTEM_FIXTURES = {"playwright", "display", "card_artwork"}
# So is one whose path and name hold one of these, which keeps that suite within three minutes on two cores.
LONG_TESTS = (
    "tests/simulation/filming/",
    "test_hidden_cards.py",
    "test_serving.py",
    "test_a_deal_is_won_after_a_foul",
    "test_a_first_game_goes_on_after_its_first_row",
    "test_a_lost_thread_is_found_again",
    "test_a_past_game_is_dealt_again",
    "test_a_video_can_be_reviewed",
    "test_a_video_gives_every_move_of_its_script",
    "test_a_won_game_counts_and_exports",
    "test_any_one_faulty_track",
    "test_each_place_is_learned_as_it_is_used",
    "test_help_is_offered_once",
    "test_hints_alone_win_200_deals",
    "test_the_coach_benchmark",
    "test_the_simulated_games_benchmark",
    "test_whole_noisy_games",
)

# A shell starts background jobs with Ctrl-C ignored, which the programs under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    """Programs that the tests start run the same code as the tests themselves."""
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, config.getini("pythonpath")))


def pytest_xdist_auto_num_workers(config):
    """Files that are named run in this process, where `-s` and the debugger work. A suite takes every core."""
    return 0 if config.args_source is pytest.Config.ArgsSource.ARGS else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the slow tests, and keep a file's tests in one process, so that they share its fixtures."""
    for item in items:
        if SYSTEM_FIXTURES.intersection(item.fixturenames) or any(part in item.nodeid for part in LONG_TESTS):
            item.add_marker(pytest.mark.slow)
        # The docs' commands would keep one process busy for too long, and only those in a clone share anything.
        if item.path.name != "test_docs_commands.py" or "clone" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
    # The longest go first, so that the processes end together.
    items.sort(key=lambda item: ("clone" not in item.fixturenames, item.path.name != "test_docs_commands.py"))


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """No test touches the player's own saved games."""
    monkeypatch.setenv("FREECELL_CAM_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def samples():
    return ROOT / "samples"


@pytest.fixture
def wave_frames():
    """A wave over deal 617, at 10 frames a second. `python -m simulation.wave_clip tests/wave.mp4` films it again."""
    video, frames = cv2.VideoCapture(str(ROOT / "tests" / "wave.mp4")), []
    while (read := video.read())[0]:
        frames.append(read[1])
    return frames


@pytest.fixture(scope="session")
def card_artwork():
    """Skip the test unless the artwork and all the fonts that cards are rendered from are installed."""
    from freecell_cam.models.scenes import artwork, fonts

    if not (artwork.SHEETS.exists() and shutil.which("rsvg-convert")):
        pytest.skip("the card artwork is not installed")
    try:
        for name in (*fonts.TRAINING, *fonts.HELD_OUT, *fonts.SUIT_SIGNS):
            fonts.family(name)
    except artwork.MissingArtworkError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def opengl(card_artwork):
    """Skip the test unless the 3D filmer can run."""
    for library in ("moderngl", "pygltflib", "scipy"):
        pytest.importorskip(library)
    from freecell_cam.models.scenes.solid.gl import context

    try:
        context()
    except Exception as error:  # The library raises no narrower kind.
        pytest.skip(f"EGL does not work here: {error}")


@pytest.fixture
def run(capsys):
    """Run the command line in this process."""

    def run(*words):
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        records = [json.loads(line) for line in out.splitlines() if line.startswith("{")]
        return SimpleNamespace(status=status, out=out, err=err, records=records)

    return run


@pytest.fixture(scope="session")
def board():
    """A position from its first columns, split by '/'. The cards not named fill the other columns."""
    from freecell_cam import Card, Position, Rules
    from freecell_cam.engine.cards import DECK

    def board(text, cells="", home=(0, 0, 0, 0), **rules):
        columns = [tuple(map(Card.parse, column.split())) for column in text.split("/")]
        held = [Card.parse(word) for word in cells.split()]
        used = {*held, *sum(columns, ())}
        rest = [card for card in DECK[::-1] if card not in used and card.rank > home[card.suit]]
        spare = 8 - len(columns)
        columns += [tuple(rest[i::spare]) for i in range(spare)]
        return Position(tuple(columns), (*held, *[None] * (4 - len(held))), home, Rules(**rules))

    return board


@pytest.fixture(scope="module")
def display():
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def phone(samples):
    """An MJPEG server on this machine. It shows `picture`, and hangs up while that is None."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):
                while jpeg := server.picture:
                    head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                    self.wfile.write(head + jpeg + b"\r\n")
                    time.sleep(0.1)

        def log_message(self, *words):
            pass

    def table_at(seconds):
        video = cv2.VideoCapture(str(samples / "rendered-game.mp4"))
        video.set(cv2.CAP_PROP_POS_MSEC, seconds * 1000)
        return cv2.imencode(".jpg", video.read()[1])[1].tobytes()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.tables = [table_at(seconds) for seconds in (1, 4.6)]  # before and after the first move
        server.picture, server.url = server.tables[0], f"http://127.0.0.1:{server.server_port}/video"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.picture = None
        server.shutdown()
