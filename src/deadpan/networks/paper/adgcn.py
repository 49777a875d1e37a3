"""ADGCN (Lou et al., 2021): a dependency graph and an affective graph steer attention."""

from itertools import cycle

import torch
from torch import Tensor, nn

from deadpan.networks.batch import Batch, Result
from deadpan.networks.masked_graph import adjacency
from deadpan.networks.paper.attention import attend
from deadpan.networks.paper.bilstm import WIDTH, BiLstm
from deadpan.networks.paper.word_vectors import WordVectors

LAYERS = 6


def affective_graph(polarities: Tensor) -> Tensor:
    """|s_i − s_j| (batch, words, words) where both words are in the lexicon, else 0."""
    known = polarities != 0
    gaps = (polarities[:, :, None] - polarities[:, None]).abs()
    return gaps * (known[:, :, None] & known[:, None])


class Adgcn(nn.Module):
    """X ← ReLU(A X W / (rowsum(A) + 1) + b), with A the two graphs in turn."""

    def __init__(self, words: WordVectors) -> None:
        super().__init__()
        self.words = words
        self.dropout = nn.Dropout(0.3)
        self.lstm = BiLstm(words.width)
        self.graph = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(LAYERS))
        self.classifier = nn.Linear(WIDTH, 1)

    def forward(self, batch: Batch) -> Result:
        """One logit per passage."""
        vectors, real = self.words(batch)
        nodes = states = self.lstm(self.dropout(vectors), real)
        graphs = adjacency(batch.heads, real), affective_graph(self.words.polarities(batch))
        for layer, graph in zip(self.graph, cycle(graphs)):
            nodes = layer(graph @ nodes / (graph.sum(-1, keepdim=True) + 1)).relu()
        scores = torch.einsum("bd,btd->bt", (nodes * real[..., None]).sum(1), states)
        return Result(self.classifier(attend(scores, states, real))[:, 0])
