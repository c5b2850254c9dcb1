"""Showing things in the user's browser, which is the only window that a start from the icon has."""

import html
import secrets
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .environment import child_environment

BROWSER_PATIENCE = 60.0  # seconds; a browser may have to start first
ERROR_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>freecell-cam has stopped</title>
<body style="max-width: 40em; margin: 12vh auto; padding: 0 1em; font: 1.1rem/1.5 system-ui, sans-serif">
<h1 style="line-height: 1.2">freecell-cam has stopped</h1>
<p role="alert">{message}</p>
<p>Your games are kept. Click the icon to try again.</p>
<pre style="white-space: pre-wrap; overflow-wrap: anywhere; font-size: 0.8rem">{details}</pre>
"""


def open_in_browser(address: str) -> None:
    """Open the address without waiting, since some browsers do not return until they are quit.

    Other users can read a program's arguments, so the address must not hold a secret that lasts.
    """
    # `webbrowser.open` takes no environment, so it is called in another Python.
    command, quiet = [sys.executable, "-P", "-m", "webbrowser", address], subprocess.DEVNULL
    opener = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=child_environment())
    threading.Thread(target=opener.wait, daemon=True).start()


def show_error(message: str, details: str = "") -> None:
    """Serve a page with the message on loopback until a browser has fetched it.

    A file would not do, since a browser from a Snap or a Flatpak may read neither hidden nor temporary folders.
    """
    page = ERROR_PAGE.format(message=html.escape(message), details=html.escape(details)).encode(errors="replace")
    path, fetched = f"/{secrets.token_urlsafe()}", threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path != path:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(page)))
            self.end_headers()
            self.wfile.write(page)
            fetched.set()

        def log_message(self, format: str, *arguments: object) -> None:
            """Log nothing, as there is no terminal."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        open_in_browser(f"http://127.0.0.1:{server.server_port}{path}")
        fetched.wait(BROWSER_PATIENCE)
        server.shutdown()
