"""The requests of the Games page and of a game's replay."""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

import msgspec
from aiohttp import web

from ...engine import notation
from ...engine.difficulty import LEVELS, deal_of_level
from ...engine.position import Position
from ...engine.review import Review
from ...engine.rules import Rules
from ...engine.solver import Checkpoint
from ...engine.state import is_fresh_deal
from ...referee.record.events import clock
from ...referee.record.game import Game
from ..coaching.worker import Result, Worker
from ..errors import UserError
from ..session.session import Session
from ..store.games import Archive
from ..store.statistics import statistics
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


class Question(msgspec.Struct, forbid_unknown_fields=True):
    """It asks about one move in a position of a game's replay or, with no move, about all of them."""

    game: str
    board: str
    rules: Rules
    move: str | None = None


def record() -> Record:
    archive = Archive()
    games = archive.summaries()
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
    return Record(figures, tuple(reversed(listed)), bool(archive.deleted()))


def replay(game: Game, review: Review | None) -> Replay:
    rules, is_dealt = game.position.rules, is_fresh_deal(game.first_position)
    return Replay(
        summary_of(game, review),
        replay_of(game, review),
        game.started,
        rules,
        rules_in_words(rules),
        game.deal,
        is_dealt,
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
        return json_response(await asyncio.to_thread(replay, game, self._reviews.get(_version_of(game))))

    async def _review(self, request: web.Request) -> web.Response:
        game = await self._game(request)
        version = _version_of(game)
        review = self._reviews.get(version) or await self._search(lambda checkpoint: review_of(game, checkpoint))
        self._reviews = dict([*self._reviews.items(), (version, review)][-KEPT_REVIEWS:])
        return json_response(await asyncio.to_thread(replay, game, review))

    async def _notation(self, request: web.Request) -> web.Response:
        game = await self._game(request)
        return web.Response(text=await asyncio.to_thread(lambda: notation.write(game.timeline.positions) + "\n"))

    async def _delete(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if refusal := await self._shared.with_session(lambda session: _refusal_to_delete(session, name)):
            raise web.HTTPConflict(text=refusal)
        return await _change_archive(lambda: Archive().delete(name))

    async def _restore(self, request: web.Request) -> web.Response:
        return await _change_archive(lambda: Archive().restore())

    async def _analysis(self, request: web.Request) -> web.Response:
        question: Question = await message_of(request, Question)
        try:
            position, move = Position.parse(question.board, question.rules), question.move
            answer = await self._search(
                lambda checkpoint: try_move(position, move, checkpoint) if move else choices_in(position, checkpoint)
            )
        except ValueError as error:
            raise web.HTTPBadRequest(text=str(error)) from None
        await self._shared.with_session(lambda session: _count_hint(session, question.game))
        return json_response(answer)

    async def _deal(self, request: web.Request) -> web.Response:
        level, rules = request.query.get("level"), self._shared.rules
        if level not in LEVELS:
            raise web.HTTPBadRequest(text=f"Name a level: {', '.join(LEVELS)}.")
        return json_response(await self._search(lambda checkpoint: deal_of_level(level, rules, None, checkpoint)))

    async def _game(self, request: web.Request) -> Game:
        name = request.match_info["name"]
        game = await self._shared.with_session(lambda session: _copy_of_game(session, name))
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


async def _change_archive(change: Callable[[], object]) -> web.Response:
    try:
        await asyncio.to_thread(change)
    except UserError as refusal:
        raise web.HTTPConflict(text=str(refusal)) from None
    return web.Response(status=204)


def _version_of(game: Game) -> Hashable:
    return game.name, len(game.log), game.position


def _copy_of_game(session: Session, name: str) -> Game | None:
    """Return the session's own game if it has that name. A video's game is in no archive."""
    game = session.game
    return replace(game, history=list(game.history), log=list(game.log)) if game and game.name == name else None


def _game_in_play(session: Session, name: str) -> Game | None:
    return session.game if session.game and session.game.name == name and session.phase == "playing" else None


def _refusal_to_delete(session: Session, name: str) -> str | None:
    if _game_in_play(session, name):
        return "This game is on the table. Finish it or give it up, and then delete it."
    if session.game and session.game.name == name and not session.archive:
        return "A video's game is not saved, so there is nothing to delete."
    return None


def _count_hint(session: Session, name: str) -> None:
    """Analysis of the game that is still on the table is help with it."""
    if (game := _game_in_play(session, name)) and game.count_hint() and session.archive:
        session.archive.save(game)
