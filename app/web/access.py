"""Who gets in. The page shows a picture of someone's home, so every request must carry this run's token."""

import secrets

from aiohttp import web
from aiohttp.typedefs import Handler

TOKEN_BYTES = 18  # 144 bits, which keeps the QR code coarse enough for any phone
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
NO_TOKEN = "This address has no valid token. Open the one that freecell-cam printed, or scan its QR code again."


class Gate:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(TOKEN_BYTES)
        # Any other name may be a stranger's, pointed at this machine to get round the browser's own checks.
        self.origins: set[str] = set()

    def address(self, origin: str) -> str:
        return f"{origin}/?token={self.token}"

    def guard(self, app: web.Application) -> None:
        @web.middleware
        async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
            self._check(request)
            return await handler(request)

        app.middlewares.append(check)
        app.on_response_prepare.append(_add_headers)

    def remember(self, request: web.Request, response: web.Response) -> None:
        """The page's later requests carry the token in a cookie."""
        response.set_cookie(_cookie(request), self.token, httponly=True, samesite="Strict", secure=request.secure)

    def _check(self, request: web.Request) -> None:
        origin = f"{request.scheme}://{request.headers.get('Host', '').lower()}"
        if origin not in self.origins:
            raise web.HTTPForbidden(text="freecell-cam does not answer to that host name. Use the address it printed.")
        in_address = self._is_token(request.query.get("token", ""))
        if not (in_address or self._is_token(request.cookies.get(_cookie(request), ""))):
            raise web.HTTPForbidden(text=NO_TOKEN)
        # A browser adds the cookie by itself, so a change on its strength alone must say where it comes from.
        unstated = origin if in_address or request.method == "GET" else ""
        if request.headers.get("Origin", unstated) != origin:
            raise web.HTTPForbidden(text="That request came from another site.")

    def _is_token(self, text: str) -> bool:
        return text.isascii() and secrets.compare_digest(text, self.token)


def _cookie(request: web.Request) -> str:
    """Browsers share cookies between the ports of a host, and two programs may run at once."""
    return f"freecell-cam-{request.url.port}"


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers["Server"] = "freecell-cam"
