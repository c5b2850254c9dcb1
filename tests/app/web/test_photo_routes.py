"""Photos are read one at a time, whatever their senders do."""

import asyncio
import threading
from types import SimpleNamespace

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from freecell_cam.app.errors import UserError
from freecell_cam.app.web import photo_routes
from freecell_cam.app.web.photo_routes import MOST_ARRIVING, PhotoRoutes


def test_abandoned_photos_are_not_read_and_a_stalled_one_holds_nobody_up(monkeypatch):
    begun, may_end = [], threading.Event()

    def load_slowly(name, data):
        begun.append(bytes(data))
        may_end.wait(60)
        raise UserError("no picture")

    async def stalled_body():
        yield b"s"
        await asyncio.Event().wait()

    async def visit():
        app, arrived, gone = web.Application(), asyncio.Semaphore(0), asyncio.Semaphore(0)

        @web.middleware
        async def count(request, handler):
            arrived.release()
            try:
                return await handler(request)
            finally:
                gone.release()

        async def post(body, **headers):
            task = asyncio.ensure_future(client.post("/page/photo", data=body, headers=headers))
            await arrived.acquire()
            return task

        app.middlewares.append(count)
        PhotoRoutes(SimpleNamespace(rules=None, memory=None)).add_to(app)
        async with TestClient(TestServer(app)) as client:
            stalled = await post(stalled_body(), **{"Content-Length": "100"})
            for number in range(2 * MOST_ARRIVING):
                abandoned = await post(b"%d" % number)
                while not begun:
                    await asyncio.sleep(0.01)
                abandoned.cancel()
                await gone.acquire()
            last = await post(b"last")
            may_end.set()
            assert (await last).status == 422
            stalled.cancel()

    monkeypatch.setattr(photo_routes, "load_picture", load_slowly)
    asyncio.run(asyncio.wait_for(visit(), 60))
    assert begun == [b"0", b"last"]
