"""The paired phones and tablets. Each holds a secret of its own, of which only a hash is stored."""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path

from ..errors import UserError
from . import files

FORMAT = 1
SECRET_BYTES = 24  # too many to guess, so a quick hash protects them as well as a slow one would
MOST_DEVICES = 20


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    secret_sha256: str
    paired: str  # the day, in ISO 8601
    origin: str  # where it last reached this computer, such as https://192.168.1.20:8452


@dataclass(frozen=True)
class _Stored:
    devices: tuple[Device, ...]


class Devices:
    """Every change goes to the file first, and raises UserError if it cannot be saved."""

    def __init__(self) -> None:
        self.all: tuple[Device, ...] = ()
        self.reload()

    def reload(self) -> None:
        """Take in what another running program has paired or removed."""
        self.all = files.read(_path(), FORMAT, lambda stored: stored.devices, _Stored) or ()

    def holding(self, secret: str) -> Device | None:
        digest = _hash(secret)
        return next((device for device in self.all if device.secret_sha256 == digest), None)

    def pair(self, name: str, origin: str) -> str:
        """Add a device, and return its secret."""
        if len(self.all) >= MOST_DEVICES:
            raise UserError(f"{MOST_DEVICES} devices are paired already, which is the limit. Remove one in Settings.")
        secret = secrets.token_urlsafe(SECRET_BYTES)
        device = Device(secrets.token_hex(4), name, _hash(secret), date.today().isoformat(), origin)
        self._change(lambda devices: (*devices, device))
        return secret

    def note_origin(self, device: Device, origin: str) -> None:
        if origin != device.origin:
            self._change(lambda known: tuple(replace(one, origin=origin) if one == device else one for one in known))

    def remove(self, device_id: str) -> None:
        self._change(lambda devices: tuple(device for device in devices if device.id != device_id))

    def _change(self, change: Callable[[tuple[Device, ...]], tuple[Device, ...]]) -> None:
        def fields(stored: _Stored | None) -> dict[str, object]:
            return asdict(_Stored(change(stored.devices if stored else ())))

        try:
            files.update(_path(), FORMAT, fields, _Stored, private=True)
        except OSError as error:
            cause = files.cause_of(error)
            raise UserError(f"The list of paired devices can't be saved ({cause}). Check {_path().parent}.") from None
        self.reload()


def _path() -> Path:
    return files.data_folder() / "devices.json"


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
