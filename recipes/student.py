"""Train a detector: `python -m recipes.student default | unaugmented | fast`.

A warm-up on the labels as published is followed by three stages on soft targets. After the first,
the default model loses its least useful inner units. Augmentation starts in the third, so the
ablation, `unaugmented`, shares the earlier ones with the default model.
"""

import json
import random
import sys
from functools import partial
from operator import add

import torch

from deadpan.commonsense.loading import load_commonsense
from deadpan.detection.background import Informant
from deadpan.networks.contextual import ContextualSdAprr, PlainEncoder
from deadpan.networks.encoder import load_encoder, load_pieces
from deadpan.networks.masked_graph import MaskedGraphLayer
from deadpan.text.dependencies import attach, parse
from deadpan.training.export import export_detector
from deadpan.training.loop import fit, length_batches
from deadpan.training.objective import Row, detector_loss
from recipes import ENCODER, RUNS, start_log
from recipes.mixture import STAGES, data_hashes, joined, soft_target, texts
from recipes.pruning import by_effect, by_size, narrow
from recipes.sources import MODEL_WRITTEN
from recipes.wrapped import wrapped

FAST_LAYERS = (0, 2)
INNER_WIDTH = 512
JOINED, WRAPPED, MASK_ROWS = 1000, 1200, 10_000
RATES = {
    "warm_up": (1e-4, 0.5),
    "broad": (1.5e-4, 0.5),
    "narrow": (2e-4, 0.4),
    "final": (1.2e-4, 0),
}
"""The encoder's peak learning rate in each stage, and the share of it that is left at the end."""
SWAPPED_CLAUSES = 0.3
"""The ranker has seen the answers for the model-written texts, so its clauses are too good there.
This share of them is swapped for another text's, or the detector would lean on them."""

Network = ContextualSdAprr | PlainEncoder


def new_network(name: str) -> Network:
    """The untrained network. `fast` keeps two layers, and the strongest of their inner units."""
    torch.manual_seed(0)
    encoder = load_encoder(ENCODER)
    if name != "fast":
        encoder.get_input_embeddings().requires_grad_(False)
        return ContextualSdAprr(encoder)
    encoder.encoder.layer = torch.nn.ModuleList(encoder.encoder.layer[i] for i in FAST_LAYERS)
    encoder.config.num_hidden_layers = len(FAST_LAYERS)
    narrow(encoder, by_size(encoder), INNER_WIDTH)
    return PlainEncoder(encoder)


def heads_of(passages: list[list[str]]) -> list[list[int]]:
    """spaCy's heads, kept on disk between runs."""
    path = RUNS / "heads.json"
    known = json.loads(path.read_bytes()) if path.exists() else {}
    keys = ["\t".join(forms) for forms in passages]
    if new := sorted(set(keys) - set(known)):
        known |= zip(new, parse([key.split("\t") for key in new]), strict=True)
        path.with_suffix(".part").write_text(json.dumps(known))
        path.with_suffix(".part").replace(path)
    return [known[key] for key in keys]


def clauses_of(passages: list[list[str]], sources: list[str]) -> list[list[str]]:
    """The words that augmentation adds to each passage, from the ranker as it ships."""
    informant, rng = Informant(load_commonsense(RUNS / "ranker")), random.Random(0)
    clauses = [background.added for background in informant.backgrounds(passages)]
    return [
        rng.choice(clauses)
        if source in MODEL_WRITTEN and rng.random() < SWAPPED_CLAUSES
        else clause
        for clause, source in zip(clauses, sources, strict=True)
    ]


