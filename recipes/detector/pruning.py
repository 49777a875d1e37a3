"""Narrowing an encoder's feed-forward layers, which take two thirds of its arithmetic."""

import torch
from transformers import PreTrainedModel


def narrow(encoder: PreTrainedModel, width: int) -> None:
    """Keep the `width` inner units of each layer that have the largest weights."""
    for layer in encoder.encoder.layer:
        up, down = layer.intermediate.dense, layer.output.dense
        kept = (up.weight.norm(dim=1) * down.weight.norm(dim=0)).topk(width).indices
        up.weight, up.bias, down.weight = (
            torch.nn.Parameter(part)
            for part in (up.weight.data[kept], up.bias.data[kept], down.weight.data[:, kept])
        )
    encoder.config.intermediate_size = width
