"""The icon, and what a click on it does."""

import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pyshortcuts
import pytest
from PIL import Image

from freecell_cam.app.cli import icon, web
from freecell_cam.app.cli.main import main
from freecell_cam.app.store import running
from freecell_cam.engine import solver

ARGUMENTS = ["-P", "-m", "freecell_cam", "start"]
# As KDE's opener does, it dies if it is led to OpenCV's Qt.
BROWSER = """
import json, os, pathlib, sys, urllib.request
assert not any("cv2" in os.environ.get(name, "") for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "LD_LIBRARY_PATH"))
page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(sys.argv[1]).read().decode()
visit = pathlib.Path(__file__).with_name(f"visit-{os.getpid()}")
visit.write_text(json.dumps({"address": sys.argv[1], "page": page}))
visit.rename(f"{visit}.json")
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.delenv("SUDO_USER", raising=False)
    monkeypatch.setattr(solver, "needs_compiling", lambda: True)
    monkeypatch.setattr(solver, "compile_elsewhere", lambda: (tmp_path / "compiled").touch())
    return tmp_path


@pytest.fixture
def shown(tmp_path, monkeypatch):
    """A function that waits for a fake browser's first visits, and returns the address and the page of each."""
    (tmp_path / "browser.py").write_text(BROWSER)
    words = [Path(sys.executable).as_posix(), (tmp_path / "browser.py").as_posix(), "%s"]
    monkeypatch.setenv("BROWSER", shlex.join(words))

    def shown(count=1):
        visits = until(lambda: len(found := list(tmp_path.glob("visit-*.json"))) >= count and found)
        return [SimpleNamespace(**json.loads(visit.read_text())) for visit in visits]

    return shown


