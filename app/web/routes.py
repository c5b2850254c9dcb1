"""The page's files, and the requests about the live game. docs/server.md lists every route."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from aiohttp import web

from ..errors import UserError
from ..session.commands import Command
from ..sources.frames import FrameSource
from .access import Gate
from .messages import message_of, screen_of
from .pacing import FINEST
from .pictures import FRAME_BYTES, body_of
from .remote_camera import RemoteCamera
from .shared_session import SharedSession
from .speakers import AbilityChange

STATIC = Path(__file__).parent / "static"
# Named here, since on Windows the registry may call a script plain text.
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
Openers = dict[Literal["source", "demo"], Callable[[], FrameSource]]
Quality = Annotated[float, msgspec.Meta(ge=0, le=1)]


class FeedChange(msgspec.Struct, forbid_unknown_fields=True):
    to: Literal["camera", "hidden", "source", "demo", "none"]
    resumes: str = ""  # the name that this page had before it was reloaded


class Routes:
    def __init__(self, shared: SharedSession, gate: Gate, openers: Openers) -> None:
        self._shared, self._gate, self._openers = shared, gate, openers
        self._files = {file.relative_to(STATIC).as_posix(): file for file in STATIC.rglob("*") if file.suffix in TYPES}

    def add_to(self, app: web.Application) -> None:
        for method, path, handler in (
            ("GET", "/", self._page),
            ("GET", "/static/{name:.+}", self._file),
            ("GET", "/page/state", self._state),
            ("POST", "/page/alive", self._alive),
            ("POST", "/page/command", self._command),
            ("POST", "/page/sound", self._sound),
            ("POST", "/page/feed", self._feed),
            ("POST", "/page/frame", self._receive_frame),
            ("GET", "/page/frame", self._send_frame),
            ("POST", "/page/quit", self._quit),
        ):
            app.router.add_route(method, path, handler)

    async def _page(self, request: web.Request) -> web.Response:
        response = _response_with(self._files["index.html"])
        self._gate.remember(request, response)
        return response

    async def _file(self, request: web.Request) -> web.Response:
        if not (file := self._files.get(request.match_info["name"])):
            raise web.HTTPNotFound
        return _response_with(file)

    async def _state(self, request: web.Request) -> web.StreamResponse:
        return await self._shared.screens.stream(request, screen_of(request))

    async def _alive(self, request: web.Request) -> web.Response:
        self._shared.screens.note_alive(screen_of(request))
        return web.Response(status=204)

    async def _command(self, request: web.Request) -> web.Response:
        await self._shared.obey(await message_of(request, Command))
        return web.Response(status=204)

    async def _sound(self, request: web.Request) -> web.Response:
        change = await message_of(request, AbilityChange)
        await self._shared.note_ability(screen_of(request), change.can_give)
        return web.Response(status=204)

    async def _feed(self, request: web.Request) -> web.Response:
        shared, change = self._shared, await message_of(request, FeedChange)
        match change.to:
            case "camera":
                device = self._gate.device_of(request)
                camera = RemoteCamera(screen_of(request), request.secure, device.id if device else "")
                await shared.take_camera(camera, change.resumes)
            case "hidden":
                shared.camera_of(screen_of(request)).note_hidden()
            case "none":
                await shared.stop()
            case "source" | "demo" as kind:
                if kind not in self._openers:
                    raise web.HTTPNotFound(text="No camera, video or stream was named when freecell-cam was started.")
                if kind == "demo" or shared.feed.kind != kind or shared.feed.ended:
                    try:
                        source = await asyncio.to_thread(self._openers[kind])
                    except UserError as refusal:
                        raise web.HTTPConflict(text=str(refusal)) from None
                    await shared.play(source, kind, reported=kind == "source")
        return web.Response(status=204)

    async def _receive_frame(self, request: web.Request) -> web.Response:
        screen = screen_of(request)
        self._shared.camera_of(screen)  # any other screen is refused before its frame is read
        try:
            quality = msgspec.convert(request.query.get("quality", FINEST), Quality, strict=False)
        except msgspec.ValidationError:
            raise web.HTTPBadRequest(text="A frame's quality is a number from 0 to 1.") from None
        pace = await self._shared.receive(screen, await body_of(request, FRAME_BYTES, "frame"), quality)
        return web.Response(status=204, headers=pace.as_headers())

    async def _send_frame(self, request: web.Request) -> web.Response:
        if screen_of(request) not in self._shared.screens:
            raise web.HTTPConflict(text="Only an open screen is sent pictures.")
        return await self._shared.screens.picture_after(request.query.get("after", ""))

    async def _quit(self, request: web.Request) -> web.Response:
        self._shared.quitting = True
        return web.Response(status=204)


def _response_with(file: Path) -> web.Response:
    return web.Response(body=file.read_bytes(), headers={"Content-Type": TYPES[file.suffix]})
