"""Nothing that one part does holds up the screens. The server runs in this process, so that its parts can be faked."""

import asyncio
import json
import socket
import struct
import threading
from contextlib import asynccontextmanager, closing, contextmanager
from functools import wraps
from types import SimpleNamespace
from urllib.parse import urlsplit

import aiohttp
import numpy as np
import pytest

from freecell_cam.app.coaching.background_coach import BackgroundCoach
from freecell_cam.app.session.watching import Eye
from freecell_cam.app.sources.frames import Frame
from freecell_cam.app.store.devices import Devices
from freecell_cam.app.store.settings import Settings
from freecell_cam.app.web import network, screens, server, shared_session
from freecell_cam.app.web.shared_session import SharedSession
from freecell_cam.engine.rules import STANDARD
from freecell_cam.referee.referee import Referee

PATIENCE = 60  # seconds


@pytest.fixture(scope="module")
def coach():
    with closing(BackgroundCoach()) as coach:
        yield coach


@asynccontextmanager
async def served(coach):
    shared = SharedSession(coach, Settings.load(), STANDARD, lambda event: None)
    async with server.serving(shared, {}) as listeners, asyncio.timeout(PATIENCE):
        address = urlsplit(await listeners.open(0))
        serving = asyncio.create_task(server.serve_until_stopped(shared, listeners, lambda: None))
        async with aiohttp.ClientSession(f"http://{address.netloc}") as client:

            def ask(method, path, screen="a", **options):
                return client.request(method, f"/page/{path}?screen={screen}&{address.query}", **options)

            async def state_with(condition):
                async with ask("GET", "state", "watcher") as response:
                    async for line in response.content:
                        if line.startswith(b"data: ") and condition(state := json.loads(line[6:])):
                            return state
                raise AssertionError("The stream has ended.")

            yield SimpleNamespace(shared=shared, listeners=listeners, port=address.port, ask=ask, state_with=state_with)
        shared.quitting = True
        await serving


def in_a_loop(test):
    """Let pytest call a coroutine, on the loop that the program uses."""

    return wraps(test)(lambda **fixtures: server.run_loop(test(**fixtures)))


@in_a_loop
async def test_screens_are_served_while_the_referee_is_stuck_in_a_frame(coach, tables, monkeypatch):
    def update(referee, observation):
        entered.set()
        assert released.wait(PATIENCE)
        return []

    entered, released = threading.Event(), threading.Event()
    monkeypatch.setattr(Referee, "update", update)
    async with served(coach) as page:
        await page.ask("POST", "feed", json={"to": "camera"})
        frame = asyncio.ensure_future(page.ask("POST", "frame", data=tables["before"]["jpeg"]))
        await asyncio.to_thread(entered.wait, PATIENCE)
        await page.state_with(lambda state: state["feed"]["kind"] == "browser")
        assert not frame.done()
        released.set()
        assert (await frame).status == 204


@pytest.mark.parametrize("part", [(Eye, "observe"), (Referee, "update")], ids=["reader", "referee"])
@in_a_loop
async def test_an_error_in_a_frame_is_printed_once_and_shown_and_frames_go_on(coach, monkeypatch, capsys, part):
    def fail(*arguments):
        calls.append(arguments)
        raise ZeroDivisionError("in a frame")

    calls, frame = [], Frame(np.zeros((64, 64, 3), np.uint8), 0)
    camera = SimpleNamespace(ended=False, trouble="", newest=lambda wait: frame, close=lambda: None)
    monkeypatch.setattr(*part, fail)
    async with served(coach) as page:
        await page.shared.play(camera, "source")
        await page.state_with(lambda state: "a fault of its own" in state["view"]["notice"])
        while len(calls) < 3:
            await asyncio.sleep(0.01)
    assert capsys.readouterr().err.count("ZeroDivisionError: in a frame") == 1


