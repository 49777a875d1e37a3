"""Low-rank adapters (Hu et al., 2022) on an encoder whose own weights stay fixed, in int8.

Gradients also pass back through the int8 weights, which makes a step on a CPU much cheaper than in
floats. The layers are compiled, so training needs a C++ compiler.
"""

from functools import cache, partial

import torch
from torch import Tensor, nn

from deadpan.models.quantise import WEIGHT_LIMIT

RANK = 16
GAIN = 2.0
_TOP_CODE, _ZERO = 127, 128

torch._dynamo.config.recompile_limit = 32  # for each mix of adapters, gradients and sizes


def _codes(rows: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """A matrix in whole numbers up to `limit`, and a scale (rows, 1)."""
    scales = rows.abs().amax(1, keepdim=True).clamp(min=1e-20) / limit
    return (rows * (1 / scales)).round(), scales


@cache
def _packed(codes: Tensor, backwards: bool) -> tuple[Tensor, Tensor, Tensor]:
    """A matrix as oneDNN wants it, with scales of one and zero points of zero."""
    matrix = codes.T.contiguous() if backwards else codes
    ones, zeros = torch.ones(len(matrix)), torch.zeros(len(matrix), dtype=torch.int64)
    return torch.ops.onednn.qlinear_prepack(matrix, None), ones, zeros


@torch.library.custom_op("recipes::product", mutates_args=())
def _product(rows: Tensor, codes: Tensor, backwards: bool) -> Tensor:
    """`torch._int_mm` would do, but is 60 times slower on a processor without AVX-512 VNNI."""
    return torch.ops.onednn.qlinear_pointwise(
        rows, 1.0, _ZERO, *_packed(codes, backwards), None, 1.0, 0, torch.float32, "none", [], ""
    )


@_product.register_fake
def _product_shape(rows: Tensor, codes: Tensor, backwards: bool) -> Tensor:
    return rows.new_empty(rows.shape[0], codes.shape[backwards], dtype=torch.float32)


def _times(rows: Tensor, codes: Tensor, backwards: bool) -> Tensor:
    own, scales = _codes(rows, _TOP_CODE)
    return _product((own + _ZERO).to(torch.uint8), codes, backwards) * scales


class _Int8Product(torch.autograd.Function):
    """rows @ (codes * scales).T, with no gradient for the weights."""

    @staticmethod
    def forward(context, rows: Tensor, codes: Tensor, scales: Tensor) -> Tensor:  # noqa: ANN001
        context.save_for_backward(codes, scales)
        return _times(rows, codes, False) * scales.T

    @staticmethod
    def backward(context, gradient: Tensor) -> tuple[Tensor, None, None]:  # noqa: ANN001
        codes, scales = context.saved_tensors
        return _times(gradient * scales.T, codes, True), None, None


class Adapted(nn.Module):
    """A fixed linear layer. With a rank, `GAIN * up @ down` is added to its matrix."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        codes, scales = _codes(layer.weight.data, WEIGHT_LIMIT)
        codes = codes.to(torch.int8)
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
