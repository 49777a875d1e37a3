"""The neural bag of words."""

from torch import nn

from deadpan.networks.batch import Batch, Result, mean
from deadpan.networks.paper.word_vectors import WordVectors


class Nbow(nn.Module):
    """A linear layer on the mean of the word vectors."""

    def __init__(self, words: WordVectors) -> None:
        super().__init__()
        self.words = words
        self.classifier = nn.Linear(words.width, 1)

    def forward(self, batch: Batch) -> Result:
        """One logit per passage."""
        return Result(self.classifier(mean(*self.words(batch)))[:, 0])
