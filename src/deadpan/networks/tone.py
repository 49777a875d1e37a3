"""The bundled detectors: an encoder that reads tone, and SD-APRR's graph on top of it."""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from deadpan.networks.arc_head import ArcHead, lower_states
from deadpan.networks.batch import Batch, Result, mean, mean_readout
from deadpan.networks.encoder import word_pooling
from deadpan.networks.masked_graph import MaskedGraphLayer, adjacency, through_layers

CLAUSE_GAIN = 4.0
"""Brings word embeddings to the size of the encoder's states, whose int8 scale they share."""


class ClauseGraph(nn.Module):
    """SD-APRR's masked layers over a text's words, and the added clause as further nodes."""

    def __init__(self, hidden: int, width: int = 128, layers: int = 3) -> None:
        super().__init__()
        self.arcs = ArcHead(hidden, width)
        self.nodes = nn.Linear(hidden, width)
        self.layers = nn.ModuleList(MaskedGraphLayer(width) for _ in range(layers))
        self.classifier = nn.Linear(width, 1)

    def forward(
        self, words: Tensor, heads: Tensor, real: Tensor, clause: Tensor, batch: Batch
    ) -> Result:
        """From the words' states and heads, and the embeddings of the batch's clause.

        The clause hangs from the text's first root, and its nodes follow the padded words.
        """
        count = words.shape[1]
        is_root = (heads == torch.arange(count, device=heads.device)) & real
        root = is_root.int().argmax(1, keepdim=True)
        hung = torch.where(batch.clause_heads < 0, root, batch.clause_heads + count)
        real = torch.cat([real, batch.clause >= 0], 1)
        graph = adjacency(torch.cat([heads, hung], 1), real)
        nodes = self.nodes(torch.cat([words, CLAUSE_GAIN * clause], 1))
        states, mask = through_layers(self.layers, nodes, graph)
        return mean_readout(self.classifier(states), real, mask[..., 0])


class ToneNetwork(nn.Module):
    """An encoder with linear heads on its words and on their mean. A `graph` adds to the logit."""

    def __init__(self, encoder: PreTrainedModel, graph: ClauseGraph | None = None) -> None:
        super().__init__()
        hidden = encoder.config.hidden_size
        self.encoder = encoder
        self.classifier = nn.Linear(hidden, 1)
        self.sentiment = nn.Linear(hidden, 3)
        self.spans = nn.Linear(hidden, 6)
        self.graph = graph

    def forward(self, batch: Batch) -> Result:
        """The logit, sentiment and spans; with a graph, its nodes' shares and masks too."""
        words, lower, real = self.read(batch)
        average = mean(words, real)
        result = Result(self.classifier(average)[:, 0])
        if self.graph:
            heads = self.graph.arcs(lower, real).argmax(-1)
            added = self.graph(words, heads, real, self.clause(batch), batch)
            result = added._replace(logit=result.logit + added.logit)
        spans = self.spans(words).unflatten(-1, (2, 3))
        return result._replace(sentiment=self.sentiment(average), spans=spans)

    def read(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The words' last states, their lower ones if there is a graph, and which are real."""
        pooling = word_pooling(batch.owners)
        layers = self.encoder(
            batch.pieces.clamp(min=0), attention_mask=batch.pieces >= 0, output_hidden_states=True
        ).hidden_states
        lower = pooling @ lower_states(layers) if self.graph else torch.empty(0)
        return pooling @ layers[-1], lower, pooling.sum(-1) > 0

    def clause(self, batch: Batch) -> Tensor:
        """The embeddings (batch, words, hidden) of the added clause."""
        embedded: Tensor = self.encoder.get_input_embeddings()(batch.clause.clamp(min=0))
        return embedded
