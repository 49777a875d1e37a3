"""DC-Net (Liu et al., 2022): the literal and the implied sentiment in channels of their own."""

import torch
from torch import Tensor, nn

from deadpan.networks.batch import Batch, Result, mean
from deadpan.networks.paper.bilstm import WIDTH, BiLstm
from deadpan.networks.paper.word_vectors import WordVectors


class Channel(nn.Module):
    """Reads some of a text's words, guesses their sentiment, and joins them to the whole."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.lstm = BiLstm(inputs)
        self.sentiment = nn.Linear(WIDTH, 1)
        self.joint = nn.Linear(2 * WIDTH, WIDTH)

    def forward(
        self, vectors: Tensor, chosen: Tensor, real: Tensor, whole: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Features (batch, WIDTH) and a logit of positive sentiment. No words chosen means all."""
        chosen = torch.where(chosen.any(1, keepdim=True), chosen, real)
        order = (~chosen).int().argsort(dim=1, stable=True)[:, : int(chosen.sum(1).max())]
        kept = chosen.take_along_dim(order, 1)
        part = mean(self.lstm(vectors.take_along_dim(order[..., None], 1), kept), kept)
        return self.joint(torch.cat([part, whole], -1)).relu(), self.sentiment(part)[:, 0]


class DcNet(nn.Module):
    """One channel learns the lexicon's verdict; the other, under sarcasm, its opposite."""

    def __init__(self, words: WordVectors) -> None:
        super().__init__()
        self.words = words
        self.dropout = nn.Dropout(0.5)
        self.lstm = BiLstm(words.width)
        self.literal = Channel(words.width)
        self.implied = Channel(words.width)
        self.classifier = nn.Linear(2 * WIDTH, 1)

    def forward(self, batch: Batch) -> Result:
        """One logit per passage, and in training the two channels' losses."""
        vectors, real = self.words(batch)
        whole = mean(self.lstm(self.dropout(vectors), real), real)
        fixed = self.dropout(vectors.detach())
        signs = self.words.polarities(batch).sign()
        literal, said = self.literal(fixed, signs != 0, real, whole)
        implied, meant = self.implied(fixed, (signs == 0) & real, real, whole)
        logit = self.classifier(self.dropout(torch.cat([literal, implied], -1)))[:, 0]
        if batch.labels is None:
            return Result(logit)
        positive = (signs.sum(1) >= 0).float()
        loss = nn.functional.binary_cross_entropy_with_logits
        return Result(
            logit, side_loss=loss(said, positive) + loss(meant, (positive - batch.labels).abs())
        )
