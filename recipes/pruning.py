"""Narrowing an encoder's feed-forward layers, which take two thirds of its arithmetic."""

from collections.abc import Iterable

import torch
from torch import Tensor
from transformers import PreTrainedModel


def by_size(encoder: PreTrainedModel) -> list[Tensor]:
    """Each layer's inner units, scored by the size of their weights."""
    return [
        layer.intermediate.dense.weight.norm(dim=1) * layer.output.dense.weight.norm(dim=0)
        for layer in encoder.encoder.layer
    ]


def by_effect(encoder: PreTrainedModel, losses: Iterable[Tensor]) -> list[Tensor]:
    """The units scored by the squared change in loss, to first order, if each were removed."""
    weights = [layer.output.dense.weight for layer in encoder.encoder.layer]
    scores = [torch.zeros(weight.shape[1]) for weight in weights]
    for loss in losses:
        slopes = torch.autograd.grad(loss, weights)
        for score, weight, slope in zip(scores, weights, slopes, strict=True):
            score.add_((weight.data * slope).sum(0) ** 2)
    return scores


def narrow(encoder: PreTrainedModel, scores: list[Tensor], width: int) -> None:
    """Keep the `width` best units of each layer."""
    for layer, score in zip(encoder.encoder.layer, scores, strict=True):
        up, down = layer.intermediate.dense, layer.output.dense
        kept = score.topk(width).indices
        up.weight, up.bias, down.weight = (
            torch.nn.Parameter(part)
            for part in (up.weight.data[kept], up.bias.data[kept], down.weight.data[:, kept])
        )
    encoder.config.intermediate_size = width
