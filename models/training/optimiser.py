"""Muon for the filters, which reaches a given loss in far fewer steps than Adam; Adam for the rest."""

import torch
from torch import nn

LARGEST_GRADIENT = 10.0
ADAM_RATE = 1e-3
# The largest step, as a share of a filter's size. Layers that start trained move less, or they would forget.
TRAINED_STEP, NEW_STEP = 0.003, 0.012
MOMENTUM = 0.92


class Optimiser:
    def __init__(self, model: nn.Module) -> None:
        self._model = model
        learning = {name: weights for name, weights in model.named_parameters() if weights.requires_grad}
        filters = [name for name, weights in learning.items() if weights.ndim == 4 and not name.startswith("last")]
        self._filters = [
            (
                weights,
                torch.zeros_like(weights),
                weights.norm().item() * (NEW_STEP if name.startswith("new") else TRAINED_STEP),
            )
            for name in filters
            for weights in [learning.pop(name)]
        ]
        self._adam = torch.optim.AdamW(learning.values(), betas=(0.9, 0.98), weight_decay=0, fused=True)

    @torch.no_grad()
    def step(self, pace: float) -> None:
        """`pace` runs from 0 to 1."""
        nn.utils.clip_grad_norm_(self._model.parameters(), LARGEST_GRADIENT)
        self._adam.param_groups[0]["lr"] = ADAM_RATE * pace
        self._adam.step()
        for weights, momentum, size in self._filters:
            # A step along the orthogonalised momentum. torch's own Muon takes no convolution filters.
            momentum.lerp_(weights.grad, 1 - MOMENTUM)
            update = weights.grad.lerp(momentum, MOMENTUM).reshape(len(weights), -1)
            update = update / (update.norm() + 1e-7)
            for _ in range(3):
                gram = update @ update.T
                update = torch.addmm(update, 2.0315 * gram @ gram - 4.775 * gram, update, beta=3.4445)
            weights.sub_(update.view(weights.shape) * (size * pace / (update.norm() + 1e-7)))
        self._model.zero_grad()
