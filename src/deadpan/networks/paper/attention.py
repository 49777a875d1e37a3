"""Attention over words, as several baselines use it."""

import torch
from torch import Tensor


def attend(scores: Tensor, states: Tensor, real: Tensor) -> Tensor:
    """The sum (batch, width) of states, weighted by a softmax of `scores` over the `real` words."""
    weights = scores.masked_fill(~real, -torch.inf).softmax(1)
    return (weights[..., None] * states).sum(1)


def best_partner(pairs: Tensor, real: Tensor) -> Tensor:
    """Each word's highest score (batch, words) with another; a lone word is its own partner."""
    itself = torch.eye(real.shape[1], dtype=torch.bool, device=real.device)
    barred = ~real[:, None, :] | (itself & (real.sum(1) > 1)[:, None, None])
    return pairs.masked_fill(barred, -1e9).amax(-1)
