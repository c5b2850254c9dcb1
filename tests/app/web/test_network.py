"""Which address the code carries. The adapters and the default route are fakes."""

import platform
import socket
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import ifaddr
import pytest

from freecell_cam.app.web import network


@pytest.mark.parametrize(
    ("adapters", "default", "expected"),
    [
        ({"eth0": ["192.168.1.5"], "wlan0": ["10.0.0.7"]}, "10.0.0.7", ["10.0.0.7", "192.168.1.5"]),
        ({"eth0": ["10.0.0.7"], "wlan0": ["192.168.1.5"]}, None, ["192.168.1.5", "10.0.0.7"]),
        ({"lo": ["127.0.0.1", "10.255.255.254"], "eth0": ["172.20.1.2"]}, "172.20.1.2", ["172.20.1.2"]),
        ({"docker0": ["172.17.0.1"], "lxdbr0": ["10.1.1.1"], "podman0": ["10.88.0.1"]}, "172.17.0.1", []),
        ({"tun0": ["10.8.0.2"], "wlp2s0": ["172.20.10.3"]}, "10.8.0.2", ["172.20.10.3", "10.8.0.2"]),
        ({"tailscale0": ["100.64.0.1"], "en0": ["100.70.3.4"]}, "100.70.3.4", ["100.70.3.4", "100.64.0.1"]),
        ({"en0": ["192.0.0.2", "169.254.3.4", "8.8.8.8", ("fe80::1", 0, 2)]}, "192.0.0.2", []),
        (
            {
                "Hyper-V Virtual Ethernet Adapter": ["192.168.80.1"],
                "VirtualBox Host-Only Ethernet Adapter": ["192.168.56.1"],
                "Intel(R) Wi-Fi 6 AX201": ["10.0.0.7"],
            },
            None,
            ["10.0.0.7", "192.168.80.1"],
        ),
    ],
    ids=["default route", "no route", "WSL", "containers", "VPN", "shared range", "IPv6 hotspot", "Windows"],
)
def test_the_address_that_a_phone_can_reach_comes_first(monkeypatch, adapters, default, expected):
    found = [
        SimpleNamespace(nice_name=name, ips=[ifaddr.IP(ip, 24, name) for ip in ips]) for name, ips in adapters.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(network, "default_route_address", lambda: default)
    assert network.local_addresses() == expected


def test_the_default_route_is_found_without_sending_anything(monkeypatch):
    monkeypatch.setattr(socket, "socket", MagicMock())
    probe = socket.socket().__enter__()
    probe.getsockname.return_value = ("10.0.0.7", 5000)
    assert network.default_route_address() == "10.0.0.7"
    assert [call[0] for call in probe.method_calls] == ["connect", "getsockname"]
    probe.connect.side_effect = OSError("Network is unreachable")
    assert network.default_route_address() is None


@pytest.mark.parametrize(
    ("system", "release", "words"),
    [
        ("win32", "11", ["Python", "Allow an app through"]),
        ("darwin", "24.1.0", ["Python", "System Settings"]),
        ("linux", "6.8.0-generic", ["Python", "port 8452"]),
        ("linux", "5.15.153.1-microsoft-standard-WSL2", ["WSL", "Mirrored"]),
    ],
)
def test_the_advice_fits_the_system(monkeypatch, system, release, words):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(platform, "release", lambda: release)
        advice = network.advice_for("https://10.0.0.7:8452/?token=x")
    assert [word for word in words if word not in advice] == []
