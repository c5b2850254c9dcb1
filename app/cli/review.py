"""The review command: a past game, told or exported."""

from argparse import Namespace
from contextlib import closing
from pathlib import Path

from ...engine.coach import Coach
from ...engine.moves import COLUMNS
from ...engine.physical_board import PhysicalBoard
from ...engine.plans import Step
from ...engine.position import Position
from ...engine.review import move_between, review_game
from ...engine.state import key_of
from ...referee.game import Game
from ..errors import DONE, UserError
from ..store.games import Archive
from .arguments import rules_of


def review(options: Namespace) -> int:
    game = _chosen(options)
    if options.notation:
        print(_notation(game.history))
        return DONE
    print(*filter(None, (event.in_words() for event in game.log)), sep="\n")
    found = review_game(game.history, game.taken_back())
    print("", found.text, *(mistake.text for mistake in (*found.costliest, *found.losing)), sep="\n")
    print(game.outcome())
    return DONE


def _chosen(options: Namespace) -> Game:
    name = options.game
    if name and (not name.isdecimal() or Path(name).exists()):
        from ...referee.referee import Referee
        from ..session.loops import run_offline
        from ..session.session import Session
        from ..sources.video_file import VideoFile

        session = Session(Referee(rules_of(options)), Coach())
        with closing(VideoFile(name)) as video:
            run_offline(video, session)
        if not session.referee.game:
            raise UserError(
                f"{name}: no whole FreeCell table shows in this video. Film all eight columns and the top row."
            )
        return session.referee.game
    archive = Archive()
    games = archive.summaries()
    if not games:
        raise UserError("There are no saved games yet. Play one with a camera, or name a video.")
    if name and not 1 <= int(name) <= len(games):
        raise UserError(f"There is no game {name}. 'freecell-cam stats' lists games 1 to {len(games)}.")
    if not (game := archive.load(games[int(name or 0) - 1].name)):
        raise UserError("That game can't be read. Choose another from 'freecell-cam stats'.")
    return game


def _notation(history: list[Position]) -> str:
    """A board and its moves. Where the table was read anew, another board follows."""
    lines, words, now = [str(history[0])], [], history[0]
    for position in (*history[1:], None):
        move = position and move_between(now, position)
        if move and position:
            move = PhysicalBoard.of(now).one_move_to(PhysicalBoard.of(position)) or move
            # Places alone do not say how many cards go to an empty column; standard notation adds "v" and a count.
            counts = len(move.cards) > 1 and move.target in COLUMNS and Step.of(now, move).onto == "column"
            words.append(str(move) + f"v{len(move.cards):x}" * counts)
            now = now.after(move)
        elif not position or key_of(position) != key_of(now):
            lines += [" ".join(words[start : start + 10]) for start in range(0, len(words), 10)]
            if position:
                lines, words, now = [*lines, "", str(position)], [], position
    return "\n".join(lines)
