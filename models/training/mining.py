"""What a finder mistakes for an index: the best lessons in what is none."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from ..scenes.canvas import CARD, POINTS, VISIBLE

FALSE_FINDING = -2  # in a label, in place of the card
LEAST_SCORE = 0.02
MOST = 4  # for each scene
Scenes = Iterator[tuple[bytes, np.ndarray]]


def with_false_findings(rng: np.random.Generator, scenes: Scenes, finder: Path) -> Scenes:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(finder, options)
    for jpeg, labels in scenes:
        image = np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))
        side = 16 * int(rng.integers(13, 30))
        pixels = cv2.resize(image, (side, side)).transpose(2, 0, 1)[None] / np.float32(255)
        found = session.run(None, {"pixels": pixels})[0][0].T
        found = found[np.argsort(-found[:, 4])[: (found[:, 4] > LEAST_SCORE).sum()]]
        taken = list(labels[(labels[:, CARD] >= 0) & (labels[:, VISIBLE] >= 0.4), :2])
        rows: list[np.ndarray] = []
        for points in found[:, 5:] * len(image) / side - 0.5:
            height = np.hypot(*(points[2:4] - points[:2]))
            if len(rows) < MOST and height > 5 and all(np.hypot(*(points[:2] - at)) > 0.7 * height for at in taken):
                taken.append(points[:2])
                rows.append(np.zeros_like(labels, shape=labels.shape[1]))
                rows[-1][POINTS], rows[-1][CARD] = points, FALSE_FINDING
        yield jpeg, np.vstack([labels, *rows])
