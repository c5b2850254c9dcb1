"""The page in real WebKit and real Firefox, over HTTPS. Their mock cameras show a test pattern, not cards."""

import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
PATIENCE = 120  # seconds
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for an element's id
WEBKIT_WITHOUT_GPU = (
    "WEBKIT_SKIA_ENABLE_CPU_RENDERING",
    "WEBKIT_DISABLE_DMABUF_RENDERER",
    "WEBKIT_GST_DISABLE_GL_SINK",
)
FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
    # These keep it from calling home.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


@contextmanager
def running(command, home, **environment):
    """Run a browser with a home folder of its own, and end it with all its children."""
    quiet, environment = subprocess.DEVNULL, os.environ | {"HOME": str(home)} | environment
    with subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet, start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)


class WebKit:
    """Speaks WebDriver over HTTP."""

    def __init__(self, port, browser):
        self._port, self._session = port, ""
        flags = ["--automation", "--enable-media-stream=true", "--enable-mock-capture-devices=true"]
        wanted = {"acceptInsecureCerts": True, "webkitgtk:browserOptions": {"binary": str(browser), "args": flags}}
        self._session = "/" + self._post("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def open(self, url):
        self._post("/url", url=url)

    def reload(self):
        self._post("/refresh")

    def run(self, script):
        return self._post("/execute/sync", script=script, args=[])

    def click(self, selector):
        self._post(f"/element/{self._find(selector)}/click")

    def choose_file(self, selector, path):
        self._post(f"/element/{self._find(selector)}/value", text=str(path))

    def _find(self, selector):
        return self._post("/element", using="css selector", value=selector)[ELEMENT]

    def _post(self, path, **fields):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)
        connection.request("POST", f"/session{self._session}{path}", json.dumps(fields))
        with connection.getresponse() as response:
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value


class Firefox:
    """Speaks Marionette, whose messages are JSON after their length and a colon."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()  # its greeting
        self._send("NewSession", acceptInsecureCerts=True)

    def open(self, url):
        self._send("Navigate", url=url)

    def reload(self):
        self._send("Refresh")

    def run(self, script):
        return self._send("ExecuteScript", script=script, args=[])["value"]

    def click(self, selector):
        self._send("ElementClick", id=self._find(selector))

    def choose_file(self, selector, path):
        self._send("ElementSendKeys", id=self._find(selector), text=str(path))

    def _find(self, selector):
        return self._send("FindElement", using="css selector", value=selector)["value"][ELEMENT]

    def _send(self, command, **fields):
        message = json.dumps([0, 0, f"WebDriver:{command}", fields]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)).isdigit():
            length += digit
        return json.loads(self._stream.read(int(length)))


def is_listening(port):
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@pytest.fixture
def webkit(request, tmp_path, until):
    browser = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    if not (browser and shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        pytest.skip("WebKit's driver or Xvfb is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = dict.fromkeys(WEBKIT_WITHOUT_GPU, "1") | {"DISPLAY": request.getfixturevalue("display")}
    with running(["WebKitWebDriver", f"--port={port}"], tmp_path, **environment):
        until(lambda: is_listening(port))
        yield WebKit(port, browser)


@pytest.fixture
def firefox(tmp_path, until):
    if not shutil.which("firefox-esr"):
        pytest.skip("Firefox is not installed")
    profile = tmp_path / "profile"
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in FIREFOX_PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    with running(["firefox-esr", "--headless", "--marionette", "--profile", profile], tmp_path):
        port_file = profile / "MarionetteActivePort"
        port = int(until(lambda: port_file.exists() and port_file.read_text()))
        with (
            socket.create_connection(("127.0.0.1", port), PATIENCE) as connection,
            connection.makefile("rwb") as stream,
        ):
            yield Firefox(stream)


@pytest.mark.parametrize("name", ["webkit", "firefox"])
def test_it_films_goes_on_after_a_reload_and_gives_a_hint_from_a_photo(name, request, serve, samples, until):
    def shows(selector):
        return browser.run(f"return document.querySelector('{selector}')?.getClientRects().length > 0")

    def wait_for_frames(count):
        """Return the name of the filming page, once so many more of its frames have been read."""
        numbers = set()

        def note_newest():
            with server.open("GET", "/page/frame?screen=viewer") as response:
                numbers.add(response.headers["Frame-Number"])
            return len(numbers - {None}) > count

        until(note_newest)
        return server.state()["feed"]["screen"]

    server, browser = serve("web", "--phone"), request.getfixturevalue(name)
    browser.open(server.phone_urls[0])
    until(lambda: "device=" in browser.run("return location.search") and shows(".choice.first button"))  # it is paired
    browser.click(".choice.first button")
    with server.open("GET", "/page/state?screen=viewer"):
        first = wait_for_frames(3)
        until(lambda: shows("#picture"))
        camera = browser.run("return document.querySelector('video').srcObject.getVideoTracks()[0].label")

        browser.reload()
        until(lambda: server.state()["feed"]["screen"] != first)
        assert wait_for_frames(3) not in ("", first)
        assert browser.run("return document.querySelector('video').srcObject.getVideoTracks()[0].label") == camera

    browser.click("nav a[href='#photo']")
    browser.choose_file("#photo-file", samples / "rendered-mid-game.jpg")
    until(lambda: "to win" in browser.run("return document.querySelector('[role=status]')?.textContent ?? ''"))
    until(lambda: shows("#picture") and browser.run("return Boolean(document.querySelector('#overlay .way'))"))
    assert not shows(".alert")
