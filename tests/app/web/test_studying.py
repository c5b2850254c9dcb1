"""The Games page and a game's replay, in a real browser."""

import re

from playwright.sync_api import expect

from freecell_cam import Position
from freecell_cam.app.store.games import Archive
from freecell_cam.engine import notation
from freecell_cam.referee.record.events import Ended, Moved
from freecell_cam.referee.record.game import Game


def lost_game():
    game = Game(Position.deal(1), deal=1)
    for word in ("1a", "1b", "1c", "1d"):
        game.apply(Moved(game.position.move(word)))
    game.apply(Ended())
    Archive().save(game)
    return game


def test_a_past_game_is_studied_downloaded_deleted_restored_and_tried_again(serve, launch):
    game, server = lost_game(), serve()
    page = launch().open(f"{server.url}#games")
    banner = expect(page.get_by_role("status").first)
    page.get_by_role("link", name=re.compile("Given up: 4 moves")).click()
    page.get_by_role("link", name=re.compile("The win was lost at move 4")).click()
    banner.to_contain_text("That lost the win")
    page.keyboard.press("ArrowLeft")
    page.reload()
    banner.to_contain_text("Move 3:")

    page.locator("[data-card='3D']").click()
    page.locator("[data-card='9C']").click()
    banner.to_contain_text("Illegal:")
    page.locator("[data-card='3D']").click()
    page.locator("[data-card='4C']").click()
    banner.to_contain_text("wins in")
    page.get_by_role("button", name="Back to the game").click()
    page.keyboard.press("w")
    page.locator("#verdicts button").last.click()
    banner.to_contain_text("loses")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert list(notation.read(download.value.path().read_text()).history) == game.history

    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No game has been saved yet")).to_be_visible()
    page.get_by_role("button", name="Restore the last deleted game").click()
    page.get_by_role("link", name=re.compile("Given up: 4 moves")).click()
    page.get_by_role("button", name=re.compile(r"\b2\. ")).click()
    page.get_by_role("button", name="Try again from here").click()
    page.wait_for_url(re.compile("#table"))
    assert [pile["cards"] for pile in server.state()["view"]["panel"]["diagram"]["cells"]] == [["6S"], ["6D"], [], []]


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
