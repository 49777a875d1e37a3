"""Embedding tables in four bits, without which the bundled models would not fit in a wheel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK = 64
"""This many neighbours in a row share a scale."""
ZERO = 8
_LIMIT = 7


def to_codes(table: NDArray[np.float32]) -> tuple[NDArray[np.uint8], NDArray[np.float16]]:
    """Codes (rows, blocks, BLOCK) from 1 to 15, and scales (rows, blocks, 1)."""
    blocks = table.reshape(len(table), -1, np.gcd(BLOCK, table.shape[1]))
    scales = (np.abs(blocks).max(-1, keepdims=True).clip(1e-3) / _LIMIT).astype(np.float16)
    return ((blocks / scales).round() + ZERO).astype(np.uint8), scales


def from_codes(codes: NDArray[Any], scales: NDArray[Any]) -> NDArray[np.float32]:
    """The table that `to_codes` stored. Storing it again changes nothing."""
    table: NDArray[np.float32] = (codes.astype(np.float32) - ZERO) * scales.astype(np.float32)
    return table.reshape(len(codes), -1)
