"""Train a detector: `python -m recipes.student default | unaugmented | fast`.

A warm-up on the labels as published, without augmentation, is followed by distillation from the
teacher's scores, and a short polish on composed texts. `unaugmented` is the ablation: it shares the
default model's warm-up.
"""

import copy
import json
import random
import sys
from functools import cache, partial

import torch

from deadpan.commonsense.loading import load_commonsense
from deadpan.detection.background import Informant
from deadpan.networks.contextual import ContextualSdAprr, PlainEncoder
from deadpan.networks.encoder import load_encoder, load_pieces
from deadpan.text.dependencies import attach, parse
from deadpan.text.inputs import map_texts
from deadpan.training.export import export_detector
from deadpan.training.loop import fit, length_batches
from deadpan.training.objective import Row, detector_loss
from recipes import ENCODER, RUNS, start_log
from recipes.mixture import SHARES, data_hashes, joined, soft_targets, texts
from recipes.wrapped import wrapped

FAST_LAYERS = (0, 2)
FAST_INNER_WIDTH = 512
REPLAYED, WRAPPED = 9000, 2400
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
    for layer in encoder.encoder.layer:
        up, down = layer.intermediate.dense, layer.output.dense
        kept = (up.weight.norm(dim=1) * down.weight.norm(dim=0)).topk(FAST_INNER_WIDTH).indices
        up.weight.data, up.bias.data = up.weight.data[kept], up.bias.data[kept]
        down.weight.data = down.weight.data[:, kept]
    encoder.config.update(
        {"num_hidden_layers": len(FAST_LAYERS), "intermediate_size": FAST_INNER_WIDTH}
    )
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
    add = cache(lambda forms: informant.backgrounds([forms])[0].added)
    clauses = list(map_texts(add, map(tuple, passages), None))
    return [
        rng.choice(clauses) if source == "contrast" and rng.random() < SWAPPED_CLAUSES else clause
        for clause, source in zip(clauses, sources, strict=True)
    ]


def stage_rows(name: str, stage: str) -> list[Row]:
    """One epoch of a stage, encoded."""
    chosen = texts("warm_up" if stage == "warm_up" else "distil")
    if stage == "warm_up":
        labelled = [(text.forms, 0.03 + 0.94 * text.label, text.source) for text in chosen]
    else:
        targets = soft_targets(chosen)
        labelled = [
            (text.forms, target, text.source)
            for text, target in zip(chosen, targets, strict=True)
            for _ in range(SHARES[text.source].repeats)
        ]
        labelled += [(*row, "joined") for row in joined(chosen, targets, 1500)]
    if stage == "polish":
        labelled = random.Random(0).sample(labelled, REPLAYED)
        labelled += [(*row, "contrast") for row in wrapped(WRAPPED)]
    passages, targets, sources = map(list, zip(*labelled, strict=True))
    parsed = name != "fast" and stage != "polish"
    heads = heads_of(passages) if parsed else [None] * len(passages)
    if name == "default" and stage != "warm_up":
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
    warm_up, fast = stage == "warm_up", name == "fast"
    checkpoint = RUNS / f"{'shared' if warm_up and not fast else name}-{stage}.pt"
    if checkpoint.with_suffix(".done").exists():
        network.load_state_dict(torch.load(checkpoint)["network"])
        return
    rows, rng = stage_rows(name, stage), random.Random(stage)
    start_log().info("%s: %d rows, %d pieces", stage, len(rows), sum(len(r.pieces) for r in rows))
    batches = []
    for _ in range(2 if fast and stage == "distil" else 1):
        batches += length_batches(rows, lambda row: len(row.pieces), 64 if fast else 32, rng)
    rates = {"": 3e-4, "encoder": 3e-4 if fast else 1e-4, "arcs": 1.5e-3}
    if stage == "polish" and not fast:  # the arc head reads the lower layers, so they stay put
        for module in (network.encoder.embeddings, *network.encoder.encoder.layer[:3]):
            module.requires_grad_(False)
    loss = partial(detector_loss, network)
    fit(network, batches, loss, rates, checkpoint, final_rate=0.5 * warm_up)
    checkpoint.with_suffix(".done").touch()


def main(name: str) -> None:
    """Train, then write an uncalibrated folder under the runs folder."""
    network = new_network(name)
    train_stage(network, name, "warm_up")
    train_stage(network, name, "distil")
    distilled = copy.deepcopy(network.state_dict())
    train_stage(network, name, "polish")
    # The polish alone costs accuracy on dev, so the weights from before and after are averaged.
    network.load_state_dict({k: (v + distilled[k]) / 2 for k, v in network.state_dict().items()})
    details: dict[str, object] = {"trained_on": data_hashes(texts("warm_up") + texts("distil"))}
    if name == "default":
        fingerprint = load_commonsense(RUNS / "ranker").fingerprint
        details["commonsense"] = {"path": "../ranker", "fingerprint": fingerprint}
    export_detector(network, load_pieces(ENCODER), RUNS / name, details)


if __name__ == "__main__":
    main(sys.argv[1])
