"""What a page says when the server turns it away, ends, or can't be reached."""

import re

from playwright.sync_api import expect

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 Version/26.0 Safari/604.1"
# After a change of certificate, a script sees only that each request fails. Only a reload brings the browser's warning.
# The second between two tries is shortened to `pause`.
REFUSABLE = """
const [fetchReally, later, signals] = [fetch, setTimeout, new AbortController()];
window.pause = 50;
window.refuse = () => signals.abort();
window.fetch = (address, options) => fetchReally(address, { ...options, signal: signals.signal });
window.setTimeout = (job, delay) => later(job, delay === 1000 ? pause : delay);
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_no_word_or_button_outlasts_being_shut_out_removed_or_quit(serve, launch):
    server, browser = serve("web", "--phone"), launch()
    phone = browser.open(server.phone_urls[0], 390, 664, user_agent=IPHONE)
    laptop = browser.open(f"{server.url}#settings")
    # On iOS 26, a web app may not get past the certificate.
    step = phone.get_by_text("Switch “Open as Web App” off")
    expect(step).to_be_in_viewport(ratio=1)
    expect(step).to_have_css("font-size", "16px")

    press(laptop, "Shut out")
    expect(phone.get_by_role("alert")).to_contain_text(re.compile("Phones are shut out.*Use a phone"))
    expect(phone.get_by_role("button")).to_have_text(["Reload"])
    server.ask("POST", "/page/phones")
    expect(phone.get_by_text("This iPhone is paired")).to_be_visible()

    laptop.get_by_role("button", name="Remove the iPhone").click()
    press(laptop, "Yes")
    expect(phone.get_by_role("alert")).to_contain_text("has been removed")
    expect(phone.get_by_text("is paired")).to_have_count(0)

    press(laptop, "Quit")
    press(laptop, "Yes")
    expect(laptop.get_by_role("alert")).to_contain_text("freecell-cam has quit")
    expect(laptop.locator("button, a, input, select")).to_have_count(0)


def test_a_tab_that_meets_a_new_certificate_asks_for_a_reload_and_does_not_try_for_ever(serve, launch):
    phone = launch().open(serve("web", "--phone").phone_urls[0], 390, 664, script=REFUSABLE)
    expect(phone.get_by_text("is paired")).to_be_visible()
    phone.evaluate("refuse()")
    expect(phone.get_by_role("alert")).to_contain_text("accept the certificate's warning again")
    phone.evaluate("pause = 0")
    expect(phone.get_by_role("alert")).to_contain_text(re.compile("stopped trying.*certificate's warning"))
    press(phone, "Reload")
    expect(phone.get_by_role("button", name="Use this camera")).to_be_visible()
