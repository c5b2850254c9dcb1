"""The requests of the Games page and of a game's replay."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

import msgspec
from aiohttp import web

from ...engine.difficulty import LEVELS, deal_of_level
from ...engine.position import Position
from ...engine.review import Review
from ...engine.rules import Rules
from ...engine.solver import Checkpoint
from ...engine.state import is_fresh_deal
from ...referee.announcements import clock
from ...referee.record.events import Helped
from ...referee.record.game import Game
from ..coaching.worker import Result, Worker
from ..errors import UserError
from ..session.commands import NewGame, obey
from ..session.session import Session
from ..state.phases import Playing
from ..store import statistics
from ..store.games import Archive
from ..study.replay import ReplaySlide, replay_of, review_of, rules_in_words, summary_of
from ..study.variations import choices_in, try_move
from ..view.view import Figure, Summary, Tone
from .messages import json_response, message_of
from .shared_session import SharedSession

KEPT_REVIEWS = 20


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
    can_restore: bool


@dataclass(frozen=True)
class Replay:
    summary: Summary
    slides: list[ReplaySlide]
    started: str  # ISO 8601
    rules: Rules
    rules_in_words: str
    deal: int | None
    from_the_deal: bool
    in_play: bool  # It is still on the table, so a move that is tried counts as a hint.


class Question(msgspec.Struct, forbid_unknown_fields=True):
    """It asks about one move in a position of a game's replay or, with no move, about all of them."""

    game: str
    board: str
    rules: Rules
    move: str | None = None


def record() -> Record:
    archive = Archive()
    games = archive.summaries()
    total = statistics.statistics(games)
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
    return Record(figures, tuple(reversed(_listed(games))), bool(archive.deleted()))


def _listed(games: Sequence[statistics.Summary]) -> list[PastGame]:
    return [
        PastGame(
            game.name,
            game.started,
            "won" if game.won else "plain",
            f"Game {number}" + (f", deal {game.deal}" if game.deal else ""),
            game.outcome(),
        )
        for number, game in enumerate(games, 1)
    ]


def _restore() -> PastGame | None:
    """Return the game that has come back, unless it is one that is not listed."""
    archive = Archive()
    name = archive.restore()
    return next((game for game in _listed(archive.summaries()) if game.name == name), None)


def replay(game: Game, review: Review | None, in_play: bool) -> Replay:
    rules, is_dealt = game.position.rules, is_fresh_deal(game.first_position)
    return Replay(
        summary_of(game, review),
        replay_of(game, review),
        game.started,
        rules,
        rules_in_words(rules),
        game.deal,
        is_dealt,
        in_play,
    )


class GameRoutes:
    """Their searches run on a thread of their own, so that looking back never holds up a hint."""

    def __init__(self, shared: SharedSession) -> None:
        self._shared = shared
        self._worker = Worker("looking back")
        self._reviews: dict[Hashable, Review] = {}  # the oldest first

    def add_to(self, app: web.Application) -> None:
        for method, path, handler in (
            ("GET", "/page/games", self._games),
            ("GET", "/page/games/{name}", self._replay),
            ("DELETE", "/page/games/{name}", self._delete),
            ("GET", "/page/games/{name}/review", self._review),
            ("GET", "/page/games/{name}/notation", self._notation),
            ("POST", "/page/restore", self._restore),
            ("POST", "/page/analysis", self._analysis),
            ("GET", "/page/deal", self._deal),
        ):
            app.router.add_route(method, path, handler)

    async def _games(self, request: web.Request) -> web.Response:
        return json_response(await asyncio.to_thread(record))

    async def _replay(self, request: web.Request) -> web.Response:
        """Answer at once, with the review only if it is known already."""
        game = await self._game(request)
        return await self._replay_response(game, self._reviews.get(_version_of(game)))

    async def _review(self, request: web.Request) -> web.Response:
        game = await self._game(request)
        version = _version_of(game)
        review = self._reviews.get(version) or await self._search(lambda checkpoint: review_of(game, checkpoint))
        self._reviews = dict([*self._reviews.items(), (version, review)][-KEPT_REVIEWS:])
        return await self._replay_response(game, review)

    async def _replay_response(self, game: Game, review: Review | None) -> web.Response:
        in_play = await self._shared.with_session(game.name, lambda session: bool(_game_in_play(session, game.name)))
        return json_response(await asyncio.to_thread(replay, game, review, in_play))

    async def _notation(self, request: web.Request) -> web.Response:
        game = await self._game(request)
        return web.Response(text=await asyncio.to_thread(game.notation) + "\n")

    async def _delete(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        await self._shared.with_session(name, lambda session: _release(session, name))
        await _change_archive(lambda: Archive().delete(name))
        return web.Response(status=204)

    async def _restore(self, request: web.Request) -> web.Response:
        return json_response(await _change_archive(_restore))

    async def _analysis(self, request: web.Request) -> web.Response:
        question: Question = await message_of(request, Question)
        try:
            position, move = Position.parse(question.board, question.rules), question.move
            answer = await self._search(
                lambda checkpoint: try_move(position, move, checkpoint) if move else choices_in(position, checkpoint)
            )
        except ValueError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        await self._shared.with_session(question.game, lambda session: _note_help(session, question.game))
        return json_response(answer)

    async def _deal(self, request: web.Request) -> web.Response:
        level, rules = request.query.get("level"), self._shared.rules
        if level not in LEVELS:
            raise web.HTTPBadRequest(text=f"Name a level: {', '.join(LEVELS)}.")
        return json_response(await self._search(lambda checkpoint: deal_of_level(level, rules, None, checkpoint)))

    async def _game(self, request: web.Request) -> Game:
        name = request.match_info["name"]
        game = await self._shared.with_session(name, lambda session: _copy_of_game(session, name))
        if not (game := game or await asyncio.to_thread(lambda: Archive().load(name))):
            raise web.HTTPNotFound(text="There is no such game. Choose one from the list.")
        return game

    async def _search(self, job: Callable[[Checkpoint], Result]) -> Result:
        """Return the job's result. If the page goes away meanwhile, the job is abandoned."""
        task = self._worker.start(job)
        try:
            return await asyncio.wrap_future(task.future)
        finally:
            task.abandon()


async def _change_archive(change: Callable[[], Result]) -> Result:
    try:
        return await asyncio.to_thread(change)
    except UserError as refusal:
        raise web.HTTPConflict(text=str(refusal)) from None


def _version_of(game: Game) -> Hashable:
    return game.name, len(game.events)


def _copy_of_game(session: Session, name: str) -> Game | None:
    """Return the session's own game if it has that name. A video's game is in no archive."""
    game = session.state.game
    is_deleted = session.saver and session.saver.archive.is_deleted(name)
    return game.copy() if game and game.name == name and not is_deleted else None


def _game_in_play(session: Session, name: str) -> Game | None:
    playing = session.state.playing
    return playing.game if playing and session.saver and playing.game.name == name else None


def _release(session: Session, name: str) -> None:
    """Make a game ready to be deleted. One that is on the table is ended, as it is by asking for a new game."""
    state = session.state
    if not (state.game and state.game.name == name):
        return
    if not session.saver:
        raise web.HTTPConflict(text="A video's game is not saved, so there is nothing to delete.")
    if isinstance(state.phase, Playing):
        obey(session, NewGame())
    else:  # Its summary would lead to a replay that is gone.
        state.phase = replace(state.phase, sums_up=False)


def _note_help(session: Session, name: str) -> None:
    """Analysis of the game that is still on the table is help with it."""
    if game := _game_in_play(session, name):
        game.apply(Helped("variation"))
