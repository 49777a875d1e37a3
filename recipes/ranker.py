"""Train the commonsense ranker: `python -m recipes.ranker`."""

import random
from collections import defaultdict
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from deadpan.commonsense.relations import RELATIONS
from deadpan.networks.encoder import load_encoder, load_pieces
from deadpan.networks.ranker import AnswerBank, RankerNetwork
from deadpan.text.normalise import forms_of
from deadpan.training.export import export_ranker
from deadpan.training.loop import fit, length_batches, pad
from recipes import ENCODER, RUNS, start_log
from recipes.bank import candidates, review
from recipes.ranker_data import (
    TASKS,
    Targets,
    atomic_events,
    contrasts,
    retell,
    situations,
    to_targets,
)
from recipes.sources import training_rows

WIDTH = 192
LONGEST = 48
CONSENSUS = {"xNeed": 1.5, "xEffect": 1.5}  # powers of the word overlap, chosen on dev
STAGES = {"events": 2, "situations": 3, "contrasts": 1}  # epochs; each keeps the events in
EXTRA_ROWS = {"situations": situations, "contrasts": contrasts}
TYPICAL = ("ghosh", "isarcasmeval", "contrast", "happydb", "isear")  # fix the int8 scales

Row = tuple[list[int], Targets]


def new_network() -> RankerNetwork:
    """The untrained ranker: answers are embedded by the encoder, then cut to WIDTH by SVD."""
    pieces = load_pieces(ENCODER)
    encoder = load_encoder(ENCODER)
    encoder.get_input_embeddings().requires_grad_(False)
    plain = RankerNetwork(encoder, {}, {}, torch.empty(0)).eval()
    embedded = {}
    with torch.no_grad():
        for relation in RELATIONS:
            ids = pad([pieces.encode(phrase.split())[0] for phrase in candidates(relation)], 0)
            parts = [plain.embed(part[:, part.any(0)]) for part in ids.split(64)]
            embedded[relation] = torch.cat(parts)
    projection = torch.linalg.svd(torch.cat(list(embedded.values())), full_matrices=False).Vh[
        :WIDTH
    ]
    banks = {
        relation: AnswerBank(
            vectors @ projection.T, 0.85 * torch.tensor(list(candidates(relation).values())).log()
        )
        for relation, vectors in embedded.items()
    }
    return RankerNetwork(encoder, banks, TASKS, projection)


def loss(network: RankerNetwork, batch: list[Row]) -> Tensor:
    """Cross-entropy over the bank, summed over a row's relations; extra tasks count for less."""
    embedding = network.embed(pad([ids for ids, _ in batch], 0))
    total = embedding.sum() * 0
    for task in TASKS:
        wanted = [(i, *hit) for i, (_, t) in enumerate(batch) for hit in t.get(task, {}).items()]
        if wanted:
            rows, answers, weights = map(torch.tensor, zip(*wanted, strict=True))
            chances = network(embedding, task).log_softmax(-1)[rows, answers]
            total = total - (chances * weights).sum() * (1.0 if task in RELATIONS else 0.4)
    return total / len(batch)


def train_stage(network: RankerNetwork, stage: str) -> None:
    """Each epoch retells every event afresh."""
    checkpoint = RUNS / f"ranker-{stage}.pt"
    if checkpoint.with_suffix(".done").exists():
        network.load_state_dict(torch.load(checkpoint)["network"])
        return
    rng = random.Random(stage)
    pieces = load_pieces(ENCODER)
    events = atomic_events()
    event_targets = to_targets(events.values())
    batches = []
    for _ in range(STAGES[stage]):
        texts, targets = [retell(event, rng) for event in events], list(event_targets)
        if stage in EXTRA_ROWS:
            more_texts, answers = zip(*EXTRA_ROWS[stage](rng), strict=True)
            texts, targets = [*texts, *more_texts], targets + to_targets(answers)
        rows = [(pieces.encode(forms_of(x))[0], y) for x, y in zip(texts, targets, strict=True)]
        rows = [row for row in rows if len(row[0]) <= LONGEST]
        batches += length_batches(rows, lambda row: len(row[0]), 64, rng)
    first = stage == "events"
    rates = {"encoder": 1.5e-4 if first else 1.2e-4, "maps": 4e-4, "banks": 2e-4}
    fit(network, batches, partial(loss, network), rates, checkpoint, final_rate=0.4 * first)
    checkpoint.with_suffix(".done").touch()


def export(network: RankerNetwork, path: Path) -> None:
    """Apply the bank's review, then write the folder. Answers corrected to one phrase merge."""
    banks = {}
    for relation in RELATIONS:
        corrections = review(relation)
        rows: dict[str, list[int]] = defaultdict(list)
        for index, phrase in enumerate(candidates(relation)):
            if corrected := corrections.get(phrase, phrase):
                rows[corrected].append(index)
        bank = network.get_submodule(f"banks.{relation}").state_dict()
        network.banks[relation] = AnswerBank(
            torch.stack([bank["bias"][i].softmax(0) @ bank["weight"][i] for i in rows.values()]),
            torch.stack([bank["bias"][i].logsumexp(0) for i in rows.values()]),
        )
        banks[relation] = list(rows)
    typical = [forms_of(row.text) for name in TYPICAL for row in training_rows(name)[:100]]
    export_ranker(network, load_pieces(ENCODER), typical, banks, path, {"consensus": CONSENSUS})


if __name__ == "__main__":
    start_log()
    ranker = new_network()
    for name in STAGES:
        train_stage(ranker, name)
    export(ranker, RUNS / "ranker")
