"""The Ultralytics model that the YAML files beside this one describe, and the layers that we add to its own.

Checkpoints name these classes, so the shipped ones load only while the names stay.
"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from ultralytics.nn import tasks
from ultralytics.nn.modules import Conv

from .. import crops

Batch = dict[str, Tensor]  # "img" holds the pictures, as Ultralytics expects, and the rest is what the loss needs
Losses = dict[str, Tensor]
# MuSGD adds a step along the plain gradient to Muon's, which has a fixed length. Unscaled, the first would swamp it.
LOSS_SCALE = 0.04
RARE = -5.0  # the logit with which a head starts, for what few cells show


class Network(tasks.BaseModel):
    def __init__(self, design: dict[str, Any], criterion: Callable[[Tensor, Batch], Losses] | None = None) -> None:
        super().__init__()
        self.yaml, self.criterion = design, criterion
        channels = design.get("prepared_channels", design["channels"])
        self.model, self.save = tasks.parse_model(deepcopy(design), channels, verbose=False)
        self.stride = torch.tensor([float(crops.CELL)])

    def loss(self, batch: Batch, preds: Tensor | None = None) -> tuple[Tensor, Losses]:
        """Return the total loss and its parts. Only the layers work in 16 bits."""
        assert self.criterion
        answer = self.predict(batch["img"]) if preds is None else preds
        with torch.autocast(answer.device.type, enabled=False):
            losses = self.criterion(answer.float(), batch)
        total = LOSS_SCALE * torch.stack(list(losses.values())).sum()
        return total, {name: loss.detach() for name, loss in losses.items()}


def _layer(kind: type) -> type:
    """Let the YAML files name this class. Ultralytics looks their names up among its own."""
    setattr(tasks, kind.__name__, kind)
    return kind


@_layer
class Residual(nn.Module):
    """Adds one convolution to its input."""

    def __init__(self, channels: int, dilation: int = 1) -> None:
        super().__init__()
        self.conv = Conv(channels, channels, 3, d=dilation)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.conv(features)


@_layer
class Levelled(nn.Module):
    """Brings crops, in grey levels, to one brightness and contrast, so that the lamp matters less."""

    def forward(self, pixels: Tensor) -> Tensor:
        rows = pixels.permute(0, 2, 3, 1).flatten(2)  # whole rows are much quicker to subtract than single pixels
        centred = rows - rows.mean(1).reshape(-1, crops.WIDTH, 3).mean(1, keepdim=True).repeat(1, 1, crops.WIDTH)
        levelled = centred / (centred.abs().mean((1, 2), keepdim=True) + 3)
        return levelled.reshape(-1, crops.HEIGHT, crops.WIDTH, 3).permute(0, 3, 1, 2)


@_layer
class Standardised(nn.Module):
    """Brings views, in grey levels, to one brightness. Unlike `Levelled`, it keeps their colours and their contrast."""

    def forward(self, pixels: Tensor) -> Tensor:
        return (pixels / (0.5 * pixels.mean((1, 2, 3), keepdim=True) + 10) - 2).clamp(max=4)


@_layer
class Compared(nn.Module):
    """Brings a picture and its background, in grey levels, to one exposure and tint, and adds how they differ."""

    def forward(self, pixels: Tensor) -> Tensor:
        coarse = pixels[:, :, ::8, ::8] + 4
        ratio = torch.log(coarse[:, :3] / coarse[:, 3:])
        # A mean that is weighted towards its own last value ignores the hand, as a median would, and exports to ONNX.
        gain = ratio.mean((2, 3), keepdim=True)
        for _ in range(2):
            weight = 1 / ((ratio - gain).abs().sum(1, keepdim=True) + 0.05)
            gain = (ratio * weight).sum((2, 3), keepdim=True) / weight.sum((2, 3), keepdim=True)
        level = 0.5 * coarse[:, :3].mean((1, 2, 3), keepdim=True) + 10
        picture, background = pixels[:, :3] / level, pixels[:, 3:] * (gain.exp() / level)
        difference = picture - background
        apart = difference.abs()
        total = apart[:, :1] + apart[:, 1:2] + apart[:, 2:]
        # Few pixels are brighter, and they would take up the range of 8 bits.
        return torch.cat([picture - 2, background - 2, total.sqrt() * 2, difference[:, 1:2] * 2], 1).clamp(-4, 5)


@_layer
class IndexHead(nn.Module):
    """Gives the finder's answer (n, rows, columns, outputs), laid out as `crops` says."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.last = nn.Conv2d(channels, crops.SKEW.stop, 1)
        self.last.bias.data[crops.SCORE] = RARE

    def forward(self, features: Tensor) -> Tensor:
        return self.last(features).permute(0, 2, 3, 1)


@_layer
class CropHead(nn.Module):
    """Gives the answer for each crop (n, outputs), laid out as `crops` says."""

    def __init__(self, channels: int, with_vectors: bool) -> None:
        super().__init__()
        self.last = nn.Conv2d(channels, crops.OUTPUTS if with_vectors else crops.LOGITS.stop, 1)

    def forward(self, features: Tensor) -> Tensor:
        return self.last(features).flatten(1)


@_layer
class MaskHead(nn.Module):
    """Gives one logit for each pixel (n, height, width)."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.last = nn.Conv2d(channels, 1, 1)
        self.last.bias.data.fill_(RARE / 2)

    def forward(self, features: Tensor) -> Tensor:
        return self.last(features)[:, 0]
