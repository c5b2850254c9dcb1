"""A GAME argument that names a text file, a photo or standard input."""

import os
import sys
from pathlib import Path

import chardet

from ...engine.position import Position
from ...engine.rules import Rules
from ..errors import UserError, unreadable

LARGEST_TEXT = 1_000_000  # bytes
_PICTURE_ENDINGS = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".jxl")
_DOCUMENT_STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def is_picture(name: str) -> bool:
    if name == "-" or not os.path.isfile(name):  # a pipe can be read only once
        return False
    if name.lower().endswith(_PICTURE_ENDINGS):
        return True
    if holds_text(name):
        return False
    from ..pictures import is_readable  # only now, since it loads OpenCV

    return is_readable(name)


def holds_text(name: str) -> bool:
    if name == "-" or not os.path.isfile(name):  # a pipe can be read only once
        return name == "-" or (os.path.exists(name) and not os.path.isdir(name))
    start = _start_of(name)
    return start.startswith(_DOCUMENT_STARTS) or _decoded(start) is not None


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
    data = _start_of(name)
    if data.startswith(_DOCUMENT_STARTS):
        raise UserError(f"{shown_name(name)}: this is a document or a workbook. Save it as plain text or as CSV.")
    if len(data) > LARGEST_TEXT:
        raise UserError(f"{shown_name(name)}: this is over 1 MB, too large for a game. Give one board or one game.")
    if (text := _decoded(data)) is None:
        raise UserError(f"{shown_name(name)}: this is neither text nor a photo. Give a board file or a photo.")
    return text


def _start_of(name: str) -> bytes:
    """Return the whole file, or just enough of it to show that it is too large for a text."""
    try:
        if name == "-":
            return sys.stdin.buffer.read(LARGEST_TEXT + 1) if sys.stdin else b""
        with Path(name).open("rb") as file:
            return file.read(LARGEST_TEXT + 1)
    except OSError as error:
        raise unreadable(shown_name(name), error) from None


def _decoded(data: bytes) -> str | None:
    """Return the text, or None for binary data."""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS)["encoding"]
    return encoding and data.decode(encoding, "replace")
