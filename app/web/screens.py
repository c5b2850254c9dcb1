"""The open pages. Each is sent the newest state when it is ready for one, so a slow page holds nobody up."""

import asyncio
from contextlib import suppress

import numpy as np
from aiohttp import web

from .pictures import Picture

MOST_SCREENS = 5  # a browser opens only six connections to one server, and its tabs share them
HEARTBEAT = 2.0  # seconds; a page that hears nothing for a few of these knows that the server has gone
STALLED = 10.0  # seconds for which a page may take nothing in before it is dropped
PICTURE_PATIENCE = 5.0  # seconds that a request waits for a new picture


class Screens:
    def __init__(self) -> None:
        self.someone_came = asyncio.Event()
        self._wakers: dict[str, asyncio.Event] = {}  # by each page's own name for itself
        self._phones: set[str] = set()
        self._state = b""
        self._pixels: np.ndarray | None = None
        self._picture: Picture | None = None  # of those pixels, once a page has wanted it
        self._number = 0
        self._new_picture = asyncio.Event()

    def __len__(self) -> int:
        return len(self._wakers)

    def __contains__(self, screen: str) -> bool:
        return screen in self._wakers

    def publish(self, state: bytes) -> None:
        if state != self._state:
            self._state = state
            for waker in self._wakers.values():
                waker.set()

    def show(self, pixels: np.ndarray | None, picture: Picture | None = None) -> None:
        """`picture` spares encoding the pixels, if they came as one."""
        self._pixels, self._picture, self._number = pixels, picture, self._number + 1
        self._new_picture.set()
        self._new_picture = asyncio.Event()

    def drop_phones(self) -> None:
        for screen in self._phones & self._wakers.keys():
            self._wakers.pop(screen).set()
        self._phones.clear()

    def close(self) -> None:
        wakers, self._wakers = self._wakers, {}
        for waker in (*wakers.values(), self._new_picture):
            waker.set()

    async def stream(self, request: web.Request, screen: str, state: bytes) -> web.StreamResponse:
        """Server-sent events, starting with `state`. A page that comes back takes over its own old place."""
        if screen not in self and len(self) >= MOST_SCREENS:
            text = f"{MOST_SCREENS} screens are open already, which is the limit. Close one of them."
            raise web.HTTPTooManyRequests(text=text)
        self.publish(state)
        waker = self._wakers[screen] = asyncio.Event()
        self._phones = self._phones & self._wakers.keys() | ({screen} if request.secure else set())
        self.someone_came.set()
        response, sent = web.StreamResponse(headers={"Content-Type": "text/event-stream"}), b""
        try:
            await response.prepare(request)
            while self._wakers.get(screen) is waker:
                waker.clear()
                message, sent = b":\n\n" if sent is self._state else b"data: %s\n\n" % self._state, self._state
                async with asyncio.timeout(STALLED):
                    await response.write(message)
                await _at_most(HEARTBEAT, waker)
        except (TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()
        finally:
            if self._wakers.get(screen) is waker:
                del self._wakers[screen]
        return response

    async def picture_after(self, number: str) -> web.Response:
        """The newest picture, as soon as it is another than the one of that number."""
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


async def _at_most(seconds: float, event: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
