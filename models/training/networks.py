"""The designs of the reader's networks. Each takes pictures as OpenCV holds them, from 0 to 255."""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from .. import crops

START = Path(__file__).with_name("start.npz")  # the weights that training goes on from: see the model card


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3, padded: bool = True) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2 if padded else 0)
    nn.init.kaiming_normal_(conv.weight)
    return nn.Sequential(conv, nn.ReLU(inplace=True))


class _Residual(nn.Sequential):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + super().forward(x)


class Finder(nn.Module):
    """Says of each cell of a grid whether an index lies there, and how it lies."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_conv(3, 16, 2), _conv(16, 32, 2)).requires_grad_(False)  # slow to train, and general
        self.fine = nn.Sequential(_conv(32, 48, 2), _Residual(_conv(48, 24), _conv(24, 48)))
        self.coarse = nn.Sequential(_conv(48, 64, 2), _Residual(_conv(64, 64), _conv(64, 64)))
        self.joined = _conv(112, 48, kernel=1)
        self.neck = _conv(48, 32)
        self.score = nn.Sequential(_conv(32, 32), _conv(32, 32))
        self.last_score = nn.Conv2d(32, 1, 1)
        self.pose = nn.Sequential(_conv(144, 64, kernel=1), _conv(64, 48, kernel=1))
        self.last_pose = nn.Conv2d(48, crops.SKEW.start - 1, 1)
        # The layers above have learnt to ignore a slant, so its branch starts before them.
        self.new_skew = nn.Sequential(_conv(48, 32, 2), _conv(32, 32), _conv(32, 32))
        self.last_skew = nn.Conv2d(32, 2, 1)
        nn.init.normal_(self.last_skew.weight, std=0.01)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        """(n, height, width, 3) to (n, rows, columns, outputs)."""
        fine = self.fine(self.stem(pixels.permute(0, 3, 1, 2).float()))
        both = torch.cat([functional.interpolate(self.coarse(fine), scale_factor=2.0), fine], 1)
        neck = self.neck(self.joined(both))
        pose = self.last_pose(self.pose(torch.cat([both, neck], 1)))
        skew = functional.interpolate(self.last_skew(self.new_skew(fine)), scale_factor=2.0)
        return torch.cat([self.last_score(self.score(neck)), pose, skew], 1).permute(0, 2, 3, 1)

    def take_four_channels(self) -> None:
        """It ignores the fourth. ONNX Runtime's quick 8-bit convolution needs a multiple of four."""
        first = self.stem[0][0]
        first.weight.data = functional.pad(first.weight.data, (0, 0, 0, 0, 0, 1))


class Classifier(nn.Module):
    """Reads one crop."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(_conv(3, 32, 2, kernel=5), _conv(32, 32)),
            *(_conv(32, 64, 2), _Residual(_conv(64, 64))),
            *(_conv(64, 96, 2), _Residual(_conv(96, 96))),
        )
        self.deep = _conv(96, 128, 2)
        self.dense = _conv(128, 192, padded=False)
        # The deep layers have learnt to ignore ink and style, so a second branch starts before them.
        self.branch = nn.Sequential(_conv(96, 48, 2), _conv(48, 160, padded=False))
        self.last = nn.Conv2d(192 + 160, crops.OUTPUTS, 1)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        """(n, height, width, 3) to (n, outputs)."""
        features = self.layers(_levelled(pixels))
        return self.last(torch.cat([self.dense(self.deep(features)), self.branch(features)], 1)).flatten(1)


class Skimmer(nn.Module):
    """Gives the classifier's logits for a plain crop, with a quarter of the arithmetic."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _conv(3, 16, 2, kernel=5),
            *(_conv(16, 32, 2), _Residual(_conv(32, 32))),
            *(_conv(32, 64, 2), _Residual(_conv(64, 64))),
            *(_conv(64, 96, 2), _conv(96, 160, padded=False)),
        )
        self.last = nn.Conv2d(160, crops.LOGITS.stop, 1)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        """(n, height, width, 3) to (n, logits)."""
        return self.last(self.layers(_levelled(pixels))).flatten(1)


def _levelled(pixels: torch.Tensor) -> torch.Tensor:
    """Crops (n, 3, height, width) of one brightness and contrast, so that the lamp matters less."""
    rows = pixels.flatten(2).float()  # whole rows are much quicker to subtract than single pixels
    centred = rows - rows.mean(1).reshape(-1, crops.WIDTH, 3).mean(1, keepdim=True).repeat(1, 1, crops.WIDTH)
    levelled = centred / (centred.abs().mean((1, 2), keepdim=True) + 3)
    return levelled.reshape(-1, crops.HEIGHT, crops.WIDTH, 3).permute(0, 3, 1, 2)


def started(**networks: nn.Module) -> nn.ModuleDict:
    """With the weights that training starts from."""
    models = nn.ModuleDict(networks)
    with np.load(START) as start:
        models.load_state_dict({name: torch.from_numpy(values) for name, values in start.items()}, strict=False)
    return models
