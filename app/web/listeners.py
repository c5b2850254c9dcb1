"""Where the server listens: on loopback always, and on the local network only while phones are welcome."""

import asyncio
import errno
import ssl
from contextlib import suppress
from urllib.parse import urlsplit

from aiohttp import web

from ..errors import UserError
from . import network
from .access import Gate
from .certificate import tls_for
from .state import ListedDevice, Network

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8452  # a browser remembers the permission to use its camera for one address and port
NO_NETWORK = "This computer is on no local network. Join the phone's Wi-Fi or hotspot, and try again."


class Listeners:
    def __init__(self, runner: web.AppRunner, gate: Gate) -> None:
        self._runner, self._gate = runner, gate
        self._port, self._port_was_named = 0, False
        self._for_phones: dict[str, web.TCPSite] = {}  # by this computer's address
        self._welcomes_phones, self._trouble = False, ""
        self._changing = asyncio.Lock()

    async def open(self, port: int | None) -> str:
        """Listen on loopback, and return the page's address. With no port named, any will do if the usual is taken."""
        try:
            site = await self._listen(LOOPBACK, [USUAL_PORT, 0] if port is None else [port], None)
        except OSError as error:
            cause = "is in use" if error.errno == errno.EADDRINUSE else "can't be opened"
            raise UserError(f"Port {port} {cause}. Name another with --port, or 0 for any that is free.") from None
        self._port, self._port_was_named = site.port, bool(port)
        self._gate.origins |= {_origin("http", name, site.port) for name in (LOOPBACK, "localhost")}
        return self._gate.address(_origin("http", LOOPBACK, site.port))

    def one_time_address(self) -> str:
        """Return the page's address for a browser's arguments, where other users of the computer can read it."""
        return self._gate.one_time_address(_origin("http", LOOPBACK, self._port))

    async def welcome_phones(self) -> list[str]:
        """Listen on the local network from now on, and return the addresses for a phone, the likeliest first."""
        self._welcomes_phones = True
        return await self._follow_addresses()

    async def shut_phones_out(self) -> None:
        self._welcomes_phones, self._trouble = False, ""
        async with self._changing:
            await self._close_all_but([])

    async def follow_network(self) -> None:
        """Catch up with the computer's addresses, since Wi-Fi may come late or change while the program runs."""
        await asyncio.to_thread(self._gate.devices.reload)
        if self._welcomes_phones:
            with suppress(UserError):  # `describe` tells of it
                await self._follow_addresses()

    def describe(self) -> Network:
        devices = tuple(
            ListedDevice(device.id, device.name, device.paired, device.origin in self._gate.origins)
            for device in self._gate.devices.all
        )
        return Network(bool(self._for_phones), self._trouble, devices)

    async def _follow_addresses(self) -> list[str]:
        async with self._changing:
            addresses = await asyncio.to_thread(network.local_addresses) if self._welcomes_phones else []
            await self._close_all_but(addresses)
            try:
                await self._open_for_phones([address for address in addresses if address not in self._for_phones])
                if not self._for_phones:
                    raise UserError(NO_NETWORK)
            except UserError as refusal:
                self._trouble = str(refusal) if self._welcomes_phones else ""
                raise
            self._trouble = ""
            sites = [(address, self._for_phones.get(address)) for address in addresses]
            return [self._gate.address(_origin("https", address, site.port)) for address, site in sites if site]

    async def _open_for_phones(self, addresses: list[str]) -> None:
        for address in addresses:
            tls = await asyncio.to_thread(tls_for, address)
            with suppress(OSError):  # an adapter that is down
                site = self._for_phones[address] = await self._listen(address, self._ports_for(address), tls)
                self._gate.origins.add(_origin("https", address, site.port))

    def _ports_for(self, address: str) -> list[int]:
        """Return the ports to try. A paired phone's home screen leads to the port on which it was paired."""
        origins = [urlsplit(device.origin) for device in reversed(self._gate.devices.all)]
        paired = [origin.port or 443 for origin in origins if origin.hostname == address]
        return [self._port, *paired, 0] if self._port_was_named else [*paired, self._port, 0]

    async def _close_all_but(self, addresses: list[str]) -> None:
        for address in self._for_phones.keys() - addresses:
            site = self._for_phones.pop(address)
            origin = _origin("https", address, site.port)
            self._gate.origins.discard(origin)  # so open connections are refused too
            self._gate.closed_origins.add(origin)
            await site.stop()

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


def _origin(scheme: str, host: str, port: int) -> str:
    """Return the origin as a browser writes it, which is without the scheme's own port."""
    return f"{scheme}://{host}" if (scheme, port) in (("http", 80), ("https", 443)) else f"{scheme}://{host}:{port}"
