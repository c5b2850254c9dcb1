"""Our cost beside stock YOLOv8n's, on the same 1080p video. Needs the train extra, and Xvfb's DISPLAY for `window`.

python -m benchmarks.speed [frames] [process] [window] [--video FILE]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from importlib import resources
from itertools import islice
from pathlib import Path
from typing import Any
from unittest import mock

import cv2
import numpy as np

from freecell_cam import Coach, Position, scan, solve
from freecell_cam.app.coaching.background_coach import BackgroundCoach
from freecell_cam.app.session.loops import LiveLoop
from freecell_cam.app.session.session import Session
from freecell_cam.app.sources.live_source import LiveSource
from freecell_cam.app.sources.video_file import VideoFile
from freecell_cam.app.store.settings import Settings
from freecell_cam.app.window import display
from freecell_cam.app.window.window import Window
from freecell_cam.referee.photo import PhotoTable
from freecell_cam.vision.video.watcher import Watcher

PROGRAM = [sys.executable, "-m", "freecell_cam"]
CAMERA_RATE = 30
# The program with a solver's table of 2 MB, so that the rest of its memory can be measured.
WITH_SMALL_TABLE = (
    "from freecell_cam.app.cli import main as cli; from freecell_cam.engine.workspace import Workspace;"
    "Workspace.__init__.__defaults__ = (20_000,); cli.main()"
)


def timed(job: Callable[[], object], rounds: int) -> float:
    """Return the job's median time in milliseconds, after a round to warm up."""
    times = []
    for _ in range(rounds + 1):
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return statistics.median(times[1:]) * 1000


