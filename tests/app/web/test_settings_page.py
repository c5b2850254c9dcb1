"""The Settings page, in Chromium."""

from playwright.sync_api import expect

CHOSEN = {
    "level": "referee",
    "sounds": False,
    "speak": False,
    "voice": "Bob",
    "voice_speed": 0.75,
    "text_size": "large",
    "four_colours": True,
    "labels": True,
}


def switches(server):
    return server.state()["view"]["switches"]


def test_each_setting_takes_effect_and_is_kept_for_another_browser_and_port(serve, launch, lost_game, until):
    lost_game()
    first, browser = serve("web", "--speak"), launch()
    page = browser.open(f"{first.url}#settings")
    expect(page.get_by_role("radio", name="Warn me")).to_be_checked()
    page.get_by_role("radio", name="Referee").check()
    voice = page.get_by_role("combobox", name="Voice")
    expect(voice.get_by_role("option")).to_have_text(["The usual one", "Alice", "Bob"])
    voice.select_option("Bob")
    page.get_by_label("Speed of speech").select_option("0.75")
    page.get_by_role("button", name="Hear the voice").click()
    page.wait_for_function(
        "() => utterances.some(({ text, voice, rate }) => /queen/.test(text) && voice === 'Bob' && rate === 0.75)"
    )
    page.get_by_role("checkbox", name="Sounds").uncheck()
    page.get_by_role("checkbox", name="Speech").uncheck()
    page.get_by_label("Text size").select_option("large")
    page.get_by_label("Four colours").check()
    page.get_by_label("Label every card").check()
    page.get_by_label("Free cells").select_option("2")
    until(lambda: CHOSEN.items() <= switches(first).items() and first.state()["rules"]["cells"] == 2)
    assert first.stop() == 0

    second = serve()
    page = browser.open(f"{second.url}#settings")
    assert CHOSEN.items() <= switches(second).items()
    expect(page.get_by_label("Label every card")).to_be_checked()
    expect(page.get_by_label("Free cells")).to_have_value("2")
    expect(page.locator("html")).to_have_css("font-size", "20px")
    page.get_by_role("link", name="Games").click()
    page.get_by_role("link", name="Given up").click()
    colours = {page.locator(f"[data-card='6{suit}']").evaluate("(e) => getComputedStyle(e).color") for suit in "CDHS"}
    assert len(colours) == 4


def test_a_change_that_fails_is_told_and_shown_undone(server, launch):
    page = launch().open(f"{server.url}#settings")
    page.route("**/page/command*", lambda route: route.abort())
    page.get_by_label("Free cells").select_option("1")
    page.get_by_label("Four colours").click()
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(page.get_by_label("Free cells")).to_have_value("4")
    expect(page.get_by_label("Four colours")).not_to_be_checked()


def test_labels_that_an_earlier_release_kept_in_the_browser_stay_on(server, launch, until):
    page = launch().open(f"{server.url}#settings", script="localStorage.setItem('label-all', 'true')")
    expect(page.get_by_label("Label every card")).to_be_checked()
    assert switches(server)["labels"]
