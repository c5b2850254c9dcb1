"""The page's figures: frames read a second, the wait for a verdict, and memory. It needs Chromium and ffmpeg.

A video plays in a loop as Chromium's camera, in real time, so run it on a quiet machine.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib import resources
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Page, sync_playwright

WARM_UP = 0.25  # the share of the run before memory is first taken
# Notes when each frame is taken from the camera, when its reply comes, and when the banner shows a verdict.
PROBE = """() => {
  window.probe = { replies: [], verdicts: [], size: "" };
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
    const response = await send(address, options);
    if (response.ok) probe.replies.push(performance.now() - began);
    return response;
  };
  const banner = document.querySelector("[role=status]");
  new MutationObserver(() => {
    const frame = posted;
    if (banner.matches(".legal, .illegal")) requestAnimationFrame(() => probe.verdicts.push(performance.now() - frame));
  }).observe(banner, { childList: true });
}"""


def megabytes(server: psutil.Process, page: Page) -> tuple[float, float, float]:
    """Of the server, of Chromium's largest renderer, and of the scripts' live objects."""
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
    """Of the server, and of Chromium with its fake camera."""
    own = sum(server.cpu_times()[:2])
    return own, sum(sum(each["cpu_times"][:2]) for each in children() if each["cpu_times"]) - own


def measure(address: str, camera: Path, server: psutil.Process, seconds: float) -> None:
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=[*flags, f"--use-file-for-fake-video-capture={camera}"]
        )
        page = browser.new_page()
        page.goto(address)
        page.evaluate(PROBE)
        page.get_by_role("button", name="Use this camera").click()
        page.locator("#picture").wait_for()
        began = page.evaluate("(probe.replies.length = 0, performance.now())")
        spent_before = processor_seconds(server)
        page.wait_for_timeout(seconds * WARM_UP * 1000)
        early = megabytes(server, page)
        page.wait_for_timeout(seconds * (1 - WARM_UP) * 1000)
        probe, ended = page.evaluate("[probe, performance.now()]")
        spent = [after - before for before, after in zip(spent_before, processor_seconds(server), strict=True)]
        late = megabytes(server, page)
    replies, verdicts = probe["replies"], probe["verdicts"]
    print(f"frames read at {probe['size']}: {len(replies) / (ended - began) * 1000:.1f} a second")
    print(f"from a frame to its reply: median {statistics.median(replies) / 1000:.3f} s")
    ours, theirs = (used / len(replies) * 1000 for used in spent)
    print(f"processor time a frame: server {ours:.0f} ms, Chromium {theirs:.0f} ms")
    if verdicts:
        middle, most = statistics.median(verdicts) / 1000, max(verdicts) / 1000
        print(
            f"from a frame to its verdict on the page: median {middle:.3f} s, at most {most:.3f} s, of {len(verdicts)}"
        )
    for name, first, last in zip(("server", "renderer", "script heap"), early, late, strict=True):
        print(f"{name}: {first:.1f} MB after {seconds * WARM_UP:.0f} s, {last:.1f} MB after {seconds:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--video", type=Path, default=Path(__file__).parent.parent / "samples/rendered-game.mp4")
    parser.add_argument("--seconds", type=float, default=50, help="3600 shows whether memory stays flat")
    options = parser.parse_args()
    files = (resources.files("freecell_cam.app.web") / "static").iterdir()
    print(f"the page's own files: {sum(len(file.read_bytes()) for file in files) / 1000:.0f} kB")
    with tempfile.TemporaryDirectory() as folder:
        camera = Path(folder, "camera.mjpeg")
        # The first frame is held for a moment, since the fake camera starts before the page is ready.
        convert = [
            "-vf",
            "tpad=start_mode=clone:start_duration=2",
            "-t",
            str(options.seconds + 5),
            "-r",
            "30",
            "-q:v",
            "3",
        ]
        subprocess.run(["ffmpeg", "-v", "error", "-i", options.video, *convert, camera], check=True)
        command = [sys.executable, "-m", "freecell_cam", "web", "--no-browser", "--port", "0"]
        environment = os.environ | {"FREECELL_CAM_DATA": folder}
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
            try:
                assert server.stderr
                (address,) = re.findall(r"http://\S+", server.stderr.readline())
                measure(address, camera, psutil.Process(server.pid), options.seconds)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
