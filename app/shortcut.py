"""The icon in the menu and on the desktop."""

import html
import re
import shlex
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pyshortcuts

NAME = "freecell-cam"
DESCRIPTION = "A referee and coach for FreeCell with real cards"
ARGUMENTS = "-P -m freecell_cam start"  # with -P, no file in the home folder can take the place of a module
PICTURES = Path(__file__).parent / "web" / "static"


def make_shortcuts() -> list[Path]:
    """Make the icons or renew them, and return where they are.

    The library quotes nothing, and a folder's name may well hold a space, so each system's quoting is done here.
    """
    make = partial(pyshortcuts.make_shortcut, name=NAME, description=DESCRIPTION, terminal=False)
    on_desktop, in_menu = _places()
    if sys.platform == "win32":
        windowless = Path(sys.executable).with_name("pythonw.exe")
        make(ARGUMENTS, executable=str(windowless), icon=str(PICTURES / "icon.ico"))
    elif sys.platform == "darwin":
        command = html.escape(f"{shlex.quote(sys.executable)} {ARGUMENTS}", quote=False)  # for a shell, inside XML
        make(command, noexe=True, icon=str(PICTURES / "icon.icns"))
        _delete(in_menu)
        shutil.copytree(on_desktop, in_menu)  # the library knows only /Applications, which needs an administrator
    else:
        make(f"{_quoted_for_desktop_entry(sys.executable)} {ARGUMENTS}", noexe=True, icon=str(PICTURES / "icon.png"))
        if shutil.which("gio"):  # GNOME launches nothing from the desktop that is not marked as trusted
            subprocess.run(["gio", "set", on_desktop, "metadata::trusted", "true"], capture_output=True)
    return [on_desktop, in_menu]


def remove_shortcuts() -> list[Path]:
    """Delete the icons, and return those that were there."""
    found = [place for place in _places() if place.exists()]
    for place in found:
        _delete(place)
    return found


def _places() -> tuple[Path, Path]:
    """Return the icon's path on the desktop, and that in the menu."""
    folders, name = pyshortcuts.get_folders(), f"{NAME}.{pyshortcuts.scut_ext}"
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
