"""Commands on past games: stats and review."""

import json
from argparse import Namespace
from contextlib import closing
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median

from ..coach import Coach
from ..engine.cards import counted
from ..engine.moves import COLUMNS, Move
from ..engine.plans import Step
from ..engine.position import Position
from ..errors import DONE, UserError
from ..referee.events import clock
from ..referee.game import Game
from ..referee.tabletop import Tabletop
from ..store.games import Archive
from .arguments import rules_of

LISTED = 10  # the latest games


def stats(options: Namespace) -> int:
    games = Archive().all()
    wins = [game for game in games if game.position.won]
    # The latest game may still be won, so it breaks no streak.
    results = [game.position.won for game in games if game.position.won or game is not games[-1]]
    streaks = [len(list(run)) * won for won, run in groupby(results)] or [0]
    times = [game.seconds for game in wins]
    figures = {
        "games": len(games),
        "wins": len(wins),
        "streak": streaks[-1],
        "best_streak": max(streaks),
        "best_seconds": min(times, default=None),
        "median_seconds": median(times) if times else None,
        "hints": sum(game.hints for game in games),
        "illegal_moves": sum(game.illegal_moves for game in games),
    }
    if options.json:
        print(json.dumps(figures))
        return DONE
    print("Games: {games}\nWins: {wins}\nStreak: {streak} (best {best_streak})".format(**figures))
    if times:
        print(f"Time to win: best {clock(min(times))}, median {clock(median(times))}")
    print("Hints used: {hints}\nIllegal moves: {illegal_moves}".format(**figures))
    for number, game in list(enumerate(games, 1))[-LISTED:]:
        print(f"{number:4}  {game.started[:16].replace('T', ' ')}  {_outcome(game)}")
    return DONE


def review(options: Namespace) -> int:
    game = _chosen(options)
    if options.notation:
        print(_notation(game.history))
        return DONE
    print(*filter(None, (event.in_words() for event in game.log)), sep="\n")
    coach = Coach()
    for number, (before, after) in enumerate(pairwise(game.history), 1):
        if (coach.outlook(before), coach.outlook(after)) == ("winnable", "lost"):
            move, better = _move_between(before, after), coach.hint(before)
            print(f"The win was lost at move {number}" + (f", {move.describe()}." if move else "."))
            if better:
                print(f"{better.move.describe()} would have kept it.")
    print(_outcome(game))
    return DONE


def _chosen(options: Namespace) -> Game:
    name = options.game
    if name and (not name.isdecimal() or Path(name).exists()):
        from ..live.loop import run_offline
        from ..live.session import Session
        from ..live.sources import VideoFile
        from ..referee.referee import Referee

        session = Session(Referee(rules_of(options)), Coach())
        with closing(VideoFile(name)) as video:
            run_offline(video, session)
        if not session.referee.game:
            raise UserError(
                f"{name}: no whole FreeCell table shows in this video. Film all eight columns and the top row."
            )
        return session.referee.game
    games = Archive().all()
    if not games:
        raise UserError("There are no saved games yet. Play one with a camera, or name a video.")
    if name and not 1 <= int(name) <= len(games):
        raise UserError(f"There is no game {name}. 'freecell-cam stats' lists games 1 to {len(games)}.")
    return games[int(name or 0) - 1]


def _outcome(game: Game) -> str:
    state = "Won" if game.position.won else "No legal move left" if game.position.stuck else "Unfinished"
    mark = ", played on after an illegal move" * game.played_on
    moves = counted(len(game.history) - 1, "move")
    return f"{state}: {moves} in {clock(game.seconds)}, {game.illegal_moves} illegal{mark}"


def _move_between(before: Position, after: Position) -> Move | None:
    """The legal move, in the places of `before`, whatever was tidied meanwhile."""
    return next((move for move in before.legal_moves() if before.after(move).key == after.key), None)


def _notation(history: list[Position]) -> str:
    """A board and its moves. Where the table was read anew, another board follows."""
    lines, words, now = [str(history[0])], [], history[0]
    for position in (*history[1:], None):
        move = position and _move_between(now, position)
        if move and position:
            move = Tabletop.of(now).one_move_to(Tabletop.of(position)) or move
            # Places alone do not say how many cards go to an empty column; standard notation adds "v" and a count.
            counts = len(move.cards) > 1 and move.target in COLUMNS and Step.of(now, move).onto == "column"
            words.append(str(move) + f"v{len(move.cards):x}" * counts)
            now = now.after(move)
        elif not position or position.key != now.key:
            lines += [" ".join(words[start : start + 10]) for start in range(0, len(words), 10)]
            if position:
                lines, words, now = [*lines, "", str(position)], [], position
    return "\n".join(lines)
