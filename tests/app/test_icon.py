"""The icon, and what a click on it does."""

import os
import shlex
import shutil
import subprocess
import sys
import time
import urllib.request
import webbrowser
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pyshortcuts
import pytest
from PIL import Image

from freecell_cam.app.cli import web
from freecell_cam.app.store import running
from freecell_cam.engine import solver

ARGUMENTS = ["-P", "-m", "freecell_cam", "start"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SUDO_USER", raising=False)
    monkeypatch.setattr(solver, "compile_elsewhere", lambda: (tmp_path / "compiled").touch())
    return tmp_path


@pytest.fixture
def shown(monkeypatch):
    """The pages that a fake browser was asked to show."""
    pages = []
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    monkeypatch.setattr(webbrowser, "open", lambda address: pages.append(fetch(address).read().decode()))
    return pages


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


def asked_of_the_library(run, home, monkeypatch, system, ending):
    def make_shortcut(script, **options):
        calls.append(SimpleNamespace(script=script, **options))
        (home / "Desktop" / f"freecell-cam.{ending}").mkdir(parents=True, exist_ok=True)

    calls = []
    with monkeypatch.context() as patch:
        patch.setattr(pyshortcuts, "make_shortcut", make_shortcut)
        patch.setattr(pyshortcuts, "scut_ext", ending)
        patch.setattr(sys, "executable", "/Tom & Ann/python")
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


def test_a_double_click_starts_one_program_and_shows_it_twice(data, tmp_path, shown, run):
    data.mkdir()
    (data / "running.json").write_text('{"format": 1, "address": "http://127.0.0.1:1/left-by-a-killed-program"}')
    command = [sys.executable, *ARGUMENTS, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as first:
        try:
            until(lambda: "killed" not in (running.announced_address() or ""))  # it is still loading
            second = run("start")
        finally:
            first.terminate()
    assert (second.status, "running already" in second.err, first.returncode) == (0, True, 0)
    assert "Use this camera" in shown[0]
    assert not (data / "running.json").exists()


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
    assert words in until(lambda: shown)[0]
