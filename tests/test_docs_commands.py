"""Every other command that the docs show is run here, on less work where it would take minutes."""

import json
import os
import re
import runpy
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import urllib.request
from itertools import islice
from pathlib import Path

import cv2
import pytest

from freecell_cam import Position, __version__
from freecell_cam.app.cli import web
from freecell_cam.app.store.games import Archive
from freecell_cam.referee.record.events import Moved
from freecell_cam.referee.record.game import Game

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "samples" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHOWN = {
    command
    for text in (page.read_text(encoding="utf-8") for page in PAGES)
    for command in [
        *"".join(re.findall("```sh\n(.*?)```", text, re.DOTALL)).splitlines(),
        *re.findall(r"`((?:python3?|pip|pytest|sudo|apt|freecell-cam)(?: [^`]*)?)`", text),
    ]
}
TESTED = set()
# `console` and `pycon` blocks are run by test_docs.py, and `.ci/run` runs these tests.


def shown(start):
    """The one command in the docs that is this, or starts so."""
    (command,) = [start] if start in SHOWN else [command for command in SHOWN if command.startswith(start)]
    TESTED.add(command)
    return command


def runs(*starts):
    return pytest.mark.parametrize("command", [shown(start) for start in starts], ids=starts)


def sh(command, folder=ROOT, python=sys.executable, **variables):
    path = f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "DISPLAY": "", "PIP_COMPILE": "0"} | variables
    if (folder / "pyproject.toml").exists() and folder != ROOT:
        del environment["PYTHONPATH"]  # a clone runs what was installed from it
    done = subprocess.run(["bash", "-c", command], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {' and '.join(programs)}")


pytestmark = needs("bash")
slow = pytest.mark.slow


def test_no_command_in_the_docs_goes_untested():
    assert SHOWN == TESTED


@runs("freecell-cam", "freecell-cam play --deal N", "freecell-cam cameras")
def test_camera_commands_say_when_there_is_none(command, run, monkeypatch):
    monkeypatch.setattr("freecell_cam.app.sources.cameras.enumerate_cameras", lambda backend: [])
    assert "No camera found" in run(*shlex.split(command.replace(" N", " 617"))[1:]).err


@runs("freecell-cam rules")
def test_the_rules_are_told_and_follow_the_house_rules(command, run):
    words = command.split()[1:]
    assert all(
        part in " ".join(run(*words).out.split()) for part in ("7, 7, 7, 7, 6, 6, 6, 6", "4 free cells", "doubles")
    )
    assert all(part in run(*words, "--cells", 2, "--relaxed").out for part in ("2 free cells", "any length"))


@pytest.fixture
def three_games():
    for number in (11, 12, 13):
        deal = Position.deal(number)
        move = deal.move("1a")
        Archive().save(Game(deal, [Moved(move)], deal=number))


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (shown("freecell-cam games"), "deal 13"),
        (shown("freecell-cam review 3"), "shortest"),
        (shown("freecell-cam review 3 --notation"), f"{Position.deal(13)}\n1a"),
        (shown("freecell-cam deal --level easy"), "# Deal "),
    ],
)
def test_past_games_are_studied(command, said, three_games, run):
    assert said in run(*command.split()[1:]).out.replace("\n\n", "\n")


@pytest.mark.parametrize(
    ("delete", "restore"), [(shown("freecell-cam games delete 3"), shown("freecell-cam games restore"))]
)
def test_a_game_is_deleted_and_restored(delete, restore, three_games, run):
    run(*delete.split()[1:])
    assert "deal 13" not in run("games").out
    assert "deal 13" in run(*restore.split()[1:]).out


@runs("freecell-cam play --again 3")
def test_a_past_game_is_dealt_again(command, three_games, run, samples):
    result = run(*command.split()[1:], samples / "rendered-game.mp4", "--no-window", "--speak", "--events", "-")
    assert "position" not in {event["event"] for event in result.records}, "another deal lies on that table"
    assert "Gather" in next(event["text"] for event in result.records if event["event"] == "say")


