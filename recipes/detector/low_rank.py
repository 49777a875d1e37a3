"""Low-rank adapters (Hu et al., 2022) on an encoder whose own weights stay fixed, in int8.

Gradients also pass back through the int8 weights, which makes a step on a CPU much cheaper than in
floats. The layers are compiled, so training needs a C++ compiler.
"""

from functools import partial

import torch
from torch import Tensor, nn

RANK = 16
GAIN = 2.0
_TOP_CODE = 127

torch._dynamo.config.recompile_limit = 32  # for each mix of adapters, gradients and sizes


def _codes(rows: Tensor) -> tuple[Tensor, Tensor]:
    """A matrix in int8, and a scale (rows, 1)."""
    scales = rows.abs().amax(1, keepdim=True).clamp(min=1e-20) / _TOP_CODE
    return (rows * (1 / scales)).round().to(torch.int8), scales


class _Int8Product(torch.autograd.Function):
    """rows @ (codes * scales).T, with no gradient for the weights."""

    @staticmethod
    def forward(context, rows: Tensor, codes: Tensor, scales: Tensor) -> Tensor:  # noqa: ANN001
        context.save_for_backward(codes, scales)
        own, own_scales = _codes(rows)
        return torch._int_mm(own, codes.T) * own_scales * scales.T

    @staticmethod
    def backward(context, gradient: Tensor) -> tuple[Tensor, None, None]:  # noqa: ANN001
        codes, scales = context.saved_tensors
        own, own_scales = _codes(gradient * scales.T)
        return torch._int_mm(own, codes) * own_scales, None, None


class Adapted(nn.Module):
    """A fixed linear layer. With a rank, `GAIN * up @ down` is added to its matrix."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        codes, scales = _codes(layer.weight.data)
        for name, fixed in (("codes", codes), ("scales", scales), ("bias", layer.bias.data)):
            self.register_buffer(name, fixed, persistent=False)
        self.rank = rank
        if rank:
            spread = layer.in_features**-0.5
            self.down = nn.Parameter(torch.empty(rank, layer.in_features).uniform_(-spread, spread))
            self.up = nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, rows: Tensor) -> Tensor:
        """As `nn.Linear`, for (rows, width)."""
        found = _Int8Product.apply(rows, self.codes, self.scales) + self.bias
        return found + (GAIN * (rows @ self.down.T)) @ self.up.T if self.rank else found


def adapt(layers: nn.ModuleList, rank: int) -> None:
    """Put the layers' matrices in int8. With a rank, adapters and norms train; else nothing."""
    for layer in layers:
        for name, linear in list(layer.named_modules()):
            if isinstance(linear, nn.Linear):
                layer.set_submodule(name, Adapted(linear, rank))
        layer.requires_grad_(bool(rank))
        layer.forward = partial(_through_layer, layer)


def _through_layer(
    layer: nn.Module, states: Tensor, mask: Tensor | None, *_: object, **__: object
) -> Tensor:
    """A RoBERTa layer, in two parts that compile whole. Transformers' own code does not."""
    rows, own = states.flatten(0, 1), layer.attention.self
    by_head = (*states.shape[:2], own.num_attention_heads, -1)
    parts = (part.view(by_head).transpose(1, 2) for part in _before_attention(own, rows))
    mixed = nn.functional.scaled_dot_product_attention(*parts, mask).transpose(1, 2)
    return _after_attention(layer, rows, mixed.reshape(rows.shape)).view(states.shape)


@torch.compile(dynamic=True, fullgraph=True)
def _before_attention(attention: nn.Module, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    return attention.query(rows), attention.key(rows), attention.value(rows)


@torch.compile(dynamic=True, fullgraph=True)
def _after_attention(layer: nn.Module, rows: Tensor, mixed: Tensor) -> Tensor:
    rows = layer.attention.output.LayerNorm(rows + layer.attention.output.dense(mixed))
    wide = layer.intermediate.dense(rows)
    wide = wide * torch.sigmoid(wide * (1.5957691 + 0.0713548 * wide * wide))  # GELU to 0.0005
    return layer.output.LayerNorm(rows + layer.output.dense(wide))
