"""SD-APRR as published: word vectors, a Bi-LSTM, masked graph layers, a mean (equations 1 to 5)."""

import torch
from torch import Tensor, nn

from deadpan.networks.batch import Batch, Result, mean, mean_readout
from deadpan.networks.masked_graph import MaskedGraphLayer, adjacency
from deadpan.networks.paper.bilstm import WIDTH, BiLstm
from deadpan.networks.paper.word_vectors import WordVectors

_MASK_WIDTH = 32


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


class CentredMaskLayer(nn.Module):
    """Equation 2, with masks that learn to tell words apart.

    A word's score comes from a perceptron, as in the soft-mask network that the paper cites (Yang
    et al., 2021). The text's mean score is then subtracted. Without that, the masks act as one
    volume control for the layer: they stay together, or they all shut and nothing more is learnt.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.own = nn.Linear(width, _MASK_WIDTH)
        self.neighbours = nn.Linear(width, _MASK_WIDTH)
        self.score = nn.Sequential(
            nn.ReLU(), nn.Linear(2 * _MASK_WIDTH, _MASK_WIDTH), nn.ReLU(), nn.Linear(_MASK_WIDTH, 1)
        )
        self.update = nn.Linear(2 * width, width, bias=False)

    def forward(self, states: Tensor, mask: Tensor, graph: Tensor) -> tuple[Tensor, Tensor]:
        """New states (batch, words, width) and mask (batch, words, 1)."""
        kept = mask * states
        around = graph @ kept
        scores = self.score(torch.cat([self.own(kept), self.neighbours(around)], -1))
        real = graph.diagonal(dim1=1, dim2=2)  # padding has no self-loop
        mask = (scores - mean(scores, real)[:, None]).sigmoid()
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
    """No residual connections: the paper names none."""

    def __init__(
        self, words: WordVectors, layers: int = 3, masking: bool = True, centred_masks: bool = False
    ) -> None:
        super().__init__()
        self.words = words
        self.lstm = BiLstm(words.width)
        masked = CentredMaskLayer if centred_masks else FoldedLayer
        layer = masked if masking else UnmaskedLayer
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
