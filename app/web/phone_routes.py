"""The requests that open the local network, and that pair and remove devices."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import msgspec
from aiohttp import web

from ..errors import UserError
from .access import Gate, origin_of, remember_device
from .listeners import Listeners
from .messages import json_response, message_of
from .network import invitation
from .shared_session import SharedSession

LAST_STATE = 0.1  # seconds that the streams get to send a state before they are ended


class Pairing(msgspec.Struct, forbid_unknown_fields=True):
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=40)]


class PhoneRoutes:
    def __init__(self, shared: SharedSession, gate: Gate, listeners: Listeners) -> None:
        self._shared, self._gate, self._listeners = shared, gate, listeners

    def add_to(self, app: web.Application) -> None:
        app.router.add_post("/page/phones", self._welcome)
        app.router.add_delete("/page/phones", self._shut_out)
        app.router.add_post("/page/devices", self._pair)
        app.router.add_delete("/page/devices/{id}", self._remove)

    async def _welcome(self, request: web.Request) -> web.Response:
        with _refusing():
            addresses = await asyncio.shield(self._listeners.welcome_phones())
        return json_response([invitation(address) for address in addresses])

    async def _shut_out(self, request: web.Request) -> web.Response:
        await asyncio.shield(self._close_network())  # even if a phone has asked, and goes away
        return web.Response(status=204)

    async def _close_network(self) -> None:
        """Send the phones a last state, which tells them why they will get no more answers."""
        await self._listeners.shut_phones_out()
        self._shared.network = self._listeners.describe()
        await self._shared.tick()
        await asyncio.sleep(LAST_STATE)
        await self._shared.drop_phones()

    async def _pair(self, request: web.Request) -> web.Response:
        """Answer with the device's secret, which is a new one unless it has shown its own."""
        if not request.secure:
            raise web.HTTPConflict(text="This computer needs no pairing. Scan the code with the other device.")
        pairing, devices = await message_of(request, Pairing), self._gate.devices
        secret = self._gate.secret_of(request)
        with _refusing():
            if secret and (device := devices.holding(secret)):
                await asyncio.to_thread(devices.note_origin, device, origin_of(request))
            else:
                secret = await asyncio.to_thread(devices.pair, pairing.name, origin_of(request))
        response = json_response({"secret": secret})
        remember_device(response, secret)
        return response

    async def _remove(self, request: web.Request) -> web.Response:
        await asyncio.shield(self._lock_out(request.match_info["id"]))  # even if the asking page goes away
        return web.Response(status=204)

    async def _lock_out(self, device_id: str) -> None:
        if all(device.id != device_id for device in self._gate.devices.all):
            raise web.HTTPNotFound(text="That device is not paired.")
        self._gate.renew_code()
        with _refusing():
            await asyncio.to_thread(self._gate.devices.remove, device_id)
        await self._shared.drop_phones(device_id)  # those that are still paired come back by themselves


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except UserError as refusal:
        raise web.HTTPConflict(text=str(refusal)) from None
