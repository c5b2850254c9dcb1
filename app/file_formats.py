"""What kind of file some bytes begin, so that a file which cannot be used is refused by its name."""

import re

SIGNATURE_LENGTH = 16  # bytes
_READ_PICTURE = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF|GIF8|II\*\0|MM\0\*|....ftyp", re.DOTALL)
_OTHER_PICTURES = {
    "a JPEG XL picture": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "a JPEG 2000 picture": rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ",
    "a JPEG XR picture": rb"II\xbc",
    "a Photoshop picture": rb"8BPS\0",
    "a camera's RAW picture": rb"....ftypcrx |FUJIFILMCCD-RAW|IIR[OS]\x08\0|IIU\0|II\*\0....CR",
}
_NO_PICTURES = {
    "a PDF document": rb"%PDF",
    "a ZIP archive or a document": rb"PK\x03\x04",
    "a video": rb"....ftyp(?:isom|iso\d|mp4\d|qt  |M4V |3gp)|\x1a\x45\xdf\xa3|RIFF....AVI ",
}


def is_picture_start(start: bytes) -> bool:
    """Return whether a file that begins so is a picture, whether or not its format can be read."""
    return bool(_READ_PICTURE.match(start) or _name_among(_OTHER_PICTURES, start))


def foreign_format(start: bytes) -> str | None:
    """Return words such as 'a JPEG XL picture' for a well-known format that is not read as a photo."""
    return _name_among(_OTHER_PICTURES | _NO_PICTURES, start)


def _name_among(signatures: dict[str, bytes], start: bytes) -> str | None:
    return next((name for name, signature in signatures.items() if re.match(signature, start, re.DOTALL)), None)
