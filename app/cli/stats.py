"""The stats command."""

import json
from argparse import Namespace
from dataclasses import asdict

from ...referee.announcements import clock
from ..errors import DONE
from ..store.games import Archive
from ..store.statistics import statistics
from .games import line_for

LISTED = 10  # the latest games


def stats(options: Namespace) -> int:
    games = Archive().summaries()
    figures = statistics(games)
    if options.json:
        print(json.dumps(asdict(figures)))
        return DONE
    print(f"Games: {figures.games}")
    share = f" ({figures.share_won:.0%}), {figures.wins_without_hints} without hints" if figures.wins else ""
    print(f"Wins: {figures.wins}{share}")
    print(f"Streak: {figures.streak} (best {figures.best_streak})")
    if figures.best_seconds is not None and figures.median_seconds is not None:
        print(f"Time to win: best {clock(figures.best_seconds)}, median {clock(figures.median_seconds)}")
    print(f"Hints used: {figures.hints}\nIllegal moves: {figures.illegal_moves}")
    for number, game in list(enumerate(games, 1))[-LISTED:]:
        print(line_for(number, game))
    return DONE
