"""Starting, running and stopping the server."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import ExitStack, asynccontextmanager
from time import monotonic
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError

from ..awake import kept_awake
from ..store.devices import Devices
from .access import Gate, add_ticket_route
from .game_routes import GameRoutes
from .listeners import Listeners
from .phone_routes import PhoneRoutes
from .photo_routes import PhotoRoutes
from .routes import Openers, Routes
from .rules_routes import add_rules_route
from .shared_session import SharedSession

# All in seconds.
TICK = 0.25  # between looks at the coach and the clock while no frame comes
NETWORK_CHECK = 5.0  # between looks at this computer's addresses
AWAKE_AFTER_PICTURES = 600.0  # so that a program that was left running lets the computer sleep
FAREWELL = 0.5  # that open requests get to finish


def run_loop(main: Coroutine[Any, Any, None]) -> None:
    """Run on the selector loop. Windows' default one closes a listener when a connection is reset during accept."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.get_loop().set_exception_handler(_log_unless_dropped)
        runner.run(main)


@asynccontextmanager
async def serving(shared: SharedSession, openers: Openers) -> AsyncIterator[Listeners]:
    """Yield the listeners, none of them open yet. Leaving closes the shared session, which gives the `end` event."""
    app, gate = web.Application(), Gate(Devices())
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
    Routes(shared, gate, openers).add_to(app)
    PhoneRoutes(shared, gate, listeners).add_to(app)
    PhotoRoutes(shared).add_to(app)
    GameRoutes(shared).add_to(app)
    add_rules_route(app, shared)
    add_ticket_route(app, gate)


async def serve_until_stopped(shared: SharedSession, listeners: Listeners, stop_if_asked: Callable[[], None]) -> None:
    """Return once the screens have been told of a Quit. A signal, or events that cannot be written, raise instead."""
    checked_at = monotonic()
    awake_until: float | None = None
    with ExitStack() as awake:
        while True:
            now, is_last = monotonic(), shared.quitting
            if now - checked_at > NETWORK_CHECK:
                checked_at = now
                await listeners.follow_network()
            if shared.feed.kind != "none" and not (shared.feed.lost or shared.feed.ended):
                if awake_until is None:
                    awake.enter_context(kept_awake())
                awake_until = now + AWAKE_AFTER_PICTURES
            elif awake_until is not None and now > awake_until:
                awake.close()
                awake_until = None
            shared.network = listeners.describe()
            await shared.tick()
            await asyncio.sleep(TICK)
            stop_if_asked()
            if is_last:
                return


def _log_unless_dropped(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Keep quiet about a dropped connection, which is what a phone leaves each time that it locks."""
    if not isinstance(context.get("exception"), ConnectionError):
        loop.default_exception_handler(context)


def _is_our_fault(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
