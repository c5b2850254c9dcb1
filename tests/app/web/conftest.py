"""The real program behind real Chromium, on loopback only."""

import http.client
import json
import re
import shutil
import ssl
import subprocess
import sys
import time
from urllib.parse import urlsplit

import cv2
import pytest
from playwright.sync_api import expect, sync_playwright

from freecell_cam import Position
from freecell_cam.app.store.games import Archive
from freecell_cam.referee.record.events import Ended, Moved
from freecell_cam.referee.record.game import Game

# The program, with loopback standing in for the local network, and with no loudspeaker.
LAUNCHER = (
    "import sys; from freecell_cam.app.web import network; network.local_addresses = lambda: ['127.0.0.1'];"
    "from freecell_cam.app.loudspeaker import Loudspeaker; Loudspeaker.sound = lambda *arguments: None;"
    "from freecell_cam.app.cli.main import main; sys.exit(main())"
)
# It lays what a test gives to `amend` over each state that the server sends, for states that are slow to bring about.
AMENDER = """
const realFetch = fetch;
let [amendments, newest, deliver] = [%s, null, () => {}];
const laidOver = (under, over) =>
  under?.constructor === Object && over?.constructor === Object
    ? { ...under, ...Object.fromEntries(Object.keys(over).map((key) => [key, laidOver(under[key], over[key])])) }
    : over;
window.amend = (wanted) => { amendments = wanted; deliver(); };
window.fetch = async (address, options) => {
  const response = await realFetch(address, options);
  if (!address.startsWith("/page/state") || !response.ok) return response;
  let unfinished = "";
  const amender = new TransformStream({
    transform(text, stream) {
      const messages = (unfinished + text).split("\\n\\n");
      unfinished = messages.pop();
      for (const message of messages) if (message.startsWith("data: ")) newest = JSON.parse(message.slice(6));
      deliver = () => stream.enqueue(`data: ${JSON.stringify(laidOver(newest, amendments))}\\n\\n`);
      if (newest) deliver();
    },
  });
  const text = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(amender);
  return new Response(text.pipeThrough(new TextEncoderStream()));
};
"""
# The browser's voices, with the faults of two real ones. As in Chrome, an utterance with no voice goes to a remote one.
# As in Safari before 27, cancelling also drops what is spoken just after it. A sentence lasts until it is cancelled.
VOICES = """
const voices = %s.map(([name, lang, localService]) => ({ name, lang, localService, default: false }));
Object.assign(window, { heard: [], utterances: [], SpeechSynthesisUtterance: function (text) { this.text = text; } });
const synthesis = Object.assign(new EventTarget(), {
  getVoices: () => voices,
  speak({ text, voice, rate }) {
    if (this.isCancelling || !text) return;
    this.speaking = true;
    heard.push(text);
    utterances.push({ text, voice: voice?.name ?? "a remote one", rate });
  },
  cancel() {
    Object.assign(this, { speaking: false, isCancelling: true });
    setTimeout(() => { this.isCancelling = false; }, 100);
  },
});
Object.defineProperty(window, "speechSynthesis", { value: synthesis });
"""
USUAL_VOICES = [("Cloud", "en-US", False), ("Anna", "de-DE", True), ("Alice", "en-GB", True), ("Bob", "en-US", True)]
PATIENCE = 90  # seconds; the solver may have to be compiled first
expect.set_options(timeout=PATIENCE * 1000)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        if result := condition():
            return result
        time.sleep(0.1)
    pytest.fail("it never happened")


class Server:
    def __init__(self, folder, *words, prelude=""):
        """`prelude` is Python that runs before the program, to put fakes in it."""
        self._log, self._events = folder / "log.txt", folder / "events.jsonl"
        options = ["--no-browser", "--port", "0", *(() if words[0] == "start" else ("--events", self._events))]
        with self._log.open("w") as log:
            command = [
                sys.executable,
                "-P",
                "-c",
                f"{prelude}\n{LAUNCHER}",
                *map(str, (words[0], *options, *words[1:])),
            ]
            self.process = subprocess.Popen(command, stderr=log)
        until(lambda: "Ctrl-C" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.url, *self.phone_urls = re.findall(r"https?://\S+", self.log)
        self.origin, _, self.token = self.url.partition("/?token=")

    @property
    def log(self):
        return self._log.read_text()

    def events(self, *kinds):
        events = map(json.loads, self._events.read_text().split("\n")[:-1])
        return [event for event in events if event["event"] in kinds]

    def open(self, method, path, body=None, headers=None, token=True, origin=None):
        """The response, unread."""
        parts = urlsplit(origin or self.origin)
        if parts.scheme == "https":
            connection = http.client.HTTPSConnection(parts.netloc, context=ssl._create_unverified_context())
        else:
            connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
        path += f"{'&' if '?' in path else '?'}token={self.token}" if token else ""
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers or {})
        return connection.getresponse()

    def ask(self, *words, **options):
        with self.open(*words, **options) as response:
            return response.status, response.read().decode(errors="replace")

    def state(self):
        with self.open("GET", "/page/state?screen=test") as response:
            return json.loads(response.readline().removeprefix(b"data: "))

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)


