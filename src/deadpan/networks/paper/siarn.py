"""SIARN (Tay et al., 2018): attention between the words of one text, beside an LSTM."""

import torch
from torch import Tensor, nn

from deadpan.networks.batch import Batch, Result
from deadpan.networks.paper.attention import attend, best_partner
from deadpan.networks.paper.word_vectors import WordVectors

UNITS = 100


class PairLinear(nn.Module):
    """W [e_i; e_j] + b for every pair, without building the pairs."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.left = nn.Linear(inputs, outputs)
        self.right = nn.Linear(inputs, outputs, bias=False)

    def forward(self, vectors: Tensor) -> Tensor:
        """(batch, words, words, outputs) from (batch, words, inputs)."""
        pairs: Tensor = self.left(vectors)[:, :, None] + self.right(vectors)[:, None]
        return pairs


class Siarn(nn.Module):
    """Words are weighted by their best pair score, and joined to the LSTM's last state."""

    def __init__(self, words: WordVectors, pairs: nn.Module | None = None) -> None:
        super().__init__()
        self.words = words
        self.pairs = pairs or PairLinear(words.width, 1)
        self.lstm = nn.LSTM(words.width, UNITS, batch_first=True)
        self.classifier = nn.Sequential(
            nn.Linear(words.width + UNITS, UNITS), nn.ReLU(), nn.Linear(UNITS, 1)
        )

    def forward(self, batch: Batch) -> Result:
        """One logit per passage."""
        vectors, real = self.words(batch)
        attended = attend(best_partner(self.pairs(vectors)[..., 0], real), vectors, real)
        last = self.lstm(vectors)[0].take_along_dim(real.sum(1)[:, None, None] - 1, 1)[:, 0]
        return Result(self.classifier(torch.cat([attended, last], -1))[:, 0])
