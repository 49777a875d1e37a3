"""Training the matcher on the fixed commonsense encoder.

A message must pick its situation out of the whole bank, which holds near neighbours with another
outcome, time or person. A second loss learns from the grades directly. Its negatives are the hard
ones: quips that an earlier matcher offered, and that were graded unfit.
"""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import (
    binary_cross_entropy_with_logits,
    cross_entropy,
    dropout,
    embedding_bag,
    normalize,
)

from deadpan.networks.encoder import load_encoder
from deadpan.replies.matcher import SHARPNESS
from deadpan.training.loop import pad
from recipes import ENCODER

WIDTH = 144  # of each half
EPOCHS = 4
BATCH = 512
GRADES_WEIGHT = 4.0
DROPOUT = 0.15
RATES = {
    "projection": 3e-3, "mix": 3e-3, "words": 4e-3, "own": 1.5e-3, "bias": 1.5e-2, "ease": 2e-2,
    "link": 2e-3, "turn": 2e-3,
}  # fmt: skip
WHOLE_WORDS = 9000  # the encoder's commonest words get a vector even if training never saw them
_FIRST_WORD = 1996
_NO_TARGET = -100  # which `cross_entropy` ignores


class Text(NamedTuple):
    """A text as the commonsense encoder gives it."""

    embedding: NDArray[np.float32]
    pieces: list[int]


class Example(NamedTuple):
    """A message, the numbers of the situations that suit it, and whether graded ones were fit."""

    text: Text
    right: list[int]
    graded: list[tuple[int, bool]]


class MatcherNetwork(nn.Module):
    """Starts from the main directions of the embeddings, and of MiniLM's own word vectors."""

    def __init__(self, situations: Sequence[Text], messages: Sequence[Text]) -> None:
        super().__init__()
        texts = [*situations, *messages]
        table = load_encoder(ENCODER).get_input_embeddings().weight.detach()
        seen = torch.tensor([piece for text in texts for piece in set(text.pieces)])
        counts = seen.bincount(minlength=len(table))
        known = counts > 0
        known[_FIRST_WORD : _FIRST_WORD + WHOLE_WORDS] = True
        self.rows = known.cumsum(0) * known
        words = table[known] - table[counts > 0].mean(0)
        rarity = (len(texts) / (counts[known] + 3)).log() / 6
        words = normalize(words @ _directions(words), dim=-1) * rarity[:, None]
        self.words = nn.Parameter(torch.cat([torch.zeros(1, WIDTH), words]))
        self.mix = nn.Parameter(torch.eye(WIDTH))
        embeddings = torch.tensor(np.stack([text.embedding for text in texts]))
        self.centre = embeddings.mean(0)
        self.projection = nn.Parameter(_directions(embeddings - self.centre))
        self.bank = self.tensors(situations)
        self.turn = nn.Parameter(torch.eye(2 * WIDTH))  # a situation is not worded like a message
        self.own = nn.Parameter(torch.zeros(len(situations), 2 * WIDTH))
        self.bias = nn.Parameter(torch.zeros(len(situations)))
        self.ease = nn.Parameter(torch.zeros(len(situations)))  # how readily its quips are fit
        self.link = nn.Parameter(torch.tensor([10.0, 0.55]))  # from a cosine to the odds of fit

    def tensors(self, texts: Sequence[Text]) -> tuple[Tensor, Tensor]:
        """The centred embeddings, and the padded rows of the pieces."""
        embeddings = torch.tensor(np.stack([text.embedding for text in texts]))
        return embeddings - self.centre, self.rows[pad([text.pieces for text in texts], 0)]

    def forward(self, embeddings: Tensor, rows: Tensor) -> Tensor:
        """Unit vectors, as `Matcher.matches` makes them."""
        bag = embedding_bag(rows, self.words, mode="sum", padding_idx=0) @ self.mix
        return normalize(torch.cat([embeddings @ self.projection, normalize(bag)], 1))

    def situations(self) -> Tensor:
        """Each situation's vector, moved towards the messages that report it."""
        return normalize(self(*self.bank) @ self.turn + self.own)

    @torch.no_grad()
    def arrays(self) -> dict[str, NDArray[Any]]:
        """What `Matcher` is made from."""
        words = self.words @ self.mix
        return {
            "centre": self.centre.numpy(),
            "projection": self.projection.detach().numpy(),
            "rows": self.rows.numpy().astype(np.uint16),
            "words": _directions_in_bytes(words),
            "weights": words.norm(dim=1).numpy(),
            "situations": _directions_in_bytes(self.situations()),
            "bias": self.bias.detach().numpy(),
            "ease": self.ease.detach().numpy(),
        }


def train(situations: Sequence[Text], examples: Sequence[Example]) -> dict[str, NDArray[Any]]:
    """The arrays of a matcher."""
    rng = random.Random(0)
    torch.manual_seed(0)
    network = MatcherNetwork(situations, [example.text for example in examples])
    groups = [{"params": [each], "lr": RATES[name]} for name, each in network.named_parameters()]
    optimiser = torch.optim.Adam(groups, fused=True)
    steps = EPOCHS * -(-len(examples) // BATCH)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.1, steps)
    for _ in range(EPOCHS):
        shuffled = rng.sample(examples, len(examples))
        for start in range(0, len(shuffled), BATCH):
            _loss(network, shuffled[start : start + BATCH], rng).backward()
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    return network.arrays()


def _loss(network: MatcherNetwork, batch: Sequence[Example], rng: random.Random) -> Tensor:
    embeddings, rows = network.tensors([example.text for example in batch])
    vectors = network(dropout(embeddings, DROPOUT), rows * (torch.rand(rows.shape) >= DROPOUT))
    cosines = vectors @ network.situations().T
    logits = SHARPNESS * cosines + network.bias

    # One right situation is the target, and the other right ones are left out of the contest.
    targets = [rng.choice(example.right or [_NO_TARGET]) for example in batch]
    others = torch.zeros_like(logits, dtype=torch.bool)
    for row, example, target in zip(others, batch, targets, strict=True):
        row[[number for number in example.right if number != target]] = True
    picking = cross_entropy(logits.masked_fill(others, -1e4), torch.tensor(targets))

    graded = [(row, *pair) for row, example in enumerate(batch) for pair in example.graded]
    if not graded:
        return picking
    rows, numbers, fit = map(torch.tensor, zip(*graded, strict=True))
    slope, middle = network.link
    odds = slope * (cosines[rows, numbers] - middle) + network.ease[numbers]
    return picking + GRADES_WEIGHT * binary_cross_entropy_with_logits(odds, fit.float())


def _directions(vectors: Tensor) -> Tensor:
    return torch.linalg.svd(vectors, full_matrices=False).Vh[:WIDTH].T.contiguous()


def _directions_in_bytes(vectors: Tensor) -> NDArray[np.int8]:
    """Five bits a number, which leaves the cosines as they were and compresses well."""
    scaled = 15 * vectors / vectors.abs().amax(1, keepdim=True).clamp(min=1e-9)
    return scaled.round().to(torch.int8).numpy()
