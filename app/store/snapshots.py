"""What a bug report needs: the frame, the overlay and the reading."""

from datetime import datetime
from pathlib import Path

import numpy as np

from ...referee.referee import Referee
from ..pictures import save_picture
from . import files

FORMAT = 1


def save_snapshot(frame: np.ndarray, overlay: np.ndarray, referee: Referee) -> Path:
    folder = files.data_folder() / "snapshots" / f"{datetime.now():%Y%m%d-%H%M%S-%f}"
    save_picture(folder / "frame.png", frame)
    save_picture(folder / "overlay.png", overlay)
    reading = {
        "board": referee.game and str(referee.game.position),
        "cards": {str(card): centre.round(2).tolist() for card, centre in referee.seen.items()},
        "problems": [problem.text for problem in referee.problems],
    }
    files.write(folder / "reading.json", FORMAT, reading)
    return folder
