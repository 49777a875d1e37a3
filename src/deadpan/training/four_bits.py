"""Embedding tables in four bits, without which the bundled models would not fit in a wheel."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

ZERO = 8
_BLOCK = 64  # neighbours in a row that share a scale
_LIMIT = 7


def pack(table: NDArray[np.float32]) -> tuple[NDArray[np.uint8], NDArray[np.float16]]:
    """Bytes (rows, blocks, half a block) that hold two codes each, and scales (rows, blocks, 1)."""
    blocks = table.reshape(len(table), -1, np.gcd(_BLOCK, table.shape[1]))
    scales = (np.abs(blocks).max(-1, keepdims=True).clip(1e-3) / _LIMIT).astype(np.float16)
    high, low = np.split(((blocks / scales).round() + ZERO).astype(np.uint8), 2, -1)
    return high << 4 | low, scales


def unpack(packed: NDArray[Any], scales: NDArray[Any]) -> NDArray[np.float32]:
    """The table that `pack` stored. Packing it again loses nothing."""
    codes = np.concatenate([packed >> 4, packed & 15], -1).astype(np.float32)
    table: NDArray[np.float32] = (codes - ZERO) * scales.astype(np.float32)
    return table.reshape(len(packed), -1)


def round_and_freeze(embedding: nn.Module) -> None:
    """Round a table before training, so that the layers above it learn on what will be shipped."""
    table = embedding.get_parameter("weight").requires_grad_(False)
    table.copy_(torch.from_numpy(unpack(*pack(table.numpy()))))
