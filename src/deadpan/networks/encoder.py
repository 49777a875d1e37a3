"""Loading a pretrained text encoder, and pooling its pieces into words."""

import torch
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

from deadpan.text.pieces import Pieces


def load_encoder(name: str, dropout: float = 0.1) -> PreTrainedModel:
    """A BERT-shaped encoder by hub name or folder. Attention dropout is off: it is slow on CPUs."""
    encoder: PreTrainedModel = AutoModel.from_pretrained(
        name, add_pooling_layer=False, attention_probs_dropout_prob=0.0, hidden_dropout_prob=dropout
    )
    return encoder


def load_pieces(name: str) -> Pieces:
    """The tokenizer of an encoder, by hub name or folder."""
    return Pieces(
        Tokenizer.from_str(AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str())
    )


def word_pooling(owners: Tensor) -> Tensor:
    """(batch, words, pieces) weights that average each word's pieces, from (batch, pieces)."""
    words = torch.arange(int(owners.max()) + 1, device=owners.device)
    member = (owners[:, None, :] == words[None, :, None]).float()
    return member / member.sum(-1, keepdim=True).clamp(min=1)
