"""The Games page and a game's replay, in a real browser."""

import re

from playwright.sync_api import expect

from freecell_cam import Position
from freecell_cam.engine import notation

GIVEN_UP = re.compile("Given up: 4 moves")


def banner(page):
    return expect(page.get_by_role("status").first)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_past_game_is_studied_downloaded_deleted_restored_and_tried_again(serve, launch, lost_game):
    game, server = lost_game(), serve()
    page = launch().open(f"{server.url}#games")
    page.get_by_role("link", name=GIVEN_UP).click()
    page.get_by_role("link", name=re.compile("The win was lost at move 4")).click()
    banner(page).to_contain_text("That lost the win")
    page.keyboard.press("ArrowLeft")
    page.reload()
    banner(page).to_contain_text("Move 3:")

    page.locator("[data-card='3D']").click()
    page.locator("[data-card='9C']").click()
    banner(page).to_contain_text("Illegal:")
    page.locator("[data-card='3D']").click()
    page.locator("[data-card='4C']").click()
    banner(page).to_contain_text("wins in")
    page.get_by_role("button", name="Back to the game").click()
    page.keyboard.press("w")
    page.locator("#verdicts button").last.click()
    banner(page).to_contain_text("loses")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert list(notation.read(download.value.path().read_text()).history) == game.history

    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No game has been saved yet")).to_be_visible()
    page.get_by_role("button", name="Restore the last deleted game").click()
    page.locator("#restored").get_by_role("link", name=GIVEN_UP).click()
    page.get_by_role("button", name=re.compile(r"\b2\. ")).click()
    page.get_by_role("button", name="Try again from here").click()
    page.wait_for_url(re.compile("#table"))
    expect(page.locator("#news .lesson")).to_be_visible()  # the wish waits for a camera
    assert [pile["cards"] for pile in server.state()["view"]["panel"]["diagram"]["cells"]] == [["6S"], ["6D"], [], []]


def test_a_late_answer_neither_eats_a_move_nor_leaves_words_behind(serve, launch, lost_game):
    name, server, held = lost_game().name, serve(), []
    page = launch().open(server.url)
    page.route("**/review?*", lambda route: held.append(route))
    with page.expect_request("**/review?*"):
        page.goto(f"{server.url}#games/{name}")
    page.keyboard.type("1A")
    banner(page).to_contain_text("You are trying moves")
    held[0].continue_()
    expect(page.get_by_role("link", name="The win was lost")).to_be_visible()
    banner(page).to_contain_text("You are trying moves")

    page.route("**/page/analysis*", lambda route: route.abort())
    press(page, "Winning moves")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_text("Thinking…")).to_have_count(0)


def test_a_double_click_deletes_or_restores_one_game_and_restore_is_in_sight(serve, launch, lost_game):
    names, server = [lost_game().name for _ in range(30)], serve()
    server.ask("DELETE", f"/page/games/{names[1]}")
    page = launch().open(f"{server.url}#games", 390, 664)
    page.get_by_role("link", name="Game 1,").click()
    page.get_by_role("button", name="Delete").dblclick(delay=100)
    restore = page.get_by_role("button", name="Restore the last deleted game")
    expect(restore).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("alert")).to_have_count(0)
    restore.dblclick(delay=100)
    expect(page.locator("#restored a")).to_have_attribute("href", f"#games/{names[0]}")
    expect(page.locator("#restored a")).to_be_in_viewport(ratio=1)
    page.reload()
    expect(page.locator("#past-games li")).to_have_count(29)


def test_a_double_tap_that_the_browser_does_not_count_restores_one_game(serve, launch, lost_game):
    names, server = [lost_game().name for _ in range(2)], serve()
    for name in names:
        server.ask("DELETE", f"/page/games/{name}")
    page = launch().open(f"{server.url}#games", 390, 664, has_touch=True, is_mobile=True)
    page.evaluate("taps = [1, 1].map((detail) => new MouseEvent('click', { detail, bubbles: true, cancelable: true }))")
    tap = "(button) => button.dispatchEvent(taps.shift())"  # false if the tap is dropped
    assert page.get_by_role("button", name="Restore").evaluate(tap)
    expect(page.locator("#restored a")).to_be_visible()
    assert not page.get_by_role("button", name="Restore").evaluate(tap)
    expect(page.locator("#past-games li")).to_have_count(1)


