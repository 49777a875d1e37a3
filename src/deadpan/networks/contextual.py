"""The bundled detectors: SD-APRR on a contextual encoder, and the encoder alone."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from deadpan.networks.arc_head import READS_LAYERS, ArcHead
from deadpan.networks.encoder import word_pooling
from deadpan.networks.masked_graph import MaskedGraphLayer, adjacency


class Output(NamedTuple):
    """`logit` is (batch), `arcs` (batch, words, words) and the others (batch, words)."""

    logit: Tensor
    shares: Tensor
    masks: Tensor | None = None
    arcs: Tensor | None = None


def _mean_readout(classifier: nn.Linear, states: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
    """A linear layer on the mean of the words, kept apart as each word's share of the logit."""
    shares = classifier(states)[..., 0] * real / real.sum(1, keepdim=True)
    return shares.sum(1), shares


class PlainEncoder(nn.Module):
    """An encoder, a mean over words and a linear layer."""

    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        self.encoder = encoder
        self.classifier = nn.Linear(encoder.config.hidden_size, 1)

    def forward(self, pieces: Tensor, owners: Tensor) -> Output:
        """Both inputs are (batch, pieces), padded with 0 and -1."""
        pooling = word_pooling(owners)
        states = self.encoder(pieces, attention_mask=pieces != 0).last_hidden_state
        return Output(*_mean_readout(self.classifier, pooling @ states, pooling.sum(-1) > 0))


class ContextualSdAprr(nn.Module):
    """An encoder, a predicted dependency graph, residual masked graph layers and a mean."""

    def __init__(self, encoder: PreTrainedModel, width: int = 128, layers: int = 3) -> None:
        super().__init__()
        self.encoder = encoder
        self.arcs = ArcHead(encoder.config.hidden_size, width)
        self.nodes = nn.Linear(encoder.config.hidden_size, width)
        self.graph = nn.ModuleList(MaskedGraphLayer(width) for _ in range(layers))
        self.classifier = nn.Linear(width, 1)

    def forward(self, pieces: Tensor, owners: Tensor) -> Output:
        """Both inputs are (batch, pieces), padded with 0 and -1."""
        pooling = word_pooling(owners)
        real = pooling.sum(-1) > 0
        layers = self.encoder(pieces, attention_mask=pieces != 0, output_hidden_states=True)
        lower = torch.cat([layers.hidden_states[index] for index in READS_LAYERS], -1)
        arcs = self.arcs(pooling @ lower.detach(), real)
        graph = adjacency(arcs.argmax(-1), real)
        states = self.nodes(pooling @ layers.last_hidden_state)
        mask = torch.ones_like(states[..., :1])
        for layer in self.graph:
            change, mask = layer(states, mask, graph)
            states = states + change
        return Output(*_mean_readout(self.classifier, states, real), mask[..., 0], arcs)
