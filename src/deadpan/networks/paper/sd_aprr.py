"""SD-APRR as published: word vectors, a Bi-LSTM, masked graph layers, a mean (equations 1 to 5)."""

import torch
from torch import Tensor, nn

from deadpan.networks.batch import Batch, Result, mean_readout
from deadpan.networks.masked_graph import MaskedGraphLayer, adjacency
from deadpan.networks.paper.bilstm import WIDTH, BiLstm
from deadpan.networks.paper.word_vectors import WordVectors


class FoldedLayer(MaskedGraphLayer):
    """The same function in two thirds of the time: w meets W_m and W_f before the words do."""

    def forward(self, states: Tensor, mask: Tensor, graph: Tensor) -> tuple[Tensor, Tensor]:
        """New states (batch, words, width) and mask (batch, words, 1)."""
        kept = mask * states
        around = graph @ kept
        of_own, of_around = self.gate.weight.chunk(2, -1)
        score = (
            kept @ (of_own @ self.own.weight).T + around @ (of_around @ self.neighbours.weight).T
        )
        mask = (score + self.gate.bias).sigmoid()
        return (mask * self.update(torch.cat([states, around], -1))).relu(), mask


class UnmaskedLayer(nn.Module):
    """Equation 2 with every mask held at 1: the paper's "w/o Masking"."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.update = nn.Linear(2 * width, width, bias=False)

    def forward(self, states: Tensor, mask: Tensor, graph: Tensor) -> tuple[Tensor, Tensor]:
        """New states (batch, words, width), and the mask as it came."""
        return self.update(torch.cat([states, graph @ states], -1)).relu(), mask


class SdAprr(nn.Module):
    """No residual connections and no dropout: the paper names neither."""

    def __init__(self, words: WordVectors, layers: int = 3, masking: bool = True) -> None:
        super().__init__()
        self.words = words
        self.lstm = BiLstm(words.width)
        layer = FoldedLayer if masking else UnmaskedLayer
        self.graph = nn.ModuleList(layer(WIDTH) for _ in range(layers))
        self.classifier = nn.Linear(WIDTH, 1)

    def forward(self, batch: Batch) -> Result:
        """One logit per passage, each word's share of it, and the last layer's masks."""
        vectors, real = self.words(batch)
        states, graph = self.lstm(vectors, real), adjacency(batch.heads, real)
        mask = torch.ones_like(states[..., :1])
        for layer in self.graph:
            states, mask = layer(states, mask, graph)
        return mean_readout(self.classifier(states), real, mask[..., 0])
