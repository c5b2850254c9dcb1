"""A GAME argument that names a board file, a photo or standard input."""

import json
import sys
from pathlib import Path

from ...engine.position import Position
from ...engine.rules import Rules
from ..errors import UserError, unreadable

LARGEST_BOARD = 1_000_000  # bytes
_PICTURE_STARTS = (b"\xff\xd8\xff", b"\x89PNG", b"RIFF", b"GIF8", b"II*\0", b"MM\0*")
_PICTURE_ENDINGS = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".bmp")


def is_picture(name: str) -> bool:
    if name == "-" or not Path(name).is_file():  # a pipe can be read only once
        return False
    start = _head(name, 12)
    return start.startswith(_PICTURE_STARTS) or start[4:8] == b"ftyp" or name.lower().endswith(_PICTURE_ENDINGS)


def load_game(name: str, rules: Rules) -> Position:
    if is_picture(name):
        from .photos import settled_photo

        return settled_photo(name, rules).position
    data = sys.stdin.buffer.read(LARGEST_BOARD + 1) if name == "-" else _head(name, LARGEST_BOARD + 1)
    name = "standard input" if name == "-" else name
    if len(data) > LARGEST_BOARD:
        raise UserError(f"{name}: this is over 1 MB, too large for a board. Give one board of ten lines.")
    try:
        return Position.parse(_decoded(data), rules)
    except ValueError as error:
        raise UserError(f"{name}: {error}") from None


def _head(name: str, size: int) -> bytes:
    try:
        with Path(name).open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise unreadable(name, error) from None


def _decoded(data: bytes) -> str:
    text = data.decode(json.detect_encoding(data), "replace")  # UTF-8, -16 or -32; a title in a code page does no harm
    if any(ord(character) < 8 for character in text):
        raise ValueError("this is neither text nor a photo. Give a board file or a photo of the table.")
    return text
