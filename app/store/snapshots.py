"""What a bug report needs: the frame, the overlay, the reading, and observations to replay."""

import zlib
from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import msgspec
import numpy as np

from ...referee.referee import Referee
from ...vision.conditions import Conditions
from ...vision.observation import Observation
from ...vision.video.observation_log import load_observations, save_observations
from ..errors import UserError, unreadable
from ..pictures import save_picture
from . import files

FORMAT = 1
OBSERVATIONS = "observations.jsonl.gz"
FARTHEST = 1e9  # no time, place or measure of a real table comes near, and arithmetic on this much cannot overflow
_FAULTS_OF_A_FILE = (
    *(OSError, EOFError, zlib.error, MemoryError, RecursionError),
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError, msgspec.ValidationError),
)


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
    """Return the observations of a snapshot, which may be named by its folder or by the file in it."""
    file = path / OBSERVATIONS if path.is_dir() else path
    if path.is_dir() and not file.exists():
        raise UserError(f"{path} has no {OBSERVATIONS} to replay. Name a snapshot made by this release, with S.")
    try:
        return list(map(_checked, load_observations(file)))
    except _FAULTS_OF_A_FILE as error:
        if isinstance(error, OSError) and error.errno:
            raise unreadable(file, error) from None
        raise UserError(f"{file} is damaged, or from a newer freecell-cam. Take another snapshot.") from None


def _checked(observation: Observation) -> Observation:
    """Return the observation if each field has its type, shape and range. The referee relies on that."""
    conditions = asdict(observation.conditions)
    msgspec.convert(conditions, Conditions)
    msgspec.convert([observation.time, observation.looks.time], list[float])
    ids, cards = observation.tracks.ids, observation.tracks.cards
    masks = observation.hand, observation.moving, observation.unread
    np.broadcast_shapes(observation.hand.cells.shape, observation.moving.cells.shape)
    matrices = [plane.matrix for plane in (observation.plane, *(mask.grid for mask in masks)) if plane]
    numbers = [observation.time, *filter(None, conditions.values()), *vars(cards).values(), *matrices]
    numbers += vars(observation.looks).values()
    if not (
        all(np.all(np.abs(values) < FARTHEST) for values in numbers)
        and all(matrix.shape == (3, 3) and np.linalg.det(matrix) for matrix in matrices)
        and all(mask.cells.size for mask in masks)
        and all(ids.shape == (len(values),) for values in vars(cards).values())
        and len(set(ids)) == len(ids)
        and all(np.all((chances >= 0) & (chances < 1.001)) for chances in (cards.probabilities, cards.confidence))
    ):
        raise ValueError("A field has the wrong shape, or is out of range.")
    return observation
