"""Films on disk: NAME.mp4, the script's truth in NAME.json, and each frame's truth in NAME.npz."""

import json
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from enum import IntEnum
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..script import Truth


class CardState(IntEnum):
    ABSENT = 0  # deep in a foundation, or not on the table
    LYING = 1  # with a rank that shows
    HELD = 2  # in a hand, or touched by a fingertip
    COVERED = 3  # lying with no rank that shows: each is under a card, behind an arm or a head, or out of the picture


@dataclass(frozen=True)
class FrameTruth:
    time: float
    hands: np.ndarray  # (h, w) bool, 240 on the longer side: hands, arms and sleeves, less what held cards hide
    view: np.ndarray  # (3, 3) from the table, in card widths, to pixels
    corners: np.ndarray  # (52, 4, 2) by card, in pixels, clockwise from its top left; NaN if it is absent
    states: np.ndarray  # (52,) each card's `CardState`
    is_carried: np.ndarray  # (52,) bool: it goes with the hand, and is not just touched
    hidden: np.ndarray  # (52,) the share of a lying card that is behind an arm, a held card or a head


Frame = tuple[np.ndarray, FrameTruth]


@dataclass(frozen=True)
class Label:
    steps: list[Truth]  # the events that the script should give
    conditions: str  # one line, for reports
    rate: float  # frames a second, though each frame has a time of its own
    rank_height: float  # pixels
    trials: list[dict[str, Any]] = field(default_factory=list)  # the stretches that a benchmark judges one by one


@dataclass(frozen=True)
class Film:
    path: Path  # without a suffix

    @property
    def exists(self) -> bool:
        """Return whether it has been filmed to the end."""
        return self.path.with_suffix(".json").exists()

    @cached_property
    def label(self) -> Label:
        return Label(**json.loads(self.path.with_suffix(".json").read_text()))

    @cached_property
    def truths(self) -> list[FrameTruth]:
        with np.load(self.path.with_suffix(".npz")) as file:
            columns = [file[each.name] for each in fields(FrameTruth)]
        return [FrameTruth(float(time), *rest) for time, *rest in zip(*columns, strict=True)]

    def __iter__(self) -> Iterator[Frame]:
        capture = cv2.VideoCapture(str(self.path.with_suffix(".mp4")))
        try:
            for truth in self.truths:
                is_read, picture = capture.read()
                if not is_read:
                    raise OSError(f"{self.path}.mp4 ends at {truth.time:.1f} s, before its truth does.")
                yield picture, truth
        finally:
            capture.release()

    def write(self, label: Label, frames: Iterable[Frame]) -> None:
        truths = []

        def pictures() -> Iterator[np.ndarray]:
            for picture, truth in frames:
                truths.append(truth)
                yield picture

        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_video(self.path.with_suffix(".mp4"), pictures(), label.rate)
        columns: dict[str, Any] = {each.name: [getattr(t, each.name) for t in truths] for each in fields(FrameTruth)}
        np.savez_compressed(self.path.with_suffix(".npz"), **columns)
        self.path.with_suffix(".json").write_text(json.dumps(vars(label)))


def write_video(
    path: Path, pictures: Iterable[np.ndarray], rate: float, crf: int = 24, preset: str = "superfast"
) -> None:
    """Encode the pictures as H.264 with ffmpeg. Their sides must be even."""
    pictures = iter(pictures)
    first = next(pictures)
    source = f"-f rawvideo -pix_fmt yuv420p -s {first.shape[1]}x{first.shape[0]} -r {rate} -i -"
    codec = f"-c:v libx264 -preset {preset} -crf {crf} -threads 1"
    command = ["ffmpeg", "-v", "error", "-y", *source.split(), *codec.split(), str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin
        for picture in chain([first], pictures):
            ffmpeg.stdin.write(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).data)
    if ffmpeg.returncode:
        raise OSError(f"ffmpeg could not write {path}.")
