"""The review command: a saved game, a video, a snapshot or a file of moves, told or exported."""

import os
import re
from argparse import Namespace
from contextlib import closing
from functools import partial
from pathlib import Path

from ...engine import notation
from ...engine.coach import Coach
from ...engine.review import Review, review_game
from ...engine.rules import Rules
from ...engine.safe_moves import is_decided
from ...referee.announcements import clock
from ...referee.record.entry import Entry
from ...referee.record.events import Fouled
from ...referee.record.game import Game
from ..errors import DONE, NO, UserError
from ..store import files
from ..store.game_format import FORMAT, game_of
from ..store.statistics import Summary
from ..study.replay import remarks_of, review_of, told
from .arguments import rules_of
from .first_search import announce_compiling
from .game_files import holds_text, shown_name, text_of
from .games import saved_game

_SAVED_GAME = re.compile(r'\s*\{\s*"')  # the start of a JSON object, with which no file of moves begins


def review(options: Namespace) -> int:
    name = options.game
    is_listed = not name or (name.isdecimal() and not os.path.exists(name))
    text = text_of(name) if not is_listed and holds_text(name) else None
    if text is not None and not _SAVED_GAME.match(text):
        return _review_moves(text, options)
    if options.deal is not None:
        raise UserError("--deal names the deal of a file of moves. Give such a file, or leave --deal out.")
    game = saved_game(name) if is_listed else _game_in(text, name) if text else _filmed_game(name, rules_of(options))
    if options.notation:
        print(game.notation())
        return DONE
    announce_compiling()
    _print_findings(Summary.of(game).outcome(), review_of(game))
    for entry in game.entries:
        print(f"{clock(entry.event.time):>6}  {_in_words(entry)}")
    return DONE


def _review_moves(text: str, options: Namespace) -> int:
    try:
        replay = notation.read(text, rules_of(options), options.deal)
    except ValueError as error:
        raise UserError(f"{shown_name(options.game)}: {error}") from None
    if options.notation:
        refusal = [f"# {replay.refusal}"] if replay.refusal else []
        print(notation.write(replay.history, replay.after_fouls), *refusal, sep="\n")
        return NO if replay.refusal else DONE
    announce_compiling()
    outcome = replay.refusal or ("Won." if is_decided(replay.history[-1]) else "Unfinished.")
    _print_findings(outcome, review_game(replay.history, replay.after_fouls))
    for number, move in enumerate(replay.moves, 1):
        print(f"{number:4}. {move}  {move.describe()}" if move else f"{number:4}. A new board.")
    return NO if replay.refusal else DONE


def _print_findings(outcome: str, found: Review) -> None:
    print(outcome, found.text, *(remark.text for _, remark in remarks_of(found)), "", sep="\n")


def _in_words(entry: Entry) -> str:
    if isinstance(entry.event, Fouled) and entry.foul:
        return f"Illegal: {entry.foul.reason}"
    banner = told(entry)[1]
    return f"{banner.text.removesuffix('.')}. {banner.detail}".strip()


def _game_in(text: str, name: str) -> Game:
    try:
        return files.parsed(text, FORMAT, partial(game_of, ""))
    except ValueError as fault:
        raise UserError(
            f"{shown_name(name)}: this is no saved game, or it {fault}. See 'freecell-cam games'."
        ) from None


def _filmed_game(name: str, rules: Rules) -> Game:
    # Imported only now, so that the review of a saved game never loads OpenCV.
    from ..session.loops import run_offline
    from ..session.session import Session
    from ..sources.video_file import VideoFile
    from ..store.snapshots import snapshot_observations

    session = Session(Coach(), rules)
    if os.path.isdir(name) or name.endswith(".gz"):
        for observation in snapshot_observations(Path(name)):
            session.update(observation)
    else:
        with closing(VideoFile(name)) as video:
            run_offline(video, session)
    if not session.state.game:
        raise UserError(f"{name}: no whole FreeCell table shows in it. Film all eight columns and the top row.")
    return session.state.game
