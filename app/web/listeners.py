"""Where the server listens: on loopback always, and on the local network only while phones are welcome."""

import asyncio
import errno
import ssl

from aiohttp import web

from ..errors import UserError
from . import network
from .access import Gate
from .certificate import tls_for

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8452  # a browser remembers its leave to use the camera for one address and port


class Listeners:
    def __init__(self, runner: web.AppRunner, gate: Gate) -> None:
        self._runner, self._gate = runner, gate
        self._port = 0
        self._for_phones: dict[str, web.TCPSite] = {}  # by origin
        self._changing = asyncio.Lock()

    async def open(self, port: int | None) -> str:
        """Returns the page's address. With no port named, another will do if the usual one is taken."""
        try:
            site = await self._listen(LOOPBACK, [USUAL_PORT, 0] if port is None else [port], None)
        except OSError as error:
            cause = "is in use" if error.errno == errno.EADDRINUSE else "can't be opened"
            raise UserError(f"Port {port} {cause}. Name another with --port, or 0 for any that is free.") from None
        self._port = site.port
        self._gate.origins |= {f"http://{_host(name, site.port, 80)}" for name in (LOOPBACK, "localhost")}
        return self._gate.address(f"http://{LOOPBACK}:{site.port}")

    async def welcome_phones(self) -> list[str]:
        """Returns the addresses for a phone, the likeliest first. The machine may have changed networks since last."""
        async with self._changing:
            addresses = network.local_addresses()
            tls = await asyncio.to_thread(tls_for, addresses) if addresses else None
            origins = []
            for address in addresses:
                origin = next((known for known in self._for_phones if f"//{address}:" in f"{known}:"), None)
                if origin := origin or await self._open_for_phones(address, tls):
                    origins.append(origin)
        if not origins:
            raise UserError("This computer is on no local network. Join the phone's Wi-Fi or hotspot, and try again.")
        return [self._gate.address(origin) for origin in origins]

    async def shut_phones_out(self) -> None:
        async with self._changing:
            sites, self._for_phones = self._for_phones, {}
            self._gate.origins -= sites.keys()  # which also ends the use of connections that are open
            for site in sites.values():
                await site.stop()

    async def _open_for_phones(self, address: str, tls: ssl.SSLContext | None) -> str | None:
        try:
            site = await self._listen(address, [self._port, 0], tls)
        except OSError:
            return None  # an adapter that is down
        origin = f"https://{_host(address, site.port, 443)}"
        self._for_phones[origin] = site
        self._gate.origins.add(origin)
        return origin

    async def _listen(self, address: str, ports: list[int], tls: ssl.SSLContext | None) -> web.TCPSite:
        site = web.TCPSite(self._runner, address, ports[0], ssl_context=tls)
        try:
            await site.start()
        except OSError:
            await site.stop()
            if ports[1:]:
                return await self._listen(address, ports[1:], tls)
            raise
        return site


def _host(name: str, port: int, usual: int) -> str:
    """As a browser writes it."""
    return name if port == usual else f"{name}:{port}"
