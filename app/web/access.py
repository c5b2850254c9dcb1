"""Who gets in. The page shows someone's home, so each request needs this run's token or a paired device's secret."""

import secrets
from time import monotonic

from aiohttp import web
from aiohttp.typedefs import Handler

from ..store.devices import Device, Devices

TOKEN_BYTES = 18  # 144 bits, which keeps the QR code coarse enough for any phone
TICKET_SECONDS = 180.0  # in which a browser must have started, and used its ticket
DEVICE_COOKIE = "freecell-cam-device"
DEVICE_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; each visit renews it
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; media-src blob:; "
        "connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# By the value of the header `Turned-Away`, which the page goes by.
REFUSALS = {
    "no-token": "This address has no valid token, as it worked only once or freecell-cam has been started anew. "
    "Click its icon, or open the address that it printed.",
    "not-paired": "This device is not paired, or has been removed. "
    "On the computer, press “Use a phone”, and scan the code.",
    "shut-out": "The computer has shut phones out. To play here again, press “Use a phone” on the computer.",
}


class Gate:
    def __init__(self, devices: Devices) -> None:
        self.devices = devices
        # The token for this computer and the one in the QR code are the same, until a device is removed.
        self._tokens = dict.fromkeys(("http", "https"), secrets.token_urlsafe(TOKEN_BYTES))
        # Any other name may be a stranger's, pointed at this machine to get round the browser's own checks.
        self.origins: set[str] = set()
        self.closed_origins: set[str] = set()  # a phone's connection to one may still be open
        self._tickets: dict[str, float] = {}  # the time at which each runs out

    def address(self, origin: str) -> str:
        return f"{origin}/?token={self._tokens[origin.partition(':')[0]]}"

    def one_time_address(self, origin: str) -> str:
        """Return an address that lets one browser on this computer in, and is worthless afterwards."""
        now, ticket = monotonic(), secrets.token_urlsafe(TOKEN_BYTES)
        self._tickets = {other: end for other, end in self._tickets.items() if end > now}
        self._tickets[ticket] = now + TICKET_SECONDS
        return f"{origin}/?ticket={ticket}"

    def guard(self, app: web.Application) -> None:
        @web.middleware
        async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
            self._check(request)
            return await handler(request)

        app.middlewares.append(check)
        app.on_response_prepare.append(_add_headers)

    def device_of(self, request: web.Request) -> Device | None:
        secret = self.secret_of(request)
        return self.devices.holding(secret) if secret else None

    def secret_of(self, request: web.Request) -> str | None:
        """Return the paired device's secret that the request carries, in its address or in a cookie."""
        offered = (request.query.get("device", ""), request.cookies.get(DEVICE_COOKIE, ""))
        return next(filter(self.devices.holding, offered), None)

    def remember(self, request: web.Request, response: web.Response) -> None:
        """Put what has let the request in into a cookie, for the page's later requests."""
        if self._is_token(request, request.query.get("token", "")) or self._has_ticket(request):
            self._tickets.pop(request.query.get("ticket", ""), None)
            token = self._tokens[request.scheme]
            response.set_cookie(_token_cookie(request), token, httponly=True, samesite="Strict", secure=request.secure)
        if secret := self.secret_of(request):
            remember_device(response, secret)

    def renew_code(self) -> None:
        """Change the QR code's token. A removed device may still hold the old one, and would pair itself again."""
        self._tokens["https"] = secrets.token_urlsafe(TOKEN_BYTES)

    def _check(self, request: web.Request) -> None:
        origin = origin_of(request)
        if origin not in self.origins:
            if origin in self.closed_origins:
                raise _refusal(request, "shut-out")
            raise web.HTTPForbidden(text="freecell-cam does not answer to that host name. Use the address it printed.")
        query, cookie = request.query, request.cookies.get(_token_cookie(request), "")
        in_address = self._is_token(request, query.get("token", "")) or self.devices.holding(query.get("device", ""))
        if not (in_address or self._is_token(request, cookie) or self.secret_of(request) or self._has_ticket(request)):
            raise _refusal(request, "not-paired" if request.secure else "no-token")
        # A browser adds a cookie by itself, so a change on its strength alone must say where it comes from.
        unstated = origin if in_address or request.method == "GET" else ""
        if request.headers.get("Origin", unstated) != origin:
            raise web.HTTPForbidden(text="That request came from another site.")

    def _has_ticket(self, request: web.Request) -> bool:
        """Return whether the request asks for the page itself with a good ticket, which `remember` then uses up."""
        is_for_page = (request.scheme, request.method, request.path) == ("http", "GET", "/")
        return is_for_page and self._tickets.get(request.query.get("ticket", ""), 0) > monotonic()

    def _is_token(self, request: web.Request, text: str) -> bool:
        return text.isascii() and secrets.compare_digest(text, self._tokens[request.scheme])


def add_ticket_route(app: web.Application, gate: Gate) -> None:
    """Add the route by which a second click on the icon gets an address for the browser."""

    async def give_ticket(request: web.Request) -> web.Response:
        if request.secure:
            raise web.HTTPConflict(text="Only this computer's own browser is given a ticket.")
        return web.Response(text=gate.one_time_address(origin_of(request)))

    app.router.add_post("/page/ticket", give_ticket)


def origin_of(request: web.Request) -> str:
    return f"{request.scheme}://{request.headers.get('Host', '').lower()}"


def remember_device(response: web.Response, secret: str) -> None:
    """Set the device's cookie. A strict one would be held back when Android opens the page from its home screen."""
    response.set_cookie(
        DEVICE_COOKIE, secret, max_age=DEVICE_COOKIE_SECONDS, httponly=True, samesite="Lax", secure=True
    )


def _refusal(request: web.Request, cause: str) -> web.HTTPForbidden:
    """Return a refusal, as a page if a browser is to show it, since a phone shows plain text too small to read."""
    text, headers = REFUSALS[cause], {"Turned-Away": cause}
    if "text/html" not in request.headers.get("Accept", ""):
        return web.HTTPForbidden(text=text, headers=headers)
    head = '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">'
    page = f"{head}<title>freecell-cam</title><h1>freecell-cam</h1><p>{text}</p>"
    return web.HTTPForbidden(text=page, content_type="text/html", headers=headers)


def _token_cookie(request: web.Request) -> str:
    """Return the cookie's name. Browsers share cookies between a host's ports, and two programs may run at once."""
    return f"freecell-cam-{request.url.port}"


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers["Server"] = "freecell-cam"
