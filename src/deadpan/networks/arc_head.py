"""A small dependency parser on an encoder's lower layers, so that users need no spaCy."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from deadpan.networks.batch import PADDING

READS_LAYERS = (1, 3)
MOST_WORDS = 128
FARTHEST = 24
"""Distances beyond this many words share one bias."""


def lower_states(layers: Sequence[Tensor]) -> Tensor:
    """What the arc head reads of an encoder's hidden states, side by side."""
    return torch.cat([layers[index] for index in READS_LAYERS], -1).detach()


def arc_loss(arcs: Tensor, heads: Tensor) -> Tensor:
    """Cross-entropy of the arc head's scores against padded heads (batch, words)."""
    return nn.functional.cross_entropy(arcs.mT, heads, ignore_index=PADDING)


class ArcHead(nn.Module):
    """A width-3 convolution, two transformer layers, then a dot product plus a distance bias."""

    def __init__(self, hidden: int, width: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(hidden * len(READS_LAYERS), width)
        self.convolution = nn.Linear(3 * width, width)
        config = BertConfig(
            vocab_size=1,
            hidden_size=width,
            num_hidden_layers=2,
            num_attention_heads=4,
            intermediate_size=2 * width,
            max_position_embeddings=MOST_WORDS,
            type_vocab_size=1,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        self.context = BertModel(config, add_pooling_layer=False)
        self.dependent = nn.Linear(width, width)
        self.head = nn.Linear(width, width)
        self.distance = nn.Parameter(-0.8 * torch.arange(-FARTHEST, FARTHEST + 1).abs().log1p())

    def forward(self, features: Tensor, real: Tensor) -> Tensor:
        """Scores (batch, dependent, head) from word features (batch, words, 2 × hidden).

        A root is its own head. The features are detached: arcs must not train the encoder,
        which costs accuracy on sarcasm.
        """
        words = self.narrow(features.detach()) * real[..., None]
        padded = nn.functional.pad(words, (0, 0, 1, 1))
        local = self.convolution(torch.cat([padded[:, :-2], words, padded[:, 2:]], -1)).relu()
        states = self.context(inputs_embeds=words + local, attention_mask=real).last_hidden_state
        position = torch.arange(words.shape[1], device=words.device)
        offset = (position - position[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST
        scores: Tensor = self.dependent(states) @ self.head(states).mT / states.shape[-1] ** 0.5
        return (scores + self.distance[offset]).masked_fill(~real[:, None, :], -1e4)
