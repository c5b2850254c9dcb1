"""Distilling the skimmer from the classifier."""

from functools import cached_property

import torch
from torch import Tensor
from torch.nn import functional

from .classifier import IGNORED, ClassifierTrainer, heads
from .networks import Batch, Losses, Network
from .sampling import Pool

TEMPERATURE = 2.0  # at which the answers are compared, so that the classifier's second choices are learnt too


class SkimmerTrainer(ClassifierTrainer):
    name = "skimmer"

    @cached_property
    def _teacher(self) -> Network:
        return self.trained("classifier").fuse(verbose=False).to(memory_format=torch.channels_last)

    def make_batch(self, pool: Pool, scenes: int) -> Batch:
        batch = super().make_batch(pool, scenes)
        return batch | {"taught": self._teacher(batch["img"])}

    @staticmethod
    def losses(answer: Tensor, batch: Batch) -> Losses:
        """Return how far it is from the classifier in the glyph, the suit, and the other facts."""
        is_asked = batch["targets"].flatten(0, 1)[:, :-1] != IGNORED
        is_asked[:, 0] = True  # whether it is an index at all is asked of every crop
        gaps = [
            functional.kl_div(ours.log_softmax(1), theirs.softmax(1), reduction="none").sum(1)
            for ours, theirs in zip(heads(answer / TEMPERATURE), heads(batch["taught"] / TEMPERATURE), strict=True)
        ]
        glyph, suit, *rest = (torch.stack(gaps, 1) * is_asked).mean(0) * TEMPERATURE**2
        return {"glyph": glyph, "suit": suit, "facts": 0.3 * torch.stack(rest).sum()}