def frames(video: Path, rounds: int) -> None:
    """Ours and the baseline take turns, since a shared machine's speed drifts."""
    baseline = _baseline()
    with closing(VideoFile(str(video))) as source:
        opening = [frame.pixels for frame in islice(source, 12)]
    first, large = opening[0], cv2.resize(opening[0], (9240, 5198), interpolation=cv2.INTER_CUBIC)
    assert PhotoTable(first).position and PhotoTable(large).position
    jobs: tuple[Callable[[], object], ...] = (
        partial(baseline, first),
        partial(PhotoTable, first),
        partial(PhotoTable, large),
    )
    jobs += partial(scan, first), partial(scan, first[:, : first.shape[1] // 2])
    theirs, whole, photo, scanned, half = np.median([[timed(job, 1) for job in jobs] for _ in range(rounds)], axis=0)
    print(f"baseline: {theirs:.0f} ms a frame")
    print(f"a whole frame from nothing: {whole:.0f} ms, {theirs / whole:.1f} times as fast")
    print(f"scan of that frame: {scanned:.0f} ms, {scanned / whole:.2f} times that; of its left half: {half:.0f} ms")
    print(f"a 48-megapixel photo: {photo:.0f} ms, {photo / whole:.1f} times a 1080p one")

    solve(Position.deal(1))
    for name, sway in (("a game", 0), ("a game under a swaying camera", 1)):
        game, theirs = _game_costs(video, baseline, sway)
        print(f"{name}: {game:.1f} ms a frame against {theirs:.0f}, {theirs / game:.0f} times as fast")

    session, watcher, began = Session(Coach()), Watcher(), 0.0
    for number in range(CAMERA_RATE * 25):
        began = time.process_time() if number == CAMERA_RATE * 5 else began
        session.update(watcher.observe(opening[number % 12], number / CAMERA_RATE, session.need))
    print(f"a still table: {(time.process_time() - began) / 20:.1%} of one core")


def _game_costs(video: Path, baseline: Callable[[np.ndarray], object], sway: float) -> tuple[float, float]:
    """Return our mean milliseconds a frame, and the baseline's. A `sway` of 1 is 10 pixels and half a degree."""
    session, watcher, costs, their_costs = Session(Coach()), Watcher(), [], []
    with closing(VideoFile(str(video))) as source:
        for number, frame in enumerate(source):
            pixels, (height, width) = frame.pixels, frame.pixels.shape[:2]
            if sway:
                turn, x, y = sway * np.sin(frame.time * np.array([2.1, 3.3, 2.7])) * (0.5, 10, 10)
                motion = cv2.getRotationMatrix2D((width / 2, height / 2), turn, 1) + [[0, 0, x], [0, 0, y]]
                pixels = cv2.warpAffine(pixels, motion, (width, height), borderMode=cv2.BORDER_REPLICATE)
            if number % round(2 * source.rate) == 0:
                their_costs.append(timed(partial(baseline, pixels), 1))
                time.sleep(0.05)  # torch's threads spin for a while
            began = time.perf_counter()
            session.update(watcher.observe(pixels, frame.time, session.need))
            costs.append(time.perf_counter() - began)
    return statistics.mean(costs) * 1000, statistics.mean(their_costs)


def _baseline() -> Callable[[np.ndarray], object]:
    opencv_threads = cv2.getNumThreads()
    import torch
    import yaml

    import freecell_cam.models.training  # noqa: F401  (keeps Ultralytics offline)

    # isort: split
    from ultralytics import YOLO

    design = yaml.safe_load((resources.files("ultralytics") / "cfg/models/v8/yolov8.yaml").read_text()) | {"nc": 52}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "yolov8n.yaml").write_text(yaml.safe_dump(design))
        predict = partial(YOLO(Path(folder, "yolov8n.yaml")).predict, imgsz=1280, verbose=False)
    has_vnni = any(name.endswith("_vnni") and present for name, present in torch.cpu.get_capabilities().items())
    print(f"processor: {torch.cpu.get_capabilities()['cpu_name']}, {'with' if has_vnni else 'without'} VNNI")
    predict(np.zeros((1080, 1920, 3), np.uint8))
    # Ultralytics would leave torch one core fewer than we use, and OpenCV one in all.
    torch.set_num_threads(os.cpu_count() or 1)
    cv2.setNumThreads(opencv_threads)
    return predict


def process(video: Path, rounds: int) -> None:
    for words in (["--help"], ["deal", "1"], ["check", "--deal", "1", "1a"]):
        cost = timed(partial(subprocess.run, [*PROGRAM, *words], capture_output=True, check=True), rounds)
        print(f"{words[0]}: {cost / 1000:.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        long = Path(folder, "long.mp4")
        subprocess.run(["ffmpeg", "-v", "error", "-stream_loop", "9", "-i", video, "-c", "copy", long], check=True)
        runs = {"no window": [video, "--no-window"], "ten times as long": [long, "--no-window"], "window": [video]}
        for name, arguments in runs.items():
            began = time.perf_counter()
            command = [sys.executable, "-c", WITH_SMALL_TABLE, "play", *map(str, arguments), "--events", "-"]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as player:
                assert player.stdout and b"position" in player.stdout.readline()
                first = time.perf_counter() - began
                player.stdout.read()
                peak = os.wait4(player.pid, 0)[2].ru_maxrss / 1024
            print(f"{name}: first position after {first:.2f} s, peak memory {peak:.0f} MB")


class PacedCamera:
    """Plays decoded frames at a camera's rate, and notes which one it has reached."""

    def __init__(self, pictures: list[np.ndarray], repeat: int) -> None:
        self.pictures, self.repeat, self.number, self.began = pictures, repeat, 0, 0.0
        self.numbers: dict[int, int] = {}

    def get(self, setting: int) -> float:
        return CAMERA_RATE

    def read(self) -> tuple[bool, np.ndarray]:
        self.began = self.began or time.perf_counter()
        time.sleep(max(0, self.began + (self.number + 1) / CAMERA_RATE - time.perf_counter()))
        self.number += 1
        picture = self.pictures[min(self.number // self.repeat, len(self.pictures) - 1)][:]
        self.numbers[id(picture)] = self.number
        return True, picture

    def release(self) -> None:
        pass


def window(video: Path) -> None:
    with closing(VideoFile(str(video))) as file:
        camera: Any = PacedCamera([frame.pixels for frame in islice(file, 300)], round(CAMERA_RATE / file.rate))
    shown, lags, draw_view, show = set(), [], display.draw_view, Window.show
    drawn = 0

    def draw(pixels: np.ndarray | None, *rest: Any) -> Any:
        nonlocal drawn
        drawn = camera.numbers.get(id(pixels), 0)
        return draw_view(pixels, *rest)

    def show_and_count(self: Window, pixels: np.ndarray) -> str:
        key = show(self, pixels)
        if drawn > CAMERA_RATE:  # the window is open by then
            shown.add(drawn)
            lags.append(camera.number - drawn)
        return "q" if camera.number >= len(camera.pictures) * camera.repeat else key

    with (
        mock.patch.object(display, "draw_view", draw),
        mock.patch.object(Window, "show", show_and_count),
        closing(BackgroundCoach()) as coach,
        closing(LiveSource("paced", lambda: None, camera)) as source,
    ):
        session = Session(coach, settings=Settings(sounds=False))
        session.change_camera(source)
        with closing(display.Display(session)) as screen, closing(LiveLoop()) as loop:
            while not screen.done:
                loop.step(session)
                screen.serve()
    rate = CAMERA_RATE * len(shown) / (max(shown) - min(shown) + 1)
    moves = session.state.game.move_count if session.state.game else 0
    print(f"window: {rate:.1f} frames a second, at most {max(lags)} behind, while following {moves} moves")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["process", "window", "frames"])
    parser.add_argument("--video", type=Path, default=Path(__file__).parent.parent / "samples/rendered-game.mp4")
    parser.add_argument("--rounds", type=int, default=15, help="of each short job; the median counts")
    options = parser.parse_args()
    if "process" in options.parts:
        process(options.video, options.rounds)
    if "window" in options.parts:
        window(options.video)
    if "frames" in options.parts:
        frames(options.video, options.rounds)
