import struct

import cv2
import numpy as np
import pytest

from freecell_cam.app.errors import UserError
from freecell_cam.app.sources.mp4 import playing_time
from freecell_cam.app.sources.video_file import VideoFile


def film(path, width=64, height=48):
    """Write six seconds of video, at ten frames a second."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, (width, height))
    for number in range(60):
        writer.write(np.full((height, width, 3), 4 * number, np.uint8))
    writer.release()
    return path


def test_a_video_that_was_trimmed_without_encoding_is_not_cut_short(tmp_path, capsys):
    data = bytearray(film(path := tmp_path / "trimmed.mp4").read_bytes())
    (ticks,) = struct.unpack_from(">I", data, data.index(b"tkhd") + 24)
    for field in (data.index(b"tkhd") + 24, data.index(b"elst") + 12):  # the lengths of the track and of its one edit
        struct.pack_into(">I", data, field, ticks // 3)
    path.write_bytes(data)
    video = VideoFile(str(path))
    assert (video.length, len(list(video)), capsys.readouterr().err) == (20, 20, "")


def test_a_damaged_header_gives_no_playing_time(tmp_path):
    whole = film(path := tmp_path / "film.mp4").read_bytes()
    assert playing_time(path) == 6
    for length in range(0, whole.index(b"tkhd") + 20, 7):
        path.write_bytes(whole[:length])
        assert playing_time(path) is None


def test_a_sliver_of_a_video_is_refused(tmp_path):
    with pytest.raises(UserError, match="4000 × 2 pixels is too narrow"):
        VideoFile(str(film(tmp_path / "sliver.mp4", 4000, 2)))


def test_a_matroska_file_is_cut_short_only_if_bytes_are_missing(tmp_path, capsys):
    data = bytearray(film(path := tmp_path / "film.mkv").read_bytes())
    struct.pack_into(">d", data, data.index(b"\x44\x89\x88") + 3, 20_000)  # the milliseconds of a longer sound
    path.write_bytes(data)
    assert (len(list(VideoFile(str(path)))), capsys.readouterr().err) == (60, "")
    path.write_bytes(data[: len(data) * 2 // 3])
    assert len(list(VideoFile(str(path)))) < 60
    assert "cut short" in capsys.readouterr().err