@pytest.fixture
def serve(tmp_path):
    servers = []

    def serve(*words, prelude=""):
        folder = tmp_path / f"server-{len(servers)}"
        folder.mkdir()
        servers.append(Server(folder, *words or ["web"], prelude=prelude))
        return servers[-1]

    yield serve
    for server in servers:
        server.process.kill()
        server.process.wait()
        assert "Traceback" not in server.log


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One that a file's tests share."""
    folder = tmp_path_factory.mktemp("server")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FREECELL_CAM_DATA", str(folder / "data"))
        shared = Server(folder, "web")
    shared.data = folder / "data"
    yield shared
    assert shared.stop() == 0
    assert "Traceback" not in shared.log


@pytest.fixture(scope="session", name="until")
def until_fixture():
    return until


@pytest.fixture(scope="session")
def tables(samples):
    """Stills of the sample game as JPEGs, each with its step: before an illegal move, after it, undone, and one on."""
    steps = json.loads((samples / "rendered-game.json").read_text())
    foul = next(index for index, step in enumerate(steps) if step.get("rule"))
    video, stills = cv2.VideoCapture(str(samples / "rendered-game.mp4")), {}
    for name, step in zip(("before", "illegal", "undone", "next"), steps[foul - 1 :], strict=False):
        video.set(cv2.CAP_PROP_POS_MSEC, (step["clear"] + 0.1) * 1000)
        stills[name] = step | {
            "jpeg": cv2.imencode(".jpg", video.read()[1], (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()
        }
    return stills


@pytest.fixture
def lost_game():
    """A function that saves a game of deal 1, whose fourth move fills the free cells and loses it."""

    def save():
        game = Game(Position.deal(1), deal=1)
        for word in ("1a", "1b", "1c", "1d"):
            game.apply(Moved(game.position.move(word)))
        game.apply(Ended())
        Archive().save(game)
        return game

    return save


class FakeCamera:
    """Chromium maps its camera's file into memory, so a picture of the same length can take the place of the last."""

    LENGTH = 1_000_000

    def __init__(self, path, jpeg):
        self.path = path
        path.touch()
        self.show(jpeg)

    def show(self, jpeg):
        with self.path.open("r+b", buffering=0) as file:
            file.write(jpeg[:-2].ljust(self.LENGTH, b"\0") + jpeg[-2:])


@pytest.fixture(scope="module")
def playwright():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as driver:
        yield driver


class Browser:
    def __init__(self, playwright, camera, allowed=True):
        flags = [
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-video-capture={camera.path}",
            "--use-fake-ui-for-media-stream" + ("" if allowed else "=deny"),
        ]
        self.camera, self.faults = camera, []
        self.chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)

    def open(self, url, width=900, height=600, script=None, amended=None, voices=USUAL_VOICES, **options):
        """Open a page of its own, as on another device. The script runs before the page's own."""
        context = self.chromium.new_context(
            viewport={"width": width, "height": height}, ignore_https_errors=True, **options
        )
        context.add_init_script(VOICES % json.dumps(voices))
        if amended is not None:
            context.add_init_script(AMENDER % json.dumps(amended))
        if script:
            context.add_init_script(script)
        page, origin = context.new_page(), url.partition("/?")[0]
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))
        page.on(
            "request", lambda sent: sent.url.removeprefix("blob:").startswith(origin) or self.faults.append(sent.url)
        )
        page.goto(url)
        return page


@pytest.fixture
def launch(playwright, tables, tmp_path):
    browsers = []

    def launch(jpeg=None, allowed=True):
        camera = FakeCamera(tmp_path / "camera.mjpeg", jpeg or tables["before"]["jpeg"])
        browsers.append(Browser(playwright, camera, allowed))
        return browsers[-1]

    yield launch
    for browser in browsers:
        browser.chromium.close()
        assert browser.faults == []
