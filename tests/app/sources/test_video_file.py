import cv2
import numpy as np
import pytest

from freecell_cam.app.errors import UserError
from freecell_cam.app.sources.video_file import VideoFile


def film(path, width=64, height=48):
    """Write six seconds of video, at ten frames a second."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, (width, height))
    for number in range(60):
        writer.write(np.full((height, width, 3), 4 * number, np.uint8))
    writer.release()
    return path


def test_a_sliver_of_a_video_is_refused(tmp_path):
    with pytest.raises(UserError, match="4000 × 2 pixels is too narrow"):
        VideoFile(str(film(tmp_path / "sliver.mp4", 4000, 2)))


def test_it_is_said_where_a_video_ends_whether_it_is_whole_or_not(tmp_path, capsys):
    data = film(path := tmp_path / "film.mkv").read_bytes()
    assert len(list(VideoFile(str(path)))) == 60
    assert capsys.readouterr().err == f"freecell-cam: {path}: the video ends at 5.9 s.\n"
    path.write_bytes(data[: len(data) * 2 // 3])
    *_, last = VideoFile(str(path))
    assert last.time < 5
    assert f"ends at {last.time:.1f} s" in capsys.readouterr().err
