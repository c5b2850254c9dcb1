"""The self-signed certificate for the phone. A browser lends its camera only to a page that comes by HTTPS."""

import os
import re
import ssl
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
MOST_FURTHER = 16  # certificates beside the first; a virtual adapter may take a new address at each boot


def tls_for(address: str) -> ssl.SSLContext:
    """Return a context for that address, with the certificate that it had before.

    A phone warns of each new certificate. So a new address gets one of its own, and changes nothing for the others.
    """
    first, context = files.data_folder() / "certificate.pem", ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    further = first.with_stem(f"certificate-{address}")
    try:
        if address in _covered(further, context):
            further.touch()  # those that were used longest ago are deleted first
        elif address not in (covered := _covered(first, context)):
            path = further if covered else first
            files.write_bytes(path, _new(address), private=True)
            context.load_cert_chain(path)
            for unused in sorted(first.parent.glob("certificate-*.pem"), key=os.path.getmtime)[:-MOST_FURTHER]:
                unused.unlink(missing_ok=True)
    except OSError as error:
        path, cause = error.filename or first, files.cause_of(error)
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


def _new(address: str) -> bytes:
    key, now = rsa.generate_private_key(public_exponent=65537, key_size=2048), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "freecell-cam")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - MARGIN)
        .not_valid_after(now + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(IPv4Address(address))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return b"format: %d\n" % FORMAT + certificate.public_bytes(pem) + secret
