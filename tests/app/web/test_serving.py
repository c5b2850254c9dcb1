"""The command, the certificate and the machine's addresses."""

import json
import signal
import socket
import ssl
import stat
import sys
from contextlib import suppress
from datetime import timedelta

import pytest
from cryptography import x509

from freecell_cam.app.web import certificate, network


@pytest.mark.parametrize(
    ("words", "stop"), [(["web", "--phone"], signal.SIGINT), (["demo", "--web"], signal.SIGTERM)], ids=["web", "demo"]
)
def test_a_signal_ends_it_cleanly_though_a_page_is_open(serve, until, words, stop):
    server = serve(*words)
    assert len(server.phone_urls) == ("--phone" in words)
    with server.open("GET", "/page/state?screen=open"):
        until(lambda: "demo" not in words or server.events("position"))
        server.process.send_signal(stop)
        assert server.process.wait(60) == 0
    assert [bool(event["board"]) for event in server.events("end")] == ["demo" in words]


def test_a_port_in_use_is_refused_in_a_line(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("web", "--no-browser", "--port", taken.getsockname()[1], "--events", "-")
    assert (result.status, result.out, result.err.count("\n"), "is in use" in result.err) == (2, "", 1, True)


def test_with_no_network_a_phone_is_refused_in_a_line(run, monkeypatch):
    monkeypatch.setattr(network, "local_addresses", list)
    result = run("web", "--phone", "--no-browser", "--port", 0)
    assert (result.status, "no local network" in result.err) == (2, True)


def test_the_certificate_is_private_suits_apple_and_is_kept_while_it_fits(data, monkeypatch):
    def kept_for(address):
        certificate.tls_for(address)
        return x509.load_pem_x509_certificate(path.read_bytes())

    path = data / "certificate.pem"
    first = kept_for("192.168.1.20")
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600
    assert first.not_valid_after_utc - first.not_valid_before_utc <= timedelta(days=825)
    assert (first.public_key().key_size, first.signature_hash_algorithm.name) == (2048, "sha256")
    assert (
        x509.oid.ExtendedKeyUsageOID.SERVER_AUTH
        in first.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    )
    assert kept_for("192.168.1.20") == first
    path.write_bytes(path.read_bytes()[:-200])
    mended = kept_for("192.168.1.20")
    monkeypatch.setattr(certificate, "MARGIN", certificate.LIFETIME)
    assert first != mended != kept_for("192.168.1.20")


def test_a_virtual_adapters_new_address_at_each_boot_renews_no_other_certificate(data, monkeypatch):
    def shown_at(address):
        """Return the certificate that a phone is given, which must name that address."""
        server = certificate.tls_for(address)
        phone = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        phone.check_hostname, phone.verify_mode = False, ssl.CERT_NONE
        up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
        ends = [phone.wrap_bio(down, up), server.wrap_bio(up, down, server_side=True)]
        for end in ends * 2:
            with suppress(ssl.SSLWantReadError):
                end.do_handshake()
        shown = x509.load_der_x509_certificate(ends[0].getpeercert(binary_form=True))
        (name,) = shown.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        assert str(name.value) == address
        return shown

    monkeypatch.setattr(certificate, "MOST_FURTHER", 3)
    wifi, hotspot = shown_at("192.168.1.20"), shown_at("192.168.137.1")
    for boot in range(4):
        assert (shown_at("192.168.1.20"), shown_at("192.168.137.1")) == (wifi, hotspot)
        assert shown_at(f"172.{20 + boot}.0.1") not in (wifi, hotspot)
    assert len(list(data.glob("certificate*.pem"))) == 4


@pytest.mark.parametrize("content", [b"format: 2\nwhatever comes", b"format: 1\njunk", b""])
def test_a_newer_or_damaged_certificate_is_set_aside(data, content):
    data.mkdir()
    (data / "certificate.pem").write_bytes(content)
    certificate.tls_for("192.168.1.20")
    assert (data / "certificate.pem.set-aside-1").read_bytes() == content
    assert (data / "certificate.pem").read_bytes().startswith(b"format: 1\n-----BEGIN")


def test_the_pages_files_are_small(root):
    assert 0 < sum(path.stat().st_size for path in (root / "app/web/static").rglob("*.*")) <= 300_000


def test_house_rules_on_the_command_line_hold_for_the_run_and_are_not_saved(serve, data):
    data.mkdir()
    (data / "settings.json").write_text('{"format": 1, "rules": {"cells": 3}}')
    server = serve("web", "--cells", 4)
    rules = server.state()["rules"]
    assert rules["cells"] == 4
    server.ask("POST", "/page/command", {"do": "set-rules", "rules": rules | {"relaxed": True}})
    saved = json.loads((data / "settings.json").read_text())["rules"]
    assert (saved["cells"], saved["relaxed"]) == (3, True)


def test_speech_that_is_set_during_the_demo_stays_so(server):
    assert server.state()["view"]["switches"]["speak"]
    server.ask("POST", "/page/feed", {"to": "demo"})
    server.ask("POST", "/page/command", {"do": "set", "values": {"speak": False}})
    server.ask("POST", "/page/feed", {"to": "none"})
    assert not server.state()["view"]["switches"]["speak"]


def test_a_game_outlasts_a_restart_though_a_house_rule_was_changed_in_it(serve, tables, until):
    def film(server):
        server.ask("POST", "/page/feed?screen=camera", {"to": "camera"})
        frame = tables["before"]["jpeg"]
        until(lambda: server.ask("POST", "/page/frame?screen=camera", frame) and server.events("position"))

    first = serve()
    film(first)
    first.ask("POST", "/page/command", {"do": "press", "action": "hint"})  # a game that was only looked at is not saved
    until(lambda: first.events("hint"))
    first.ask("POST", "/page/command", {"do": "set-rules", "rules": {"relaxed": True}})
    assert first.stop() == 0
    second = serve()
    film(second)
    state = second.state()
    assert ("resumed" in json.dumps(state["view"]), state["rules"]["relaxed"]) == (True, True)
