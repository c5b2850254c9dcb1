"""Muon for the filters, which reaches a given loss in far fewer steps than Adam; Adam for the rest."""

import torch
from torch import Tensor, nn

LARGEST_GRADIENT = 10.0
ADAM_RATE = 1e-3
MOMENTUM = 0.92
# The largest step, as a share of a filter's size. Gentle ones keep what a layer has learnt.
GENTLE_STEP, FULL_STEP = 0.003, 0.01


class Optimiser:
    """Each filter keeps its size, in place of weight decay."""

    def __init__(self, model: nn.Module, gentle: bool) -> None:
        """If `gentle`, only the layers whose names begin with "new" take full steps."""
        self._model = model
        learning = {name: weights for name, weights in model.named_parameters() if weights.requires_grad}
        names = [name for name, weights in learning.items() if weights.ndim == 4 and not name.startswith("last")]
        self._filters = []
        for name in names:
            weights, step = learning.pop(name), GENTLE_STEP if gentle and not name.startswith("new") else FULL_STEP
            self._filters.append((weights, torch.zeros_like(weights), weights.norm().item(), step))
        self._adam = torch.optim.AdamW(learning.values(), betas=(0.9, 0.98), weight_decay=0, fused=True)

    @torch.no_grad()
    def step(self, pace: float) -> None:
        """`pace` runs from 0 to 1."""
        nn.utils.clip_grad_norm_(self._model.parameters(), LARGEST_GRADIENT)
        self._adam.param_groups[0]["lr"] = ADAM_RATE * pace
        self._adam.step()
        for weights, momentum, size, step in self._filters:
            # A step along the orthogonalised momentum. torch's own Muon takes no convolution filters.
            momentum.lerp_(weights.grad, 1 - MOMENTUM)
            update = _sized(weights.grad.lerp(momentum, MOMENTUM).reshape(len(weights), -1), 1)
            for _ in range(3):
                gram = update @ update.T
                update = torch.addmm(update, 2.0315 * gram @ gram - 4.775 * gram, update, beta=3.4445)
            weights.sub_(_sized(update, size * step * pace).view(weights.shape))
            weights.mul_(size / weights.norm())
        self._model.zero_grad()


def _sized(values: Tensor, size: float) -> Tensor:
    return values * (size / (values.norm() + 1e-7))
