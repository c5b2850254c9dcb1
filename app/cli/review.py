"""The review command: a saved game, a video, a snapshot or a file of moves, told or exported."""

import os
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from ...engine import notation
from ...engine.coach import Coach
from ...engine.rules import Rules
from ...engine.safe_moves import is_decided
from ...referee.record.events import clock
from ...referee.record.game import Game
from ...referee.record.timeline import Entry
from ..errors import DONE, NO, UserError
from ..study.replay import remarks_of, review_of, told
from .arguments import rules_of
from .first_search import announce_compiling
from .game_files import holds_text, shown_name, text_of
from .games import saved_game


def review(options: Namespace) -> int:
    name = options.game
    is_saved = not name or (name.isdecimal() and not os.path.exists(name))
    if not is_saved and holds_text(name):
        return _review_moves(options)
    if options.deal is not None:
        raise UserError("--deal names the deal of a file of moves. Give such a file, or leave --deal out.")
    game = saved_game(name) if is_saved else _filmed_game(name, rules_of(options))
    if options.notation:
        print(notation.write(game.timeline.positions))
        return DONE
    for entry in game.timeline.entries:
        print(f"{clock(entry.time):>6}  {_in_words(entry)}")
    _print_review(game)
    print(game.outcome())
    return DONE


def _review_moves(options: Namespace) -> int:
    try:
        replay = notation.read(text_of(options.game), rules_of(options), options.deal)
    except ValueError as error:
        raise UserError(f"{shown_name(options.game)}: {error}") from None
    if options.notation:
        print(notation.write(replay.history), *([f"# {replay.refusal}"] if replay.refusal else []), sep="\n")
        return NO if replay.refusal else DONE
    for number, move in enumerate(replay.moves, 1):
        print(f"{number:4}. {move}  {move.describe()}" if move else f"{number:4}. A new board.")
    _print_review(Game(list(replay.history)))
    print(replay.refusal or ("Won." if is_decided(replay.history[-1]) else "Unfinished."))
    return NO if replay.refusal else DONE


def _in_words(entry: Entry) -> str:
    if entry.kind == "foul" and entry.foul:
        return f"Illegal: {entry.foul.reason}"
    if entry.kind == "hint":
        return f"{'Hint' if entry.move else 'Nudge'}: {entry.text}"
    banner = told(entry)[1]
    return f"{banner.text.removesuffix('.')}. {banner.detail}".strip()


def _print_review(game: Game) -> None:
    announce_compiling()
    found = review_of(game)
    print("", found.text, *(remark.text for _, remark in remarks_of(found)), sep="\n")


def _filmed_game(name: str, rules: Rules) -> Game:
    # Imported only now, so that the review of a saved game never loads OpenCV.
    from ...referee.referee import Referee
    from ..session.loops import run_offline
    from ..session.session import Session
    from ..sources.video_file import VideoFile
    from ..store.snapshots import snapshot_observations

    session = Session(Referee(rules), Coach(), rules=rules)
    if os.path.isdir(name) or name.endswith(".gz"):
        for observation in snapshot_observations(Path(name)):
            session.update(observation)
    else:
        with closing(VideoFile(name)) as video:
            run_offline(video, session)
    if not session.game:
        raise UserError(f"{name}: no whole FreeCell table shows in it. Film all eight columns and the top row.")
    return session.game
