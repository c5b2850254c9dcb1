"""The commands and their options."""

import argparse
import difflib
import math
import os
from typing import NoReturn

from freecell_cam import __version__

from ..errors import DONE, UserError

GAME_HELP = "a board file, a photo, or - for standard input"
HELP = """\
usage: freecell-cam [COMMAND] [options]

A webcam referee and coach for FreeCell with real cards.
With no command, it plays on the best camera.
{commands}

'freecell-cam COMMAND --help' tells more. 'freecell-cam --version' gives the version."""
GROUPS = {
    "To play, these are all you need": ("play", "web", "demo"),
    "Setting up": ("shortcut", "start", "cameras"),
    "Learning, and past games": ("rules", "games", "review", "stats"),
    "Photos": ("scan", "read"),
    "Deals and positions": ("deal", "hint", "check", "solve", "analyse"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See '{self.prog} --help'.")

    def print_help(self, file: object = None) -> None:
        print(self.format_help(), end="")  # argparse's own way hides a failure to write


def seconds(text: str) -> float:
    if not 0 <= (value := float(text)) < math.inf:
        raise ValueError(text)
    return value


def port(text: str) -> int:
    if not 0 <= (value := int(text)) <= 65535:
        raise ValueError(text)
    return value


def parsers() -> dict[str, argparse.ArgumentParser]:
    """Return a parser for each command. Subparsers would not let options stand between the other arguments."""
    commands: dict[str, argparse.ArgumentParser] = {}

    def command(
        name: str, module: str, summary: str, rules: bool = False, json: bool = False
    ) -> argparse.ArgumentParser:
        sub = commands[name] = _Parser(prog=f"freecell-cam {name}", description=summary)
        sub.set_defaults(module=module, command=name)
        if json:
            sub.add_argument("--json", action="store_true", help="one JSON object a line")
        if rules:
            house = sub.add_argument_group("house rules")
            house.add_argument("--cells", type=int, choices=range(5), help="free cells (4)")
            house.add_argument("--relaxed", action="store_true", help="runs of any length may move")
            house.add_argument("--from-foundation", action="store_true", help="cards may come back from home")
        return sub

    play = command("play", "play", "referee a game live, in a window", rules=True)
    play.add_argument("source", nargs="?", metavar="SOURCE", help="camera number or name, video file, stream URL")
    play.add_argument("--deal", type=int, metavar="N", help="guide the laying out of Microsoft deal N")
    play.add_argument("--again", metavar="NUMBER", help="guide the laying out of that saved game's deal")
    demo = command("demo", "play", "play the bundled sample game, which is rendered")
    demo.add_argument("--web", action="store_true", help="show it on a web page")
    web = command("web", "web", "play on a web page, with a phone or any camera", rules=True)
    web.add_argument("source", nargs="?", metavar="SOURCE", help="as for play; with none, the browser's camera")
    web.add_argument("--phone", action="store_true", help="let a phone on this network be the camera")
    shortcut = command("shortcut", "icon", "put an icon for the page in the menu and on the desktop")
    shortcut.add_argument("--remove", action="store_true", help="take the icon away again")
    start = command("start", "icon", "do what the icon does: open the page, or show the one that is running")
    for sub in (web, demo, start):
        sub.add_argument("--port", type=port, metavar="N", help="serve the page on this port; 0 for any free one")
        sub.add_argument("--no-browser", action="store_true", help="print the page's address, but do not open it")
    for sub in (play, demo, web):
        sub.add_argument("--speak", action="store_true", help="say aloud what a player must know")
        sub.add_argument("--events", metavar="FILE", help="write events as JSON lines; - for standard output")
    for sub in (play, demo):
        sub.add_argument("--no-window", action="store_true", help="show nothing; a video runs as fast as it can")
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
    analyse = command("analyse", "boards", "give every legal move with its verdict", rules=True, json=True)
    for sub in (hint, check, analyse):
        sub.add_argument("game", nargs="?", metavar="GAME", help=GAME_HELP)
        sub.add_argument("--deal", type=int, metavar="N", help="Microsoft deal N, in place of GAME")
    check.add_argument("move", metavar="MOVE", help="two places (35, 2h, 35v2), or a card and a place (7H:5)")
    deal = command("deal", "boards", "print a Microsoft deal, by its number or its level")
    deal.add_argument("number", type=int, nargs="?", metavar="N")
    deal.add_argument("--level", choices=("easy", "medium", "hard", "very-hard"), help="draw a deal of this level")
    games = command("games", "games", "list the saved games, delete one, restore it, or print its deal")
    games.add_argument("action", nargs="?", choices=("list", "delete", "restore", "deal"), default="list")
    games.add_argument("number", nargs="?", metavar="NUMBER", help="a game's number in the list")
    command("rules", "rules", "tell how FreeCell is played", rules=True)
    command("cameras", "play", "list the cameras")
    command("stats", "stats", "show games, wins, streaks and times", json=True)
    review = command("review", "review", "go through a saved game, a video, a snapshot or a file of moves", rules=True)
    review.add_argument("game", nargs="?", metavar="GAME", help="its number in 'stats', or a file; else the last")
    review.add_argument("--deal", type=int, metavar="N", help="the deal that a file of moves starts from")
    review.add_argument("--notation", action="store_true", help="export the board and the moves in standard notation")
    return commands


def parse(words: list[str]) -> argparse.Namespace:
    """Return the command and its options. After printing the help or the version, raise SystemExit as argparse does."""
    commands = parsers()
    first, *rest = words or ["play"]
    if first in ("-h", "--help", "help") and rest and rest[0] in commands:
        first, rest = rest[0], ["--help"]
    if first in commands:
        return commands[first].parse_intermixed_args(rest)
    if first in ("-h", "--help", "help", "--version"):
        print(__version__ if first == "--version" else _overview(commands))
        raise SystemExit(DONE)
    meant = difflib.get_close_matches(first.lower(), commands, 1, 0.7)
    if meant and first.isalpha() and not os.path.exists(first):
        raise UserError(f"There is no command {first!r}. Did you mean {meant[0]!r}?")
    return commands["play"].parse_intermixed_args(words)


def _overview(commands: dict[str, argparse.ArgumentParser]) -> str:
    lines = []
    for title, names in GROUPS.items():
        lines += [f"\n{title}:", *(f"  {name:10}{commands[name].description}" for name in names)]
    return HELP.format(commands="\n".join(lines))
