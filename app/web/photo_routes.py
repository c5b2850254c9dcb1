"""The requests of the Photo page. The latest few photos are held in memory, so that a page can be reloaded."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from ...engine.cards import Card
from ...referee.photo import PhotoTable
from ..errors import UserError
from ..pictures import load_picture
from ..study.photo import PhotoView, present_photo
from .messages import json_response, message_of
from .pictures import PHOTO_BYTES, Picture, body_of
from .shared_session import SharedSession

MOST_HELD = 8  # photos, each under a megabyte once it is read; the one that was used longest ago makes room
MOST_ARRIVING = 4  # photos that are being sent, or that wait to be read

OnTheTable = Annotated[float, Meta(ge=-100, le=100)]  # card widths


class _Change(Struct, forbid_unknown_fields=True, tag_field="do"):
    pass


class Answer(_Change, tag="answer"):
    card: str | None  # None says that it is none of the cards that were asked about


class Correct(_Change, tag="correct"):
    track_id: int
    card: str | None  # None says that it is not a card


class PointAt(_Change, tag="point"):
    at: tuple[OnTheTable, OnTheTable]
    card: str


class Undo(_Change, tag="undo"):
    pass


Change = Answer | Correct | PointAt | Undo


@dataclass(frozen=True)
class HeldPhoto:
    table: PhotoTable  # once it is held, only the coach's thread touches it
    picture: Picture


class PhotoRoutes:
    def __init__(self, shared: SharedSession) -> None:
        self._shared = shared
        self._held: dict[str, HeldPhoto] = {}  # by name, the latest to be used last
        self._arriving = 0
        self._reading = asyncio.Lock()
        self._reader = ThreadPoolExecutor(1, "photo")  # always the same thread, so that it reuses its memory

    def add_to(self, app: web.Application) -> None:
        app.router.add_post("/page/photo", self._receive)
        app.router.add_get("/page/photo", self._show)
        app.router.add_patch("/page/photo", self._change)
        app.router.add_get("/page/photo/picture", self._send_picture)
        app.router.add_get("/page/photo/limit", self._send_limit)

    async def _receive(self, request: web.Request) -> web.Response:
        if self._arriving >= MOST_ARRIVING:
            raise web.HTTPTooManyRequests(text="Other photos are being read. Try again in a moment.")
        self._arriving += 1
        try:
            photo = await self._read(await body_of(request, PHOTO_BYTES, "photo"))
        except (UserError, ValueError) as refusal:
            raise web.HTTPUnprocessableEntity(text=str(refusal)) from None
        finally:
            self._arriving -= 1
        name = secrets.token_hex(8)
        response = await self._present(name, photo.table)
        # The sender names the photos that it will go back to if this one is of no use.
        for kept in self._held.keys() & request.query.getall("keep", []):
            self._held[kept] = self._held.pop(kept)
        self._held[name] = photo
        if len(self._held) > MOST_HELD:
            del self._held[next(iter(self._held))]
        return response

    async def _read(self, data: bytes) -> HeldPhoto:
        """Read one photo at a time, since each takes hundreds of megabytes. One that is abandoned first is skipped."""
        rules, memory = self._shared.rules, self._shared.memory

        def read() -> HeldPhoto:
            image = load_picture("The photo", data)
            return HeldPhoto(PhotoTable(image, rules, memory), Picture.of(image))

        def finish(reading: asyncio.Future[HeldPhoto]) -> None:
            self._reading.release()
            reading.exception()  # asyncio would log it if the sender has gone

        await self._reading.acquire()
        # A thread cannot be stopped, so the lock is held until it ends, even if the request is cancelled.
        reading = asyncio.get_running_loop().run_in_executor(self._reader, read)
        reading.add_done_callback(finish)
        await asyncio.wait([reading])
        return reading.result()

    async def _show(self, request: web.Request) -> web.Response:
        name, photo = self._named_in(request)
        return await self._present(name, photo.table)

    async def _change(self, request: web.Request) -> web.Response:
        change: Change = await message_of(request, Change)
        name, photo = self._named_in(request)
        try:
            return await self._present(name, photo.table, lambda: _apply(change, photo.table))
        except ValueError as refusal:
            raise web.HTTPUnprocessableEntity(text=str(refusal)) from None

    async def _send_picture(self, request: web.Request) -> web.Response:
        return self._named_in(request)[1].picture.response()

    async def _send_limit(self, request: web.Request) -> web.Response:
        """A browser shows no refusal that comes in the middle of an upload, so the page asks beforehand."""
        return json_response(PHOTO_BYTES)

    def _named_in(self, request: web.Request) -> tuple[str, HeldPhoto]:
        name = request.query.get("name", "")
        if name not in self._held:
            raise web.HTTPGone(text="I no longer have that photo. Take a new one of the table as it lies now.")
        self._held[name] = self._held.pop(name)
        return name, self._held[name]

    async def _present(self, name: str, table: PhotoTable, change: Callable[[], None] | None = None) -> web.Response:
        rules = self._shared.rules

        def present() -> PhotoView:
            table.set_rules(rules)
            if change:
                change()
            return present_photo(name, table)

        return json_response(await asyncio.wrap_future(self._shared.coach.submit(present)))


def _apply(change: Change, table: PhotoTable) -> None:
    match change:
        case Answer(card):
            table.answer(None if card is None else Card.parse(card))
        case Correct(track_id, card):
            table.correct(track_id, None if card is None else Card.parse(card))
        case PointAt(at, card):
            table.point_at(at, Card.parse(card))
        case Undo():
            table.undo()
