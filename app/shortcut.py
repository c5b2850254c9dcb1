"""The icon in the menu and on the desktop."""

import html
import io
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from types import ModuleType

from .environment import child_environment
from .errors import UserError, tell

NAME = "freecell-cam"
DESCRIPTION = "A referee and coach for FreeCell with real cards"
ARGUMENTS = "-P -m freecell_cam start"  # with -P, no file in the home folder can take the place of a module
PICTURES = Path(__file__).parent / "web" / "static"
# On macOS, a program must have been allowed to read these, and the icon's launcher never asks.
GUARDED_FOLDERS = ("~/Desktop", "~/Documents", "~/Downloads", "~/Library/Mobile Documents", "/Volumes")
TERMINAL_SCRIPT = Path(f"~/Applications/.{NAME}.command")


def make_shortcuts() -> list[Path]:
    """Make the icons or renew them, and return where they are.

    The library quotes nothing, and a folder's name may well hold a space, so each system's quoting is done here.
    """
    with _library("made", "Run 'freecell-cam start' instead, which does the same as a click.") as library:
        make = partial(library.make_shortcut, name=NAME, description=DESCRIPTION, terminal=False)
        on_desktop, in_menu = _places(library)
        if sys.platform == "win32":
            windowless = Path(sys.executable).with_name("pythonw.exe")
            make(ARGUMENTS, executable=str(windowless), icon=str(PICTURES / "icon.ico"))
        elif sys.platform == "darwin":
            make(html.escape(_command_for_macos(), quote=False), noexe=True, icon=str(PICTURES / "icon.icns"))
            _delete(in_menu)
            shutil.copytree(on_desktop, in_menu)  # the library knows only /Applications, which needs an administrator
        else:
            command = f"{_quoted_for_desktop_entry(sys.executable)} {ARGUMENTS}"
            make(command, noexe=True, icon=str(PICTURES / "icon.png"))
            if shutil.which("gio"):  # GNOME launches nothing from the desktop that is not marked as trusted
                trust = ["gio", "set", str(on_desktop), "metadata::trusted", "true"]
                subprocess.run(trust, capture_output=True, env=child_environment())
    return [on_desktop, in_menu]


def remove_shortcuts() -> list[Path]:
    """Delete the icons, and return those that were there."""
    with _library("removed", "Delete it from the desktop and the menu yourself.") as library:
        found = [place for place in (*_places(library), TERMINAL_SCRIPT.expanduser()) if place.exists()]
        for place in found:
            _delete(place)
    return found


@contextmanager
def _library(done: str, remedy: str) -> Iterator[ModuleType]:
    """Yield `pyshortcuts`, and turn any failure into a message. On Windows its errors are of no standard kind."""
    try:
        with redirect_stdout(io.StringIO()):  # on Windows, importing it prints a line about conda
            import pyshortcuts
        yield pyshortcuts
    except Exception as error:
        raise UserError(f"The icon can't be {done} ({' '.join(str(error).split())}). {remedy}") from None


def _command_for_macos() -> str:
    """Return the icon's shell command. An installation in a guarded folder is started by Terminal, which may ask."""
    command, script = f"{shlex.quote(sys.executable)} {ARGUMENTS}", TERMINAL_SCRIPT.expanduser()
    places = [Path(sys.executable).parent.resolve(), PICTURES.resolve()]
    for folder in (Path(name).expanduser().resolve() for name in GUARDED_FOLDERS):
        if any(place.is_relative_to(folder) for place in places):
            script.parent.mkdir(exist_ok=True)
            script.write_text(f"#!/bin/sh\nexec {command}\n", encoding="utf-8")
            script.chmod(0o755)
            tell(f"macOS guards {folder}, where freecell-cam lies, so the icon will open a Terminal window too.")
            return f"open -a Terminal {shlex.quote(str(script))}"
    script.unlink(missing_ok=True)
    return command


def _places(library: ModuleType) -> tuple[Path, Path]:
    """Return the icon's path on the desktop, and that in the menu."""
    folders, name = library.get_folders(), f"{NAME}.{library.scut_ext}"
    menu = Path(folders.home, "Applications") if sys.platform == "darwin" else Path(folders.startmenu)
    return Path(folders.desktop, name), menu / name


def _delete(place: Path) -> None:
    if place.is_dir():
        shutil.rmtree(place)
    else:
        place.unlink(missing_ok=True)


def _quoted_for_desktop_entry(path: str) -> str:
    """Quote a path for an `Exec` key, which is unescaped twice: first as a string, and then as an argument."""
    argument = re.sub(r'["`$\\]', r"\\\g<0>", path)
    return '"' + argument.replace("\\", "\\\\").replace("%", "%%") + '"'