@runs("python -m freecell_cam")
def test_the_module_is_the_command(command, run):
    assert sh(f"{command} deal 1") == run("deal", 1).out


@runs("freecell-cam --version")
def test_the_version_is_told(command):
    assert sh(command.replace("freecell-cam", "python -m freecell_cam")).strip() == __version__


@slow
@runs("pytest -m slow tests/app/web/test_accessibility.py")
def test_a_named_files_slow_tests_are_found(command):
    assert "deselected" not in sh(f"{command} --collect-only")


@runs("freecell-cam play http://PHONE")
def test_a_phone_is_played_from(command, phone):
    words = shlex.split(command.replace("http://PHONE:8080/video", phone.url))[1:]
    words = [sys.executable, "-m", "freecell_cam", *words, "--no-window", "--events", "-"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as program:
        first = program.stdout.readline()
        program.kill()
    assert json.loads(first)["event"] == "position"


@runs(
    "freecell-cam web",
    "freecell-cam web --phone",
    "freecell-cam web SOURCE",
    "freecell-cam demo --web",
    "freecell-cam start",
)
def test_the_page_is_served(command, run, samples, monkeypatch):
    """The browser that is opened is a stand-in, which fetches the page and then stops the program."""

    def browse(address):
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as response:
                pages.append(response.read())
        finally:
            signal.raise_signal(signal.SIGTERM)

    pages = []
    monkeypatch.setattr(web, "open_in_browser", lambda address: threading.Thread(target=browse, args=[address]).start())
    monkeypatch.setattr("freecell_cam.app.web.network.local_addresses", lambda: ["127.0.0.1"])
    result = run(*(samples / "rendered-game.mp4" if word == "SOURCE" else word for word in command.split()[1:]))
    assert (result.status, b'type="module"' in pages[0], "https://" in result.err) == (
        0,
        True,
        "--phone" in command,
    )


@slow
@needs("ffmpeg", "chromium")
@runs("python -m benchmarks.page")
def test_the_page_benchmark(command):
    assert "frames read at 1920 × 1080" in sh(f"{command} --seconds 8")


@slow
@runs("python -m benchmarks.first_hint")
def test_the_first_hint_benchmark(command):
    assert re.search(r"hint [\d.]+ s after that", sh(f"{command} --starts 1"))


@runs("python -m benchmarks.games simulated")
def test_the_simulated_games_benchmark(command):
    assert "games: 1 of 1 with no wrong event" in sh(f"{command} --games 1")


@slow
@needs("ffmpeg")
@runs("python -m benchmarks.games filmed")
def test_the_filmed_games_benchmark_follows_a_film_that_was_made_before(command, tmp_path, opengl):
    command = f"{command} --games 1 --first 5 --films {tmp_path}"
    assert "1 films are in" in sh(f"{command} --film-only")
    made = {path: path.stat().st_mtime_ns for path in tmp_path.glob("game-*")}
    assert "games: 1 of 1 with no wrong event" in sh(command)
    assert len(made) == 3
    assert {path: path.stat().st_mtime_ns for path in made} == made


@slow
@needs("ffmpeg")
@runs("python -m benchmarks.hands PART")
def test_the_hands_benchmark(command, tmp_path, opengl):
    command = command.replace("PART", "resting")
    assert re.search(r": [01] of 1\nfalse illegal: 0", sh(f"{command} --tries 1 --first 3 --films {tmp_path}"))


@slow
@runs("python -m benchmarks.tables")
def test_the_tables_benchmark(command, card_artwork):
    printed = sh(f"{command} --tables 2")
    assert "1080p: 2 of 2 exact" in printed
    assert printed.count(" 0 wrong") == 2


@slow
@needs("ffmpeg")
@runs("python -m benchmarks.episodes filmed")
@pytest.mark.parametrize("count", [shown("python -m benchmarks.answers")], ids=["answers"])
def test_an_episode_is_filmed_for_comparing_two_runs_and_for_counting_answers(command, count, tmp_path, opengl):
    films = tmp_path / "films"
    command, saved = f"{command} --count 1 --first 0 --films {films}", tmp_path / "before.json"
    saved.write_text('[{"number": 0, "late": 0, "wrong": 20, "hints": 0}]')
    assert "1 episodes are better and 0 worse" in sh(f"{command} --against {saved} --true cards hands")
    sh(f"{count.removesuffix('DIR…')} {films} --table {tmp_path / 'table.json'}")
    sizes = json.loads((tmp_path / "table.json").read_text()).values()
    assert sum(size["lying"]["whole"] for size in sizes) > sum(size["held"]["whole"] for size in sizes)


@slow
@runs("python -m benchmarks.phantoms")
def test_the_phantoms_benchmark(command, card_artwork):
    assert "0 of 2 pictures" in sh(f"{command} --pictures 2")


@slow
@needs("ffmpeg")
@runs("python -m benchmarks.waves")
def test_the_waves_benchmark(command, tmp_path, opengl):
    assert re.search("waves: [34] of 4 answered in time", sh(f"{command} --tables 1 --first 11 --films {tmp_path}"))


@runs("python -m benchmarks.coach PART")
@pytest.mark.parametrize(
    ("part", "said"),
    [("words", "'false reasons': 0"), ("analysis", "'winnable'"), ("review", "'blamed, whole': 0"), ("levels", ": 1}")],
)
def test_the_coach_benchmark(command, part, said):
    assert said in sh(command.replace("PART", f"{part} --deals 1"))


@slow
@runs("python -m benchmarks.decks")
def test_the_decks_benchmark(command, card_artwork):
    assert "Greek, dealt anew" in sh(f"{command} --decks 1")


@slow
@needs("fc-solve")
@runs("python -m benchmarks.solver PART")
@pytest.mark.parametrize(
    ("part", "said"), [("speed", "fc-solve"), ("length", "fc-solve"), ("all-deals", "'won': 3"), ("memory", "MB")]
)
def test_the_solver_benchmark(command, part, said):
    assert said in sh(command.replace("PART", f"{part} --deals 3"))


@pytest.fixture
def render(tmp_path, monkeypatch, opengl):
    """Run a command that fills `samples`, and return that folder. Of a video, only the first frames are drawn."""
    from simulation.filming import films

    def render(command):
        _, _, module, folder = command.split()
        (made := tmp_path / folder).mkdir()
        monkeypatch.setattr(sys, "argv", [module, str(made)])
        runpy.run_module(module, run_name="__main__")
        return made

    def write_the_start(path, pictures, *rest, write=films.write_video, **options):
        write(path, islice(pictures, 5), *rest, **options)

    monkeypatch.setattr(films, "write_video", write_the_start)
    return render


@needs("ffmpeg")
@runs("python -m simulation.samples")
def test_new_samples_can_be_rendered(command, render, samples, run):
    made = render(command)
    assert {path.name for path in made.iterdir()} == {path.name for path in samples.glob("rendered-*")}
    assert run("read", made / "rendered-deal.jpg").out == (made / "rendered-deal.txt").read_text()
    assert cv2.VideoCapture(str(made / "rendered-game.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 5


@needs("ffmpeg")
@runs("python -m simulation.demo")
def test_the_demo_can_be_filmed_again(command, render, samples):
    made = render(command)
    acted, shipped = (json.loads((folder / "demo.json").read_text()) for folder in (made, samples))
    assert [step.get("cards") for step in acted] == [step.get("cards") for step in shipped]
    assert cv2.VideoCapture(str(made / "demo.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 5


@slow
@needs("ffmpeg")
@runs("python -m simulation.wave_clip")
def test_the_wave_can_be_filmed_again(command, tmp_path, wave_frames, opengl):
    (tmp_path / "tests").mkdir()
    sh(command, tmp_path)
    clip = tmp_path / "tests" / "wave.mp4"
    assert cv2.VideoCapture(str(clip)).get(cv2.CAP_PROP_FRAME_COUNT) == len(wave_frames)
    assert clip.stat().st_size < 400_000


@slow
@needs("apt")
@runs("apt install python3-venv", "sudo apt install libegl1", "sudo apt install librsvg2-bin")
def test_the_system_packages_exist(command):
    assert "to remove" in sh(f"{command.removeprefix('sudo ')} --simulate", LC_ALL="C")


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone") / "freecell-cam"
    shutil.copytree(
        ROOT, folder, ignore=shutil.ignore_patterns(".*", "build", "node_modules", "runs", "*.egg-info", "__pycache__")
    )
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def trainer(clone, install=shown('pip install ".[train]"')):  # noqa: B008
    """The Python of an environment that has the train extra."""
    if shutil.disk_usage(clone).free < 12e9:
        pytest.skip("torch needs more room on the disk")
    sh(f"python3 -m venv .venv && . .venv/bin/activate && {install}", clone)
    return clone / ".venv" / "bin" / "python"


@slow
@pytest.mark.parametrize(
    "steps",
    [list(map(shown, ["python3 -m venv .venv && .venv/bin/pip install . ", "freecell-cam shortcut"]))],
    ids=["README"],
)
def test_a_newcomer_sees_the_demo_and_gets_an_icon(steps, clone, tmp_path):
    demo, shortcut = steps
    (tmp_path / "Desktop").mkdir()
    assert "Illegal" in sh(demo, clone)
    sh(f".venv/bin/{shortcut}", clone, HOME=str(tmp_path))
    assert str(clone / ".venv") in next(tmp_path.glob("Desktop/*.desktop")).read_text()
    assert (clone / "freecell-cam-demo.mp4").stat().st_size > 100_000


@slow
@runs('python3 -m venv .venv && .venv/bin/pip install ".[test]"')
@pytest.mark.parametrize("quick", [shown("pytest")])
def test_a_newcomer_runs_the_quick_suite_that_the_checks_run(command, quick, clone):
    assert command.endswith(f"/{quick}")
    assert f"\n{quick} ||" in (ROOT / ".ci" / "run").read_text()
    assert " passed" in sh(command, clone, PYTEST_ADDOPTS="tests/engine/test_board_text.py")


@slow
@runs("python -m freecell_cam.models.training")
def test_training_writes_networks(command, card_artwork, clone, trainer, tmp_path):
    import onnxruntime

    sh(f"{command} --share 0.0005 --weights {tmp_path}", clone, trainer)
    for name in ("finder", "classifier", "skimmer", "places"):
        made, shipped = (onnxruntime.InferenceSession(f / f"{name}.onnx") for f in (tmp_path, ROOT / "models/weights"))
        assert made.get_inputs()[0].shape == shipped.get_inputs()[0].shape


@slow
@needs("ffmpeg", "Xvfb")
@runs("python -m benchmarks.speed")
def test_the_speed_benchmark(command, clone, trainer, display):
    sh("ffmpeg -v error -i samples/rendered-game.mp4 -t 2 -c copy short.mp4", clone)
    report = sh(f"{command} --video short.mp4 --rounds 1", clone, trainer, DISPLAY=display)
    assert all(part in report for part in ("baseline:", "window:", "peak memory"))


@slow
@pytest.mark.parametrize(("install", "test"), [(shown("pip install -e"), shown("pytest -m slow"))], ids=["editable"])
def test_a_contributor_installs_over_a_normal_install_and_runs_the_checkout(install, test, clone):
    activate = "python3 -m venv .venv && . .venv/bin/activate"
    assert "test_training_writes_networks" in sh(f"{activate} && {install} && {test} --collect-only", clone)
    where = "import freecell_cam.engine.cards as cards; print(cards.__file__)"
    assert sh(f"{activate} && cd / && python -c '{where}'", clone).strip() == str(clone / "engine" / "cards.py")
