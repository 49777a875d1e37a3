"""SD-APRR's masked graph layer: equations 2 and 3 of the paper."""

import torch
from torch import Tensor, nn


def adjacency(heads: Tensor, real: Tensor) -> Tensor:
    """The undirected dependency graph with self-loops, (batch, words, words).

    `heads` (batch, words) gives each word's head, and `real` is False on padding.
    """
    arcs = nn.functional.one_hot(heads.clamp(min=0), heads.shape[1]).bool()
    linked = arcs | arcs.mT | torch.eye(heads.shape[1], dtype=torch.bool, device=heads.device)
    return (linked & real[:, None, :] & real[:, :, None]).float()


class MaskedGraphLayer(nn.Module):
    """With g = m·h from the layer before, and s the sum of g over a word's neighbours:

        m' = sigmoid(w · [W_m g; W_f s] + b)      (3)
        h' = ReLU(W_n m' [h; s])                  (2)

    The paper's equation 3 gives a vector where a number is needed; `w` is the reduction added.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.own = nn.Linear(width, width, bias=False)
        self.neighbours = nn.Linear(width, width, bias=False)
        self.gate = nn.Linear(2 * width, 1)
        self.update = nn.Linear(2 * width, width, bias=False)

    def forward(self, states: Tensor, mask: Tensor, graph: Tensor) -> tuple[Tensor, Tensor]:
        """New states (batch, words, width) and mask (batch, words, 1)."""
        kept = mask * states
        around = graph @ kept
        mask = self.gate(torch.cat([self.own(kept), self.neighbours(around)], -1)).sigmoid()
        return (mask * self.update(torch.cat([states, around], -1))).relu(), mask


def through_layers(layers: nn.ModuleList, states: Tensor, graph: Tensor) -> tuple[Tensor, Tensor]:
    """The states after masked layers with residual connections, and the last layer's mask."""
    mask = torch.ones_like(states[..., :1])
    for layer in layers:
        change, mask = layer(states, mask, graph)
        states = states + change
    return states, mask
