"""SAWS (Pan et al., 2020): self-attention between weighted snippets of three words."""

import torch
from torch import nn

from deadpan.networks.batch import Batch, Result
from deadpan.networks.paper.attention import attend, best_partner
from deadpan.networks.paper.siarn import PairLinear
from deadpan.networks.paper.word_vectors import WordVectors

SNIPPET, FILTERS, HIDDEN = 3, 100, 38


class Saws(nn.Module):
    """Snippets are weighted by a log-softmax, as in the authors' code, then attend each other."""

    def __init__(self, words: WordVectors) -> None:
        super().__init__()
        self.words = words
        self.convolution = nn.Conv1d(words.width, FILTERS, SNIPPET)
        self.dropout = nn.Dropout(0.5)
        self.importance = nn.Sequential(
            nn.Linear(FILTERS, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, 1, bias=False)
        )
        self.pairs = PairLinear(FILTERS, 1)
        self.classifier = nn.Linear(FILTERS, 1)

    def forward(self, batch: Batch) -> Result:
        """One logit per passage. A snippet is centred on each word, so short texts have some."""
        vectors, real = self.words(batch)
        snippets = self.convolution(nn.functional.pad(vectors.mT, (1, 1))).mT
        snippets = self.dropout(snippets.relu())
        scores = self.importance(snippets)[..., 0].masked_fill(~real, -torch.inf)
        # A lone snippet would get log 1 = 0, and its text no say at all.
        weights = torch.where(real.sum(1, keepdim=True) > 1, scores.log_softmax(1), -1.0)
        weighted = weights.masked_fill(~real, 0)[..., None] * snippets
        partners = best_partner(self.pairs(weighted)[..., 0], real)
        return Result(self.classifier(attend(partners, weighted, real))[:, 0])
