"""Nobody else gets in, and nothing that is sent stops the game."""

import base64
import http.client
import json
import re
import socket
import ssl
import struct
import zlib
from contextlib import ExitStack, closing
from unittest.mock import Mock
from urllib.parse import urlsplit

import cv2
import numpy as np
import psutil
import pytest
from aiohttp import web

from freecell_cam.app.web.pictures import FRAME_BYTES, PHOTO_BYTES
from freecell_cam.app.web.screens import MOST_SCREENS
from freecell_cam.app.web.server import add_routes

HINT = {"do": "press", "action": "hint"}


def jpeg_of(width, height):
    return cv2.imencode(".jpg", np.full((height, width, 3), 90, np.uint8))[1].tobytes()


def listening(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    return [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]


def test_the_token_is_long(server):
    assert len(base64.urlsafe_b64decode(server.token)) >= 16


def test_every_route_is_in_the_docs_and_needs_the_token(server, root):
    pattern = r"\b(GET|POST|PUT|PATCH|DELETE)\W+?(/[\w/{}]*)"
    app = web.Application()
    add_routes(app, Mock(), Mock(), Mock(), {})
    routes = {(route.method, route.resource.canonical) for route in app.router.routes() if route.method != "HEAD"}
    assert len(routes) > 10
    assert routes == set(re.findall(pattern, (root / "docs/server.md").read_text(encoding="utf-8")))
    for method, path in routes:
        for query in ("", "?token=wrong", "?token=%C3%A9"):
            status, text = server.ask(method, re.sub("{.*?}", "main.js", path) + query, token=False)
            assert (status, "token" in text) == (403, True)


@pytest.mark.parametrize("headers", [{"Host": "example.com"}, {"Host": "127.0.0.1"}, {"Origin": "http://example.com"}])
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(server, headers):
    assert server.ask("GET", "/", headers=headers)[0] == 403
    assert server.ask("POST", "/page/command", HINT, headers)[0] == 403


def test_the_cookie_serves_only_the_pages_own_requests(server):
    with server.open("GET", "/") as response:
        cookie, policy = response.headers["Set-Cookie"], response.headers["Content-Security-Policy"]
    assert all(part in cookie for part in ("HttpOnly", "SameSite=Strict"))
    assert (policy.startswith("default-src 'none'"), "unsafe" in policy) == (True, False)
    headers = {"Cookie": cookie.partition(";")[0]}
    assert server.ask("GET", "/static/main.js", headers=headers, token=False)[0] == 200
    assert server.ask("POST", "/page/command", HINT, headers, token=False)[0] == 403
    assert server.ask("POST", "/page/command", HINT, headers | {"Origin": server.origin}, token=False)[0] == 204


def test_a_ticket_opens_the_page_once_and_nothing_else(server):
    query = server.ask("POST", "/page/ticket")[1].removeprefix(f"{server.origin}/")
    assert server.token not in query
    assert server.ask("GET", f"/static/main.js{query}", token=False)[0] == 403
    with server.open("GET", f"/{query}", token=False) as response:
        cookie = {"Cookie": response.headers["Set-Cookie"].partition(";")[0]}
    with server.open("GET", f"/{query}", token=False) as again:
        assert (again.status, again.headers["Turned-Away"]) == (403, "no-token")
    assert server.ask("GET", f"/{query}", headers=cookie, token=False)[0] == 200  # a reload


def test_a_ticket_that_no_browser_has_used_runs_out(serve):
    server = serve(prelude="from freecell_cam.app.web import access; access.TICKET_SECONDS = 0")
    path = server.ask("POST", "/page/ticket")[1].removeprefix(server.origin)
    assert server.ask("GET", path, token=False)[0] == 403


def test_a_phone_that_is_shut_out_is_told_so(server):
    (invitation,) = json.loads(server.ask("POST", "/page/phones")[1])
    origin = invitation["address"].partition("/?")[0]
    with server.open("GET", "/", token=False, origin=origin) as stranger:
        assert stranger.headers["Turned-Away"] == "not-paired"
    phone = http.client.HTTPSConnection(urlsplit(origin).netloc, context=ssl._create_unverified_context())
    with closing(phone), server.open("GET", "/page/state?screen=phone", origin=origin) as stream:
        phone.connect()
        assert server.ask("DELETE", "/page/phones")[0] == 204
        last = [line for line in stream.read().splitlines() if line.startswith(b"data: ")][-1]
        assert json.loads(last.removeprefix(b"data: "))["network"]["is_open"] is False
        phone.request("GET", f"/page/state?screen=phone&token={server.token}")
        refusal = phone.getresponse()
        assert (refusal.headers["Turned-Away"], b"shut phones out" in refusal.read()) == ("shut-out", True)


@pytest.mark.parametrize("path", ["/static/..%2Froutes.py", "/page/games/..%2Fsettings", "/page/games/none"])
def test_no_other_file_is_served(server, path):
    server.ask("POST", "/page/command", {"do": "set", "values": {"four_colours": True}})
    assert server.ask("GET", path)[0] == 404
    assert (server.data / "settings.json").exists()


@pytest.mark.parametrize(
    "body",
    ["", "{", b"\xff", {"do": "press", "action": "explode"}, {"do": "set-rules", "rules": {"cells": 9}}, "[" * 999],
    ids=range(6),
)
def test_a_bad_command_is_refused(server, body):
    status, text = server.ask("POST", "/page/command", body)
    assert (status, text.startswith("I can't read that message")) == (400, True)


@pytest.mark.parametrize("command", [{"do": "correct", "track_id": 999, "card": "AS"}, {"do": "new-game", "deal": -1}])
def test_a_command_that_makes_no_sense_gets_a_notice(server, command):
    assert server.ask("POST", "/page/command", command)[0] == 204
    assert server.state()["view"]["notice"]


def test_bad_frames_are_refused_and_the_game_goes_on(server, tables, until):
    def send(body, screen="camera", **headers):
        return server.ask("POST", f"/page/frame?screen={screen}", body, headers)[0]

    good = tables["before"]["jpeg"]
    assert server.ask("POST", "/page/feed?screen=camera", {"to": "camera"})[0] == 204
    size = good.index(b"\xff\xc0") + 5
    assert send(good[:size] + struct.pack(">HH", 60000, 60000) + good[size + 4 :]) == 422
    assert send(jpeg_of(8, 8)) == 422
    assert [send(body) for body in (b"", b"no picture", good[:300])] == [400] * 3
    assert send(None, **{"Content-Length": str(FRAME_BYTES + 1)}) == 413  # with none of it sent
    assert send(jpeg_of(64, 64), screen="another") == 409
    send(good[: len(good) // 2])
    until(lambda: send(good) == 204 and server.events("position"))
    assert [path for path in server.data.rglob("*") if path.suffix in (".jpg", ".png")] == []


def test_bad_photos_are_refused(server):
    def send(body, **headers):
        return server.ask("POST", "/page/photo?screen=a", body, headers)

    png = cv2.imencode(".png", np.zeros((4, 4), np.uint8))[1].tobytes()
    header = b"IHDR" + struct.pack(">II", 20000, 20000) + png[24:29]
    assert send(None, **{"Content-Length": str(PHOTO_BYTES + 1)})[0] == 413
    assert "not a picture" in send(b"words")[1]
    assert "over the limit" in send(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])[1]
    assert json.loads(send(jpeg_of(800, 600))[1])["view"]["banner"]["tone"] in ("plain", "unsure")
    assert server.ask("GET", "/page/photo?screen=b")[0] == 410


def test_the_screens_are_limited_and_one_that_reads_nothing_holds_nobody_up(server, tables, until):
    def joins(name):
        return stack.enter_context(server.open("GET", f"/page/state?screen={name}")).status == 200

    with ExitStack() as stack:
        for name in range(MOST_SCREENS):
            until(lambda: joins(name))  # noqa: B023
        status, text = server.ask("GET", "/page/state?screen=more")
        assert (status, "limit" in text, joins(0)) == (429, True, True)
        server.ask("POST", "/page/feed?screen=camera", {"to": "camera"})
        for _ in range(10):
            assert server.ask("POST", "/page/frame?screen=camera", tables["before"]["jpeg"])[0] == 204
            stack.enter_context(server.open("GET", "/page/frame?screen=1"))
        assert server.ask("GET", "/page/frame?screen=more")[0] == 409
    with ExitStack() as stack:
        until(lambda: joins("more"))


def test_what_is_not_http_leaves_no_traceback(server):
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as connection:
        connection.sendall(b"\x16\x03\x01\x02\x00\x01 hello\r\n\r\n")
        assert b" 400 " in connection.recv(100)
    assert "Traceback" not in server.log


def test_https_opens_only_when_phones_are_invited(server):
    assert listening(server) == ["127.0.0.1"]
    (invitation,) = json.loads(server.ask("POST", "/page/phones")[1])
    origin = invitation["address"].partition("/?")[0]
    assert (origin[:8], len(listening(server))) == ("https://", 2)
    assert [server.ask("GET", "/", origin=origin, token=token)[0] for token in (True, False)] == [200, 403]
    assert json.loads(server.ask("POST", "/page/phones")[1]) == [invitation]
    assert server.ask("DELETE", "/page/phones")[0] == 204
    assert len(listening(server)) == 1
