"""This machine's addresses on the local network, and the QR code that takes a phone to one."""

import ipaddress
from dataclasses import dataclass

import ifaddr
import segno

# Parts of the names of adapters that lead to containers, virtual machines and tunnels, and so to no phone.
VIRTUAL = ("docker", "br-", "veth", "virbr", "virtual", "vbox", "vmnet", "vmware", "tun", "tap", "wg", "bridge")
QUIET_ZONE = 4  # modules of white around a QR code, as its standard asks


@dataclass(frozen=True)
class Invitation:
    address: str
    side: int  # of the code, in modules
    path: str  # SVG path data of its dark modules


def local_addresses() -> list[str]:
    """Private IPv4 addresses, the likeliest first. They are read from the interfaces: no packet is sent."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        virtual = any(part in adapter.nice_name.lower() for part in VIRTUAL)
        for address in (ipaddress.IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4):
            if address.is_private and not (address.is_loopback or address.is_link_local or address.is_unspecified):
                ranked.append((virtual, not str(address).startswith("192.168."), str(address)))
    return list(dict.fromkeys(address for *_, address in sorted(ranked)))


def invitation(address: str) -> Invitation:
    rows = [list(row) for row in segno.make_qr(address, error="m").matrix_iter(border=QUIET_ZONE)]
    path = "".join(f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark)
    return Invitation(address, len(rows), path)
