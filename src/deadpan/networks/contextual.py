"""`sd-aprr-contextual`: SD-APRR on an encoder that reads the clause, and the encoder alone."""

from torch import nn
from transformers import PreTrainedModel

from deadpan.networks.arc_head import ArcHead, arc_loss, lower_states
from deadpan.networks.batch import Batch, Result, mean_readout
from deadpan.networks.encoder import word_pooling
from deadpan.networks.masked_graph import MaskedGraphLayer, adjacency, through_layers


class PlainEncoder(nn.Module):
    """An encoder, a mean over words and a linear layer."""

    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        self.encoder = encoder
        self.classifier = nn.Linear(encoder.config.hidden_size, 1)

    def forward(self, batch: Batch) -> Result:
        """One logit per passage, and each word's share of it."""
        pooling = word_pooling(batch.owners)
        found = self.encoder(batch.pieces.clamp(min=0), attention_mask=batch.pieces >= 0)
        return mean_readout(self.classifier(pooling @ found.last_hidden_state), pooling.sum(-1) > 0)


class ContextualSdAprr(nn.Module):
    """An encoder, a predicted dependency graph, residual masked graph layers and a mean."""

    def __init__(self, encoder: PreTrainedModel, width: int = 128, layers: int = 3) -> None:
        super().__init__()
        self.encoder = encoder
        self.arcs = ArcHead(encoder.config.hidden_size, width)
        self.nodes = nn.Linear(encoder.config.hidden_size, width)
        self.graph = nn.ModuleList(MaskedGraphLayer(width) for _ in range(layers))
        self.classifier = nn.Linear(width, 1)

    def forward(self, batch: Batch) -> Result:
        """The logit, shares and masks. Heads in a batch with labels teach the arc head."""
        pooling = word_pooling(batch.owners)
        real = pooling.sum(-1) > 0
        layers = self.encoder(
            batch.pieces.clamp(min=0), attention_mask=batch.pieces >= 0, output_hidden_states=True
        ).hidden_states
        arcs = self.arcs(pooling @ lower_states(layers), real)
        graph = adjacency(arcs.argmax(-1), real)
        states, mask = through_layers(self.graph, self.nodes(pooling @ layers[-1]), graph)
        result = mean_readout(self.classifier(states), real, mask[..., 0])
        if batch.labels is None or not batch.heads.numel():
            return result
        return result._replace(side_loss=arc_loss(arcs, batch.heads))
