"""The page's figures: what it sends, the wait for a verdict, and memory. It needs Chromium and ffmpeg.

A video plays as Chromium's camera, in real time, so run it on a quiet machine. The game is played once, and then its
last picture stays as a still table. With --loop, it is played over and over instead.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import cv2
import psutil
from playwright.sync_api import Page, sync_playwright

# In seconds.
LEAD = 2.0  # for which the first picture is held, since the fake camera starts before the page is ready
SETTLING = 3.0  # from the game's end to the measuring of the still table
STILL = 10.0
WARM_UP = 0.25  # the share of the run before memory is first taken
# Notes when each frame is taken from the camera, its size, when its reply comes, and when the banner shows a verdict.
PROBE = """() => {
  window.probe = { replies: [], verdicts: [], bytes: 0, size: "" };
  let taken = 0, posted = 0;
  const [grab, send] = [window.createImageBitmap, window.fetch];
  window.createImageBitmap = (source) => {
    taken = performance.now();
    probe.size = `${source.videoWidth} × ${source.videoHeight}`;
    return grab(source);
  };
  window.fetch = async (address, options) => {
    if (!address.startsWith("/page/frame") || options?.method !== "POST") return send(address, options);
    const began = (posted = taken);
    probe.bytes += options.body.size;
    const response = await send(address, options);
    if (response.ok) probe.replies.push(performance.now() - began);
    return response;
  };
  let shown;
  new MutationObserver(() => {
    const [frame, verdict] = [posted, document.querySelector("#banner:is(.legal, .illegal) strong")?.textContent];
    if (verdict && verdict !== shown) requestAnimationFrame(() => probe.verdicts.push(performance.now() - frame));
    shown = verdict;
  }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""
RESET = "(probe.replies.length = probe.bytes = 0, performance.now())"


def megabytes(server: psutil.Process, page: Page) -> tuple[float, float, float]:
    """Return the memory of the server, of Chromium's largest renderer, and of the scripts' live objects."""
    tools = page.context.new_cdp_session(page)
    tools.send("HeapProfiler.collectGarbage")
    heap = tools.send("Runtime.getHeapUsage")["usedSize"]
    renderers = [each["memory_info"].rss for each in children() if "--type=renderer" in " ".join(each["cmdline"] or ())]
    return server.memory_info().rss / 1e6, max(renderers) / 1e6, heap / 1e6


def children() -> list[dict[str, Any]]:
    found = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found.append(child.as_dict(["cmdline", "memory_info", "cpu_times"]))
    return found


def processor_seconds(server: psutil.Process) -> tuple[float, float]:
    """Return the processor time of the server, and that of Chromium with its fake camera."""
    own = sum(server.cpu_times()[:2])
    return own, sum(sum(each["cpu_times"][:2]) for each in children() if each["cpu_times"]) - own


def print_traffic(title: str, page: Page, began: float) -> dict[str, Any]:
    """Print what the page has sent since that time of its clock, and return all that the probe has noted."""
    probe, ended = page.evaluate("[probe, performance.now()]")
    seconds = (ended - began) / 1000
    megabits, rate = probe["bytes"] * 8 / 1e6 / seconds, len(probe["replies"]) / seconds
    print(f"{title}: {megabits:.1f} Mbit/s, frames read at {probe['size']}: {rate:.1f} a second")
    return probe


def measure_game(page: Page, server: psutil.Process, seconds: float) -> None:
    began, spent_before = page.evaluate(RESET), processor_seconds(server)
    page.wait_for_timeout(seconds * WARM_UP * 1000)
    early = megabytes(server, page)
    page.wait_for_timeout(seconds * (1 - WARM_UP) * 1000)
    probe = print_traffic("over the game", page, began)
    spent = [after - before for before, after in zip(spent_before, processor_seconds(server), strict=True)]
    late = megabytes(server, page)
    print(f"from a frame to its reply: median {statistics.median(probe['replies']) / 1000:.3f} s")
    print(f"processor cores in use: server {spent[0] / seconds:.2f}, Chromium {spent[1] / seconds:.2f}")
    if verdicts := probe["verdicts"]:
        middle, most = statistics.median(verdicts) / 1000, max(verdicts) / 1000
        print(f"from a frame to its verdict: median {middle:.3f} s, at most {most:.3f} s, of {len(verdicts)}")
    for name, first, last in zip(("server", "renderer", "script heap"), early, late, strict=True):
        print(f"{name}: {first:.1f} MB after {seconds * WARM_UP:.0f} s, {last:.1f} MB after {seconds:.0f} s")


def measure(camera: Path, seconds: float, then_still: bool) -> None:
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    with serving() as (address, server), sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=[*flags, f"--use-file-for-fake-video-capture={camera}"]
        )
        page = browser.new_page()
        page.goto(address)
        page.evaluate(PROBE)
        page.get_by_role("button", name="Use this camera").click()
        page.locator("#picture").wait_for()
        page.wait_for_function(f"() => document.querySelector('video').currentTime > {LEAD}")
        measure_game(page, server, seconds)
        if then_still:
            page.wait_for_timeout(SETTLING * 1000)
            began = page.evaluate(RESET)
            page.wait_for_timeout(STILL * 1000)
            print_traffic("on a still table", page, began)


@contextmanager
def serving() -> Iterator[tuple[str, psutil.Process]]:
    """Run the program, and yield its page's address and its process."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"FREECELL_CAM_DATA": folder}
        program = [sys.executable, "-P", "-m", "freecell_cam"]
        # This compiles the solver, which would otherwise take a core during the game.
        subprocess.run([*program, "solve", "--deal", "1"], env=environment, stdout=subprocess.DEVNULL, check=True)
        command = [*program, "web", "--no-browser", "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
            try:
                assert server.stderr
                (address,) = re.findall(r"http://\S+", server.stderr.readline())
                yield address, psutil.Process(server.pid)
            finally:
                server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--video", type=Path, default=Path(__file__).parent.parent / "samples/rendered-game.mp4")
    parser.add_argument("--seconds", type=float, help="play only this much; with --loop, 3600 shows if memory is flat")
    parser.add_argument("--loop", action="store_true", help="play the game over and over, with no still table")
    options = parser.parse_args()
    files = [path for path in (Path(__file__).parent.parent / "app/web/static").rglob("*") if path.is_file()]
    print(f"the page's own files: {sum(len(file.read_bytes()) for file in files) / 1000:.0f} kB")
    video = cv2.VideoCapture(str(options.video))
    length = video.get(cv2.CAP_PROP_FRAME_COUNT) / video.get(cv2.CAP_PROP_FPS)
    seconds = options.seconds or length
    tail = 0 if options.loop else max(0, seconds - length) + 2 * SETTLING + STILL
    padding = f"trim=0:{seconds},tpad=start_mode=clone:start_duration={LEAD}:stop_mode=clone:stop_duration={tail}"
    with tempfile.TemporaryDirectory() as folder:
        camera = Path(folder, "camera.mjpeg")
        convert = ["ffmpeg", "-v", "error", "-i", options.video, "-vf", padding, "-r", "30", "-q:v", "3", camera]
        subprocess.run(convert, check=True)
        measure(camera, seconds, then_still=not options.loop)


if __name__ == "__main__":
    main()
