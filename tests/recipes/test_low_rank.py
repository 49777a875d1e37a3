import copy

import pytest
import torch
from transformers import RobertaConfig, RobertaModel

from recipes.detector.low_rank import GAIN, Adapted, adapt


@pytest.fixture
def encoders():
    """A tiny encoder with adapters, and a plain one that has them merged into its matrices."""
    torch.manual_seed(0)
    config = RobertaConfig(
        vocab_size=50,
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=128,
        initializer_range=0.15,
    )
    plain = RobertaModel(config, add_pooling_layer=False).eval()
    adapted = copy.deepcopy(plain)
    adapt(adapted.encoder.layer[:1], 0)
    adapt(adapted.encoder.layer[1:], 4)
    for name, layer in adapted.named_modules():
        if isinstance(layer, Adapted) and layer.rank:
            torch.nn.init.normal_(layer.up, std=0.2)
            plain.get_submodule(name).weight.data += GAIN * layer.up.data @ layer.down.data
    with torch.compiler.set_stance("force_eager"):
        yield adapted, plain


def states(encoder):
    pieces = torch.randint(3, 50, (3, 9), generator=torch.Generator().manual_seed(1))
    real = torch.arange(9) < torch.tensor([[9], [4], [6]])
    return encoder(pieces, attention_mask=real).last_hidden_state[real]


def error(found, wanted):
    return ((found - wanted).norm() / wanted.norm()).item()


def test_adapted_layers_give_the_states_of_merged_ones(encoders):
    adapted, plain = encoders
    assert error(states(adapted), states(plain)) < 0.06


def test_gradients_through_int8_are_close_to_the_exact_ones(encoders):
    for encoder in encoders:
        states(encoder)[:, 0].sum().backward()
    adapted, plain = (encoder.encoder.layer[1].attention.self.value for encoder in encoders)
    assert error(adapted.up.grad, GAIN * plain.weight.grad @ adapted.down.T) < 0.08


def test_only_adapters_and_norms_of_the_upper_layers_train(encoders):
    trained = [name for name, part in encoders[0].encoder.named_parameters() if part.requires_grad]
    assert {name.split(".")[1] for name in trained} == {"1"}
    assert all(name.endswith((".up", ".down")) or "LayerNorm" in name for name in trained)
