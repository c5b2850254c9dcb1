"""This computer's addresses on the local network, and the QR code that takes a phone to one."""

import platform
import re
import socket
import sys
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network
from urllib.parse import urlsplit

import ifaddr
import segno

# The private ranges, and the shared one that some routers and halls of residence use.
LOCAL_RANGES = [IPv4Network(text) for text in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "100.64.0.0/10")]
# Adapters, by their names on Linux and macOS and by their descriptions on Windows.
CONTAINERS = re.compile(r"^(docker|br-|veth|virbr|lx[cd]br|incusbr|podman|cni|flannel)|vbox|virtualbox|vmnet|vmware")
TUNNELS = re.compile(r"^(u?tun|tap|wg|ppp|zt|ipsec|nordlynx|proton)|vpn|tunnel|wireguard|tailscale|zerotier|anyconnect")
SWITCHES = re.compile(r"^bridge|virtual")  # these lead to virtual machines, or to a hotspot that the computer offers
OUTSIDE = ("192.0.2.1", 9)  # kept for examples, so only the default route leads there
QUIET_ZONE = 4  # modules of white around a QR code, as its standard asks

WSL_ADVICE = (
    "freecell-cam runs inside WSL, whose own network a phone can't reach. Install it in Windows itself, or set WSL's "
    "networking mode to Mirrored and let the port through the Hyper-V firewall."
)
FIREWALL_ADVICE = {
    "win32": "If the phone loads nothing, let Python through the firewall: Windows lists freecell-cam under that name. "
    "If you once refused, open “Allow an app through Windows Firewall”, and tick Python for this kind of network.",
    "darwin": "If the phone loads nothing, let Python through the firewall: macOS lists freecell-cam under that name. "
    "If you once refused, open System Settings, Network, Firewall, Options, and let Python accept connections.",
}
PORT_ADVICE = "If the phone loads nothing, let Python through the firewall by opening TCP port {port}."


@dataclass(frozen=True)
class Invitation:
    address: str
    side: int  # of the code, in modules
    path: str  # SVG path data of its dark modules
    advice: str  # for when the phone cannot reach the address


def local_addresses() -> list[str]:
    """Return the IPv4 addresses at which a phone may find this computer, the likeliest first.

    The default route's comes first, unless a VPN has taken that route: the phone is not inside the tunnel.
    """
    default, ranked = default_route_address(), []
    for adapter in ifaddr.get_adapters():
        name, addresses = adapter.nice_name.lower(), [IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4]
        # WSL gives its loopback adapter a private address as well.
        if CONTAINERS.search(name) or any(address.is_loopback for address in addresses):
            continue
        for address in addresses:
            standing = bool(TUNNELS.search(name)), str(address) != default, bool(SWITCHES.search(name))
            ranked += [(*standing, rank, str(address)) for rank, local in enumerate(LOCAL_RANGES) if address in local]
    return list(dict.fromkeys(address for *_, address in sorted(ranked)))


def default_route_address() -> str | None:
    """Return this computer's address on its default route. Connecting a UDP socket finds it, and sends nothing."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(OUTSIDE)
            return probe.getsockname()[0]
    except OSError:
        return None


def advice_for(address: str) -> str:
    """Return what most likely keeps a phone from that address on this system, and the remedy."""
    if "microsoft" in platform.release().lower():
        return WSL_ADVICE
    return FIREWALL_ADVICE.get(sys.platform) or PORT_ADVICE.format(port=urlsplit(address).port or 443)


def invitation(address: str) -> Invitation:
    rows = [list(row) for row in segno.make_qr(address, error="m").matrix_iter(border=QUIET_ZONE)]
    path = "".join(f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark)
    return Invitation(address, len(rows), path, advice_for(address))
