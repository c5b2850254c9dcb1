"""The self-signed certificate for the phone. A browser lends its camera only to a page that comes by HTTPS."""

import re
import ssl
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from ..errors import UserError
from ..store import files

FORMAT = 1  # it stands before the first block, where readers of PEM skip it
LIFETIME = timedelta(days=800)  # Apple refuses more than 825
MARGIN = timedelta(days=2)  # for a phone's clock that is wrong, and a game that runs past the last day
REMEMBERED_ADDRESSES = 16  # so that a laptop that moves between networks keeps one certificate


def tls_for(addresses: Collection[str]) -> ssl.SSLContext:
    """Return a context for those addresses. A phone warns of each new certificate, so one is kept while it fits."""
    path, context = files.data_folder() / "certificate.pem", ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        covered = _covered(path, context)
        if not set(addresses) <= set(covered):
            pem = _new(list(dict.fromkeys([*addresses, *covered[:REMEMBERED_ADDRESSES]])))
            files.write_bytes(path, pem, private=True)
            context.load_cert_chain(path)
    except OSError as error:
        cause = files.cause_of(error)
        raise UserError(f"{path} can't be used ({cause}). Check its permissions, and those of its folder.") from None
    return context


def _covered(path: Path, context: ssl.SSLContext) -> list[str]:
    """Load the kept certificate, and return the addresses for which it holds. A damaged or newer one is set aside."""
    try:
        pem = path.read_bytes()
    except FileNotFoundError:
        return []
    if (version := re.match(rb"format: (\d+)", pem)) and int(version[1]) > FORMAT:
        files.set_aside(path, files.NEWER)
        return []
    try:
        context.load_cert_chain(path)
        certificate = x509.load_pem_x509_certificate(pem)
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (ssl.SSLError, ValueError, x509.ExtensionNotFound):
        files.set_aside(path, files.DAMAGED)
        return []
    fresh = certificate.not_valid_after_utc > datetime.now(UTC) + MARGIN
    return [str(address) for address in names.get_values_for_type(x509.IPAddress)] if fresh else []


def _new(addresses: list[str]) -> bytes:
    key, now = rsa.generate_private_key(public_exponent=65537, key_size=2048), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "freecell-cam")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - MARGIN)
        .not_valid_after(now + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(x509.IPAddress(IPv4Address(one)) for one in addresses), False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return b"format: %d\n" % FORMAT + certificate.public_bytes(pem) + secret
