"""Asking for a game on the page: the wish is kept, shown while it waits, and never overtaken by an older one."""

import re

import cv2
import numpy as np
from playwright.sync_api import expect

from freecell_cam import Position

ENDGAME = "Foundations: H-K C-K D-J S-J\nFreecells: - - - -\n: QD KD\n: QS KS\n" + ":\n" * 6


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def bare_table():
    return np.full((720, 1280, 3), 90, np.uint8)


def test_a_first_game_after_a_video_waits_in_sight_for_a_camera_and_outlasts_quit(serve, launch, samples, tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "video.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 10, (1280, 720))
    for _ in range(3):
        writer.write(bare_table())
    writer.release()
    first, browser = serve("web", tmp_path / "video.mp4"), launch()
    page = browser.open(first.url)
    expect(page.get_by_role("button", name="Play the video again")).to_be_visible()
    page.keyboard.press("k")
    expect(page.get_by_text("there is no card to correct")).to_be_visible()
    page.get_by_role("link", name="Rules").click()
    press(page, "First game: I shuffle")
    expect(page.locator("#news")).to_contain_text("first game", ignore_case=True)
    press(page, "Quit")
    press(page, "Yes")
    assert first.process.wait(60) == 0

    page = browser.open(serve().url, 390, 664)
    expect(page.locator("#news .lesson")).to_be_in_viewport(ratio=1)
    press(page, "Use this camera")
    expect(page.locator("#lessons")).to_contain_text("The aim is")
    expect(page.locator("#lessons")).to_be_in_viewport(ratio=1)


def test_a_position_is_laid_out_with_its_own_diagram_and_count(serve, launch):
    server = serve()
    page = launch(cv2.imencode(".jpg", bare_table())[1].tobytes()).open(server.url)
    press(page, "Use this camera")
    expect(page.locator("#picture")).to_be_visible()
    server.ask("POST", "/page/command", {"do": "lay-out", "board": ENDGAME, "rules": {}})
    expect(page.locator("#count-text")).to_have_text(re.compile(r"0 of [48] cards"))
    expect(page.get_by_role("img", name="column 1: queen of diamonds, king of diamonds")).to_be_visible()


def test_a_deal_that_is_still_sought_gives_way_to_a_number_chosen_later(serve, launch):
    server, held = serve(), []
    page = launch().open(server.url)
    page.route("**/page/deal*", lambda route: held.append(route))
    press(page, "Use this camera")
    expect(page.get_by_role("group", name="Diagram of the game")).to_be_visible()
    page.keyboard.press("d")
    page.get_by_label("Level").select_option("hard")
    with page.expect_request("**/page/deal*"):
        press(page, "Start")
    expect(page.get_by_role("button", name="Looking for a deal…")).to_be_visible()
    with page.expect_event("requestfailed", lambda request: "/page/deal" in request.url):
        page.get_by_label("Deal number").fill("5")
    press(page, "Start")
    first_column = ".*".join(card.name for card in Position.deal(5).columns[0])
    expect(page.get_by_role("img", name="column 1:")).to_contain_text(re.compile(first_column))
