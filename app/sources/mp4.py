"""How long an MP4 or QuickTime video plays, which OpenCV does not tell.

OpenCV counts the frames that are stored. A video that was trimmed without re-encoding stores frames that it never
shows, and only its track's header has the true length.
"""

import mmap
import struct
from collections.abc import Iterator
from pathlib import Path


def playing_time(path: Path) -> float | None:
    """Return the seconds that the file's first video track lasts, or None if the file does not say."""
    if not path.is_file():
        return None
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            movie = next(_boxes(data, b"moov"))
        if any(_boxes(movie, b"mvex")):  # it comes in fragments, of which the header covers the first at most
            return None
        header = next(_boxes(movie, b"mvhd"))
        (ticks_a_second,) = struct.unpack_from(">20xI" if header[0] else ">12xI", header)
        tracks = (next(_boxes(track, b"tkhd"), b"") for track in _boxes(movie, b"trak"))
        video = next(track for track in tracks if any(track[-8:]))  # only a picture has a width and a height
        (ticks,) = struct.unpack_from(">28xQ" if video[0] else ">20xI", video)
        return ticks / ticks_a_second or None
    except (OSError, ValueError, IndexError, StopIteration, ZeroDivisionError, struct.error):
        return None


def _boxes(data: bytes | mmap.mmap, wanted: bytes) -> Iterator[bytes]:
    """Yield the contents of the boxes of one kind, among those that follow each other in `data`."""
    start = 0
    while start + 8 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, start)
        header_size = 8
        if size == 1:  # the size needs 64 bits
            size, header_size = struct.unpack_from(">Q", data, start + 8)[0], 16
        if size < header_size:
            return
        if kind == wanted:
            yield data[start + header_size : start + size]
        start += size
