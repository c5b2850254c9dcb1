"""What a bug report needs: the frame, the overlay, the reading, and observations to replay."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

import numpy as np

from ...referee.referee import Referee
from ...vision.observation import Observation
from ...vision.video.observation_log import save_observations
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
