"""A GAME argument that names a text file, a photo or standard input."""

import json
import os
import sys
from pathlib import Path

from ...engine.position import Position
from ...engine.rules import Rules
from ..errors import UserError, unreadable
from ..file_formats import SIGNATURE_LENGTH, is_picture_start

LARGEST_TEXT = 1_000_000  # bytes
_PICTURE_ENDINGS = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp")
_DOCUMENT_STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")
# What stands for each byte that is not UTF-8. Letters differ from one code page to the next, so they stay unknown.
_STRAY_BYTES = {0xDC00 + byte: "\ufffd" for byte in range(128, 256)} | {
    0xDC00 + sign.encode("cp1252")[0]: sign for sign in "\xa0‘’“”„«»–—•·…º"
}


def is_picture(name: str) -> bool:
    if name == "-" or not os.path.isfile(name):  # a pipe can be read only once
        return False
    return is_picture_start(_head(name, SIGNATURE_LENGTH)) or name.lower().endswith(_PICTURE_ENDINGS)


def holds_text(name: str) -> bool:
    if name == "-" or not os.path.isfile(name):  # a pipe can be read only once
        return name == "-" or (os.path.exists(name) and not os.path.isdir(name))
    start = _head(name, 4096)
    return start.startswith(_DOCUMENT_STARTS) or not _is_binary(_decoded(start))


def load_game(name: str, rules: Rules) -> Position:
    if is_picture(name):
        from .photos import settled_photo

        return settled_photo(name, rules).position
    try:
        return Position.parse(text_of(name), rules)
    except ValueError as error:
        raise UserError(f"{shown_name(name)}: {error}") from None


def shown_name(name: str) -> str:
    return "standard input" if name == "-" else name


def text_of(name: str) -> str:
    data = _head(name, LARGEST_TEXT + 1)
    if data.startswith(_DOCUMENT_STARTS):
        raise UserError(f"{shown_name(name)}: this is a document or a workbook. Save it as plain text or as CSV.")
    if len(data) > LARGEST_TEXT:
        raise UserError(f"{shown_name(name)}: this is over 1 MB, too large for a game. Give one board or one game.")
    if _is_binary(text := _decoded(data)):
        raise UserError(f"{shown_name(name)}: this is neither text nor a photo. Give a board file or a photo.")
    return text


def _head(name: str, size: int) -> bytes:
    try:
        if name == "-":
            return sys.stdin.buffer.read(size) if sys.stdin else b""
        with Path(name).open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise unreadable(shown_name(name), error) from None


def _decoded(data: bytes) -> str:
    """Return UTF-8, -16 or -32 as text. Of Windows-1252, the spaces and punctuation are read too."""
    if not (encoding := json.detect_encoding(data)).startswith("utf-8"):
        return data.decode(encoding, "replace")
    return data.decode(encoding, "surrogateescape").translate(_STRAY_BYTES)


def _is_binary(text: str) -> bool:
    return any(ord(character) < 8 for character in text) or text.count("\ufffd") * 3 > len(text)
