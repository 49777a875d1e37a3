"""The bundled detectors: an encoder that reads tone, and SD-APRR's graph on top of it."""

from typing import NamedTuple

from torch import Tensor, nn
from transformers import PreTrainedModel

from deadpan.networks.encoder import word_pooling


class Tone(NamedTuple):
    """Logits: of sarcasm (batch), of each sentiment (batch, 3), and of each word's being in the
    cue and in the situation (batch, words, 2)."""

    logit: Tensor
    sentiment: Tensor
    spans: Tensor


class ToneNetwork(nn.Module):
    """An encoder, and linear heads on its words and on their mean."""

    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        hidden = encoder.config.hidden_size
        self.encoder = encoder
        self.classifier = nn.Linear(hidden, 1)
        self.sentiment = nn.Linear(hidden, 3)
        self.spans = nn.Linear(hidden, 2)

    def forward(self, pieces: Tensor, owners: Tensor) -> Tone:
        """Both inputs are (batch, pieces), padded with -1."""
        pooling = word_pooling(owners)
        found = self.encoder(pieces.clamp(min=0), attention_mask=pieces >= 0)
        words = pooling @ found.last_hidden_state
        mean = words.sum(1) / pooling.sum((1, 2))[:, None]
        return Tone(self.classifier(mean)[:, 0], self.sentiment(mean), self.spans(words))
