"""Starting and stopping the server."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.http import HttpProcessingError

from .access import Gate
from .doors import Doors
from .game_routes import GameRoutes
from .photo_routes import PhotoRoutes
from .room import Room
from .routes import Openers, Routes

FAREWELL = 0.5  # seconds that open requests get to finish


@asynccontextmanager
async def serving(room: Room, openers: Openers) -> AsyncIterator[Doors]:
    """No door is open yet. At the end the room is closed, which gives the `end` event."""
    app, gate = web.Application(), Gate()
    # aiohttp would print a traceback for each malformed request, such as HTTPS to the plain port.
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    runner = web.AppRunner(
        app, access_log=None, handler_cancellation=True, shutdown_timeout=FAREWELL, auto_decompress=False
    )
    doors = Doors(runner, gate)
    gate.guard(app)
    Routes(room, gate, doors, openers).add_to(app)
    PhotoRoutes(room).add_to(app)
    GameRoutes(room).add_to(app)
    await runner.setup()
    try:
        yield doors
    finally:
        room.screens.close()
        await runner.cleanup()
        await room.close()


def _is_our_fault(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
