"""Reading what a page sends, and answering it in JSON."""

from typing import Any

import msgspec
from aiohttp import web

from .pictures import body_of

MESSAGE_BYTES = 1000


def screen_of(request: web.Request) -> str:
    screen = request.query.get("screen", "")
    if not 0 < len(screen) <= 64:
        raise web.HTTPBadRequest(text="Name the screen, in at most 64 characters.")
    return screen


async def message_of(request: web.Request, shape: Any) -> Any:
    try:
        return msgspec.json.decode(await body_of(request, MESSAGE_BYTES, "message"), type=shape)
    except (msgspec.DecodeError, ValueError) as error:
        raise web.HTTPBadRequest(text=f"I can't read that message: {error}") from None


def json_response(value: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), content_type="application/json")
