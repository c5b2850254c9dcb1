"""How long the first hint takes, when the program has only just been started as the icon starts it.

A dealt table is shown as soon as the page is served, and the hint is asked for as soon as the table is read. Run this
with the Python of a fresh installation, after `freecell-cam shortcut`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from http.client import HTTPResponse
from typing import Any

from freecell_cam.app.shortcut import ARGUMENTS
from freecell_cam.samples import DEMO

FRAME_SECONDS = 0.1
LONGEST_WAIT = 300  # seconds


def measure(program: subprocess.Popen[str]) -> tuple[float, float, float]:
    """Return the times at which the page is served, the table is read and the hint is shown."""

    def ask(path: str, body: bytes | None = None) -> HTTPResponse:
        return browser.open(address.replace("/?", f"{path}?screen=benchmark&"), body, LONGEST_WAIT)

    def film_until(is_done: Callable[[Any], bool]) -> float:
        while time.monotonic() < served + LONGEST_WAIT:
            ask("/page/frame", table).close()
            with ask("/page/state") as states:
                if is_done(json.loads(states.readline().removeprefix(b"data:"))["view"]):
                    return time.monotonic()
            time.sleep(FRAME_SECONDS)
        raise SystemExit("The program gave no answer.")

    assert program.stderr
    table = DEMO.with_name("rendered-deal.jpg").read_bytes()
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    address, served = next(line for line in program.stderr if "token=" in line).split()[-1], time.monotonic()
    ask("/page/feed", b'{"to": "camera"}').close()
    read = film_until(lambda view: view["phase"] == "playing")
    ask("/page/command", b'{"do": "press", "action": "hint"}').close()
    return served, read, film_until(lambda view: view["banner"]["tone"] == "hint")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=5)
    command = [sys.executable, *ARGUMENTS.split(), "--no-browser", "--port", "0"]
    for _ in range(parser.parse_args().starts):
        with tempfile.TemporaryDirectory() as data:
            environment, began = os.environ | {"FREECELL_CAM_DATA": data}, time.monotonic()
            with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as program:
                try:
                    served, read, hinted = measure(program)
                finally:
                    program.terminate()
        print(f"page in {served - began:.1f} s, table read {read - served:.1f} s later,", end=" ")
        print(f"hint {hinted - read:.1f} s after that", flush=True)


if __name__ == "__main__":
    main()