@in_a_loop
async def test_a_silent_screen_gives_its_place_to_a_new_one(coach, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(screens, "monotonic", lambda: clock[0])
    async with served(coach) as page:
        streams = [await page.ask("GET", "state", name) for name in range(screens.MOST_SCREENS)]
        clock[0] += screens.SILENT + 1
        for name in range(1, screens.MOST_SCREENS):
            await page.ask("POST", "alive", name)
        streams += [await page.ask("GET", "state", name) for name in ("new", "newer")]
        assert [stream.status for stream in streams[-2:]] == [200, 429]
        await streams[0].read()  # which returns, since the stream has been ended


@in_a_loop
async def test_a_stalled_upload_and_reset_connections_hold_nobody_up(coach, tables, caplog):
    async def stalled():
        yield b"\xff\xd8"
        await asyncio.sleep(PATIENCE)

    async with served(coach) as page:
        await page.ask("POST", "feed", json={"to": "camera"})
        half = {"headers": {"Content-Length": "99999"}}
        uploads = [asyncio.ensure_future(page.ask("POST", path, data=stalled(), **half)) for path in ("frame", "photo")]
        for sent in (b"", b"GET / HT") * 5:
            with socket.create_connection(("127.0.0.1", page.port)) as connection:
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # closing resets
                connection.sendall(sent)
        # Windows reports a reset in this way.
        asyncio.get_running_loop().call_exception_handler({"message": "", "exception": ConnectionResetError(10054)})
        await asyncio.sleep(0.1)
        assert (await page.ask("POST", "frame", data=tables["before"]["jpeg"])).status == 204
        assert [upload.cancel() for upload in uploads] == [True, True]
    assert (caplog.records, isinstance(asyncio.get_running_loop(), asyncio.SelectorEventLoop)) == ([], True)


@in_a_loop
async def test_the_page_tells_of_a_file_that_was_set_aside_and_of_a_solver_that_is_not_ready(data, monkeypatch):
    data.mkdir()
    (data / "settings.json").write_text("{")
    compiled = threading.Event()
    monkeypatch.setattr("freecell_cam.app.coaching.worker.compile_elsewhere", compiled.wait)
    monkeypatch.setattr(shared_session, "SOLVER_PATIENCE", 0)
    with closing(BackgroundCoach()) as coach:
        async with served(coach) as page:
            state = await page.state_with(lambda state: "being prepared" in state["solver_notice"])
            assert "settings.json.set-aside-1" in state["file_notices"][0]
            compiled.set()
            await page.state_with(lambda state: not state["solver_notice"])


@in_a_loop
async def test_a_network_that_comes_late_is_opened_and_one_that_goes_is_closed(coach, monkeypatch):
    addresses = []
    monkeypatch.setattr(network, "local_addresses", lambda: addresses)
    monkeypatch.setattr(server, "NETWORK_CHECK", 0)
    Devices().pair("iPhone", "https://192.168.1.20:8452")
    async with served(coach) as page:
        assert (await page.ask("POST", "phones")).status == 409
        await page.state_with(lambda state: "no local network" in state["network"]["trouble"])
        addresses.append("127.0.0.1")
        state = await page.state_with(lambda state: state["network"]["is_open"])
        assert (state["network"]["trouble"], state["network"]["devices"][0]["can_join"]) == ("", False)
        addresses.clear()
        await page.state_with(lambda state: not state["network"]["is_open"])


@in_a_loop
async def test_the_computer_is_kept_awake_only_around_filming(coach, monkeypatch):
    @contextmanager
    def kept_awake():
        changes.put_nowait("awake")
        yield
        changes.put_nowait("may sleep")

    changes = asyncio.Queue()
    monkeypatch.setattr(server, "kept_awake", kept_awake)
    monkeypatch.setattr(server, "AWAKE_AFTER_PICTURES", 0)
    async with served(coach) as page:
        await page.state_with(bool)
        assert changes.empty()
        for feed, change in (("camera", "awake"), ("none", "may sleep")):
            await page.ask("POST", "feed", json={"to": feed})
            assert await changes.get() == change
