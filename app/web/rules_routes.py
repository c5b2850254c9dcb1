"""The request of the page that tells how to play."""

from aiohttp import web

from ...engine.how_to_play import how_to_play
from .messages import json_response
from .shared_session import SharedSession


def add_rules_route(app: web.Application, shared: SharedSession) -> None:
    async def rules(request: web.Request) -> web.Response:
        return json_response(how_to_play(shared.rules))

    app.router.add_get("/page/rules", rules)
