"""A tiny RoBERTa, and a kit that adapts it, in place of those of `large`."""

from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from transformers import RobertaConfig, RobertaModel

from deadpan.models.folder import BUNDLED, TOKENIZER, ModelFolder
from deadpan.networks.tone import ClauseGraph, ToneNetwork
from deadpan.text.pieces import Pieces
from deadpan.training.export_kit import export_adapted

SOURCE = {"repository": "tests/tiny-roberta", "revision": "5" * 40, "file": "model.safetensors"}
_WIDTH, _RANK = 16, 2


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """The `kit`, the encoder's `file`, and the `network`, `adapters` and `pieces` exported."""
    folder = tmp_path_factory.mktemp("tiny")
    pieces = Pieces(Tokenizer.from_file(str(BUNDLED / "default" / TOKENIZER)))
    torch.manual_seed(0)
    config = RobertaConfig(
        vocab_size=pieces.tokenizer.get_vocab_size(),
        hidden_size=_WIDTH,
        intermediate_size=2 * _WIDTH,
        num_hidden_layers=3,
        num_attention_heads=2,
        max_position_embeddings=514,
        initializer_range=0.2,
    )
    encoder = RobertaModel(config, add_pooling_layer=False)
    file = folder / SOURCE["file"]
    save_file({f"roberta.{name}": value for name, value in encoder.state_dict().items()}, file)
    network = ToneNetwork(encoder, ClauseGraph(_WIDTH, 16)).eval().requires_grad_(False)
    top, adapters = "encoder.encoder.layer.2", {}
    for name, layer in network.get_submodule(top).named_modules(prefix=top):
        if isinstance(layer, torch.nn.Linear):
            up, down = torch.randn(layer.out_features, _RANK), torch.randn(_RANK, layer.in_features)
            adapters[name] = 0.02 * up, 5 * down
        elif isinstance(layer, torch.nn.LayerNorm):
            layer.weight += torch.rand(_WIDTH)
    export_adapted(network, adapters, pieces, file, SOURCE, folder / "kit", {})
    kit = ModelFolder.open(folder / "kit", "kit", {})
    return SimpleNamespace(kit=kit, file=file, network=network, adapters=adapters, pieces=pieces)
