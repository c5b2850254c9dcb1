"""Training scenes on disk, in shards that are each made from a seed of their own."""

import os
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from .. import crops
from ..scenes import canvas, patches

SHARD_SCENES = 10 * patches.SCENES_PER_DECK
SLOTS = 80  # labels for each scene; unused ones are zeros
MINED_SLOTS = 4  # the last ones, which are filled with what the finder mistakes for an index
# Columns of a label. RIGHT and DOWN are `crops.axes`; REACH is the way down to the card's centre, in rank heights.
CENTRE, RIGHT, DOWN = slice(0, 2), slice(2, 4), slice(4, 6)
REACH, CARD, VISIBLE, ON_THE_RIGHT, GLYPH, INK = range(6, 12)
LABEL_LENGTH = 12


def _stored(folder: Path, seed: int, number: int) -> Path:
    path = folder / f"scenes-{seed}-{number:05}.npz"
    if not path.exists():
        cv2.setNumThreads(1)
        scenes = islice(patches.patches(np.random.default_rng([seed, number])), SHARD_SCENES)
        files, labels, dark = zip(*scenes, strict=True)
        partial = path.with_suffix(f".{os.getpid()}.partial")  # several trainers may share the folder
        with partial.open("wb") as file:
            np.savez(
                file,
                files=np.frombuffer(b"".join(files), np.uint8),
                ends=np.cumsum([len(each) for each in files]),
                dark=dark,
                labels=np.array([_slots(rows) for rows in labels]),
            )
        partial.replace(path)
    return path


def shard(folder: Path, seed: int, number: int) -> tuple[np.ndarray, np.ndarray]:
    """Return pictures (n, side, side, 3) and labels (n, SLOTS, LABEL_LENGTH)."""
    with np.load(_stored(folder, seed, number)) as stored:
        files = np.split(stored["files"], stored["ends"][:-1])
        pictures = np.array([cv2.imdecode(each, cv2.IMREAD_COLOR) for each in files])
        for dark in np.flatnonzero(stored["dark"]):  # as the reader shows them
            pictures[dark] = crops.negative(pictures[dark])
        return pictures, stored["labels"]


def _slots(rows: np.ndarray) -> np.ndarray:
    """Return one scene's labels, the most visible indices first."""
    rows = rows[np.argsort(-rows[:, canvas.VISIBLE], kind="stable")[: SLOTS - MINED_SLOTS]]
    points = rows[:, canvas.POINTS].reshape(-1, 4, 2)
    right, down = crops.axes(points)
    reach = np.linalg.norm(points[:, 3] - points[:, 2], axis=1) / np.linalg.norm(down, axis=1)
    facts = rows[:, [canvas.CARD, canvas.VISIBLE, canvas.ON_THE_RIGHT, patches.GLYPH, patches.INK]]
    slots = np.zeros((SLOTS, LABEL_LENGTH), np.float32)
    slots[: len(rows)] = np.column_stack([points[:, 0], right, down, reach, facts])
    return slots
