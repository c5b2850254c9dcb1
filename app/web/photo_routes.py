"""The requests of the Photo page."""

import asyncio
from typing import Annotated

import msgspec
import numpy as np
from aiohttp import web

from ...engine.cards import Card
from ...engine.rules import Rules
from ...referee.photo import PhotoTable
from ...vision.reader.memory import DeckMemory
from ..errors import UserError
from ..pictures import load_picture
from ..session.background_coach import BackgroundCoach
from ..session.photo import PhotoView, present_photo
from .messages import json_response, message_of, screen_of
from .pictures import PHOTO_BYTES, Picture, body_of
from .room import Room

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


class PhotoRoutes:
    def __init__(self, room: Room) -> None:
        self._room, self._photos = room, PhotoDesk(room.coach)

    def add_to(self, app: web.Application) -> None:
        app.router.add_post("/page/photo", self._read_photo)
        app.router.add_patch("/page/photo", self._correct_photo)
        app.router.add_get("/page/photo", self._send_photo)

    async def _read_photo(self, request: web.Request) -> web.Response:
        if self._photos.busy.locked():
            raise web.HTTPTooManyRequests(text="Another photo is being read. Try again in a moment.")
        async with self._photos.busy:
            data = await body_of(request, PHOTO_BYTES, "photo")
            return json_response(await self._photos.read(screen_of(request), data, self._room.rules, self._room.memory))

    async def _correct_photo(self, request: web.Request) -> web.Response:
        mend = await message_of(request, Mend)
        async with self._photos.busy:
            return json_response(await self._photos.correct(screen_of(request), mend))

    async def _send_photo(self, request: web.Request) -> web.Response:
        return self._photos.picture(screen_of(request)).response()
