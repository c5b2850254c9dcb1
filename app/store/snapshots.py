"""What a bug report needs: the frame, the overlay, the reading, and observations to replay."""

import zlib
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

import numpy as np

from ...referee.referee import Referee
from ...vision.observation import Observation
from ...vision.video.observation_log import load_observations, save_observations
from ..errors import UserError, unreadable
from ..pictures import save_picture
from . import files

FORMAT = 1
OBSERVATIONS = "observations.jsonl.gz"


def save_snapshot(
    frame: np.ndarray, overlay: np.ndarray, referee: Referee, observations: Iterable[Observation]
) -> Path:
    folder = files.data_folder() / "snapshots" / f"{datetime.now():%Y%m%d-%H%M%S-%f}"
    save_picture(folder / "frame.png", frame)
    save_picture(folder / "overlay.png", overlay)
    save_observations(folder / OBSERVATIONS, observations)
    report = referee.report()
    reading = {
        "board": referee.game and str(referee.game.position),
        "cards": {
            str(mark.card): mark.centre.round(2).tolist()
            for mark in report.marks
            if mark.card and mark.state != "unseen"
        },
        "problems": [report.problem.text] if report.problem else [],
    }
    files.write(folder / "reading.json", FORMAT, reading)
    return folder


def snapshot_observations(path: Path) -> list[Observation]:
    """Those of a snapshot's folder, or of the file in it."""
    file = path / OBSERVATIONS if path.is_dir() else path
    if path.is_dir() and not file.exists():
        raise UserError(f"{path} has no {OBSERVATIONS} to replay. Name a snapshot made by this release, with S.")
    try:
        return list(load_observations(file))
    except (OSError, EOFError, ValueError, LookupError, TypeError, zlib.error) as error:
        if isinstance(error, OSError) and error.errno:
            raise unreadable(file, error) from None
        raise UserError(f"{file} is damaged, or from a newer freecell-cam. Take another snapshot.") from None
