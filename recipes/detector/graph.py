"""Add SD-APRR's graph: `python -m recipes.detector.graph default | large [arcs]`.

The encoder stays fixed, so its states are computed once. The arc head reads layers that never
train, so `arcs` can run beside the encoder's training. The graph learns on texts that the encoder
has not seen, where its errors are typical, with the clause. The default's also learns without it.
"""

import random
import sys
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from deadpan.commonsense.loading import load_commonsense
from deadpan.detection.augment import Augmenter
from deadpan.networks.arc_head import READS_LAYERS, arc_loss
from deadpan.networks.batch import Sample, collate, mean
from deadpan.networks.tone import ClauseGraph, ToneNetwork
from deadpan.text.dependencies import parse
from deadpan.text.pieces import Pieces
from deadpan.training.export import export_detector
from deadpan.training.loop import fit, length_batches, pad
from recipes import RUNS, start_log
from recipes.detector.kit import export_large
from recipes.detector.lessons import Lesson, rated_customers
from recipes.detector.rows import Row, row_of
from recipes.detector.stages import STAGES, general
from recipes.detector.train import new_network, trained, trained_on

ARC_EPOCHS, GRAPH_EPOCHS = 4, 2
GRAPH_CUSTOMERS = 1200
RESTRAINT = 0.25
"""The penalty on the square of what the graph adds. The encoder has seen every sarcastic customer,
so a free graph learns from those left that customers are sincere, and ranks the dev texts worse."""


class Read(NamedTuple):
    """A batch of rows, and the fixed encoder's states (batch, words, width) for them."""

    rows: list[Row]
    states: Tensor
    real: Tensor
    heads: Tensor


def batches_of(chosen: list[Lesson], pieces: Pieces) -> list[list[Row]]:
    """The lessons that have a chance of sarcasm, batched by length."""
    rng = random.Random(0)
    rows = (row_of(each, pieces, rng) for each in chosen if each.sarcasm is not None)
    return length_batches([row for row in rows if row], Row.length, 32, rng)


def with_arcs(name: str) -> ClauseGraph:
    """A graph whose arc head has learnt spaCy's heads."""
    network, pieces = new_network(name)
    network.graph = graph = ClauseGraph(network.encoder.config.hidden_size)
    checkpoint = RUNS / f"{name}-arcs.pt"
    if checkpoint.with_suffix(".done").exists():
        graph.arcs.load_state_dict(torch.load(checkpoint)["network"])
        return graph
    del network.encoder.encoder.layer[max(READS_LAYERS) :]
    chosen = [each._replace(context="") for each in general(1, 0.5) + rated_customers(1)[:3500]]
    read = []
    for rows in batches_of(chosen, pieces):
        with torch.no_grad():
            _, lower, real = network.read(collate([row.sample for row in rows]))
        read.append(Read(rows, lower.half(), real, pad(list(parse([r.forms for r in rows])), -1)))

    def loss(batch: Read) -> Tensor:
        return arc_loss(graph.arcs(batch.states.float(), batch.real), batch.heads)

    fit(graph.arcs, read * ARC_EPOCHS, loss, {"": 1.5e-3}, checkpoint)
    checkpoint.with_suffix(".done").touch()
    return graph


def unseen(name: str, network: ToneNetwork, pieces: Pieces) -> list[Read]:
    """Texts that no stage read, through the encoder and the arc head."""
    stages = STAGES[name].items()
    seen = {each.key for title, stage in stages for each in stage.lessons(random.Random(title))}
    posts, others = (
        [each for each in part if each.key not in seen]
        for part in (general(3, 0.2), rated_customers(1, 2, 3))
    )
    short = [each for each in others if len(each.text) < 250]
    read = []
    for rows in batches_of(posts + short[:GRAPH_CUSTOMERS], pieces):
        with torch.no_grad():
            states, lower, real = network.read(collate([row.sample for row in rows]))
            read.append(Read(rows, states, real, network.graph.arcs(lower, real).argmax(-1)))
    return read


def train_graph(
    network: ToneNetwork, pieces: Pieces, read: list[Read], augmenter: Augmenter, name: str
) -> None:
    """Train fresh masked layers. Their gates are slow, or each becomes one switch for a text."""
    torch.manual_seed(0)
    graph = ClauseGraph(network.encoder.config.hidden_size)
    graph.arcs, network.graph = network.graph.arcs.requires_grad_(False), graph
    torch.nn.init.zeros_(graph.classifier.weight)

    def with_clauses(batch: Read) -> tuple[Read, list[Sample]]:
        found = augmenter.augmentations([row.forms for row in batch.rows])
        return batch, [Sample((), (), (), (), *each.nodes(pieces)) for each in found]

    def loss(given: tuple[Read, list[Sample]]) -> Tensor:
        (rows, states, real, heads), clauses = given[0], collate(given[1])
        with torch.no_grad():
            own = network.classifier(mean(states, real))[:, 0]
        added = graph(states, heads, real, network.clause(clauses), clauses).logit
        error = binary_cross_entropy_with_logits(
            own + added, torch.tensor([r.sarcasm for r in rows])
        )
        return error + RESTRAINT * added.square().mean()

    rates = {"": 3e-4} | {f"layers.{index}.gate": 1e-4 for index in range(len(graph.layers))}
    fit(graph, list(map(with_clauses, read)) * GRAPH_EPOCHS, loss, rates, RUNS / f"{name}-graph.pt")


def main(name: str, only: str = "") -> None:
    """Write `large`, or `default` and its ablation `unaugmented`, under the runs folder."""
    start_log()
    graph = with_arcs(name)
    if only == "arcs":
        return
    network, pieces = trained(name)
    network.graph = graph.eval()
    read, ranker = unseen(name, network, pieces), load_commonsense()
    details = {"trained_on": trained_on(name)}
    train_graph(network, pieces, read, Augmenter(ranker), name)
    if name == "large":
        export_large(network, pieces, details)
        return
    entry = {"path": "../ranker", "fingerprint": ranker.fingerprint}
    export_detector(network, pieces, [], RUNS / name, details | {"commonsense": entry})
    train_graph(network, pieces, read, Augmenter(None), "unaugmented")
    export_detector(network, pieces, [], RUNS / "unaugmented", details)


if __name__ == "__main__":
    main(*sys.argv[1:])
