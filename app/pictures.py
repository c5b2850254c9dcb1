"""Reading and writing picture files as people really save them."""

import warnings
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageOps

from .errors import UserError, unreadable, unwritable

MOST_PIXELS = 120_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "BMP", "TIFF", "GIF")

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # our own limit applies, with a message of our own


def load_picture(path: str) -> np.ndarray:
    """Blue, green and red bytes, the way up that a viewer shows it."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as stored:
            if stored.width * stored.height > MOST_PIXELS:
                size = stored.width * stored.height / 1e6
                raise UserError(f"{path}: {size:.0f} megapixels is over the limit of 120. Scale the picture down.")
            return _as_colour(ImageOps.exif_transpose(stored))
    except Image.UnidentifiedImageError:
        raise UserError(f"{path}: this is not a picture. Give a JPEG, PNG, WebP or HEIC photo.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        if isinstance(error, OSError) and error.errno:
            raise unreadable(path, error) from None
        raise UserError(f"{path}: the picture is damaged or cut short. Copy or take it again.") from None


def _as_colour(picture: Image.Image) -> np.ndarray:
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR)


def save_picture(path: Path, image: np.ndarray) -> None:
    if path.suffix.lower() not in (".jpg", ".jpeg", ".png", ".webp"):
        raise UserError(f"{path}: I can't write that kind of picture. End the name in .jpg or .png.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())  # imwrite fails on non-ASCII paths
    except OSError as error:
        raise unwritable(path, error) from None
