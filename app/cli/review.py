"""The review command: a saved game, a video, a snapshot or a file of moves, told or exported."""

import os
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from ...engine import notation
from ...engine.coach import Coach
from ...engine.review import review_game
from ...engine.rules import Rules
from ...engine.safe_moves import is_decided
from ...referee.record.game import Game
from ..errors import DONE, NO, UserError
from ..store.games import Archive
from .arguments import rules_of
from .game_files import holds_text, shown_name, text_of


def review(options: Namespace) -> int:
    name = options.game
    is_saved = not name or (name.isdecimal() and not os.path.exists(name))
    if not is_saved and holds_text(name):
        return _review_moves(options)
    if options.deal is not None:
        raise UserError("--deal names the deal of a file of moves. Give such a file, or leave --deal out.")
    game = _saved_game(name) if is_saved else _filmed_game(name, rules_of(options))
    if options.notation:
        print(notation.write(game.history))
        return DONE
    print(*filter(None, (event.in_words() for event in game.log)), sep="\n")
    _print_findings(game)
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
    _print_findings(Game(list(replay.history)))
    print(replay.refusal or ("Won." if is_decided(replay.history[-1]) else "Unfinished."))
    return NO if replay.refusal else DONE


def _print_findings(game: Game) -> None:
    found = review_game(game.history, game.taken_back())
    print("", found.text, *(mistake.text for mistake in (*found.costliest, *found.losing)), sep="\n")


def _saved_game(number: str | None) -> Game:
    archive = Archive()
    games = archive.summaries()
    if not games:
        raise UserError("There are no saved games yet. Play one with a camera, or name a video or a file of moves.")
    if number and (len(number) > 9 or not 1 <= int(number) <= len(games)):
        raise UserError(f"There is no game {number}. 'freecell-cam stats' lists games 1 to {len(games)}.")
    if not (game := archive.load(games[int(number or 0) - 1].name)):
        raise UserError("That game can't be read. Choose another from 'freecell-cam stats'.")
    return game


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
