"""Training the detector that finds indices, whatever their card."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from ultralytics.cfg import get_cfg
from ultralytics.nn.tasks import PoseModel
from ultralytics.utils.loss import v8PoseLoss

from ..scenes.canvas import POINTS
from . import dataset
from .export import export_checked
from .loop import autocast, fit, prepare

SIDE = 192
BATCH = 16
RANK_HEIGHTS = (7.5, 19.0)  # pixels; the reader scales each picture into this range
BOX = 1.6  # rank heights a side, so that even the smallest box holds a grid point
POINT_WEIGHTS = (1.0, 1.0, 0.35, 0.15)  # the card's middle and centre need only be roughly right


def train(folder: Path, seed: int, steps: int, second_round: bool) -> None:
    prepare(seed)
    model = PoseModel(str(Path(__file__).with_name("finder.yaml")), verbose=False)
    model.args = get_cfg(overrides={"box": 2.0, "cls": 1.0, "dfl": 0.5, "pose": 3.0})
    criterion = v8PoseLoss(model, tal_topk=4)
    criterion.keypoint_loss = _distance_loss
    rng = np.random.default_rng([seed, 1 + 10 * second_round])
    source = dataset.scenes(folder, rng, second_round)

    def next_losses() -> torch.Tensor:
        batch = _batch(rng, source)
        with autocast():
            outputs = model.predict(batch["img"])
        outputs = {name: value if name == "feats" else value.float() for name, value in outputs.items()}
        outputs["feats"] = [level.float() for level in outputs["feats"]]
        return criterion(outputs, batch)[0] / BATCH

    checkpoint = folder / f"finder-{1 + second_round}.pt"
    fit(model, next_losses, steps, checkpoint, folder / "finder-1.pt" if second_round else None)
    _export(model, checkpoint.with_suffix(".onnx"))


def _distance_loss(found: torch.Tensor, true: torch.Tensor, _: torch.Tensor, area: torch.Tensor) -> torch.Tensor:
    """Ultralytics' own keypoint loss is flat far from the truth, where the card's centre starts out."""
    distance = ((found - true[..., :2]).square().sum(-1) + 1e-4).sqrt() / area.sqrt()
    return (distance * torch.tensor(POINT_WEIGHTS)).sum(-1).mean()


def _batch(rng: np.random.Generator, source: Iterator[tuple[np.ndarray, np.ndarray]]) -> dict[str, torch.Tensor]:
    images, point_sets = zip(*(_sample(rng, *next(source)) for _ in range(BATCH)), strict=True)
    points = torch.from_numpy(np.concatenate(point_sets)).float() / SIDE
    sides = (points[:, 1] - points[:, 0]).norm(dim=1, keepdim=True) * BOX
    return {
        "img": torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2) / 255,
        "batch_idx": torch.from_numpy(np.repeat(np.arange(BATCH), [len(p) for p in point_sets])).float(),
        "cls": torch.zeros(len(points), 1),
        "bboxes": torch.cat([points[:, 0], sides, sides], 1),
        "keypoints": points,
    }


def _sample(rng: np.random.Generator, image: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    points = labels[dataset.readable(labels), POINTS].reshape(-1, 4, 2) + 0.5
    height = np.median(np.linalg.norm(points[:, 1] - points[:, 0], axis=1)) if len(points) else 14
    zoom = min(1.25, np.exp(rng.uniform(*np.log(RANK_HEIGHTS))) / height)
    side = max(SIDE, round(len(image) * zoom))
    points = points * side / len(image)
    image = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA if zoom < 0.7 else cv2.INTER_LINEAR)
    left, top = rng.integers(0, side - SIDE + 1, 2)
    image, points = image[top : top + SIDE, left : left + SIDE], points - (left, top)
    if rng.random() < 0.25:  # a mirrored camera
        image, points[..., 0] = image[:, ::-1], SIDE - points[..., 0]
    if rng.random() < 0.5:
        image, points = image[::-1, ::-1], SIDE - points
    return image, points[((points[:, 0] > 0) & (points[:, 0] < SIDE)).all(1)]


def _export(model: PoseModel, path: Path) -> None:
    head = model.fuse(verbose=False).model[-1]
    head.export, head.dynamic, head.format = True, True, "onnx"
    export_checked(model, torch.rand(1, 3, 64, 96), torch.rand(1, 3, 128, 80), {2: "height", 3: "width"}, path)
