"""Pretrained word vectors as the first layer of a network."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from deadpan.networks.batch import Batch
from deadpan.networks.encoder import word_pooling


class WordTables(NamedTuple):
    """What stays fixed: `vectors` (rows, width), and by piece id its `row` and `polarity`.

    `slot` gives each piece that may learn a correction its number from 1, and the others 0.
    """

    vectors: Tensor
    row: Tensor
    polarity: Tensor
    slot: Tensor


class WordVectors(nn.Module):
    """A fixed table plus learnt corrections. A word in several pieces ("do n't") is their mean."""

    vectors: Tensor
    row: Tensor
    polarity: Tensor
    slot: Tensor

    def __init__(self, tables: WordTables, dropout: float = 0.0) -> None:
        super().__init__()
        for name, table in tables._asdict().items():
            self.register_buffer(name, table, persistent=False)  # keeps checkpoints small
        self.dropout = nn.Dropout(dropout)
        self.width = tables.vectors.shape[1]
        self.corrections = nn.Parameter(torch.zeros(int(tables.slot.max()) + 1, self.width))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Vectors (batch, words, width), zero on padding, and which words are real."""
        pieces, pooling = batch.pieces.clamp(min=0), word_pooling(batch.owners)
        vectors = self.vectors[self.row[pieces]]
        if len(self.corrections) > 1:
            vectors = vectors + nn.functional.embedding(self.slot[pieces], self.corrections, 0)
        return self.dropout(pooling @ vectors), pooling.sum(-1) > 0

    def polarities(self, batch: Batch) -> Tensor:
        """Each word's score in the sentiment lexicon (batch, words); 0 if it has none."""
        scores = self.polarity[batch.pieces.clamp(min=0)]
        return (word_pooling(batch.owners) @ scores[..., None])[..., 0]
