"""The requests that the page makes. docs/web.md lists them."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from importlib import resources
from pathlib import PurePath
from typing import Any, Literal

import msgspec
from aiohttp import web

from ..errors import UserError
from ..session.commands import Command
from ..sources.frames import FrameSource
from . import albums
from .access import Gate
from .doors import Doors
from .network import invitation
from .pictures import FRAME_BYTES, PHOTO_BYTES, body_of
from .room import Room

MESSAGE_BYTES = 1000
# Named here, since on Windows the registry may call a script plain text.
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
Openers = dict[Literal["source", "demo"], Callable[[], FrameSource]]


class FeedChange(msgspec.Struct, forbid_unknown_fields=True):
    to: Literal["camera", "hidden", "source", "demo", "none"]
    resumes: str = ""  # the name that this page had before it was reloaded


class Routes:
    def __init__(self, room: Room, gate: Gate, doors: Doors, openers: Openers) -> None:
        self._room, self._gate, self._doors, self._openers = room, gate, doors, openers
        self._photos = albums.PhotoDesk(room.coach)
        folder = resources.files(__package__) / "static"
        self._files = {file.name: file for file in folder.iterdir() if PurePath(file.name).suffix in TYPES}

    def add_to(self, app: web.Application) -> None:
        for method, path, handler in (
            ("GET", "/", self._page),
            ("GET", "/static/{name}", self._file),
            ("GET", "/page/state", self._state),
            ("POST", "/page/command", self._command),
            ("POST", "/page/feed", self._feed),
            ("POST", "/page/frame", self._receive_frame),
            ("GET", "/page/frame", self._send_frame),
            ("POST", "/page/phones", self._welcome_phones),
            ("DELETE", "/page/phones", self._shut_phones_out),
            ("POST", "/page/photo", self._read_photo),
            ("PATCH", "/page/photo", self._correct_photo),
            ("GET", "/page/photo", self._send_photo),
            ("GET", "/page/games", self._games),
            ("GET", "/page/games/{name}", self._replay),
        ):
            app.router.add_route(method, path, handler)

    async def _page(self, request: web.Request) -> web.Response:
        response = await self._file(request)
        self._gate.remember(request, response)
        return response

    async def _file(self, request: web.Request) -> web.Response:
        if not (file := self._files.get(request.match_info.get("name", "index.html"))):
            raise web.HTTPNotFound
        return web.Response(body=file.read_bytes(), headers={"Content-Type": TYPES[PurePath(file.name).suffix]})

    async def _state(self, request: web.Request) -> web.StreamResponse:
        return await self._room.screens.stream(request, _screen(request), self._room.state())

    async def _command(self, request: web.Request) -> web.Response:
        self._room.last_used = request.query.get("screen", "")
        self._room.obey(await _message(request, Command))
        return web.Response(status=204)

    async def _feed(self, request: web.Request) -> web.Response:
        room, change = self._room, await _message(request, FeedChange)
        if change.to != "hidden":
            room.last_used = request.query.get("screen", "")
        match change.to:
            case "camera":
                room.take_camera(_screen(request), request.secure, change.resumes)
            case "hidden":
                room.camera_of(_screen(request)).note_hidden()
            case "none":
                room.stop()
            case "source" | "demo" as kind:
                if kind not in self._openers:
                    raise web.HTTPNotFound(text="No camera, video or stream was named when freecell-cam was started.")
                if kind == "demo" or room.feed.kind != kind or room.feed.ended:
                    try:
                        room.play(await asyncio.to_thread(self._openers[kind]), kind, reported=kind == "source")
                    except UserError as refusal:
                        raise web.HTTPConflict(text=str(refusal)) from None
        return web.Response(status=204)

    async def _receive_frame(self, request: web.Request) -> web.Response:
        self._room.camera_of(_screen(request))  # any other screen is refused before its frame is read
        await self._room.receive(_screen(request), await body_of(request, FRAME_BYTES, "frame"))
        return web.Response(status=204)

    async def _send_frame(self, request: web.Request) -> web.Response:
        if _screen(request) not in self._room.screens:
            raise web.HTTPConflict(text="Only an open screen is sent pictures.")
        return await self._room.screens.picture_after(request.query.get("after", ""))

    async def _welcome_phones(self, request: web.Request) -> web.Response:
        try:
            addresses = await self._doors.welcome_phones()
        except UserError as refusal:
            raise web.HTTPConflict(text=str(refusal)) from None
        self._room.phones_welcome = True
        return _json([invitation(address) for address in addresses])

    async def _shut_phones_out(self, request: web.Request) -> web.Response:
        await self._doors.shut_phones_out()
        self._room.shut_phones_out()
        return web.Response(status=204)

    async def _read_photo(self, request: web.Request) -> web.Response:
        if self._photos.busy.locked():
            raise web.HTTPTooManyRequests(text="Another photo is being read. Try again in a moment.")
        async with self._photos.busy:
            data = await body_of(request, PHOTO_BYTES, "photo")
            return _json(await self._photos.read(_screen(request), data, self._room.rules, self._room.memory))

    async def _correct_photo(self, request: web.Request) -> web.Response:
        mend = await _message(request, albums.Mend)
        async with self._photos.busy:
            return _json(await self._photos.correct(_screen(request), mend))

    async def _send_photo(self, request: web.Request) -> web.Response:
        return self._photos.picture(_screen(request)).response()

    async def _games(self, request: web.Request) -> web.Response:
        return _json(await asyncio.to_thread(albums.record))

    async def _replay(self, request: web.Request) -> web.Response:
        name, game = request.match_info["name"], self._room.session.game
        if game and game.name == name:  # a video's game is in no archive
            chosen = replace(game, history=list(game.history), log=list(game.log))
        else:
            chosen = await asyncio.to_thread(albums.saved_game, name)
        return _json(await asyncio.wrap_future(self._room.coach.submit(lambda: albums.replay(chosen))))


def _screen(request: web.Request) -> str:
    screen = request.query.get("screen", "")
    if not 0 < len(screen) <= 64:
        raise web.HTTPBadRequest(text="Name the screen, in at most 64 characters.")
    return screen


async def _message(request: web.Request, shape: Any) -> Any:
    try:
        return msgspec.json.decode(await body_of(request, MESSAGE_BYTES, "message"), type=shape)
    except (msgspec.DecodeError, ValueError) as error:
        raise web.HTTPBadRequest(text=f"I can't read that message: {error}") from None


def _json(value: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), content_type="application/json")
