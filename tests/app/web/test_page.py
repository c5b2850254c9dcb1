"""The page, in Chromium with a fake camera."""

import re

import cv2
import numpy as np
from playwright.sync_api import expect

from freecell_cam import Card
from freecell_cam.app.window.controls import KEYS

NOTE_SOUNDS = """
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (time) { heard.push(this.frequency.value); start.call(this, time); };
navigator.wakeLock.request = async (kind) => { heard.push(kind); return { release() {} }; };
"""
SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def banner(page):
    return expect(page.get_by_role("status").first)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def film(page):
    press(page, "Use this camera")
    expect(page.get_by_role("group", name="Diagram of the game")).to_be_visible()


def as_image(png):
    return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)


def scanned(code):
    """OpenCV's readers each miss some codes at some sizes."""
    sizes = (cv2.resize(code, None, fx=scale, fy=scale) for scale in (1, 1.5, 2, 3))
    readers = (cv2.QRCodeDetector(), cv2.QRCodeDetectorAruco())
    return next(filter(None, (reader.detectAndDecode(image)[0] for image in sizes for reader in readers)), "")


def centre_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_game_with_an_illegal_move_a_hint_a_reload_and_its_replay(serve, launch, tables, until):
    server, browser = serve(), launch()
    page = browser.open(server.url)
    page.evaluate(f"() => {{ {NOTE_SOUNDS} }}")
    film(page)
    expect(page.get_by_role("button", name="Speech")).to_have_attribute("aria-pressed", "true")

    browser.camera.show(tables["illegal"]["jpeg"])
    banner(page).to_contain_text("Put it back")
    expect(page.get_by_role("button", name="Overrule")).to_be_visible()
    assert [event["rule"] for event in server.events("move")] == [tables["illegal"]["rule"]]
    page.wait_for_function("() => heard.some((each) => String(each).includes('it back'))")
    assert {"screen", 220} <= set(page.evaluate("heard"))
    page.keyboard.press("h")
    expect(page.get_by_text("First put the cards back")).to_be_visible()
    browser.camera.show(tables["undone"]["jpeg"])
    banner(page).to_contain_text("Taken back")
    assert page.get_by_text("First put the cards back").count() == 0

    page.keyboard.press("h")
    banner(page).to_contain_text("Move ")
    # The frame of the hint lies on the hinted card, and a tap there offers to correct just that one.
    hinted = Card.parse(server.events("hint")[-1]["cards"][-1])
    page.mouse.click(*centre_of(page.locator("#overlay .stroke.hint:not(.way)")))
    expect(page.locator("#suits button").nth(hinted.suit)).to_have_text(hinted.name)
    page.keyboard.press("Escape")

    page.reload()
    banner(page).to_contain_text("Move ")
    browser.camera.show(tables["next"]["jpeg"])
    expect(page.get_by_role("heading", name="Move 1")).to_be_visible()
    assert [event["event"] for event in server.events("position", "move", "undo")] == [
        "position",
        "move",
        "undo",
        "move",
    ]

    page.keyboard.press("g")
    press(page, "Yes")
    expect(page.get_by_text("You played 1 move")).to_be_visible()
    page.get_by_role("link", name="Games").click()
    page.get_by_role("link", name=re.compile("Given up: 1 move")).click()
    banner(page).to_contain_text("The first position")
    page.keyboard.press("ArrowRight")
    banner(page).to_contain_text("Illegal: ")
    page.get_by_role("button", name="taken back").click()
    banner(page).to_contain_text("Taken back")
    assert (server.stop(), len(server.events("end"))) == (0, 1)


def test_a_phone_films_over_https_while_a_laptop_shows(serve, launch, tables, until):
    server, browser = serve(), launch()
    laptop = browser.open(server.url)
    press(laptop, "Use a phone")
    expect(laptop.get_by_text("not private")).to_be_visible()
    address = until(lambda: scanned(as_image(laptop.locator("#code").screenshot())))
    assert re.fullmatch(rf"https://127\.0\.0\.1:\d+/\?token={server.token}", address)

    phone = browser.open(address, 375, 667, has_touch=True)
    for page in (phone, laptop):
        page.evaluate(f"() => {{ {NOTE_SOUNDS} }}")
    film(phone)
    expect(laptop.get_by_role("group", name="Diagram of the game")).to_be_visible()
    until(lambda: (as_image(laptop.locator("#stage").screenshot()).min(2) > 170).mean() > 0.1)  # white cards
    assert phone.evaluate("document.documentElement.scrollWidth") == 375
    press(laptop, "Nudge")
    until(lambda: server.events("nudge"))
    banner(phone).to_contain_text(server.events("nudge")[0]["text"].partition(":")[0])
    press(phone, "Hint")
    for page in (phone, laptop):
        banner(page).to_contain_text("Move ")
    has_said_the_hint = "() => heard.some((each) => String(each).startsWith('Move'))"
    laptop.wait_for_function(has_said_the_hint)
    assert not phone.evaluate(has_said_the_hint)  # the screen that films is the last choice
    laptop.keyboard.press("q")
    expect(laptop.get_by_text("Stop the other device's camera?")).to_be_visible()
    laptop.keyboard.press("Escape")

    phone.evaluate(SET_HIDDEN, True)
    banner(laptop).to_contain_text("The phone is locked")
    phone.evaluate(SET_HIDDEN, False)
    banner(laptop).to_contain_text("Move ")
    phone.context.set_offline(True)
    banner(laptop).to_contain_text(re.compile("The phone has (stopped|lost)"))
    phone.context.set_offline(False)
    browser.camera.show(tables["next"]["jpeg"])
    for page in (phone, laptop):
        expect(page.get_by_role("heading", name="Move 1")).to_be_visible()
    assert len(server.events("position")) == 1

    laptop.get_by_role("link", name="freecell-cam").click()
    film(laptop)
    until(lambda: phone.evaluate("!document.querySelector('video').srcObject.active"))  # one camera at a time
    server.process.kill()
    banner(phone).to_contain_text("I can't reach freecell-cam")


