"""Speech on the page, in Chromium with a stand-in for its voice."""

from playwright.sync_api import expect

LISTEN = """
window.buttons = {};
navigator.mediaSession.setActionHandler = (action, handler) => { buttons[action] = handler; };
"""
SPEECH = {"interrupts": False, "voice": "", "speed": 1}
TAP = "No screen can make a sound"


def listening(browser, url):
    return browser.open(url, script=LISTEN)


def hears(page, words):
    page.wait_for_function("words => heard.some((text) => text.includes(words))", arg=words)


def test_a_new_user_is_spoken_to_and_some_screen_sounds_after_a_reload(serve, launch, tables, until):
    server, browser = serve("web", "--speak"), launch()
    camera = listening(browser, server.url)
    camera.get_by_role("button", name="Use this camera", exact=True).click()
    hears(camera, "I have read the table.")
    camera.keyboard.press("PageDown")  # a clicker
    hears(camera, "Move the ")
    camera.evaluate("buttons.pause()")  # a headset
    hears(camera, " column ")
    assert len(server.events("hint")) == 2

    camera.reload()
    expect(camera.get_by_role("button", name=TAP)).to_be_visible()
    screen = listening(browser, server.url)
    screen.get_by_role("button", name=TAP).click()
    expect(camera.get_by_role("button", name=TAP)).to_be_hidden()
    camera.mouse.click(1, 1)  # it could sound now, but it films
    browser.camera.show(tables["illegal"]["jpeg"])
    hears(screen, " back ")
    assert not any(" back " in text for text in camera.evaluate("heard"))
    assert any(" back " in event["text"] for event in server.events("say"))


def test_the_rules_are_shown_and_a_first_game_begins_there(serve, launch):
    server = serve()
    page = listening(launch(), server.url)
    page.goto(f"{server.origin}/#how-to-play")
    expect(page.get_by_text("7, 7, 7, 7, 6, 6, 6, 6")).to_be_visible()
    expect(page.locator(".example").first.locator("span")).to_have_count(52)
    page.get_by_role("button", name="an easy deal").click()
    hears(page, "camera")
    page.get_by_role("button", name="Use this camera", exact=True).click()
    hears(page, "Your first game")
    assert server.events("say") == []  # they are written only with --speak


def test_a_sentence_that_interrupts_is_heard_though_cancelling_drops_what_follows(server, launch):
    def speech(number, text, interrupts):
        words = SPEECH | {"number": number, "text": text, "interrupts": interrupts}
        return {"view": {"switches": {"speak": True}, "speech": words}}

    page = launch().open(server.url, amended=speech(1, "A long hint.", False))
    page.mouse.click(1, 1)
    hears(page, "A long hint.")
    page.evaluate("(wanted) => amend(wanted)", speech(2, "Put it back.", True))
    hears(page, "Put it back.")


def test_no_word_goes_to_a_remote_voice(server, launch, until):
    wanted = SPEECH | {"number": 1, "text": "Hello.", "voice": "Cloud"}
    browser, amended = launch(), {"view": {"switches": {"speak": True}, "speech": wanted}}
    remote = browser.open(server.url, amended=amended, voices=[("Cloud", "en-US", False), ("Anna", "de-DE", True)])
    remote.mouse.click(1, 1)
    until(lambda: list(server.state()["sound"]["abilities"].values()) == ["sounds"])  # so the computer speaks instead
    local = browser.open(server.url, amended=amended)
    local.mouse.click(1, 1)
    hears(local, "Hello.")
    assert [[each["voice"] for each in page.evaluate("utterances")] for page in (remote, local)] == [[], ["Alice"]]
