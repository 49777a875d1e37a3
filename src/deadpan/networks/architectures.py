"""The architectures by name, what each needs, and their weights as safetensors."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import safetensors.torch
from torch import nn
from transformers import AutoConfig, AutoModel

from deadpan.errors import DeadpanError
from deadpan.networks.contextual import ContextualSdAprr
from deadpan.networks.paper.adgcn import Adgcn
from deadpan.networks.paper.bilstm import BiLstmBaseline
from deadpan.networks.paper.dc_net import DcNet
from deadpan.networks.paper.miarn import Miarn
from deadpan.networks.paper.nbow import Nbow
from deadpan.networks.paper.sardeck import Sardeck
from deadpan.networks.paper.saws import Saws
from deadpan.networks.paper.sd_aprr import SdAprr
from deadpan.networks.paper.sd_aprr_bert import SdAprrBert
from deadpan.networks.paper.siarn import Siarn
from deadpan.networks.paper.word_vectors import WordTables, WordVectors

WEIGHTS = "model.safetensors"
READS_WHOLE = 200
"""The paper's architectures read a text of up to this many words whole, as the paper does."""


class Architecture(NamedTuple):
    """How to build a network from its first layer, and what it must be fed.

    Attributes:
        encoder: the pretrained encoder it starts from by default; None if it reads word vectors.
        switches: the keyword arguments that `build` takes.
        augmented: its text gains "then may EFFECT and I feel REACTION".
        parsed: it reads, or learns from, spaCy's heads.
        knowledge: how many xEffect phrases it reads beside the text.
        lexicon: the sentiment lexicon it reads.
        tunes_vectors: its authors let the word vectors learn.
    """

    build: Callable[..., nn.Module]
    encoder: str | None = None
    switches: tuple[str, ...] = ()
    augmented: bool = False
    parsed: bool = False
    knowledge: int = 0
    lexicon: str | None = None
    tunes_vectors: bool = False


_BERT, _MINILM = "google-bert/bert-base-uncased", "sentence-transformers/all-MiniLM-L6-v2"

ARCHITECTURES = {
    "nbow": Architecture(Nbow),
    "bilstm": Architecture(BiLstmBaseline),
    "siarn": Architecture(Siarn),
    "miarn": Architecture(Miarn),
    "saws": Architecture(Saws, tunes_vectors=True),
    "adgcn": Architecture(Adgcn, parsed=True, lexicon="senticnet"),
    "dc-net": Architecture(DcNet, lexicon="vader", tunes_vectors=True),
    "sardeck": Architecture(Sardeck, _BERT, knowledge=5),
    "sd-aprr": Architecture(SdAprr, None, ("layers", "masking"), augmented=True, parsed=True),
    "sd-aprr-bert": Architecture(SdAprrBert, _BERT, augmented=True),
    "sd-aprr-contextual": Architecture(
        ContextualSdAprr, _MINILM, ("layers",), augmented=True, parsed=True
    ),
}


def architecture_named(name: str) -> Architecture:
    """One of `ARCHITECTURES`."""
    if name not in ARCHITECTURES:
        raise DeadpanError(
            f"There is no architecture '{name}'. Choose from: {', '.join(ARCHITECTURES)}."
        )
    return ARCHITECTURES[name]


def save_weights(network: nn.Module) -> bytes:
    """The network's weights, its fixed word tables among them."""
    tensors = dict(network.state_dict())
    if isinstance(words := getattr(network, "words", None), WordVectors):
        tensors |= {f"words.{name}": getattr(words, name) for name in WordTables._fields}
    return safetensors.torch.save({name: t.cpu().contiguous() for name, t in tensors.items()})


def load_network(manifest: Mapping[str, Any], weights: bytes) -> nn.Module:
    """The network that `save_weights` saved, ready to predict. Nothing is downloaded."""
    architecture = architecture_named(manifest["architecture"])
    tensors = safetensors.torch.load(weights)
    first: nn.Module
    if architecture.encoder:
        first = AutoModel.from_config(AutoConfig.for_model(**manifest["encoder"]))
    else:
        first = WordVectors(WordTables(*(tensors.pop(f"words.{n}") for n in WordTables._fields)))
    network = architecture.build(first, **manifest["switches"])
    network.load_state_dict(tensors)
    return network.eval()