def until(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gio"), reason="GLib's launcher is not installed")
def test_the_linux_icon_launches_python_wherever_it_lies_and_can_be_removed(run, home, monkeypatch):
    python, heard = home / 'Zoë\'s $5 "games"' / "python", home / "heard"
    python.parent.mkdir()
    python.write_text(f'#!/bin/sh\necho "$@" > {heard}\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    assert [run("shortcut").status for _ in range(2)] == [0, 0]
    entries = [home / folder / "freecell-cam.desktop" for folder in ("Desktop", ".local/share/applications")]
    assert all("Terminal=false" in entry.read_text() and os.access(entry, os.X_OK) for entry in entries)
    assert (home / "compiled").exists()
    subprocess.run(["gio", "launch", entries[1]], check=True)
    assert until(lambda: heard.exists() and heard.read_text()).split() == ARGUMENTS
    assert run("shortcut", "--remove").out.count("Removed") == 2
    assert not any(entry.exists() for entry in entries)
    assert "no icon" in run("shortcut", "--remove").out


def asked_of_the_library(run, home, monkeypatch, system, ending, python="/Tom & Ann/python"):
    def make_shortcut(script, **options):
        calls.append(SimpleNamespace(script=script, **options))
        (home / "Desktop" / f"freecell-cam.{ending}").mkdir(parents=True, exist_ok=True)

    calls, folders = [], SimpleNamespace(home=home, desktop=home / "Desktop", startmenu=home / "menu")
    with monkeypatch.context() as patch:
        patch.setattr(pyshortcuts, "make_shortcut", make_shortcut)
        patch.setattr(pyshortcuts, "scut_ext", ending)
        patch.setattr(pyshortcuts, "get_folders", lambda: folders)
        patch.setattr(sys, "executable", python)
        patch.setattr(sys, "platform", system)
        assert run("shortcut").status == 0
    (call,) = calls
    assert not call.terminal
    return call


def test_the_windows_icon_runs_the_python_that_has_no_console(run, home, monkeypatch):
    call = asked_of_the_library(run, home, monkeypatch, "win32", "lnk")
    assert (Path(call.executable), call.script.split()) == (Path("/Tom & Ann/pythonw.exe"), ARGUMENTS)
    assert Image.open(call.icon).format == "ICO"


def test_the_macos_icon_is_quoted_and_goes_to_the_users_own_applications(run, home, monkeypatch):
    call = asked_of_the_library(run, home, monkeypatch, "darwin", "app")
    command = ElementTree.fromstring(f"<string>{call.script}</string>").text
    assert shlex.split(command) == ["/Tom & Ann/python", *ARGUMENTS]
    assert (Image.open(call.icon).format, (home / "Applications/freecell-cam.app").is_dir()) == ("ICNS", True)


@pytest.mark.skipif(sys.platform == "win32", reason="it runs a shell script")
@pytest.mark.parametrize("folder", ["Downloads", "Documents", "Desktop", "Library/Mobile Documents"])
def test_the_macos_icon_has_terminal_start_what_lies_in_a_guarded_folder(run, home, monkeypatch, folder):
    python = home / folder / "freecell & cam" / "python"
    python.parent.mkdir(parents=True)
    python.write_text('#!/bin/sh\necho "$@"\n')
    python.chmod(0o755)
    call = asked_of_the_library(run, home, monkeypatch, "darwin", "app", str(python))
    *opener, script = shlex.split(ElementTree.fromstring(f"<string>{call.script}</string>").text)
    assert (opener, Path(script).parent) == (["open", "-a", "Terminal"], home / "Applications")
    assert subprocess.check_output([script], text=True).split() == ARGUMENTS
    assert run("shortcut", "--remove").status == 0
    assert not Path(script).exists()


@pytest.mark.parametrize(("words", "function"), [([], "make_shortcut"), (["--remove"], "get_folders")])
def test_a_failure_of_the_icons_library_is_told_in_a_line(run, home, monkeypatch, words, function):
    class com_error(Exception):
        """That of pywin32 is no OSError."""

    def fail(*arguments, **options):
        raise com_error(-2147352567, "Unable to save shortcut.\r\n")

    monkeypatch.setattr(pyshortcuts, function, fail)
    result = run("shortcut", *words)
    assert (result.status, result.err.count("\n"), "Unable to save" in result.err) == (2, 1, True)


def test_a_double_click_starts_one_program_and_shows_it_twice_with_no_token(data, tmp_path, shown, run):
    data.mkdir()
    (data / "running.json").write_text('{"format": 1, "address": "http://127.0.0.1:1/left-by-a-killed-program"}')
    command = [sys.executable, *ARGUMENTS, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as first:
        try:
            until(lambda: "killed" not in (running.announced_address() or ""))  # it is still loading
            second = run("start")
            visits, token = shown(2), running.announced_address().partition("token=")[2]
        finally:
            first.terminate()
    assert (second.status, "running already" in second.err, first.returncode) == (0, True, int(sys.platform == "win32"))
    assert [('type="module"' in visit.page, token in visit.address) for visit in visits] == [(True, False)] * 2
    assert sys.platform == "win32" or not (data / "running.json").exists()  # there, `terminate` kills


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (ImportError("libGL.so.1: cannot open shared object file"), 2, "sudo apt install libgl1"),
        (ZeroDivisionError("<b>"), 70, "ZeroDivisionError: &lt;b&gt;"),
    ],
)
def test_an_error_at_the_start_is_shown_in_the_browser(run, shown, monkeypatch, error, status, words):
    def fail(options):
        raise error

    monkeypatch.setattr(web, "serve_for_icon", fail)
    assert run("start").status == status
    assert words in shown()[0].page


def test_an_error_is_shown_though_windows_nul_passes_for_a_terminal(shown, monkeypatch):
    monkeypatch.setattr(icon, "open", lambda name, *_, **__: Nul(io.FileIO(name, "w")), raising=False)
    monkeypatch.setattr(web, "serve_for_icon", lambda options: 1 / 0)
    monkeypatch.setattr(sys, "stdout", None)  # as under pythonw.exe
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["start"]) == 70
    sys.stderr.close()
    assert "ZeroDivisionError" in shown()[0].page


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_an_error_opens_no_browser_at_a_terminal(monkeypatch):
    monkeypatch.setattr(icon, "show_error", lambda *words: pytest.fail("the browser was opened"))
    monkeypatch.setattr(web, "serve_for_icon", lambda options: bytearray(2**62))
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as output, open(terminal, "w", buffering=1) as errors:
        monkeypatch.setattr(sys, "stderr", errors)
        assert main(["start"]) == 2
        assert b"too little memory" in output.read(200)


class Nul(io.TextIOWrapper):
    def isatty(self):
        return True
