"""The two networks. Only this file knows the ONNX runner."""

import os
from functools import cache
from importlib import resources

import cv2
import numpy as np

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime  # noqa: E402

from ...models import crops  # noqa: E402

GRID = 16  # the finder takes sides that are multiples of this
CROPS_AT_ONCE = 32  # larger batches fall out of the processor's cache


@cache
def _session(name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # or idle threads heat the laptop
    options.intra_op_num_threads = min(4, os.cpu_count() or 1)
    options.enable_mem_pattern = False  # input sizes never repeat, and each would keep its own plan
    options.enable_cpu_mem_arena = False  # it would hold twice the largest input's memory for good
    options.log_severity_level = 3
    weights = resources.files("freecell_cam.models") / "weights" / f"{name}.onnx"
    return onnxruntime.InferenceSession(weights.read_bytes(), options, providers=["CPUExecutionProvider"])


def find(image: np.ndarray, least_score: float) -> tuple[np.ndarray, np.ndarray]:
    """Each likely index's score and four points, with duplicates."""
    height, width = image.shape[:2]
    pixels = np.full((1, 3, height + -height % GRID, width + -width % GRID), 0.45, np.float32)
    for plane, channel in zip(pixels[0], cv2.split(image), strict=True):
        np.multiply(channel, np.float32(1 / 255), out=plane[:height, :width])
    answer = _session("finder").run(None, {"pixels": pixels})[0][0]
    assert len(answer) == 13, "the finder answers with a box, a score and four points"
    rows = answer[:, answer[4] >= least_score].T
    return rows[:, 4], rows[:, 5:].reshape(-1, 4, 2)


def classify(cuts: list[np.ndarray]) -> np.ndarray:
    """One row of logits for each crop, laid out as `crops` says."""
    answers = [np.zeros((0, crops.OUTPUTS), np.float32)]
    for start in range(0, len(cuts), CROPS_AT_ONCE):
        pixels = np.stack(cuts[start : start + CROPS_AT_ONCE]).transpose(0, 3, 1, 2).astype(np.float32, order="C")
        answers += _session("classifier").run(None, {"pixels": pixels})
    return np.concatenate(answers)


def segment_hands(pixels: np.ndarray) -> np.ndarray:
    """Logits (h / 2, w / 2) for a picture and its background (6, h, w), whose sides are multiples of `GRID`."""
    return np.asarray(_session("hands").run(None, {"pixels": pixels[None]})[0][0])
