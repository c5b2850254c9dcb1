"""The open pages. Each is sent the newest state when it is ready for one, so a slow page holds nobody up."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic

import numpy as np
from aiohttp import web

from .pictures import Picture

MOST_SCREENS = 5  # a browser opens only six connections to one server, and its tabs share them
HEARTBEAT = 2.0  # seconds; a page that hears nothing for a few of these knows that the server has gone
STALLED = 10.0  # seconds for which a page may take nothing in before it is dropped
SILENT = 12.0  # seconds; a page that reads its states says so more often than this
PICTURE_PATIENCE = 5.0  # seconds that a request waits for a new picture


@dataclass
class _Screen:
    is_phone: bool
    heard_at: float
    waker: asyncio.Event = field(default_factory=asyncio.Event)


class Screens:
    def __init__(self) -> None:
        self.someone_came = asyncio.Event()
        self._open: dict[str, _Screen] = {}  # by each page's own name for itself
        self._state = b""
        self._pixels: np.ndarray | None = None
        self._picture: Picture | None = None  # of those pixels, once a page has wanted it
        self._number = 0
        self._new_picture = asyncio.Event()

    def __len__(self) -> int:
        return len(self._open)

    def __contains__(self, screen: str) -> bool:
        return screen in self._open

    def is_listening(self, screen: str) -> bool:
        """Return whether the page has lately said that it reads. A frozen one's connection looks sound for hours."""
        return screen in self._open and monotonic() - self._open[screen].heard_at < SILENT

    def note_alive(self, screen: str) -> None:
        if screen in self._open:
            self._open[screen].heard_at = monotonic()

    def publish(self, state: bytes) -> None:
        if state != self._state:
            self._state = state
            for screen in self._open.values():
                screen.waker.set()

    def show(self, pixels: np.ndarray | None, picture: Picture | None = None) -> None:
        """Offer a new frame to the screens. `picture` spares encoding the pixels, if they came as a JPEG."""
        self._pixels, self._picture, self._number = pixels, picture, self._number + 1
        self._new_picture.set()
        self._new_picture = asyncio.Event()

    def drop_phones(self) -> None:
        for name in [name for name, screen in self._open.items() if screen.is_phone]:
            self._drop(name)

    def close(self) -> None:
        for name in list(self._open):
            self._drop(name)
        self._new_picture.set()

    async def stream(self, request: web.Request, name: str) -> web.StreamResponse:
        """Send the states as server-sent events. A page that comes back takes over its own old place."""
        self._make_room_for(name)
        screen = self._open[name] = _Screen(request.secure, monotonic())
        self.someone_came.set()
        response, sent = web.StreamResponse(headers={"Content-Type": "text/event-stream"}), b""
        try:
            await response.prepare(request)
            while self._open.get(name) is screen:
                screen.waker.clear()
                message, sent = b":\n\n" if sent is self._state else b"data: %s\n\n" % self._state, self._state
                async with asyncio.timeout(STALLED):
                    await response.write(message)
                await _at_most(HEARTBEAT, screen.waker)
        except (TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()
        finally:
            if self._open.get(name) is screen:
                del self._open[name]
        return response

    async def picture_after(self, number: str) -> web.Response:
        """Answer with the newest picture, as soon as it is another than the one of that number."""
        if number == str(self._number) or self._pixels is None:
            await _at_most(PICTURE_PATIENCE, self._new_picture)
        pixels, picture, newest = self._pixels, self._picture, self._number
        if number == str(newest) or pixels is None:
            return web.Response(status=204)
        picture = picture or await asyncio.to_thread(Picture.of, pixels)
        if newest == self._number:
            self._picture = picture
        response = picture.response()
        response.headers["Frame-Number"] = str(newest)
        return response

    def _make_room_for(self, name: str) -> None:
        """When all places are taken, free that of the page which has been silent for longest, or else refuse."""
        if name in self._open:
            self._drop(name)
        elif len(self._open) >= MOST_SCREENS:
            quietest = min(self._open, key=lambda other: self._open[other].heard_at)
            if self.is_listening(quietest):
                text = f"{MOST_SCREENS} screens are open already, which is the limit. Close one of them."
                raise web.HTTPTooManyRequests(text=text)
            self._drop(quietest)

    def _drop(self, name: str) -> None:
        self._open.pop(name).waker.set()


async def _at_most(seconds: float, event: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
