"""Reading and writing picture files as people really save them."""

import io
import math
import warnings
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from .errors import UserError, unreadable, unwritable
from .outputs import Draft

MOST_PIXELS = 120_000_000
MOST_PIXELS_KEPT = 25_000_000  # a larger picture is reduced as it is decoded: no index needs so many
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "BMP", "TIFF", "GIF")

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # our own limit applies, with a message of our own


def load_picture(name: str, data: bytes | None = None) -> np.ndarray:
    """(height, width, 3) bytes of blue, green and red, the way up that a viewer shows it. `data` replaces the file."""
    return load_with_scale(name, data)[0]


def load_with_scale(name: str, data: bytes | None = None) -> tuple[np.ndarray, float]:
    """The picture, and how many of the file's pixels lie along one of its own."""
    try:
        file = name if data is None else io.BytesIO(data)
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=FORMATS) as stored:
            pixels, longest = stored.width * stored.height, max(stored.size)
            if pixels > MOST_PIXELS:
                raise UserError(f"{name}: {pixels / 1e6:.0f} megapixels is over the limit of 120. Scale it down.")
            picture = _as_colour(ImageOps.exif_transpose(_reduced(stored)))
            return picture, longest / max(picture.shape[:2])
    except Image.UnidentifiedImageError:
        raise UserError(f"{name}: this is not a picture. Give a JPEG, PNG, WebP or HEIC photo.") from None
    except MemoryError:
        raise UserError(f"{name}: there is too little memory for this picture. Scale it down.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        if isinstance(error, OSError) and error.errno:
            raise unreadable(name, error) from None
        raise UserError(f"{name}: the picture is damaged or cut short. Copy or take it again.") from None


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
    draft = Draft(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())  # imwrite fails on non-ASCII paths
        draft.finish()
    except OSError as error:
        draft.discard()
        raise unwritable(path, error) from None