def stage_rows(name: str, stage: str) -> list[Row]:
    """One epoch of a stage, encoded."""
    chosen = (
        random.Random(0).sample(texts("final"), MASK_ROWS) if stage == "masks" else texts(stage)
    )
    targets = [0.03 + 0.94 * t.label if stage == "warm_up" else soft_target(t) for t in chosen]
    labelled = [(t.forms, target, t.source) for t, target in zip(chosen, targets, strict=True)]
    if stage == "narrow":  # near-identical texts with opposite labels take longer to learn
        labelled += [row for row in labelled if row[2] in ("contrast", "posts")]
    if stage in ("narrow", "final"):
        labelled += [(*row, "joined") for row in joined(chosen, targets, JOINED)]
        labelled += [(*row, "contrast") for row in wrapped(WRAPPED, stage)]
    passages, targets, sources = map(list, zip(*labelled, strict=True))
    parsed = name != "fast" and stage in ("warm_up", "final")
    heads = heads_of(passages) if parsed else [None] * len(passages)
    if name == "default" and stage in ("final", "masks"):
        clauses = clauses_of(passages, sources)
        heads = list(map(attach, heads, heads_of(clauses))) if parsed else heads
        passages = [forms + clause for forms, clause in zip(passages, clauses, strict=True)]
    pieces = load_pieces(ENCODER)
    return [
        Row(*pieces.encode(forms), target, heads=its_heads)
        for forms, target, its_heads in zip(passages, targets, heads, strict=True)
    ]


def train_stage(network: Network, name: str, stage: str) -> None:
    """Run one stage, or load its result if it has finished."""
    fast = name == "fast"
    checkpoint = RUNS / f"{name if fast or stage == 'final' else 'shared'}-{stage}.pt"
    done, prune = checkpoint.with_suffix(".done"), stage == "narrow" and not fast
    if done.exists():
        if prune:
            narrow(network.encoder, by_size(network.encoder), INNER_WIDTH)  # for the shapes alone
        network.load_state_dict(torch.load(checkpoint)["network"])
        return
    rows = stage_rows(name, stage)
    start_log().info("%s: %d rows, %d pieces", stage, len(rows), sum(len(r.pieces) for r in rows))
    size, loss = 64 if fast else 32, partial(detector_loss, network)
    batches = length_batches(rows, lambda row: len(row.pieces), size, random.Random(stage))
    if prune:
        narrow(network.encoder, by_effect(network.encoder, map(loss, batches[:80])), INNER_WIDTH)
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout) and stage != "warm_up":
            module.p = 0.0  # soft targets do its job, and on a CPU it is slow
    peak, left = RATES[stage]
    rates = {"": 3e-4, "encoder": 3e-4 if fast else peak, "arcs": 1.5e-3}
    fit(network, batches, loss, rates, checkpoint, final_rate=left)
    done.touch()


def reopen_masks(network: ContextualSdAprr, name: str) -> None:
    """Train the graph layers afresh on the fixed encoder, with slow gates.

    Trained with the encoder, each gate becomes one switch for the whole text, and its masks say
    nothing about the words.
    """
    torch.manual_seed(0)
    network.graph = torch.nn.ModuleList(MaskedGraphLayer(len(network.nodes.bias)) for _ in range(3))
    network.encoder.requires_grad_(False)
    network.arcs.requires_grad_(False)
    rates = {"": 5e-4} | {f"graph.{index}.gate": 1e-4 for index in range(len(network.graph))}
    rows = stage_rows(name, "masks")
    batches = length_batches(rows, lambda row: len(row.pieces), 32, random.Random(0))
    fit(network, batches, partial(detector_loss, network), rates, RUNS / f"{name}-masks.pt")


def main(name: str) -> None:
    """Train, then write an uncalibrated folder under the runs folder."""
    network = new_network(name)
    for stage in RATES:
        train_stage(network, name, stage)
    if isinstance(network, ContextualSdAprr):
        reopen_masks(network, name)
    seen = [text for stage in RATES for text in texts(stage)]
    details: dict[str, object] = {"trained_on": data_hashes(seen)}
    typical = [text.forms for text in random.Random(0).sample(texts(STAGES[-1]), 300)]
    if name == "default":
        fingerprint = load_commonsense(RUNS / "ranker").fingerprint
        details["commonsense"] = {"path": "../ranker", "fingerprint": fingerprint}
        typical = list(map(add, typical, clauses_of(typical, [""] * len(typical))))
    export_detector(network, load_pieces(ENCODER), typical, RUNS / name, details)


if __name__ == "__main__":
    main(sys.argv[1])
