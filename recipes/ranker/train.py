"""Train the commonsense ranker and its tact heads: `python -m recipes.ranker.train [LAST_STAGE]`.

The first stage is ATOMIC alone. Each later one adds a round of labelled messages, chosen where the
stage before it was unsure or wrong, or model-written messages of the kinds that it missed.
The last refits the banks alone, on the fixed encoder, since tact crowds ATOMIC out of the others.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from deadpan.commonsense.relations import RELATIONS
from deadpan.networks.encoder import load_encoder, load_pieces
from deadpan.networks.ranker import SCALE, AnswerBank, RankerNetwork
from deadpan.tact.heads import HEADS
from deadpan.text.normalise import forms_of
from deadpan.training.export import export_ranker
from deadpan.training.four_bits import round_and_freeze
from deadpan.training.loop import fit, length_batches, pad
from recipes import ENCODER, RUNS, start_log
from recipes.ranker.bank import candidates, review
from recipes.ranker.rows import (
    TASKS,
    Answers,
    Targets,
    atomic_events,
    contrasts,
    everyday,
    full_bank,
    retell,
    retold,
    to_targets,
)
from recipes.tact.lessons import Lesson, lessons, retyped
from recipes.tact.messages import messages

WIDTH = 192
LONGEST = 56
CONSENSUS = {"xNeed": 1.5, "xEffect": 1.5}  # powers of the word overlap, chosen on dev
HEAD_WEIGHTS = {
    "safety": 6.0,
    "category": 1.5,
    "news": 4.0,
}  # a bank's loss is far larger


class Stage(NamedTuple):
    """`events` and `triples` are rows an epoch, and `written` names files of model-written
    messages. `rate` is the encoder's peak, and `left` the share of it that is left at the end.
    `tact` multiplies the heads' weights. Only a `share` of the messages is read, but those in the
    `stressed` files three times."""

    epochs: int
    events: int
    rate: float
    left: float
    triples: int = 0
    labelling_round: int = 0
    written: tuple[str, ...] = ()
    tact: float = 1.0
    share: float = 1.0
    stressed: tuple[str, ...] = ()


_WRITTEN = ("kinds", "crisis", "fragments", "hardship", "light")
_MENDED = (*_WRITTEN, "gripes", "undertones")
STAGES = {
    "events": Stage(2, 10**6, 1.5e-4, 0.4),
    "first": Stage(1, 4000, 1.5e-4, 0.3, 0, 1, _WRITTEN[:1]),
    "second": Stage(2, 11_000, 1.8e-4, 0.2, 2200, 2, _WRITTEN),
    "third": Stage(2, 5000, 1.2e-4, 0.0, 2000, 3, _MENDED, 2.5),
    "fourth": Stage(1, 9000, 6e-5, 0.0, 1500, 3, _MENDED, 2.5, 0.35, ("oblique", "mishaps")),
    "banks": Stage(3, 6000, 0.0, 0.0),
}
GROWS_BEFORE = "second"
"""From this stage on, the banks also hold the answers that real messages were labelled with."""

Row = tuple[list[int], Targets, Lesson]


def new_network() -> tuple[RankerNetwork, dict[str, AnswerBank]]:
    """The untrained ranker, and the answers that its banks gain later.

    Answers are embedded by the encoder, then cut to WIDTH by SVD.
    """
    pieces = load_pieces(ENCODER)
    encoder = load_encoder(ENCODER, dropout=0.0)
    round_and_freeze(encoder.get_input_embeddings())
    plain = RankerNetwork(encoder, {}, {}, torch.empty(0)).eval()

    @torch.no_grad()
    def embedded(phrases: list[str]) -> Tensor:
        ids = pad([pieces.encode(phrase.split())[0] for phrase in phrases], 0)
        return torch.cat([plain.embed(part[:, part.any(0)]) for part in ids.split(64)])

    vectors = {relation: embedded(list(full_bank(relation))) for relation in RELATIONS}
    sizes = {relation: len(candidates(relation)) for relation in RELATIONS}
    atomic = torch.cat([vectors[relation][:size] for relation, size in sizes.items()])
    projection = torch.linalg.svd(atomic, full_matrices=False).Vh[:WIDTH]
    banks, later = {}, {}
    for relation, size in sizes.items():
        weight = vectors[relation] @ projection.T
        prior = 0.85 * torch.tensor(list(full_bank(relation).values())).log()
        banks[relation] = AnswerBank(weight[:size], prior[:size])
        later[relation] = AnswerBank(weight[size:], prior[size:])
    return RankerNetwork(encoder, banks, TASKS, projection), later


def grow(network: RankerNetwork, later: Mapping[str, AnswerBank]) -> None:
    """Append answers to the banks."""
    for relation, more in later.items():
        old = network.banks[relation]
        network.banks[relation] = AnswerBank(
            torch.cat([old.weight, more.weight]).detach(), torch.cat([old.bias, more.bias]).detach()
        )


def loss(network: RankerNetwork, tact: float, batch: list[Row]) -> Tensor:
    """Cross-entropy over the banks, where extra tasks count for less, and over the tact heads."""
    embedding = network.embed(pad([ids for ids, *_ in batch], 0))
    total = embedding.sum() * 0
    for task in TASKS:
        asked = [index for index, (_, targets, _) in enumerate(batch) if targets.get(task)]
        wanted = [
            (n, *hit) for n, index in enumerate(asked) for hit in batch[index][1][task].items()
        ]
        if wanted:
            rows, answers, weights = map(torch.tensor, zip(*wanted, strict=True))
            chances = network(embedding[asked], task).log_softmax(-1)[rows, answers]
            total = total - (chances * weights).sum() * (1.0 if task in RELATIONS else 0.4)
    for name, head in network.heads.items():
        chances = head(SCALE * embedding).log_softmax(-1)
        given = [getattr(lesson, name) for *_, lesson in batch]
        if name == "safety":
            fitted = chances * torch.tensor(given)
        else:
            allowed = torch.tensor([[each in row for each in HEADS[name]] for row in given])
            fitted = chances.masked_fill(~allowed, -1e4).logsumexp(-1)
        total = total - fitted.sum() * HEAD_WEIGHTS[name] * tact
    return total / len(batch)


def epoch(name: str, rng: random.Random) -> list[tuple[Lesson, Answers]]:
    """One pass of a stage. Every event is retold afresh."""
    stage, events = STAGES[name], atomic_events()
    if name == "events":
        return [(Lesson(retell(event, rng)), answers) for event, answers in events.items()]
    rows = [retold(event, events[event], rng) for event in rng.sample(list(events), stage.events)]
    if name == "banks":
        told = [*events.items(), *everyday().values()]
        return rows + [(Lesson(text), answers) for text, answers in told]
    rows += contrasts(stage.triples, rng)
    inferred = dict(everyday()) if stage.labelling_round > 1 else {}
    for lesson in lessons(stage.labelling_round, stage.written, rng):
        rows.append((lesson, inferred.pop(lesson.key, ("", {}))[1]))
    rows += [(Lesson(text), answers) for text, answers in inferred.values()]
    if stage.share < 1:
        rows = rng.sample(rows, round(len(rows) * stage.share))
    return rows + [(lesson, {}) for _ in range(3) for lesson in retyped(stage.stressed, rng)]


def train_stage(network: RankerNetwork, name: str) -> None:
    """Run one stage, or load its result if it has finished."""
    stage, checkpoint = STAGES[name], RUNS / f"ranker-{name}.pt"
    if checkpoint.with_suffix(".done").exists():
        network.load_state_dict(torch.load(checkpoint)["network"])
        return
    rng, pieces, batches = random.Random(name), load_pieces(ENCODER), []
    banks = {r: list(full_bank(r))[: len(network.banks[r].bias)] for r in RELATIONS}
    for _ in range(stage.epochs):
        taught, answers = zip(*epoch(name, rng), strict=True)
        encoded = (pieces.encode(forms_of(lesson.text))[0] for lesson in taught)
        rows = zip(encoded, to_targets(answers, banks), taught, strict=True)
        short = [row for row in rows if len(row[0]) <= LONGEST]
        batches += length_batches(short, lambda row: len(row[0]), 64, rng)
    start_log().info("%s: %d pieces", name, sum(len(row[0]) for rows in batches for row in rows))
    rates = {"encoder": stage.rate, "maps": 4e-4, "banks": 2e-4 if name == "events" else 6e-4}
    rates |= {"heads": 1e-3} if network.heads else {}
    if name == "banks":
        network.encoder.requires_grad_(False)
        network.heads.requires_grad_(False)
        rates = {"maps": 6e-4, "banks": 1e-3}
    fit(
        network,
        batches,
        partial(loss, network, stage.tact),
        rates,
        checkpoint,
        final_rate=stage.left,
    )
    checkpoint.with_suffix(".done").touch()


def export(network: RankerNetwork, path: Path) -> None:
    """Apply the bank's review, then write the folder. Answers corrected to one phrase merge."""
    banks = {}
    for relation in RELATIONS:
        corrections = review(relation)
        rows: dict[str, list[int]] = defaultdict(list)
        bank = network.get_submodule(f"banks.{relation}").state_dict()
        for index, phrase in enumerate(list(full_bank(relation))[: len(bank["bias"])]):
            if corrected := corrections.get(phrase, phrase):
                rows[corrected].append(index)
        network.banks[relation] = AnswerBank(
            torch.stack([bank["bias"][i].softmax(0) @ bank["weight"][i] for i in rows.values()]),
            torch.stack([bank["bias"][i].logsumexp(0) for i in rows.values()]),
        )
        banks[relation] = list(rows)
    typical = [forms_of(message.text) for message in messages("train")[:1000]]
    export_ranker(network, load_pieces(ENCODER), typical, banks, path, {"consensus": CONSENSUS})


def main(last: str = list(STAGES)[-1]) -> None:
    """Train up to the stage `last`, and write the folder under the runs folder."""
    torch.manual_seed(0)
    network, later = new_network()
    for name in list(STAGES)[: list(STAGES).index(last) + 1]:
        if name != "events" and not network.heads:
            hidden = network.encoder.config.hidden_size
            network.heads.update({n: nn.Linear(hidden, len(each)) for n, each in HEADS.items()})
        if name == GROWS_BEFORE:
            grow(network, later)
        train_stage(network, name)
    export(network, RUNS / "ranker")


if __name__ == "__main__":
    main(*sys.argv[1:])
