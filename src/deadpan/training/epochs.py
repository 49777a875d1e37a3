"""Epochs of `fit` on labelled texts, stopped early on dev data and resumable throughout."""

import copy
import json
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from rich.console import Console
from rich.progress import Progress
from torch import Tensor, nn

from deadpan.evaluation.metrics import values
from deadpan.networks.batch import Result, Sample, collate
from deadpan.tables.destination import replacing
from deadpan.training.loop import fit, length_batches

_PREDICTED_AT_ONCE = 32


class Item(NamedTuple):
    """A text as one passage or more. Like `Detector`, training goes by the most sarcastic."""

    samples: list[Sample]
    label: int

    def length(self) -> int:
        """The pieces in its longest passage."""
        return max(len(sample.pieces) for sample in self.samples)


class Schedule(NamedTuple):
    """`rates` and `l2` are `fit`'s. `class_weights` and `averaging` are those of `Remedies`.

    With `may_keep_start`, the untouched network is epoch 0.
    """

    rates: dict[str, float]
    epochs: int
    patience: int
    batch_size: int = 32
    l2: float | None = None
    may_keep_start: bool = False
    class_weights: bool = False
    averaging: bool = False


class Epoch(NamedTuple):
    """How a network did on dev data after some epochs."""

    epoch: int
    macro_f1: float
    loss: float


def best_of(history: Sequence[Epoch]) -> Epoch:
    """The epoch with the highest macro-F1; of several, the one with the lowest loss."""
    return max(history, key=lambda epoch: (epoch.macro_f1, -epoch.loss))


def train_epochs(
    network: nn.Module,
    train: Sequence[Item],
    dev: Sequence[Item],
    schedule: Schedule,
    seed: int,
    work: Path,
    report: Callable[[str], None],
    watch: Callable[[nn.Module, int, bool], None] | None = None,
) -> list[Epoch]:
    """Train, and leave `network` as it was after its best epoch. `work` holds checkpoints.

    After each step, `watch` is given the network that dev data would judge, the step's number,
    and whether it ends an epoch. It has no say in training.
    """
    rng = random.Random(seed)
    epochs = [
        length_batches(train, Item.length, schedule.batch_size, rng) for _ in range(schedule.epochs)
    ]
    steps = len(epochs[0])
    average = copy.deepcopy(network) if schedule.averaging else None
    judged = network if average is None else average
    sarcastic = sum(item.label for item in train)
    weight = (len(train) - sarcastic) / sarcastic if schedule.class_weights else 1.0
    stopper = _Stopper(judged, dev, schedule, work, report)
    if schedule.may_keep_start:
        stopper.judge(0)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("This epoch", total=steps)

        def stop_after(step: int) -> bool:
            progress.update(bar, completed=step % steps)
            ends_epoch = step % steps == 0
            if watch:
                watch(judged, step, ends_epoch)
                network.train()
            if ends_epoch:
                stopper.judge(step // steps)
            return ends_epoch and stopper.finished()

        if not stopper.finished():
            # Weight decay drives idle weights towards numbers that processors handle slowly.
            torch.set_flush_denormal(True)
            try:
                fit(
                    network,
                    [batch for epoch in epochs for batch in epoch],
                    lambda batch: _loss(network, batch, weight),
                    schedule.rates,
                    work / "checkpoint.pt",
                    l2=schedule.l2,
                    seed=seed,
                    average=average,
                    stop_after=stop_after,
                )
            finally:
                torch.set_flush_denormal(False)
    best = work / f"epoch-{best_of(stopper.history).epoch}.pt"
    network.load_state_dict(torch.load(best, "cpu", weights_only=True))
    network.eval()
    return stopper.history


def results(network: nn.Module, samples: Sequence[Sample]) -> Iterator[tuple[list[int], Result]]:
    """Results without dropout, in batches by length, each with its samples' indices."""
    order = sorted(range(len(samples)), key=lambda index: len(samples[index].pieces))
    network.eval()
    for start in range(0, len(order), _PREDICTED_AT_ONCE):
        chosen = order[start : start + _PREDICTED_AT_ONCE]
        with torch.no_grad():
            result = network(collate([samples[index] for index in chosen], _device(network)))
        yield chosen, result


def logits(network: nn.Module, items: Sequence[Item]) -> Tensor:
    """One logit per text, on the CPU."""
    samples = [sample for item in items for sample in item.samples]
    found = torch.empty(len(samples))
    for chosen, result in results(network, samples):
        found[chosen] = result.logit.cpu()
    return _highest(found, items)


class _Stopper:
    """Scores each epoch once, keeps the best one's weights, and knows when patience has run out."""

    def __init__(
        self,
        network: nn.Module,
        dev: Sequence[Item],
        schedule: Schedule,
        work: Path,
        report: Callable[[str], None],
    ) -> None:
        self._network, self._dev, self._schedule = network, dev, schedule
        self._work, self._report = work, report
        self._log = work / "history.json"
        self.history: list[Epoch] = []
        work.mkdir(parents=True, exist_ok=True)
        if self._log.exists():
            self.history = [Epoch(*row) for row in json.loads(self._log.read_bytes())]
        if self.history or (work / "checkpoint.pt").exists():
            report("Resuming the unfinished run.")

    def finished(self) -> bool:
        if not self.history:
            return False
        last = self.history[-1].epoch
        waited = last - best_of(self.history).epoch
        return last == self._schedule.epochs or waited >= self._schedule.patience

    def judge(self, number: int) -> None:
        if any(epoch.epoch == number for epoch in self.history):
            return  # repeated since the last checkpoint
        labels = [item.label for item in self._dev]
        found = logits(self._network, self._dev)
        self._network.train()
        loss = nn.functional.binary_cross_entropy_with_logits(found, torch.tensor(labels).float())
        score = values(labels, found.sigmoid().tolist(), 0.5)["macro_f1"]
        self.history.append(Epoch(number, round(score, 4), round(float(loss), 4)))
        best = self._work / f"epoch-{best_of(self.history).epoch}.pt"
        if best_of(self.history).epoch == number:
            torch.save(self._network.state_dict(), best)
        with replacing(self._log) as draft:
            draft.write_text(json.dumps(self.history))
        for beaten in set(self._work.glob("epoch-*.pt")) - {best}:
            beaten.unlink()
        self._report(f"Epoch {number}: dev macro-F1 {score:.3f}, loss {loss:.3f}")


def _loss(network: nn.Module, items: Sequence[Item], sarcastic_weight: float) -> Tensor:
    device = _device(network)
    samples = [sample for item in items for sample in item.samples]
    labels = torch.tensor([float(item.label) for item in items], device=device)
    counts = torch.tensor([len(item.samples) for item in items], device=device)
    result = network(collate(samples, device)._replace(labels=labels.repeat_interleave(counts)))
    loss = nn.functional.binary_cross_entropy_with_logits(
        _highest(result.logit, items), labels, pos_weight=labels.new_tensor(sarcastic_weight)
    )
    total: Tensor = loss + result.side_loss
    return total


def _highest(of_passages: Tensor, items: Sequence[Item]) -> Tensor:
    return torch.stack([own.max() for own in of_passages.split([len(i.samples) for i in items])])


def _device(network: nn.Module) -> torch.device:
    return next(network.parameters()).device
