#!/usr/bin/env python3
"""Try the Windows installer under Wine: install, play the demo, open the page, upgrade, run tests and uninstall.

Run it with a Python in which this checkout is installed, since the demo's events are compared with that one's.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

Found = TypeVar("Found")
ROOT = Path(__file__).resolve().parent.parent
TOOLS = ("wine", "wineserver", "x86_64-w64-mingw32-ld", "uv")
TESTS = ("tests/app/store", "tests/app/cli", *(f"tests/app/test_{name}.py" for name in ("store", "commands", "icon")))
# These leave the checkout's own package off the path, so that the installed one is tested.
TEST_OPTIONS = ("-o", "pythonpath=.", "-o", "addopts=--import-mode=importlib -m 'not slow' -p no:cacheprovider")
LONGEST_WAIT = 300  # seconds
# Wine 8's own C library lacks `crealf`, and its WMI aborts Python. The rest keeps Wine from asking or making anything.
OVERRIDES = "ucrtbase=n,b;_wmi.pyd,mscoree,mshtml,winemenubuilder.exe=d"
# Wine 8 lacks this part of Windows 10, which `cryptography` needs. An older function does the same job.
RANDOM_NUMBERS = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
UNINSTALL_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\freecell-cam"


class Wine:
    """A Windows user's account in a scratch folder, with a browser that only notes the addresses it is given."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.visits = folder, folder / "visits.txt"
        self.user = folder / "prefix/drive_c/users/Zoë Smith"
        self.program = self.user / "AppData/Local/Programs/freecell-cam"
        self.python = self.program / "freecell-cam-python/python.exe"
        self.data = self.user / "AppData/Local/freecell-cam"
        menu = self.user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs"
        self.icons = [place / "freecell-cam.lnk" for place in (self.user / "Desktop", menu)]
        self._environment = {
            "HOME": str(folder),
            "USER": self.user.name,
            "LANG": "C.UTF-8",
            "PATH": f"{folder}:{os.environ['PATH']}",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": OVERRIDES,
        }

    def boot(self) -> None:
        (browser := self.folder / "xdg-open").write_text('#!/bin/sh\necho "$1" >>"$HOME/visits.txt"\n')
        browser.chmod(0o755)
        self.visits.touch()
        (self.folder / "prefix").mkdir(exist_ok=True)
        self.start("wineserver", "--persistent")
        self.start("wine", "wineboot", "--init")
        self.start("wine", "winecfg", "-v", "win10")
        (exports := self.folder / "random.def").write_text(RANDOM_NUMBERS)
        library = self.folder / "prefix/drive_c/windows/system32/bcryptprimitives.dll"
        if not library.exists():
            self.start("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, exports)

    def start(self, *command: object) -> int:
        """Run a command whose children may outlive it, and so would hold a pipe open. Return its exit status."""
        quiet = subprocess.DEVNULL
        return subprocess.call(list(map(str, command)), stdout=quiet, stderr=quiet, env=self._environment)

    def output_of(self, *command: object) -> str:
        words = ["wine", *map(str, command)]
        done = subprocess.run(words, input=b"", capture_output=True, env=self._environment, cwd=ROOT)
        output, errors = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
        require(done.returncode == 0, f"{words} ended with {done.returncode}:\n{output}{errors}")
        return output

    def click_icon(self) -> str:
        """Return the address that the browser is given."""
        before = len(self.visits.read_text().split())
        self.start("wine", "start", "/unix", self.icons[0])
        return wait_for(lambda: self.visits.read_text().split()[before:], "a browser")[0]

    def files_in(self, folder: Path) -> dict[Path, int]:
        return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {complaint}")


def wait_for(condition: Callable[[], Found], what: str) -> Found:
    deadline = time.monotonic() + LONGEST_WAIT
    while not (found := condition()):
        require(time.monotonic() < deadline, f"waited in vain for {what}")
        time.sleep(0.2)
    return found


def install(wine: Wine, installer: Path) -> str:
    status = wine.start("wine", installer, "/S")
    require(status == 0, f"the installer ended with {status}")
    require(all(icon.exists() for icon in wine.icons), "an icon is missing")
    require(wine.start("wine", "reg", "query", UNINSTALL_KEY) == 0, "it is not among the installed apps")
    require(list(wine.data.glob("Cache/**/search.advance_beam-*.nbc")), "the solver was not compiled")
    return "installed silently, with both icons and the compiled solver"


def play_demo(wine: Wine, installer: Path) -> str:
    words = ["demo", "--no-window", "--events", "-"]
    here = subprocess.check_output([sys.executable, "-m", "freecell_cam", *words], encoding="utf-8")
    command = wine.output_of("winepath", "--windows", wine.program / "freecell-cam.cmd").strip()
    there = wine.output_of("cmd", "/c", "call", command, *words)
    # Another build of the video's decoder or of the networks may settle a move one frame later.
    expected, found = ([json.loads(line) | {"time": 0} for line in text.splitlines()] for text in (here, there))
    require(any(event["event"] == "move" for event in expected), "the demo has no moves on Linux")
    require(found == expected, f"the demo gave\n{there}but on Linux it gives\n{here}")
    return f"the demo gave the same {len(found)} events as on Linux"


def open_page(wine: Wine, installer: Path) -> str:
    def ask(path: str, message: object = None) -> str:
        body = None if message is None else json.dumps(message).encode()
        request = urllib.request.Request(origin + path, body, {"Origin": origin})
        with browser.open(request, timeout=LONGEST_WAIT) as reply:
            return (reply.readline() if path.startswith("/page/state") else reply.read()).decode()

    for _ in range(2):
        browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
        origin, _, query = wine.click_icon().rpartition("/")
        files = re.findall(r'"(/static/[^"]+\.(?:css|js))"', page := ask(f"/{query}"))
        require(files and all(map(ask, files)), f"the icon showed another page:\n{page}")
    token = json.loads((wine.data / "running.json").read_text())["address"].partition("token=")[2]
    require(token not in wine.visits.read_text(), "the browser was given the token")
    ask("/page/feed", {"to": "demo"})
    wait_for(lambda: '"phase":"playing"' in ask("/page/state?screen=check"), "the page to read the demo's table")
    require(wine.start("wine", installer, "/S") == 2, "the installer did not stop for the running program")
    ask("/page/quit", {})
    wait_for(lambda: not (wine.data / "running.json").exists(), "the program to quit")
    wait_for(lambda: "pythonw" not in wine.output_of("tasklist"), "the program to end")
    return "two clicks on the icon opened the page, which followed the demo and quit"


def upgrade(wine: Wine, installer: Path) -> str:
    shutil.copytree(ROOT / "tests/app/format-1", wine.data, dirs_exist_ok=True)
    (stale := wine.python.parent / "Lib/site-packages/of_an_older_version.py").touch()
    before = wine.files_in(wine.data)
    install(wine, installer)
    require(not stale.exists(), "a file of the older version was left")
    require(wine.files_in(wine.data) == before, "the upgrade changed the saved games, or compiled the solver again")
    return "an upgrade replaced the program, and kept the saved games and the compiled solver"


def run_tests(wine: Wine, installer: Path) -> str:
    version = wine.output_of(wine.python, "-c", "import sys; print(*sys.version_info[:2], sep='.')").strip()
    for_windows = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", version, "--only-binary", ":all:"]
    packages, tools = wine.python.parent / "Lib/site-packages", ("hypothesis", "psutil", "pytest", "pytest-xdist")
    subprocess.check_call(
        ["uv", "pip", "install", "-q", *for_windows, "--link-mode=copy", "--target", packages, *tools]
    )
    (packages / "sitecustomize.py").write_text("import _winapi\ndel _winapi.CopyFile2\n")  # Wine 8 lacks it
    for isolation in wine.python.parent.glob("*._pth"):
        isolation.unlink()  # some tests put a fake library in the working folder, which this keeps off the path
    report = wine.output_of(wine.python, "-B", "-m", "pytest", "-q", "--tb=short", *TEST_OPTIONS, *TESTS)
    # A program that Wine aborts ends with status 0.
    require(re.match(r"\d+ passed", summary := report.splitlines()[-1]), f"the tests did not end:\n{report}")
    return f"the tests of the store, the command line and the icon: {summary}"


def uninstall(wine: Wine, installer: Path) -> str:
    kept = {path: changed for path, changed in wine.files_in(wine.data).items() if "Cache" not in path.parts}
    require(any(path.parent.name == "games" for path in kept), "there is no saved game to keep")
    wine.start("wine", wine.program / "uninstall.exe", "/S")  # it goes on as a copy of itself
    wait_for(lambda: wine.start("wine", "reg", "query", UNINSTALL_KEY) != 0, "the uninstaller")
    require(not any(path.exists() for path in (wine.program, *wine.icons)), "the program or an icon was left")
    require(wine.files_in(wine.data) == kept, "the saved games were changed")
    return "uninstalled, and the saved games are as they were"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("installer", type=Path, help="what packaging/build-installer has made")
    installer = parser.parse_args().installer.resolve()
    require(installer.is_file(), f"{installer} is not there. Run packaging/build-installer.")
    for tool in TOOLS:
        require(shutil.which(tool), f"{tool} is not installed. docs/install.md tells where it comes from.")
    with tempfile.TemporaryDirectory(prefix="freecell-cam-wine-") as folder:
        wine = Wine(Path(folder))
        try:
            wine.boot()
            for step in (install, play_demo, open_page, upgrade, run_tests, uninstall):
                print(f"ok: {step(wine, installer)}", flush=True)
        finally:
            wine.start("wineserver", "--kill")  # only that of this scratch folder
            wine.start("wineserver", "--wait")


if __name__ == "__main__":
    main()
