"""The self-signed certificate for the phone. A browser lends its camera only to a page that comes by HTTPS."""

import os
import ssl
import tempfile
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from ..errors import unwritable
from ..store.files import data_folder

FORMAT = b"format: 1\n"  # readers of PEM skip what stands before the first block
LIFETIME = timedelta(days=800)  # Apple refuses more than 825
MARGIN = timedelta(days=2)  # for a phone's clock that is wrong, and a game that runs past the last day
REMEMBERED_ADDRESSES = 16  # so that a laptop that moves between networks keeps one certificate


def tls_for(addresses: Collection[str]) -> ssl.SSLContext:
    """The certificate is kept for as long as it fits, since a phone warns of each new one."""
    path, context = data_folder() / "certificate.pem", ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    covered = _covered(path, context)
    if not set(addresses) <= set(covered):
        try:
            _write(path, _new(list(dict.fromkeys([*addresses, *covered[:REMEMBERED_ADDRESSES]]))))
        except OSError as error:
            raise unwritable(path, error) from None
        context.load_cert_chain(path)
    return context


def _covered(path: Path, context: ssl.SSLContext) -> list[str]:
    """The addresses for which the kept certificate holds; none if it is missing, damaged or about to run out."""
    try:
        context.load_cert_chain(path)
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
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
    return FORMAT + certificate.public_bytes(pem) + secret


def _write(path: Path, text: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, partial = tempfile.mkstemp(".partial", path.name, path.parent)  # readable by the user alone
    try:
        with open(descriptor, "wb") as file:
            file.write(text)
        os.replace(partial, path)
    finally:
        Path(partial).unlink(missing_ok=True)
