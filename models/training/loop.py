"""The optimisation loop that both networks use."""

import math
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import torch

CHECKPOINT_STEPS = 500


def prepare(seed: int) -> None:
    """One thread for each network: two such processes use two cores better than one with two threads."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # the detection loss is full of them, and they are slow
    cv2.setNumThreads(1)


def autocast() -> torch.autocast:
    """bfloat16, where the processor has it."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def fit(
    model: torch.nn.Module, next_losses: Callable[[], torch.Tensor], steps: int, checkpoint: Path, after: Path | None
) -> None:
    """Minimise the sum of `next_losses()`, going on from `checkpoint` if it exists.

    `after` is an earlier round's checkpoint, to start from at a gentler rate.
    """
    model.to(memory_format=torch.channels_last).train()
    # Muon reaches a given loss in far fewer steps than Adam, and steps are what a CPU lacks.
    filters = [p for p in model.parameters() if p.ndim == 4 and min(p.shape[:2]) >= 16]
    others = [p for p in model.parameters() if p.requires_grad and all(p is not f for f in filters)]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    momenta = [torch.zeros_like(p) for p in filters]
    start = 0
    if after:
        model.load_state_dict(torch.load(after)["model"])
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        adam.load_state_dict(saved["adam"])
        start = saved["step"]
    total, began = torch.zeros(()), time.monotonic()
    for step in range(start + 1, steps + 1):
        rate = (1e-3 if after else 3e-3) * min(step / 100, 1, (steps + 1 - step) / (0.7 * steps))
        adam.param_groups[0]["lr"] = rate
        losses = next_losses()
        model.zero_grad()
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 10)
        adam.step()
        for weights, momentum in zip(filters, momenta, strict=True):
            _muon_step(weights, momentum, rate)
        total = total + losses.detach()
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            mean = " ".join(f"{loss:.4f}" for loss in total / ((step - 1) % CHECKPOINT_STEPS + 1))
            print(
                f"{checkpoint.stem}: step {step} of {steps}, {time.monotonic() - began:.0f} s, losses {mean}",
                flush=True,
            )
            total = torch.zeros(())
            partial = checkpoint.with_suffix(".partial")
            torch.save({"model": model.state_dict(), "adam": adam.state_dict(), "step": step}, partial)
            partial.replace(checkpoint)
    model.to(memory_format=torch.contiguous_format).eval()


@torch.no_grad()
def _muon_step(weights: torch.Tensor, momentum: torch.Tensor, rate: float) -> None:
    """Step along the orthogonalised momentum. torch's own Muon takes no convolution filters."""
    momentum.lerp_(weights.grad, 0.08)
    update = weights.grad.lerp(momentum, 0.92).reshape(len(weights), -1)
    update = update / (update.norm() + 1e-7)
    with autocast():
        for _ in range(4):
            gram = update @ update.T
            update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
    weights.mul_(1 - rate * 0.1).sub_(update.view(weights.shape), alpha=rate * 0.2 * math.sqrt(max(update.shape)))
