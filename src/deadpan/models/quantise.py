"""How a network's weights are stored in ONNX. Export and the building of a kit both follow it.

Every step is one correctly rounded operation on 32-bit floats, so every machine gets the same bits.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Weights = Callable[[str], Array]
"""A network's parameters, by name."""

WEIGHT_LIMIT = 63  # seven bits ("reduce_range"), or sums overflow on processors without VNNI


def matrix_in_int8(matrix: Array) -> tuple[Array, Array]:
    """Codes (in, out) and a scale for each output, from an (out, in) matrix."""
    scales = np.abs(matrix).max(1).clip(1e-8) / WEIGHT_LIMIT
    return (matrix.T / scales).round().astype(np.int8), scales


def table_in_int8(table: Array) -> tuple[Array, Array]:
    """Codes (rows, width) and scales (rows, 1) of an embedding table."""
    scales = np.abs(table).max(1, keepdims=True).clip(1e-8) / 127
    return (table / scales).round().astype(np.int8), scales


def joined(weights: Weights, attention: str, part: str) -> Array:
    """The `weight` or `bias` of an attention's query, key and value, as that of one layer."""
    return np.concatenate([weights(f"{attention}.{p}.{part}") for p in ("query", "key", "value")])


def positions(weights: Weights, embeddings: str, model_type: str, padding: int) -> Array:
    """What is added to the piece at each place, (1, places, width). `padding` is a piece's id."""
    first = padding + 1 if model_type == "roberta" else 0
    table = weights(f"{embeddings}.position_embeddings.weight")[first:]
    added: Array = table + weights(f"{embeddings}.token_type_embeddings.weight")[0]
    return added[None]
