"""A phone is paired once, and gets in on later evenings until it is removed."""

import hashlib
import json
import stat
import sys
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from freecell_cam.app.errors import UserError
from freecell_cam.app.store.devices import MOST_DEVICES, Devices

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 Safari/604.1"
HINT = {"do": "press", "action": "hint"}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.slow
def test_a_later_evening_takes_one_click_and_two_taps(serve, launch, until):
    first, browser = serve("start"), launch()
    assert first.phone_urls == []  # nothing is open before a phone is paired
    old_tab = browser.open(first.url)
    press(old_tab, "Use a phone")
    phone = browser.open(until(old_tab.locator("#phone-address").inner_text), 390, 800, user_agent=IPHONE)
    expect(phone.get_by_text("This iPhone is paired")).to_be_visible()
    on_home_screen = phone.url
    assert first.token not in on_home_screen
    old_tab.keyboard.press("Escape")
    press(old_tab, "Quit")
    press(old_tab, "Yes")
    for page in (old_tab, phone):
        expect(page.get_by_role("alert")).to_contain_text("freecell-cam has quit")
        page.close()
    assert first.process.wait(60) == 0

    second = serve("start")  # the click
    laptop = browser.open(second.url)
    expect(laptop.get_by_text("The local network is open for your iPhone")).to_be_visible()
    phone = browser.open(on_home_screen, 390, 800, user_agent=IPHONE)  # a tap, with no cookie kept
    press(phone, "Use this camera")  # the other tap
    expect(laptop.get_by_role("status").first).to_contain_text("I have read the table")
    press(laptop, "More")
    press(laptop, "Choose another camera")
    press(laptop, "Watch the demo")
    expect(laptop.get_by_text("Stop the other device's camera?")).to_be_visible()
    press(laptop, "No")
    assert second.state()["feed"]["kind"] == "phone"

    second.process.kill()
    second.process.wait()
    third = serve("start", "--port", urlsplit(second.url).port)
    until(lambda: third.state()["view"]["phase"] == "playing")  # the phone has come back by itself
    expect(laptop.get_by_role("alert")).to_contain_text("has been started anew")

    settings = browser.open(f"{third.url}#settings")
    settings.get_by_role("button", name="Remove the iPhone").click()
    press(settings, "Yes")
    expect(phone.get_by_text("This device is not paired, or has been removed").first).to_be_visible()
    expect(phone.get_by_text("is paired")).to_have_count(0)
    expect(settings.get_by_text("Paired devices", exact=True)).to_be_hidden()
    assert not phone.evaluate("document.querySelector('video').srcObject.active")
    phone.reload()
    expect(phone.get_by_role("paragraph")).to_contain_text("scan the code")


def test_only_a_paired_device_outlasts_the_run_and_only_until_it_is_removed(serve, data):
    def pair(name):
        return json.loads(first.ask("POST", "/page/devices", {"name": name}, origin=origin)[1])["secret"]

    def status(path="/", method="GET", body=None, **headers):
        return second.ask(method, path, body, headers, token=False, origin=origin)[0]

    first = serve("web", "--phone")
    origin = first.phone_urls[0].partition("/?")[0]
    kept, removed = pair("kept"), pair("removed")
    stored = (data / "devices.json").read_text()
    assert (kept in stored, hashlib.sha256(kept.encode()).hexdigest() in stored) == (False, True)
    assert sys.platform == "win32" or stat.S_IMODE((data / "devices.json").stat().st_mode) == 0o600
    assert first.stop() == 0

    second, cookie = serve("start"), f"freecell-cam-device={kept}"
    assert [status(f"/?device={kept}"), status(Cookie=cookie), status(f"/?device={removed}")] == [200] * 3
    assert [status(f"/?token={first.token}"), status("/?device=wrong"), status("/?device=%C3%A9")] == [403] * 3
    assert second.ask("GET", f"/?token={first.token}", token=False)[0] == 403
    assert status(f"/?device={kept}", Host="example.com") == 403
    assert status("/page/command", "POST", HINT, Cookie=cookie, Origin="https://example.com") == 403
    assert status("/page/command", "POST", HINT, Cookie=cookie) == 403
    assert status("/page/command", "POST", HINT, Cookie=cookie, Origin=origin) == 204
    with second.open("GET", f"/?device={kept}", token=False, origin=origin) as response:
        (set_cookie,) = response.headers.get_all("Set-Cookie")  # it is not handed the run's token
    assert all(part in set_cookie for part in (cookie, "HttpOnly", "Secure", "Max-Age"))

    ids = {device["name"]: device["id"] for device in second.state()["network"]["devices"]}
    assert status(f"/?token={second.token}") == 200
    assert [second.ask("DELETE", f"/page/devices/{ids['removed']}")[0] for _ in range(2)] == [204, 404]
    assert [status(f"/?device={removed}"), status(Cookie=f"freecell-cam-device={removed}")] == [403, 403]
    assert [status(f"/?token={second.token}"), status(f"/?device={kept}")] == [403, 200]
    (invitation,) = json.loads(second.ask("POST", "/page/phones")[1])
    assert status(f"/?token={parse_qs(urlsplit(invitation['address']).query)['token'][0]}") == 200


def test_a_stored_device_of_format_1_is_known_by_its_secret(data):
    device = {"id": "0a1b2c3d", "name": "iPhone", "paired": "2026-12-29", "origin": "https://192.168.1.20:8452"}
    data.mkdir()
    stored = {"format": 1, "devices": [device | {"secret_sha256": hashlib.sha256(b"secret").hexdigest()}]}
    (data / "devices.json").write_text(json.dumps(stored))
    assert (Devices().holding("secret").name, Devices().holding("")) == ("iPhone", None)


def test_two_programs_keep_each_others_devices_up_to_the_limit():
    programs = [Devices(), Devices()]
    secrets = [programs[number % 2].pair("phone", "https://10.0.0.7:8452") for number in range(MOST_DEVICES)]
    assert all(map(Devices().holding, secrets))
    with pytest.raises(UserError, match="Remove one"):
        Devices().pair("one more", "https://10.0.0.7:8452")
