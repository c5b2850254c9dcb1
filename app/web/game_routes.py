"""The requests of the Games page."""

import asyncio
from dataclasses import dataclass, replace

from aiohttp import web

from ...engine.review import review_game
from ...referee.record.events import clock
from ...referee.record.game import Game
from ..session.looking_back import replay_of, summary_of
from ..session.view import Figure, Slide, Summary, Tone
from ..store.games import Archive
from ..store.statistics import statistics
from .messages import json_response
from .room import Room


@dataclass(frozen=True)
class PastGame:
    name: str
    started: str  # ISO 8601
    tone: Tone
    title: str
    outcome: str


@dataclass(frozen=True)
class Record:
    figures: tuple[Figure, ...]
    games: tuple[PastGame, ...]  # the latest first


@dataclass(frozen=True)
class Replay:
    summary: Summary
    slides: tuple[Slide, ...]


def record() -> Record:
    games = Archive().summaries()
    total = statistics(games)
    figures = (
        Figure("Games", str(total.games)),
        Figure("Won", f"{total.wins} ({total.share_won:.0%})" if total.share_won is not None else "0"),
        Figure("Won without hints", str(total.wins_without_hints)),
        Figure(f"Streak (best {total.best_streak})", str(total.streak)),
        Figure("Best time", "–" if total.best_seconds is None else clock(total.best_seconds)),
        Figure("Median time", "–" if total.median_seconds is None else clock(total.median_seconds)),
        Figure("Hints", str(total.hints)),
        Figure("Illegal moves", str(total.illegal_moves)),
    )
    listed = [
        PastGame(
            game.name,
            game.started,
            "won" if game.won else "plain",
            f"Game {number}" + (f", deal {game.deal}" if game.deal else ""),
            game.outcome(),
        )
        for number, game in enumerate(games, 1)
    ]
    return Record(figures, tuple(reversed(listed)))


def saved_game(name: str) -> Game:
    archive = Archive()
    # The name becomes a file's name, so only one from the archive's own list will do.
    game = archive.load(name) if any(summary.name == name for summary in archive.summaries()) else None
    if not game:
        raise web.HTTPNotFound(text="There is no such game. Choose one from the list.")
    return game


def replay(game: Game) -> Replay:
    """It searches, for a second or two."""
    review = review_game(game.history, game.taken_back())
    return Replay(summary_of(game, review), tuple(replay_of(game, review)))


class GameRoutes:
    def __init__(self, room: Room) -> None:
        self._room = room

    def add_to(self, app: web.Application) -> None:
        app.router.add_get("/page/games", self._games)
        app.router.add_get("/page/games/{name}", self._replay)

    async def _games(self, request: web.Request) -> web.Response:
        return json_response(await asyncio.to_thread(record))

    async def _replay(self, request: web.Request) -> web.Response:
        name, game = request.match_info["name"], self._room.session.game
        if game and game.name == name:  # a video's game is in no archive
            chosen = replace(game, history=list(game.history), log=list(game.log))
        else:
            chosen = await asyncio.to_thread(saved_game, name)
        return json_response(await asyncio.wrap_future(self._room.coach.submit(lambda: replay(chosen))))
