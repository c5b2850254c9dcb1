"""The Photo page, in Chromium at the size of a phone."""

import re

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from freecell_cam.app.web.photo_routes import MOST_HELD
from freecell_cam.referee.photo import PhotoTable


def banner(page):
    return expect(page.get_by_role("status").first)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def send(page, path):
    page.locator("#photo-file").set_input_files(path)


@pytest.fixture(scope="module")
def smudged(samples, tmp_path_factory):
    """A photo of a deal in which the first card of the third column is painted over, and that column."""
    image = cv2.imread(str(samples / "rendered-deal.jpg"))
    table = PhotoTable(image)
    column, centres = table.position.columns[2], {mark.card: mark.centre for mark in table.report().marks}
    (left, far), near = centres[column[0]] - (0.5, 0.72), centres[column[1]][1] - 0.72
    strip = table.plane.to_pixels(np.array([(left, far), (left + 1, far), (left + 1, near), (left, near)]))
    path = tmp_path_factory.mktemp("photo") / "smudged.png"
    cv2.imwrite(str(path), cv2.fillConvexPoly(image, strip.astype(np.int32), (225, 225, 225)))
    return path, column


def test_a_lost_card_is_asked_about_and_nothing_is_lost_on_the_way_to_the_win(server, launch, smudged, tmp_path):
    (path, column), page = smudged, launch().open(f"{server.url}#photo", 390, 844)
    subject, card = f"the card behind the {column[1].name}", column[0]
    send(page, path)
    banner(page).to_contain_text(f"Is {subject} the {card.name}?")
    expect(page.locator("#count-text")).to_have_text("51 of 52 cards")
    ring = page.locator("#overlay .ring").bounding_box()
    for right, down in ((-22, 0), (22, 0), (0, -22), (0, 22), (0, 0)):  # a finger is 44 pixels wide
        page.keyboard.press("Escape")
        page.mouse.click(ring["x"] + ring["width"] / 2 + right, ring["y"] + ring["height"] / 2 + down)
        expect(page.locator("#picker-title:visible")).to_have_text(f"Which is {subject}?")
    page.keyboard.type(str(card))
    banner(page).to_contain_text("Does this match your table?")
    expect(page.get_by_role("img", name="column 3:")).to_contain_text(re.compile(".*".join(c.name for c in column)))
    press(page, "Undo")
    press(page, "Yes")
    press(page, "Yes, show the hint")
    banner(page).to_contain_text("to win")
    expect(page.locator("#overlay .way")).to_be_visible()
    press(page, "Next move")
    page.keyboard.press("ArrowRight")

    page.reload()
    banner(page).to_contain_text("Move 3 of")
    page.locator(f"#diagram [data-card='{column[0]}']").click(position={"x": 8, "y": 6})
    page.keyboard.type(str(column[0]))
    expect(page.get_by_text("The board stays as it was.")).to_be_visible()
    banner(page).to_contain_text("Move 3 of")
    (tmp_path / "words.jpg").write_text("words")
    page.get_by_role("link", name="New photo").click()
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a file")
    chooser.value.set_files(tmp_path / "words.jpg")
    expect(page.get_by_role("alert")).to_contain_text("not a picture")
    banner(page).to_contain_text("Move 3 of")
    image = cv2.imread(str(path))
    cv2.imwrite(str(tmp_path / "half.jpg"), image[:, : image.shape[1] // 2])
    send(page, tmp_path / "half.jpg")
    press(page, "Last solution")
    banner(page).to_contain_text("Move 3 of")

    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Free cells").select_option("3")
    page.get_by_role("link", name="Photo").click()
    expect(page.locator("#diagram .cells .pile")).to_have_count(3)
    server.ask("POST", "/page/command", {"do": "set-rules", "rules": {"cells": 4}})
    banner(page).to_contain_text("Move 3 of")


def test_an_upload_can_be_cancelled_or_overtaken_and_one_that_hangs_ends(server, launch, samples, smudged):
    page, held = launch().open(f"{server.url}#photo", 390, 844), []
    page.clock.install()
    page.route("**/page/photo?screen=*", lambda route: held.append(route), times=3)
    with page.expect_request("**/page/photo?screen=*"):
        send(page, smudged[0])
    press(page, "Cancel")
    expect(page.get_by_role("button", name="Choose a file")).to_be_visible()

    with page.expect_request("**/page/photo?screen=*"):
        send(page, samples / "rendered-deal.jpg")
    given_up = page.get_by_role("alert").filter(has_text=re.compile("not getting through|took too long"))
    for _ in range(60):  # in short steps, or the page would take the server to have gone
        page.clock.run_for(3000)
        if given_up.is_visible():
            break
    else:
        expect(given_up).to_be_visible()

    with page.expect_request("**/page/photo?screen=*"):
        send(page, smudged[0])
    send(page, samples / "rendered-mid-game.jpg")
    banner(page).to_contain_text("to win")
    page.keyboard.press("End")
    banner(page).to_contain_text("All cards are home")


def test_photos_that_fail_never_push_out_the_one_that_is_kept(server, launch, samples, tmp_path):
    page = launch().open(f"{server.url}#photo", 390, 844)
    send(page, samples / "rendered-mid-game.jpg")
    press(page, "Next move")
    for number in range(MOST_HELD + 1):
        cv2.imwrite(str(tmp_path / f"{number}.png"), np.full((120, 160, 3), 90, np.uint8))
        with page.expect_response("**/page/photo?screen=*"):
            send(page, tmp_path / f"{number}.png")
        expect(page.get_by_role("alert")).to_contain_text("Your last photo is kept")
    page.reload()
    banner(page).to_contain_text("Move 2 of")
