"""A Bi-LSTM that padding cannot reach, and the baseline that is nothing more."""

import torch
from torch import Tensor, nn

from deadpan.networks.batch import Batch, Result, mean
from deadpan.networks.paper.word_vectors import WordVectors

WIDTH = 300
"""The paper's width for a Bi-LSTM's output, both directions together."""


class BiLstm(nn.Module):
    """Two LSTMs, one on each row reversed. Packed sequences would lose the fused CPU kernel."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(inputs, WIDTH // 2, batch_first=True)
        self.backwards = nn.LSTM(inputs, WIDTH // 2, batch_first=True)

    def forward(self, vectors: Tensor, real: Tensor) -> Tensor:
        """States (batch, words, WIDTH) from vectors whose `real` words come first."""
        position = torch.arange(real.shape[1], device=real.device)
        mirror = torch.where(real, real.sum(1, keepdim=True) - 1 - position, position)
        backwards = _reordered(self.backwards(_reordered(vectors, mirror))[0], mirror)
        return torch.cat([self.forwards(vectors)[0], backwards], -1)


def _reordered(states: Tensor, order: Tensor) -> Tensor:
    """`take_along_dim` over words, but copying whole vectors, which is several times faster."""
    rows, words = order.shape
    flat = order + words * torch.arange(rows, device=order.device)[:, None]
    return states.flatten(0, 1).index_select(0, flat.flatten()).view(rows, words, -1)


class BiLstmBaseline(nn.Module):
    """A linear layer on the mean of a Bi-LSTM's states."""

    def __init__(self, words: WordVectors) -> None:
        super().__init__()
        self.words = words
        self.lstm = BiLstm(words.width)
        self.classifier = nn.Linear(WIDTH, 1)

    def forward(self, batch: Batch) -> Result:
        """One logit per passage."""
        vectors, real = self.words(batch)
        return Result(self.classifier(mean(self.lstm(vectors, real), real))[:, 0])
