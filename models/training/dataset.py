"""Training scenes on disk, in shards that are each made from a seed of their own."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from ..scenes.canvas import CARD, VISIBLE
from ..scenes.patches import patches
from .mining import with_false_findings

SHARD_SCENES = 500
READABLE = 0.65  # share of a rank glyph that must show for it to count as an index


def make_shard(folder: Path, seed: int, second_round: bool, count: int, number: int) -> None:
    """The second round has tricky scenes, labelled with the first finder's mistakes too."""
    path = folder / f"{'tricky' if second_round else 'scenes'}-{number:04}.npz"
    if path.exists():
        return
    cv2.setNumThreads(1)
    rng = np.random.default_rng([seed, number, 2] if second_round else [seed, number])
    made = patches(rng, tricky=second_round)
    if second_round:
        made = with_false_findings(rng, made, folder / "finder-1.onnx")
    jpegs, labels = zip(*islice(made, count), strict=True)
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        np.savez(
            file,
            jpegs=np.frombuffer(b"".join(jpegs), np.uint8),
            jpeg_ends=np.cumsum([len(jpeg) for jpeg in jpegs]),
            labels=np.vstack(labels),
            label_ends=np.cumsum([len(rows) for rows in labels]),
        )
    partial.replace(path)


def scenes(folder: Path, rng: np.random.Generator, second_round: bool) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Pictures with their labels, in random order, without end."""
    stored = []
    paths = sorted(folder.glob("scenes-*.npz"))
    if second_round:
        tricky = sorted(folder.glob("tricky-*.npz"))
        paths = tricky + paths[: len(tricky)]
    for path in paths:
        with np.load(path) as shard:
            jpegs = np.split(shard["jpegs"], shard["jpeg_ends"][:-1])
            stored += list(zip(jpegs, np.split(shard["labels"], shard["label_ends"][:-1]), strict=True))
    while True:
        for i in rng.permutation(len(stored)):
            jpeg, labels = stored[i]
            yield np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), labels


def readable(labels: np.ndarray) -> np.ndarray:
    return (labels[:, VISIBLE] >= READABLE) & (labels[:, CARD] >= 0)
