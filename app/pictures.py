"""Reading and writing picture files as people really save them."""

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import pillow_heif
import puremagic
from PIL import Image, ImageFile, ImageOps

from .errors import UserError, unreadable, unwritable
from .outputs import Draft

MOST_PIXELS = 120_000_000
MOST_JPEG_PIXELS = 210_000_000  # a phone's "200 megapixels"; only a JPEG can be decoded at less than its size
MOST_ASPECT = 100  # the long side over the short one
MOST_PIXELS_KEPT = 25_000_000  # a larger picture is reduced as it is decoded: no index needs so many
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "BMP", "TIFF", "GIF")
SIGNATURE_LENGTH = 64  # bytes, from which another format is named
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError)  # what the decoders raise

pillow_heif.register_heif_opener()
_switching = threading.Lock()


@contextmanager
def _opened(file: str | BinaryIO) -> Iterator[Image.Image]:
    """Open a picture with two of Pillow's switches set. They are global, so a host program gets its own back."""
    with _switching, warnings.catch_warnings(action="ignore"):
        before = Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES
        Image.MAX_IMAGE_PIXELS = None  # Our own limit applies, with a message of our own.
        ImageFile.LOAD_TRUNCATED_IMAGES = True  # Some cameras leave out a JPEG's end marker.
        try:
            with Image.open(file, formats=FORMATS) as stored:
                yield stored
        finally:
            Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES = before


def load_picture(name: str, data: bytes | None = None) -> np.ndarray:
    """Return (height, width, 3) bytes of blue, green and red, upright as in a viewer. `data` replaces the file."""
    return load_with_scale(name, data)[0]


def load_with_scale(name: str, data: bytes | None = None) -> tuple[np.ndarray, float]:
    """Return the picture, and how many of the file's pixels lie along one of its own."""
    try:
        with open(name, "rb") if data is None else io.BytesIO(data) as file:
            return _load(name, file if file.seekable() else io.BytesIO(file.read()))
    except MemoryError:
        raise UserError(f"{name}: there is too little memory for this picture. Scale it down.") from None
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno:
            raise unreadable(name, error) from None
        raise UserError(f"{name}: the picture is damaged or cut short. Copy or take it again.") from None


def is_readable(name: str) -> bool:
    """Return whether the file begins as a picture in one of `FORMATS`."""
    try:
        with _opened(name):
            return True
    except _DAMAGE:
        return False


def _load(name: str, file: BinaryIO) -> tuple[np.ndarray, float]:
    start = file.read(SIGNATURE_LENGTH)
    try:
        with _opened(file) as stored:
            _refuse_wrong_size(name, stored)
            longest = max(stored.size)
            picture = _as_colour(ImageOps.exif_transpose(_reduced(stored)))
            return picture, longest / max(picture.shape[:2])
    except Image.UnidentifiedImageError:
        raise UserError(
            f"{name}: this is not a picture that I can read ({_format_of(name, start)}). "
            "Give a JPEG, PNG, WebP, HEIC or AVIF photo."
        ) from None


def _format_of(name: str, start: bytes) -> str:
    try:
        return f"it seems to be: {puremagic.magic_string(start, name)[0].name}"
    except (puremagic.PureError, ValueError, IndexError):
        return "its format is unknown"


def _refuse_wrong_size(name: str, picture: Image.Image) -> None:
    width, height = picture.size
    is_jpeg = picture.format in ("JPEG", "MPO")  # an MPO is a JPEG with a second picture, such as an HDR gain map
    if width * height > (limit := MOST_JPEG_PIXELS if is_jpeg else MOST_PIXELS):
        remedy = "Scale it down." if width * height > MOST_JPEG_PIXELS else "Scale it down, or save it as a JPEG."
        raise UserError(f"{name}: {width * height / 1e6:.0f} megapixels is over the limit of {limit / 1e6:g}. {remedy}")
    refuse_sliver(name, width, height)


def refuse_sliver(name: str, width: int, height: int) -> None:
    """Refuse a picture so narrow that its short side would vanish when it is scaled down."""
    if max(width, height) > MOST_ASPECT * min(width, height):
        raise UserError(f"{name}: {width} × {height} pixels is too narrow to show cards. Give the whole picture.")


def _reduced(picture: Image.Image) -> Image.Image:
    factor = math.ceil(math.sqrt(picture.width * picture.height / MOST_PIXELS_KEPT))
    if factor == 1:
        return picture
    size = math.ceil(picture.width / factor), math.ceil(picture.height / factor)
    picture.draft(None, (picture.width // factor or 1, picture.height // factor or 1))  # a JPEG decodes to less
    return picture.resize(size, Image.Resampling.BOX)


def _as_colour(picture: Image.Image) -> np.ndarray:
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR)


def refuse_unknown_kind(path: Path) -> None:
    if path.suffix.lower() not in (".jpg", ".jpeg", ".png", ".webp"):
        raise UserError(f"{path}: I can't write that kind of picture. End the name in .jpg or .png.")


def save_picture(path: Path, image: np.ndarray) -> None:
    refuse_unknown_kind(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        Draft(path).write(cv2.imencode(path.suffix, image)[1].tobytes())  # imwrite fails on non-ASCII paths
    except OSError as error:
        raise unwritable(path, error) from None
