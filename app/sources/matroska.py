"""Whether a Matroska or WebM file is whole. Its playing time cannot tell, as sound may outlast the picture."""

from pathlib import Path

SIGNATURE, SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"
HEADER_BYTES = 256  # within which the segment starts, which holds everything else


def is_whole_matroska(path: Path) -> bool:
    """Return whether this is such a file, and has as many bytes as it says."""
    if not path.is_file():  # a pipe can be read only once
        return False
    try:
        with path.open("rb") as file:
            header = file.read(HEADER_BYTES)
        start = header.index(SEGMENT) + len(SEGMENT)
        width = 9 - header[start].bit_length()  # the size's first set bit tells how many bytes it takes
        size = int.from_bytes(header[start : start + width]) % 2 ** (7 * width)
        return header.startswith(SIGNATURE) and start + width + size <= path.stat().st_size
    except (OSError, ValueError, IndexError):
        return False
