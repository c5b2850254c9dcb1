"""The command line: its grammar, and the one place where faults become messages."""

import argparse
import io
import math
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ..errors import BAD_INPUT, UserError, tell

INTERRUPTED = 130
GAME_HELP = "a board file, a photo, or - for standard input"
# OpenCV reads these when it is imported.
OPENCV_SETTINGS = {
    "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS": "0",  # or Windows takes many seconds to open a camera
    "OPENCV_LOG_LEVEL": "SILENT",  # its messages would show a stream's password
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See '{self.prog} --help'.")


def seconds(text: str) -> float:
    if not 0 <= (value := float(text)) < math.inf:
        raise ValueError(text)
    return value


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="freecell-cam", description="A webcam referee and coach for FreeCell with real cards.")
    commands = top.add_subparsers(metavar="COMMAND", help="with none, play on the best camera")

    def command(
        name: str, module: str, summary: str, rules: bool = False, json: bool = False
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.set_defaults(module=module, command=name)
        if json:
            sub.add_argument("--json", action="store_true", help="one JSON object a line")
        if rules:
            house = sub.add_argument_group("house rules")
            house.add_argument("--cells", type=int, choices=range(5), default=4, help="free cells (4)")
            house.add_argument("--relaxed", action="store_true", help="runs of any length may move")
            house.add_argument("--from-foundation", action="store_true", help="cards may come back from home")
        return sub

    play = command("play", "play", "referee a game live", rules=True)
    play.add_argument("source", nargs="?", metavar="SOURCE", help="camera number or name, video file, stream URL")
    play.add_argument("--deal", type=int, metavar="N", help="guide the laying out of Microsoft deal N")
    play.add_argument("--speak", action="store_true", help="say hints and reasons aloud")
    for sub in (play, command("demo", "play", "play the bundled sample game, which is rendered")):
        sub.add_argument("--no-window", action="store_true", help="show nothing; a video runs as fast as it can")
        sub.add_argument("--events", metavar="FILE", help="write events as JSON lines; - for standard output")
        sub.add_argument("--hint-at", type=seconds, action="append", default=[], metavar="SECONDS", help="press H then")
        sub.add_argument("--record", metavar="FILE.mp4", help="also write the video with its overlay")
    scan = command("scan", "photos", "list the piles of face-up cards in photos", json=True)
    scan.add_argument("--draw", metavar="DIR", help="write each photo there with its cards marked")
    for sub in (
        scan,
        command("read", "photos", "read photos of FreeCell tables as boards", rules=True, json=True),
    ):
        sub.add_argument("images", nargs="+", metavar="IMAGE")
    hint = command("hint", "boards", "give the next move of a win", rules=True)
    hint.add_argument("--draw", metavar="FILE", help="mark the move on the photo")
    solve = command("solve", "boards", "give the verdict and a full solution", rules=True, json=True)
    solve.add_argument("games", nargs="*", metavar="GAME", help=GAME_HELP)
    solve.add_argument("--deal", metavar="N[-M]", help="a Microsoft deal, or a range of them")
    solve.add_argument("--seconds", type=seconds, metavar="S", help="use this long to shorten the solution")
    solve.add_argument("--single", action="store_true", help="give the solution as moves of one card each")
    check = command("check", "boards", "say whether a move is legal, and why not", rules=True, json=True)
    for sub in (hint, check):
        sub.add_argument("game", nargs="?", metavar="GAME", help=GAME_HELP)
        sub.add_argument("--deal", type=int, metavar="N", help="Microsoft deal N, in place of GAME")
    check.add_argument("move", metavar="MOVE", help="two places (35, 2h), or a card and a place (7H:5)")
    command("deal", "boards", "print a Microsoft deal").add_argument("number", type=int, metavar="N")
    command("cameras", "play", "list the cameras")
    command("stats", "stats", "show games, wins, streaks and times", json=True)
    review = command("review", "review", "go through a saved game or a video", rules=True)
    review.add_argument("game", nargs="?", metavar="GAME", help="its number in 'stats', or a video; else the last")
    review.add_argument("--notation", action="store_true", help="export the board and the moves in standard notation")
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    for name, value in OPENCV_SETTINGS.items():
        os.environ.setdefault(name, value)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # suit signs, even in a Windows pipe
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "play")
    try:
        options = _parse(words)
        # Imported only now, so that the quick commands never load OpenCV.
        status = getattr(import_module(f"freecell_cam.app.cli.{options.module}"), options.command)(options)
        sys.stdout.flush()
        return int(status)
    except UserError as error:
        tell(error)
    except ImportError as error:
        if not any(library in str(error) for library in ("libGL", "libglib", "libgthread", "libxcb")):
            raise
        tell("OpenCV lacks a system library. On Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0")
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return BAD_INPUT


def _parse(words: list[str]) -> argparse.Namespace:
    """Options may stand between a command's other arguments, which argparse allows only one level down."""
    top = parser()
    (commands,) = (action for action in top._actions if isinstance(action, argparse._SubParsersAction))
    if words[0] in commands.choices:
        return commands.choices[words[0]].parse_intermixed_args(words[1:])
    return top.parse_args(words)
