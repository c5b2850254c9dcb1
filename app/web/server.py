"""Starting and stopping the server."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.http import HttpProcessingError

from .access import Gate
from .game_routes import GameRoutes
from .listeners import Listeners
from .photo_routes import PhotoRoutes
from .routes import Openers, Routes
from .shared_session import SharedSession

FAREWELL = 0.5  # seconds that open requests get to finish


@asynccontextmanager
async def serving(shared: SharedSession, openers: Openers) -> AsyncIterator[Listeners]:
    """Yield the listeners, none of them open yet. Leaving closes the shared session, which gives the `end` event."""
    app, gate = web.Application(), Gate()
    # aiohttp would print a traceback for each malformed request, such as HTTPS to the plain port.
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    runner = web.AppRunner(
        app, access_log=None, handler_cancellation=True, shutdown_timeout=FAREWELL, auto_decompress=False
    )
    listeners = Listeners(runner, gate)
    gate.guard(app)
    add_routes(app, shared, gate, listeners, openers)
    await runner.setup()
    try:
        yield listeners
    finally:
        shared.screens.close()
        await runner.cleanup()
        await shared.close()


def add_routes(app: web.Application, shared: SharedSession, gate: Gate, listeners: Listeners, openers: Openers) -> None:
    Routes(shared, gate, listeners, openers).add_to(app)
    PhotoRoutes(shared).add_to(app)
    GameRoutes(shared).add_to(app)


def _is_our_fault(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