def test_the_game_on_the_table_is_tried_only_after_a_question_and_can_be_deleted(serve, launch, tables):
    server, browser = serve(), launch()
    page = browser.open(server.url)
    press(page, "Use this camera")
    banner(page).to_contain_text("I have read the table")
    browser.camera.show(tables["next"]["jpeg"])
    expect(page.get_by_role("heading", name="Move 1")).to_be_visible()
    page.get_by_role("link", name="Rules").click()
    press(page, "First game: I shuffle")
    expect(page.get_by_role("dialog")).to_contain_text("Give up the game on the table?")
    press(page, "No")
    page.get_by_role("link", name="Games").click()
    page.locator("#past-games a").click()
    press(page, "Winning moves")
    expect(page.get_by_role("dialog")).to_contain_text("That counts as a hint")
    press(page, "No")
    server.ask("POST", "/page/feed", {"to": "none"})  # so there is no table, and no Give up on it
    press(page, "Delete")
    press(page, "Yes")
    expect(page.get_by_text("No game has been saved yet")).to_be_visible()


def test_a_replay_is_played_by_keyboard_and_keeps_its_diagram_in_sight_on_a_phone(serve, launch, lost_game):
    name, server = lost_game().name, serve()
    page = launch().open(f"{server.url}#games/{name}", 390, 664)
    diagram, cells = page.get_by_role("group", name="Diagram of the game"), page.locator(".cells .card")
    page.get_by_role("button", name="6 of spades", exact=True).focus()
    page.keyboard.press("Enter")
    page.get_by_role("button", name=re.compile("cell a, empty", re.IGNORECASE)).focus()
    page.keyboard.press("Enter")
    expect(cells).to_have_count(1)
    page.keyboard.type("2b")
    for count in (2, 1):
        expect(cells).to_have_count(count)
        page.keyboard.press("u")
    banner(page).to_contain_text("The first position")
    for line in (page.get_by_role("button", name=re.compile(r"\b2\. ")), page.get_by_role("link", name="win was lost")):
        line.click()
        expect(diagram).to_be_in_viewport(ratio=1)

    won = {"figures": [{"name": "Won", "value": "3 (30%)"}] * 8, "games": [], "can_restore": False}
    page.route("**/page/games?*", lambda route: route.fulfill(json=won))
    page.set_viewport_size({"width": 320, "height": 568})
    page.get_by_role("link", name="Games", exact=True).click()
    count_lines = "(tile) => Math.round(tile.offsetHeight / parseFloat(getComputedStyle(tile).lineHeight))"
    assert page.get_by_text("3 (30%)").first.evaluate(count_lines) == 1


def test_a_videos_game_is_said_to_be_unsaved_when_it_is_to_be_deleted(serve, samples, until):
    server = serve("web", samples / "rendered-game.mp4")
    until(lambda: "give-up" in server.state()["view"]["offered"])
    server.ask("POST", "/page/command", {"do": "press", "action": "give-up"})
    name = until(lambda: server.state()["view"]["summary"])["game"]
    status, text = server.ask("DELETE", f"/page/games/{name}")
    assert (status, "not saved" in text) == (409, True)


def test_requests_that_make_no_sense_are_refused_with_a_reason(server):
    question = {"game": "", "board": str(Position.deal(1)), "rules": {}}
    assert server.ask("GET", "/page/games/..%252Fsettings")[0] == 404
    assert server.ask("DELETE", "/page/games/none")[0] == server.ask("POST", "/page/restore")[0] == 409
    assert server.ask("GET", "/page/deal?level=impossible")[0] == 400
    assert server.ask("POST", "/page/analysis", question | {"board": "AS"})[0] == 400
    assert "is not a move" in server.ask("POST", "/page/analysis", question | {"move": "x"})[1]
    assert 1 <= int(server.ask("GET", "/page/deal?level=easy")[1]) <= 32_000


def test_a_deleted_game_leaves_no_summary_on_the_table(serve, launch, tables, until):
    server, browser = serve(), launch()
    page = browser.open(server.url)
    press(page, "Use this camera")
    banner(page).to_contain_text("I have read the table")
    browser.camera.show(tables["next"]["jpeg"])
    until(lambda: server.events("move"))
    page.keyboard.press("g")
    press(page, "Yes")
    page.get_by_role("link", name="Replay").click()
    press(page, "Delete")
    expect(page.get_by_text("No game has been saved yet")).to_be_visible()
    page.get_by_role("link", name="Play", exact=True).click()
    banner(page).to_contain_text("A new game")
    expect(page.locator("#summary, #count")).to_have_count(0)
