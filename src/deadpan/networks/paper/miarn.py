"""MIARN (Tay et al., 2018): SIARN with a hidden layer in the score of each pair of words."""

from torch import nn

from deadpan.networks.paper.siarn import PairLinear, Siarn
from deadpan.networks.paper.word_vectors import WordVectors

VIEWS = 8


class Miarn(Siarn):
    """s_ij = w · ReLU(W [e_i; e_j] + b1) + b2."""

    def __init__(self, words: WordVectors) -> None:
        pairs = nn.Sequential(PairLinear(words.width, VIEWS), nn.ReLU(), nn.Linear(VIEWS, 1))
        super().__init__(words, pairs)