def test_every_key_has_an_answer_in_sight_and_the_camera_stops_without_the_server(serve, launch, until):
    server = serve()
    page = launch().open(server.url)
    film(page)
    on_page = page.eval_on_selector_all("button", "all => all.flatMap((each) => each.ariaKeyShortcuts?.split(' '))")
    assert {name for key in KEYS if key.keys for name in key.name.split(", ")} - set(on_page) == {"Esc"}
    page.keyboard.press("u")
    expect(page.get_by_text("There is no correction to undo.")).to_be_in_viewport()
    page.set_viewport_size({"width": 740, "height": 360})
    for _ in range(2):
        page.keyboard.press("n")
    expect(page.get_by_role("heading", name="The plan")).to_be_in_viewport()
    page.keyboard.press("k")
    page.keyboard.type("KD")
    expect(page.locator("dialog[open]")).to_have_count(0)  # D alone asks for a new game
    server.process.kill()
    page.keyboard.press("q")
    until(lambda: page.evaluate("!document.querySelector('video').srcObject.active"))


def test_the_plan_keeps_its_present_step_in_sight(server, launch):
    def planning(present):
        plan = [{"tone": "hint" if step == present else "plain", "text": f"Step {step}."} for step in range(30)]
        panel = {"title": "Move 1", "diagram": None, "clock": "", "run_limit": [], "moves": [], "plan": plan}
        return {"feed": {"kind": "source"}, "view": {"phase": "playing", "panel": panel}}

    page = launch().open(server.url, 390, 664, amended=planning(0))
    for (width, height), present in (((390, 664), 0), ((390, 664), 25), ((844, 390), 12), ((1366, 768), 29)):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("(wanted) => amend(wanted)", planning(present))
        expect(page.get_by_text(f"Step {present}.")).to_be_in_viewport(ratio=1)


def test_a_phone_on_its_side_keeps_every_link_and_button_in_sight_with_the_largest_text(server, launch):
    view = {"switches": {"text_size": "largest"}, "lesson": "A rule that takes some lines to tell. " * 4}
    page = launch().open(server.url, 844, 390, amended={"feed": {"kind": "source"}, "view": view})
    page.mouse.click(1, 1)  # so that it no longer asks for a tap
    for role, name in (("link", "Play"), ("link", "Settings"), ("button", "Hint"), ("button", "More")):
        expect(page.get_by_role(role, name=name, exact=True)).to_be_in_viewport(ratio=1)


def test_no_page_is_wider_than_a_small_phone_with_large_text(server, launch):
    page = launch().open(server.url, 320, 568)
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    page.reload()
    assert page.evaluate("getComputedStyle(document.body).fontSize") == "32px"
    for name in ("Photo", "Games", "Rules", "Settings", "Play"):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.get_by_role("link", name=name, exact=True)).to_have_attribute("aria-current", "page")
        assert (name, page.evaluate("document.documentElement.scrollWidth")) == (name, 320)


def test_a_denied_camera_gets_the_remedy(server, launch):
    page = launch(allowed=False).open(server.url)
    press(page, "Use this camera")
    expect(page.get_by_role("alert")).to_contain_text("Allow it in the site's settings")


def test_a_coarse_camera_gets_the_remedy(server, launch, tables):
    small = cv2.resize(as_image(tables["before"]["jpeg"]), (320, 180), interpolation=cv2.INTER_AREA)
    page = launch(cv2.imencode(".jpg", small)[1].tobytes()).open(server.url)
    press(page, "Use this camera")
    banner(page).to_contain_text(re.compile("only 180 pixels.*Use a camera"))


def test_a_videos_name_stays_text_and_the_demo_plays(serve, launch, tmp_path):
    video = tmp_path / "<img src=x>.mp4"
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"mp4v"), 10, (1280, 720))
    for _ in range(3):
        writer.write(np.full((720, 1280, 3), 90, np.uint8))
    writer.release()
    server = serve("web", video)
    page = launch().open(server.url)
    expect(page.get_by_role("button", name="Play the video again")).to_be_visible()
    banner(page).to_contain_text("The video has ended.")
    page.get_by_role("link", name="freecell-cam").click()
    expect(page.get_by_role("button", name="<img src=x>.mp4")).to_contain_text("<img src=x>.mp4")
    press(page, "Watch the demo")
    expect(page.get_by_role("heading", name=re.compile(r"Move \d"))).to_be_visible()
    assert (server.stop(), [event["event"] for event in server.events("position", "end")]) == (0, ["end"])
