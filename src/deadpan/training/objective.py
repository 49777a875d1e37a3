"""What the contextual detectors are trained on, and their loss."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from deadpan.networks.contextual import ContextualSdAprr, PlainEncoder
from deadpan.training.loop import pad

_NO_HEAD = -100  # PyTorch's ignored class


class Row(NamedTuple):
    """One passage. `target` is a probability of sarcasm; `heads` teaches the arc head."""

    pieces: list[int]
    owners: list[int]
    target: float
    weight: float = 1.0
    heads: list[int] | None = None


def detector_loss(network: ContextualSdAprr | PlainEncoder, batch: list[Row]) -> Tensor:
    """Weighted cross-entropy on sarcasm, plus cross-entropy on heads where they are given."""
    pieces, owners, targets, weights, heads = zip(*batch, strict=True)
    output = network(pad(pieces, 0), pad(owners, -1))
    loss = nn.functional.binary_cross_entropy_with_logits(
        output.logit, torch.tensor(targets), torch.tensor(weights)
    )
    if output.arcs is not None and all(heads):
        wanted = pad(heads, _NO_HEAD).flatten()
        loss = loss + nn.functional.cross_entropy(output.arcs.flatten(0, 1), wanted)
    return loss
