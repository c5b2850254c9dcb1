"""The networks. Only this file knows the ONNX runner."""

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
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or idle threads heat the laptop
    options.intra_op_num_threads = min(4, os.cpu_count() or 1)
    options.enable_mem_pattern = False  # input sizes never repeat, and each would keep its own plan
    options.enable_cpu_mem_arena = name == "hands"  # The finder's would keep what the largest picture needed.
    options.log_severity_level = 3
    weights = resources.files("freecell_cam.models") / "weights" / f"{name}.onnx"
    return onnxruntime.InferenceSession(weights.read_bytes(), options, providers=["CPUExecutionProvider"])


def find(image: np.ndarray, least_score: float) -> tuple[np.ndarray, np.ndarray]:
    """Return each likely index's score (n,) and points (n, 4, 2), with duplicates. A pixel's centre is at a half."""
    height, width = image.shape[:2]
    pixels = cv2.copyMakeBorder(
        image, 0, -height % GRID, 0, -width % GRID, cv2.BORDER_CONSTANT, value=[crops.OUTSIDE] * 3
    )
    grid = _session("finder").run(None, {"pixels": cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA)[None]})[0][0]
    rows, columns = np.nonzero(grid[..., crops.SCORE] >= np.log(least_score / (1 - least_score)))
    cells = grid[rows, columns].astype(float)
    centre = (columns + 1j * rows + 0.5 + 0.5j + cells[:, crops.OFFSET] @ (1, 1j)) * crops.CELL
    axis = np.exp(0.5j * np.angle(cells[:, crops.AXIS] @ (1, 1j)))
    across = np.exp(0.5j * np.angle(cells[:, crops.SKEW] @ (1, 1j) - axis**2))
    down = axis * np.where((cells[:, crops.DOWN] @ (1, 1j) / axis).real < 0, -1, 1)
    tall, reach, wide = np.exp(cells[:, crops.LENGTHS].T)
    right = across * np.where((down / across).imag < 0, -wide, wide)
    down, right = down * tall * crops.CELL, right * tall * crops.CELL
    middle = centre + right * reach / crops.DOWN_PER_ACROSS * np.where(cells[:, crops.SIDE] > 0, -1, 1)
    points = np.stack([centre, centre + down, middle, middle + down * reach], axis=1)
    return 1 / (1 + np.exp(-cells[:, crops.SCORE])), np.stack([points.real, points.imag], axis=2)


def classify(cuts: np.ndarray) -> np.ndarray:
    """Return one row for each crop (n, HEIGHT, WIDTH, 3), laid out as `crops` says."""
    return _answers("classifier", cuts, crops.OUTPUTS)


def skim(cuts: np.ndarray) -> np.ndarray:
    """Return only the logits, and for a third of the cost. They can be trusted where they are sure."""
    return _answers("skimmer", cuts, crops.LOGITS.stop)


def _answers(name: str, cuts: np.ndarray, length: int) -> np.ndarray:
    batches = (cuts[start : start + CROPS_AT_ONCE] for start in range(0, len(cuts), CROPS_AT_ONCE))
    answers = [_session(name).run(None, {"pixels": batch})[0] for batch in batches]
    return np.concatenate([np.zeros((0, length)), *answers])


def segment_hands(pixels: np.ndarray) -> np.ndarray:
    """Return logits (h / 2, w / 2) for a picture and its background (6, h, w), whose sides are multiples of `GRID`."""
    return np.asarray(_session("hands").run(None, {"pixels": pixels[None]})[0][0])


def segment_places(views: np.ndarray) -> np.ndarray:
    """Return logits (n, 2, CELLS, CELLS) for one or more views of places, as `models.places` has them."""
    return np.asarray(_session("places").run(None, {"pixels": views})[0])
