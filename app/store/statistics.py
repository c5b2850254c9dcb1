"""What the saved games add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from ...engine.board_text import parse_written
from ...engine.position import Position
from ...engine.safe_moves import is_decided
from ...engine.state import lie_as_dealt
from ...referee.record.game import outcome
from .game_format import SavedGame


@dataclass(frozen=True)
class Summary:
    """What the list and the statistics need of one game. For most games, only the first and last boards are read."""

    name: str
    started: str  # ISO 8601, in the player's time zone
    deal: int | None
    position: Position  # the last
    won: bool
    given_up: bool
    from_the_deal: bool  # it was not joined in the middle
    moves: int
    seconds: float
    hints: int
    illegal_moves: int
    played_on: bool

    @classmethod
    def of(cls, name: str, saved: SavedGame) -> "Summary | None":
        """Return None for a game with no legal move, which is no game."""
        last = saved.position(-1)
        if len(saved.history) == 1 and not any(event.legal for event in saved.log):
            return None
        return cls(
            name=name,
            started=saved.started,
            deal=saved.deal,
            position=last,
            won=is_decided(last),
            given_up=saved.given_up,
            from_the_deal=lie_as_dealt(parse_written(saved.history[0])[0]),
            moves=saved.move_count(),
            seconds=saved.seconds,
            hints=saved.hints,
            illegal_moves=saved.illegal_moves,
            played_on=saved.played_on,
        )

    def outcome(self) -> str:
        return outcome(self.position, self.given_up, self.moves, self.seconds, self.illegal_moves, self.played_on)


@dataclass(frozen=True)
class Statistics:
    """Its fields are those of `stats --json`."""

    games: int
    wins: int
    streak: int
    best_streak: int
    best_seconds: float | None  # like the median, of wins that were followed from the deal and kept to the rules
    median_seconds: float | None
    hints: int
    illegal_moves: int
    share_won: float | None  # of the games, from 0 to 1
    wins_without_hints: int


def statistics(games: Sequence[Summary]) -> Statistics:
    """Add up the games, which are given oldest first."""
    wins = [game for game in games if game.won]
    # The latest game may still be won, so it breaks no streak.
    results = [game.won for game in games if game.won or game.given_up or game is not games[-1]]
    streaks = [len(list(run)) if won else 0 for won, run in groupby(results)] or [0]
    times = [game.seconds for game in wins if game.from_the_deal and not game.played_on]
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
