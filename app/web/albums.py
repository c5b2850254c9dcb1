"""What a screen looks at beside the live game: a photo, and the past games."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np
from aiohttp import web

from ...engine.cards import Card
from ...engine.review import review_game
from ...engine.rules import Rules
from ...referee.events import clock
from ...referee.game import Game
from ...referee.photo import PhotoTable
from ...vision.reader.memory import DeckMemory
from ..errors import UserError
from ..pictures import load_picture
from ..session.background_coach import BackgroundCoach
from ..session.looking_back import replay_of, summary_of
from ..session.photo import PhotoView, present_photo
from ..session.view import Figure, Slide, Summary, Tone
from ..store.games import Archive
from ..store.statistics import statistics
from .pictures import Picture

OnTheTable = Annotated[float, msgspec.Meta(ge=-100, le=100)]  # card widths


class Mend(msgspec.Struct, forbid_unknown_fields=True):
    track_id: int  # negative for a card that was not found
    at: tuple[OnTheTable, OnTheTable]
    card: str | None  # None for what is not a card


class PhotoDesk:
    """Holds the latest photo alone, in memory, and works on one request at a time."""

    def __init__(self, coach: BackgroundCoach) -> None:
        self.busy = asyncio.Lock()
        self._coach = coach
        self._held: tuple[str, PhotoTable, Picture] | None = None  # with the screen that sent it

    async def read(self, screen: str, data: bytes, rules: Rules, memory: DeckMemory) -> PhotoView:
        def look() -> tuple[str, PhotoTable, Picture]:
            image = load_picture("The photo", data)
            return screen, PhotoTable(image, rules, memory), Picture.of(image)

        try:
            self._held = await asyncio.to_thread(look)
        except (UserError, ValueError) as refusal:
            raise web.HTTPUnprocessableEntity(text=str(refusal)) from None
        return await self._present(self._held[1])

    async def correct(self, screen: str, mend: Mend) -> PhotoView:
        table = self._of(screen)[0]
        try:
            card = None if mend.card is None else Card.parse(mend.card)
            if mend.track_id >= 0:
                await asyncio.to_thread(table.correct, mend.track_id, card)
            elif card is not None:
                await asyncio.to_thread(table.add, np.array(mend.at), card)
        except ValueError as refusal:
            raise web.HTTPUnprocessableEntity(text=str(refusal)) from None
        return await self._present(table)

    def picture(self, screen: str) -> Picture:
        return self._of(screen)[1]

    def _of(self, screen: str) -> tuple[PhotoTable, Picture]:
        if not self._held or self._held[0] != screen:
            raise web.HTTPGone(text="Another screen has sent a photo since. Send yours again.")
        return self._held[1:]

    async def _present(self, table: PhotoTable) -> PhotoView:
        return await asyncio.wrap_future(self._coach.submit(lambda: present_photo(table)))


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
