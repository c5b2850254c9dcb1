"""The page as a camera, in Chromium. A script stands in for the cameras of phones, and behaves as theirs do."""

import json
from base64 import b64encode

import cv2
import pytest
from playwright.sync_api import expect

# `environment` gives the first of the lenses. They have names only once one is open, and new ids at each load. The
# torch's state is never reported, and a second camera cannot be opened while one is.
PHONE = """
const [lenses, load] = [%s, Math.random()];
const realCamera = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
window.opened = [];
navigator.mediaDevices.enumerateDevices = async () => lenses.map(([label, side]) => ({
  kind: "videoinput", label: opened.length ? label : "", deviceId: opened.length ? label + load : "",
  getCapabilities: () => (side && opened.length ? { facingMode: [side] } : {}),
}));
navigator.mediaDevices.getUserMedia = async ({ video }) => {
  if (opened.some((track) => track.readyState === "live")) throw new DOMException("busy", "NotReadableError");
  const [label] = lenses.find(([label]) => label + load === video.deviceId?.exact) ?? lenses[0];
  const stream = await realCamera({ video: { width: 320 } });
  const [track] = stream.getVideoTracks();
  Object.defineProperties(track, { label: { value: label }, muted: { value: false, writable: true } });
  opened.push(Object.assign(track, {
    asked: video, torch: false, getCapabilities: () => ({ torch: true }),
    applyConstraints: async ({ advanced: [{ torch }] }) => { track.torch = torch; },
  }));
  return stream;
};
"""
# The next two make a wave the same on a machine of any speed. The server takes each frame for a tenth of a second,
# and asks for none of a still table, so that only the page's own eye for a change can start them again.
STEADY_CLOCK = """
from dataclasses import replace
from itertools import count
from freecell_cam.app.session.watching import Eye
from freecell_cam.app.web import pacing
observe, times = Eye.observe, count(0, 0.1)
Eye.observe = lambda eye, frame, need: observe(eye, replace(frame, time=next(times)), need)
pacing.STILL_RATE, pacing.STILL_PACE = 1, 3600
"""
# The camera shows the film's first picture until `shown` is set, and then the next one for each frame that is sent.
FILM = """
const film = %s.map((text) => new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]));
const [grab, post] = [createImageBitmap, fetch];
Object.assign(window, { shown: 0, waits: [] });
window.createImageBitmap = (source) => grab(source instanceof HTMLVideoElement ? film[shown] : source);
window.fetch = async (address, options) => {
  if (!address.startsWith("/page/frame?quality")) return post(address, options);
  if (shown) shown = Math.min(shown + 1, film.length - 1);
  const response = await post(address, options);
  waits.push(Number(response.headers.get("Next-Latest")));
  return response;
};
"""
ANDROID = [("camera2 2, facing back", None), ("camera2 1, facing front", None), ("camera2 0, facing back", None)]
GERMAN_IPHONE = [
    ("Rückseitige Ultra-Weitwinkelkamera", "environment"),
    ("Frontkamera", "user"),
    ("Rückkamera", "environment"),
]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def live_label(page):
    return page.evaluate("opened.find((track) => track.readyState === 'live')?.label")


@pytest.mark.parametrize("lenses", [ANDROID, GERMAN_IPHONE], ids=["Android", "iPhone"])
def test_the_main_lens_is_opened_and_another_choice_outlasts_a_reload(server, launch, until, lenses):
    def films_with(label):
        until(lambda: live_label(page) == label and page.evaluate("sessionStorage.filming"))

    (wide, _), _, (main, _) = lenses
    page = launch().open(f"{server.url}#start", script=PHONE % json.dumps(lenses))
    press(page, "Use this camera")
    films_with(main)
    asked = page.evaluate("opened.at(-1).asked")
    assert (asked["width"]["ideal"] / asked["height"]["ideal"], asked["frameRate"]["ideal"]) == (4 / 3, 15)
    expect(page.locator("#picture")).to_be_visible()
    for label in (wide, main, wide):  # and never the front camera
        page.keyboard.press("c")
        films_with(label)
    page.reload()
    films_with(wide)


def test_a_track_that_stays_muted_is_reopened_with_its_torch_as_it_was(server, launch, until):
    def toggle_torch():
        press(page, "More")
        page.get_by_role("button", name="Light").click()

    page = launch().open(f"{server.url}#start", script=PHONE % json.dumps(ANDROID[2:]))
    press(page, "Use this camera")
    toggle_torch()
    until(lambda: page.evaluate("opened[0].torch"))
    page.evaluate("opened[0].muted = true")
    until(lambda: page.evaluate("opened[1]?.torch"))
    toggle_torch()
    until(lambda: not page.evaluate("opened[1].torch"))


def test_a_wave_over_a_still_table_restores_the_full_pace_and_gives_a_hint(serve, launch, until, wave_frames):
    jpegs = [cv2.imencode(".jpg", frame)[1].tobytes() for frame in wave_frames]
    server = serve(prelude=STEADY_CLOCK)
    page = launch(jpegs[0]).open(server.url, script=FILM % json.dumps([b64encode(jpeg).decode() for jpeg in jpegs]))
    press(page, "Use this camera")
    until(lambda: server.events("outlook") and page.evaluate("waits.at(-1) > 60"))
    page.evaluate("waits.length = 0; shown = 3")  # the hand has come into view
    until(lambda: server.events("hint"))
    # The referee looks at a still table four times a second, so it may pass over two frames.
    assert max(page.evaluate("waits")[2:12]) <= 0.1
    until(lambda: page.evaluate("waits.at(-1) > 60"))
