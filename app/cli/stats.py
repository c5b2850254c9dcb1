"""The stats command."""

import json
from argparse import Namespace
from itertools import groupby
from statistics import median

from ...referee.events import clock
from ..errors import DONE
from ..store.games import Archive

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
        print(f"{number:4}  {game.started[:16].replace('T', ' ')}  {game.outcome()}")
    return DONE
