"""The requests that the page makes. docs/web.md lists them."""

import asyncio
import re
from collections.abc import Callable
from importlib import resources
from pathlib import PurePath
from typing import Literal

import msgspec
from aiohttp import web

from ..errors import UserError
from ..session.commands import Command
from ..sources.frames import FrameSource
from .access import Gate
from .listeners import Listeners
from .messages import json_response, message_of, screen_of
from .network import invitation
from .pictures import FRAME_BYTES, body_of
from .shared_session import SharedSession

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
    def __init__(self, shared: SharedSession, gate: Gate, listeners: Listeners, openers: Openers) -> None:
        self._shared, self._gate, self._listeners, self._openers = shared, gate, listeners, openers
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
        ):
            app.router.add_route(method, path, handler)

    async def _page(self, request: web.Request) -> web.Response:
        """Answer with `index.html`, in which each `<!-- include NAME -->` is replaced by that file."""

        def text_of(name: str) -> str:
            return self._files[name].read_text(encoding="utf-8")

        page = re.sub(r"<!-- include (\S+) -->", lambda include: text_of(include[1]), text_of("index.html"))
        response = web.Response(text=page, content_type="text/html")
        self._gate.remember(request, response)
        return response

    async def _file(self, request: web.Request) -> web.Response:
        if not (file := self._files.get(request.match_info["name"])):
            raise web.HTTPNotFound
        return web.Response(body=file.read_bytes(), headers={"Content-Type": TYPES[PurePath(file.name).suffix]})

    async def _state(self, request: web.Request) -> web.StreamResponse:
        return await self._shared.screens.stream(request, screen_of(request), self._shared.state())

    async def _command(self, request: web.Request) -> web.Response:
        self._shared.last_used = request.query.get("screen", "")
        self._shared.obey(await message_of(request, Command))
        return web.Response(status=204)

    async def _feed(self, request: web.Request) -> web.Response:
        shared, change = self._shared, await message_of(request, FeedChange)
        if change.to != "hidden":
            shared.last_used = request.query.get("screen", "")
        match change.to:
            case "camera":
                shared.take_camera(screen_of(request), request.secure, change.resumes)
            case "hidden":
                shared.camera_of(screen_of(request)).note_hidden()
            case "none":
                shared.stop()
            case "source" | "demo" as kind:
                if kind not in self._openers:
                    raise web.HTTPNotFound(text="No camera, video or stream was named when freecell-cam was started.")
                if kind == "demo" or shared.feed.kind != kind or shared.feed.ended:
                    try:
                        shared.play(await asyncio.to_thread(self._openers[kind]), kind, reported=kind == "source")
                    except UserError as refusal:
                        raise web.HTTPConflict(text=str(refusal)) from None
        return web.Response(status=204)

    async def _receive_frame(self, request: web.Request) -> web.Response:
        self._shared.camera_of(screen_of(request))  # any other screen is refused before its frame is read
        await self._shared.receive(screen_of(request), await body_of(request, FRAME_BYTES, "frame"))
        return web.Response(status=204)

    async def _send_frame(self, request: web.Request) -> web.Response:
        if screen_of(request) not in self._shared.screens:
            raise web.HTTPConflict(text="Only an open screen is sent pictures.")
        return await self._shared.screens.picture_after(request.query.get("after", ""))

    async def _welcome_phones(self, request: web.Request) -> web.Response:
        try:
            addresses = await self._listeners.welcome_phones()
        except UserError as refusal:
            raise web.HTTPConflict(text=str(refusal)) from None
        self._shared.phones_welcome = True
        return json_response([invitation(address) for address in addresses])

    async def _shut_phones_out(self, request: web.Request) -> web.Response:
        await self._listeners.shut_phones_out()
        self._shared.shut_phones_out()
        return web.Response(status=204)
