"""The training loop that every network shares."""

import logging
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

T = TypeVar("T")
log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 180
_SORTING_POOL = 50
_SEED_STRIDE = 1_000_003
_AVERAGED_STEPS = 100


def length_batches(
    rows: Sequence[T], length: Callable[[T], int], size: int, rng: random.Random
) -> list[list[T]]:
    """Shuffled batches of rows of similar length, so that little time goes on padding."""
    shuffled = rng.sample(list(rows), len(rows))
    batches = []
    for start in range(0, len(shuffled), size * _SORTING_POOL):
        pool = sorted(shuffled[start : start + size * _SORTING_POOL], key=length)
        batches += [pool[i : i + size] for i in range(0, len(pool), size)]
    rng.shuffle(batches)
    return batches


def pad(rows: Sequence[Sequence[int]], value: int) -> Tensor:
    """Rows of integers as one tensor of shape (rows, longest)."""
    width = max(map(len, rows))
    return torch.tensor([[*row, *[value] * (width - len(row))] for row in rows])


def fit(
    network: nn.Module,
    batches: Sequence[T],
    loss_of: Callable[[T], Tensor],
    rates: dict[str, float],
    checkpoint: Path,
    *,
    final_rate: float = 0.0,
    l2: float | None = None,
    seed: int = 0,
    average: nn.Module | None = None,
    stop_after: Callable[[int], bool] = lambda step: False,
) -> None:
    """Take one AdamW step per batch, going on from `checkpoint` if it exists.

    `rates` maps prefixes of parameter names to peak learning rates; the longest match counts.
    The rate warms up, then falls in a line to `final_rate` times its peak. With `l2`, the
    steps are plain Adam's instead: that weight decay, a constant rate and no clipping.
    `average`, a copy of the network, is kept at a moving average of its weights.
    `stop_after` is given the number of each finished step, and ends training by returning True.
    """
    optimiser = _optimiser(network, rates, l2)
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, "cpu", weights_only=True)
        network.load_state_dict(state["network"])
        if average is not None:
            average.load_state_dict(state["average"])
        done = state["step"]
        if done < len(batches):
            optimiser.load_state_dict(state["optimiser"])

    warm_up = max(1, min(100, len(batches) // 15))
    saved_at = time.monotonic()
    losses = []
    network.train()
    for step, batch in enumerate(batches[done:], done + 1):
        torch.manual_seed(seed * _SEED_STRIDE + step)  # dropout repeats exactly after a resume
        scale = min(step / warm_up, 1 - (1 - final_rate) * (step - 1) / len(batches))
        loss = loss_of(batch)
        loss.backward()
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * (scale if l2 is None else 1)
            if l2 is None:
                nn.utils.clip_grad_norm_(group["params"], 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if average is not None:
            _move_towards(average, network, 1 / min(step, _AVERAGED_STEPS))
        losses.append(loss.item())
        if stop_after(step):
            break
        if step == len(batches) or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            _save(checkpoint, step, network=network, optimiser=optimiser, average=average)
            log.info("step %d of %d, loss %.4f", step, len(batches), sum(losses) / len(losses))
            saved_at, losses = time.monotonic(), []
    network.eval()


def _save(checkpoint: Path, step: int, **parts: nn.Module | torch.optim.Optimizer | None) -> None:
    state = {name: part.state_dict() for name, part in parts.items() if part is not None}
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    torch.save({**state, "step": step}, checkpoint.with_suffix(".part"))
    checkpoint.with_suffix(".part").replace(checkpoint)


def _move_towards(average: nn.Module, network: nn.Module, share: float) -> None:
    """PyTorch's `AveragedModel` would also copy the fixed word vectors at every step."""
    with torch.no_grad():
        for kept, latest in zip(average.parameters(), network.parameters(), strict=True):
            kept.lerp_(latest, share)


def _optimiser(
    network: nn.Module, rates: dict[str, float], l2: float | None
) -> torch.optim.Optimizer:
    members: dict[str, list[nn.Parameter]] = {prefix: [] for prefix in rates}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            members[max(filter(name.startswith, rates), key=len)].append(parameter)
    groups = [{"params": members[prefix], "peak": rate} for prefix, rate in rates.items()]
    if l2 is None:
        return torch.optim.AdamW(groups, fused=True)
    return torch.optim.Adam(groups, weight_decay=l2, fused=True)
