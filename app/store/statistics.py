"""What the saved games add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from ...engine.cards import counted
from ...engine.state import is_fresh_deal
from ...referee.announcements import clock
from ...referee.record.events import Seconds
from ...referee.record.game import Game, Standing

STANDINGS = {"won": "Won", "given-up": "Given up", "stuck": "No legal move left", "unfinished": "Unfinished"}


@dataclass(frozen=True)
class Summary:
    """What the list and the statistics need of one game."""

    name: str
    started: str  # ISO 8601, in the player's time zone
    deal: int | None
    standing: Standing
    from_the_deal: bool  # it was not joined in the middle
    moves: int
    seconds: Seconds
    hints: int
    illegal_moves: int
    played_on: bool

    @classmethod
    def of(cls, game: Game) -> "Summary":
        counts = game.move_count, round(game.seconds, 1), game.hints, game.illegal_moves, game.played_on
        return cls(game.name, game.started, game.deal, game.standing, is_fresh_deal(game.first_position), *counts)

    @property
    def won(self) -> bool:
        return self.standing == "won"

    @property
    def is_timed(self) -> bool:
        """Return whether it is a win that was followed from the deal and kept to the rules."""
        return self.won and self.from_the_deal and not self.played_on

    def outcome(self) -> str:
        played = f"{counted(self.moves, 'move')} in {clock(self.seconds)}, {self.illegal_moves} illegal"
        return f"{STANDINGS[self.standing]}: {played}{', played on after an illegal move' if self.played_on else ''}"


@dataclass(frozen=True)
class Statistics:
    """Its fields are those of `stats --json`."""

    games: int
    wins: int
    streak: int
    best_streak: int
    best_seconds: float | None  # like the median, of the wins that are timed
    median_seconds: float | None
    hints: int
    illegal_moves: int
    share_won: float | None  # of the games, from 0 to 1
    wins_without_hints: int


def statistics(games: Sequence[Summary]) -> Statistics:
    """Add up the games, which are given oldest first."""
    wins = [game for game in games if game.won]
    # The latest game may still be won, so it breaks no streak.
    results = [game.won for game in games if game.standing in ("won", "given-up") or game is not games[-1]]
    streaks = [len(list(run)) if won else 0 for won, run in groupby(results)] or [0]
    times = [game.seconds for game in wins if game.is_timed]
    return Statistics(
        games=len(games),
        wins=len(wins),
        streak=streaks[-1],
        best_streak=max(streaks),
        best_seconds=min(times, default=None),
        median_seconds=median(times) if times else None,
        hints=sum(game.hints for game in games),
        illegal_moves=sum(game.illegal_moves for game in games),
        share_won=round(len(wins) / len(games), 4) if games else None,
        wins_without_hints=sum(not game.hints for game in wins),
    )
