"""What every trainable detector reads and returns, so that one loop and one reader serve all."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from deadpan.text.pieces import Pieces

PADDING = -1
MOST_PIECES = 512


class Sample(NamedTuple):
    """One passage: its pieces, the word that owns each, the words' heads, and side knowledge.

    A tone network takes the added clause apart: a piece for each of its words, and their heads.
    """

    pieces: Sequence[int]
    owners: Sequence[int]
    heads: Sequence[int] = ()
    knowledge: Sequence[int] = ()
    clause: Sequence[int] = ()
    clause_heads: Sequence[int] = ()


class Batch(NamedTuple):
    """`Sample`'s fields as (batch, longest), padded with -1. `labels` (batch) is for training."""

    pieces: Tensor
    owners: Tensor
    heads: Tensor
    knowledge: Tensor
    clause: Tensor
    clause_heads: Tensor
    labels: Tensor | None = None


class Result(NamedTuple):
    """`logit` is (batch); `shares` of it and `masks` are (batch, words), where a design has them.

    `side_loss` is what a design adds to the cross-entropy when the batch has labels.
    A tone network also gives the logits of `sentiment` (batch, 3) and `spans` (batch, words, 2, 3).
    """

    logit: Tensor
    shares: Tensor | None = None
    masks: Tensor | None = None
    side_loss: Tensor | float = 0.0
    sentiment: Tensor | None = None
    spans: Tensor | None = None


def encode(
    pieces: Pieces, forms: Sequence[str], heads: Sequence[int] = (), knowledge: Sequence[str] = ()
) -> Sample:
    """A passage's sample. If an encoder could not hold it, each word keeps one piece."""
    ids, owners = pieces.encode(forms)
    if len(ids) > MOST_PIECES:
        kept = [i for i, owner in enumerate(owners) if i == 0 or owner != owners[i - 1]]
        ids, owners = [ids[i] for i in kept], [owners[i] for i in kept]
    return Sample(ids, owners, heads, pieces.encode(knowledge)[0])


def collate(samples: Sequence[Sample], device: torch.device | str = "cpu") -> Batch:
    """The samples as padded tensors."""

    def padded(rows: Sequence[Sequence[int]]) -> Tensor:
        width = max(map(len, rows))
        filled = [[*row, *[PADDING] * (width - len(row))] for row in rows]
        return torch.tensor(filled, dtype=torch.long, device=device)

    return Batch(*map(padded, zip(*samples, strict=True)))


def mean(states: Tensor, real: Tensor) -> Tensor:
    """The mean (batch, width) of states (batch, words, width) over the `real` words."""
    return (states * real[..., None]).sum(1) / real.sum(1, keepdim=True)


def mean_readout(scores: Tensor, real: Tensor, masks: Tensor | None = None) -> Result:
    """Equations 4 and 5, from the classifier's score (batch, words, 1) for each word."""
    shares = scores[..., 0] * real / real.sum(1, keepdim=True)
    return Result(shares.sum(1), shares, masks)
