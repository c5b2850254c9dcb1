"""Each page and dialog, checked by axe on a phone with the largest text."""

import re

import cv2
import pytest
from playwright.sync_api import expect

LESSON = "A run of cards can move together, if there are enough free cells and empty columns to carry it."
RUN_AXE = """async () => {
  const { violations } = await axe.run();
  return violations.flatMap(({ id, impact, nodes }) => nodes.map(({ target }) => `${impact} ${id}: ${target}`));
}"""
# Whatever sticks out of the screen, or of a dialog. The picture is cropped by the stage on purpose.
TOO_WIDE = """() => {
  const { right } = (document.querySelector("dialog[open]") ?? document.documentElement).getBoundingClientRect();
  const parts = document.querySelectorAll(document.querySelector("dialog[open]") ? "dialog[open] *" : "#app *");
  const sticksOut = (part) => !part.closest("#picture, svg") && part.getBoundingClientRect().right > right + 1;
  const wide = [...parts].filter(sticksOut).map((part) => `too wide: ${part.outerHTML.slice(0, 80)}`);
  return document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways", ...wide] : wide;
}"""


def banner(page):
    return expect(page.get_by_role("status").first)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_tab(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def tour(page, camera, tables, samples, folder):
    """Yield the name of each state once it shows."""
    expect(page.get_by_role("button", name="Use this camera")).to_be_visible()
    yield "start"
    press(page, "Use a phone")
    expect(page.locator("#code")).to_be_visible()
    yield "invitation"
    press(page, "Close")
    open_tab(page, "Settings")
    yield "settings"
    open_tab(page, "Rules")
    expect(page.locator(".example").first).to_be_visible()
    yield "rules"
    open_tab(page, "Games")
    expect(page.get_by_text("Won without hints")).to_be_visible()
    yield "games"
    page.get_by_role("link", name=re.compile("Given up")).click()
    expect(page.get_by_role("link", name=re.compile("The win was lost"))).to_be_visible()
    yield "replay"
    page.keyboard.press("w")
    page.locator("#verdicts button").last.click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    expect(page.locator("#verdicts button").first).to_be_visible()
    yield "trying"

    open_tab(page, "Photo")
    yield "new photo"
    image = cv2.imread(str(samples / "rendered-deal.jpg"))
    cv2.imwrite(str(folder / "half.jpg"), image[:, : image.shape[1] // 2])
    page.locator("#photo-file").set_input_files(folder / "half.jpg")
    expect(page.locator("#count")).to_be_visible()
    yield "half a photo"
    page.locator("#photo-file").set_input_files(samples / "rendered-mid-game.jpg")
    expect(page.get_by_role("button", name="Next move")).to_be_visible()
    yield "photo"

    open_tab(page, "Play")
    press(page, "Use this camera")
    banner(page).to_contain_text("I have read the table")
    yield "table"
    for key, dialog in (("?", "menu"), ("d", "new-game"), ("k", "picker"), ("g", "question")):
        page.keyboard.press(key)
        expect(page.locator(f"#{dialog}")).to_be_visible()
        yield dialog
        press(page, "Close")
    camera.show(tables["illegal"]["jpeg"])
    expect(page.get_by_role("button", name="Overrule")).to_be_visible()
    yield "illegal"
    camera.show(tables["undone"]["jpeg"])
    banner(page).to_contain_text("Taken back")
    press(page, "Hint")
    banner(page).to_contain_text("Move ")
    yield "hint"
    camera.show(tables["next"]["jpeg"])
    expect(page.get_by_role("heading", name="Move 1")).to_be_visible()
    page.keyboard.type("nn")
    expect(page.get_by_role("heading", name="The plan")).to_be_visible()
    yield "plan"
    page.keyboard.press("g")
    press(page, "Yes")
    expect(page.get_by_text("You played 1 move")).to_be_visible()
    yield "summary"
    page.evaluate("(lesson) => amend({ view: { phase: 'dealing', summary: null, panel: null, lesson } })", LESSON)
    expect(page.locator("#tips")).to_be_visible()
    yield "dealing"
    page.evaluate("amend({ quitting: true })")
    expect(page.get_by_role("alert")).to_contain_text("has quit")
    yield "farewell"


@pytest.mark.slow
def test_no_state_has_a_fault_or_is_wider_than_a_phone(root, serve, launch, lost_game, tables, samples, tmp_path):
    axe = root / "node_modules/axe-core/axe.min.js"
    if not axe.exists():
        pytest.skip("axe is not installed: run `npm install`")
    lost_game()
    server, browser, faults = serve(), launch(), []
    server.ask("POST", "/page/command", {"do": "set", "values": {"text_size": "largest", "four_colours": True}})
    page = browser.open(server.url, 390, 844, amended={}, reduced_motion="reduce")
    page.evaluate(axe.read_text(encoding="utf-8"))
    expect(page.locator("html")).to_have_css("font-size", "24px")
    for state in tour(page, browser.camera, tables, samples, tmp_path):
        found = page.evaluate(TOO_WIDE)
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            found += [f"{fault}, {scheme}" for fault in page.evaluate(RUN_AXE)]
        faults += [f"{state}: {fault}" for fault in found]
    assert faults == []
