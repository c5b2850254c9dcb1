"""What lamp, lens and sensor do to a picture and its background. It is drawn anew at each step of training."""

import torch
from torch import Tensor
from torch.nn import functional

COARSE = (48, 48)  # light is worked out at this size, and then stretched
EACH, BOTH = 2, 1  # whether the two pictures get a value each, or share one


def exposed(pairs: Tensor) -> Tensor:
    """Return pairs (n, 6, h, w), in grey levels, under a light that is mostly but not always the same for both."""
    luck, size = _Luck(len(pairs), pairs.device), pairs.shape[2:]
    seen = pairs.unflatten(1, (2, 3)) / 255
    change = luck.uniform() ** 3 * luck.chance(0.7)
    # A camera with a wrong white balance makes skin any colour, so a hand must be known by its shape too.
    seen = torch.lerp(seen, seen.flip(2), luck.chance(0.08) * (0.5 + luck.uniform()).clamp(max=1))
    saturation = 0.4 + luck.uniform() + 0.1 * luck.normal(EACH) * change
    seen = torch.lerp(seen.mean(2, keepdim=True), seen, saturation).clamp(1e-3, 1)
    seen = seen ** (0.17 * luck.normal() + 0.12 * luck.normal(EACH) * change).exp()

    lamp = 0.25 * luck.uniform() * luck.field() + 0.3 * luck.uniform() ** 1.5 * luck.normal(channels=3)
    lamp = lamp + 0.25 - 1.7 * luck.uniform() ** 2
    own = 0.2 * luck.field(EACH) + 0.25 * luck.normal(EACH, 3) + 0.4 * luck.normal(EACH)
    light = (lamp + own * change).exp() * _shadow(luck, BOTH, 0.25) * _shadow(luck, EACH, 0.12)
    glare = torch.maximum(_glare(luck, BOTH, 0.12), _glare(luck, EACH, 0.1))
    light, glare = (
        functional.interpolate(coarse.flatten(1, 2), size, mode="bilinear").unflatten(1, (2, 3))
        for coarse in (light, glare)
    )
    seen = seen * light
    seen = seen + (1.1 - seen).clamp(min=0) * glare

    softer = (luck.uniform() ** 2 - 0.3 + luck.uniform(EACH) ** 4).clamp(max=1)  # below 0, it sharpens
    blurred = functional.avg_pool2d(seen.flatten(1, 2), 3, 1, 1, count_include_pad=False).view_as(seen)
    # A background is a mean of frames, and so has less noise.
    grain = 8 * luck.uniform() ** 2.5 * torch.cat([torch.ones_like(change), luck.uniform()], 1)
    seen = 255 * torch.lerp(seen, blurred, softer) + 40 * luck.uniform() ** 4 + torch.randn_like(seen) * grain
    return seen.clamp(0, 255).flatten(1, 2)


class _Luck:
    """Random values (n, pictures, channels, h, w) that broadcast over the pairs."""

    def __init__(self, count: int, device: torch.device) -> None:
        self.count, self.device = count, device

    def uniform(self, pictures: int = BOTH) -> Tensor:
        return torch.rand((self.count, pictures, 1, 1, 1), device=self.device)

    def normal(self, pictures: int = BOTH, channels: int = 1) -> Tensor:
        return torch.randn((self.count, pictures, channels, 1, 1), device=self.device)

    def chance(self, share: float, pictures: int = BOTH) -> Tensor:
        return (self.uniform(pictures) < share).float()

    def field(self, pictures: int = BOTH) -> Tensor:
        """Return smooth noise of about unit spread, at the coarse size."""
        bumps = torch.randn((self.count, pictures, 4, 4), device=self.device)
        return functional.interpolate(bumps, COARSE, mode="bicubic")[:, :, None]


def _shadow(luck: _Luck, pictures: int, share: float) -> Tensor:
    """Return the share of the light that a cast shadow leaves."""
    inside = (luck.field(pictures) * (2 + 18 * luck.uniform(pictures))).clamp(0, 1)
    depth = (0.55 * luck.uniform(pictures) + 0.06 * luck.normal(pictures, 3)).clamp(max=0.7)
    return 1 - inside * depth * luck.chance(share, pictures)


def _glare(luck: _Luck, pictures: int, share: float) -> Tensor:
    """Return how far glare turns each pixel white. It comes in patches, and in bands as wide as an arm."""
    line, angle = torch.linspace(-1, 1, COARSE[0], device=luck.device), 7 * luck.uniform(pictures)
    bumps = luck.field(pictures)
    across = line * angle.cos() + line[:, None] * angle.sin() + 0.4 * luck.normal(pictures) + 0.06 * bumps
    band = 1 - across.abs() / (0.07 + 0.3 * luck.uniform(pictures))
    shape = torch.where(luck.uniform(pictures) < 0.5, band, bumps - 0.7) * (1 + 4 * luck.uniform(pictures) ** 2)
    tint = 1 + torch.linspace(-1, 1, 3, device=luck.device)[:, None, None] * 0.3 * (luck.uniform(pictures) - 0.3)
    return shape.clamp(0, 1) * tint * 0.7 * luck.uniform(pictures) * luck.chance(share, pictures)
