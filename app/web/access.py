"""Who gets in. The page shows someone's home, so each request needs this run's token or a paired device's secret."""

import secrets

from aiohttp import web
from aiohttp.typedefs import Handler

from ..store.devices import Device, Devices

TOKEN_BYTES = 18  # 144 bits, which keeps the QR code coarse enough for any phone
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
NO_TOKEN = (
    "This address has no valid token, as freecell-cam has been started anew. "
    "Click its icon, or open the address that it printed."
)
NOT_PAIRED = (
    "This device is not paired, or has been removed, and its address has no valid token. "
    "On the computer, press “Use a phone”, and scan the code."
)


class Gate:
    def __init__(self, devices: Devices) -> None:
        self.devices = devices
        # The token for this computer and the one in the QR code are the same, until a device is removed.
        self._tokens = dict.fromkeys(("http", "https"), secrets.token_urlsafe(TOKEN_BYTES))
        # Any other name may be a stranger's, pointed at this machine to get round the browser's own checks.
        self.origins: set[str] = set()

    def address(self, origin: str) -> str:
        return f"{origin}/?token={self._tokens[origin.partition(':')[0]]}"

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
        if self._is_token(request, token := request.query.get("token", "")):
            response.set_cookie(_token_cookie(request), token, httponly=True, samesite="Strict", secure=request.secure)
        if secret := self.secret_of(request):
            remember_device(response, secret)

    def renew_code(self) -> None:
        """Change the QR code's token. A removed device may still hold the old one, and would pair itself again."""
        self._tokens["https"] = secrets.token_urlsafe(TOKEN_BYTES)

    def _check(self, request: web.Request) -> None:
        origin = origin_of(request)
        if origin not in self.origins:
            raise web.HTTPForbidden(text="freecell-cam does not answer to that host name. Use the address it printed.")
        query, cookie = request.query, request.cookies.get(_token_cookie(request), "")
        in_address = self._is_token(request, query.get("token", "")) or self.devices.holding(query.get("device", ""))
        if not (in_address or self._is_token(request, cookie) or self.secret_of(request)):
            raise _refusal(request, NOT_PAIRED if request.secure else NO_TOKEN)
        # A browser adds a cookie by itself, so a change on its strength alone must say where it comes from.
        unstated = origin if in_address or request.method == "GET" else ""
        if request.headers.get("Origin", unstated) != origin:
            raise web.HTTPForbidden(text="That request came from another site.")

    def _is_token(self, request: web.Request, text: str) -> bool:
        return text.isascii() and secrets.compare_digest(text, self._tokens[request.scheme])


def origin_of(request: web.Request) -> str:
    return f"{request.scheme}://{request.headers.get('Host', '').lower()}"


def remember_device(response: web.Response, secret: str) -> None:
    """Set the device's cookie. A strict one would be held back when Android opens the page from its home screen."""
    response.set_cookie(
        DEVICE_COOKIE, secret, max_age=DEVICE_COOKIE_SECONDS, httponly=True, samesite="Lax", secure=True
    )


def _refusal(request: web.Request, text: str) -> web.HTTPForbidden:
    """Return a refusal, as a page if a browser is to show it, since a phone shows plain text too small to read."""
    if "text/html" not in request.headers.get("Accept", ""):
        return web.HTTPForbidden(text=text)
    head = '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">'
    page = f"{head}<title>freecell-cam</title><h1>freecell-cam</h1><p>{text}</p>"
    return web.HTTPForbidden(text=page, content_type="text/html")


def _token_cookie(request: web.Request) -> str:
    """Return the cookie's name. Browsers share cookies between a host's ports, and two programs may run at once."""
    return f"freecell-cam-{request.url.port}"


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers["Server"] = "freecell-cam"
