"""Train a detector: `python -m recipes.detector.train default | fast | large [LAST_STAGE]`."""

import hashlib
import random
import sys
from collections import defaultdict
from functools import partial

import torch
from tokenizers import Regex, normalizers
from transformers import PreTrainedModel

from deadpan.networks.encoder import load_encoder, load_pieces
from deadpan.networks.tone import ToneNetwork
from deadpan.text.pieces import Pieces
from deadpan.training.export import export_detector
from deadpan.training.four_bits import round_and_freeze
from deadpan.training.loop import fit, length_batches
from recipes import ENCODER, RUNS, start_log
from recipes.detector.low_rank import RANK, adapt
from recipes.detector.pruning import narrow
from recipes.detector.rows import Row, loss, row_of
from recipes.detector.stages import STAGES

ROBERTA = "FacebookAI/roberta-base"
ENCODERS = {"default": ROBERTA, "fast": ENCODER, "large": "FacebookAI/roberta-large"}
LAYERS = {"default": range(8), "fast": (0, 2), "large": range(20)}
FROZEN_LAYERS = {"default": 3, "large": 9}
FAST_INNER_WIDTH = 512
HEAD_RATES = {"": 5e-4, "spans": 1.5e-3}
BATCH = {"default": 24, "fast": 64, "large": 24}


def cut_encoder(name: str) -> PreTrainedModel:
    """The pretrained encoder, with only the layers that the model keeps."""
    encoder = load_encoder(ENCODERS[name], dropout=0.0)
    encoder.encoder.layer = torch.nn.ModuleList(encoder.encoder.layer[n] for n in LAYERS[name])
    encoder.config.num_hidden_layers = len(LAYERS[name])
    return encoder


def new_network(name: str) -> tuple[ToneNetwork, Pieces]:
    """Untrained, and with no graph. There is no dropout: soft targets do its job."""
    torch.manual_seed(0)
    encoder = cut_encoder(name)
    if name == "fast":
        narrow(encoder, FAST_INNER_WIDTH)
        return ToneNetwork(encoder), load_pieces(ENCODER)
    encoder.embeddings.requires_grad_(False)
    layers, frozen = encoder.encoder.layer, FROZEN_LAYERS[name]
    if name == "large":
        adapt(layers[:frozen], 0)
        adapt(layers[frozen:], RANK)
    else:
        round_and_freeze(encoder.get_input_embeddings())
        layers[:frozen].requires_grad_(False)
    pieces = load_pieces(ROBERTA)
    # Words are encoded one by one, and RoBERTa knows a word's start by its space.
    unspaced = normalizers.Replace(Regex(r"^ (?=[.,!?;:%)])"), "")
    pieces.tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend(" "), unspaced])
    return ToneNetwork(encoder), pieces


def stage_rows(name: str, stage: str, pieces: Pieces) -> list[Row]:
    """One pass of a stage, encoded."""
    rng = random.Random(stage)
    rows = (row_of(lesson, pieces, rng) for lesson in STAGES[name][stage].lessons(rng))
    return [row for row in rows if row]


def trained(name: str, last: str = "") -> tuple[ToneNetwork, Pieces]:
    """The network after the stage `last`, or all. A stage that has finished is loaded, not run."""
    network, pieces = new_network(name)
    stages = list(STAGES[name])
    for stage in stages[: stages.index(last or stages[-1]) + 1]:
        checkpoint = RUNS / f"{name}-{stage}.pt"
        if checkpoint.with_suffix(".done").exists():
            network.load_state_dict(torch.load(checkpoint, mmap=True)["network"])
            continue
        if (name, stage) == ("fast", "final"):
            round_and_freeze(network.encoder.get_input_embeddings())
        rows = stage_rows(name, stage, pieces)
        start_log().info("%s: %d rows, %d pieces", stage, len(rows), sum(map(Row.length, rows)))
        batches = length_batches(rows, Row.length, BATCH[name], random.Random(stage))
        _, rate, left = STAGES[name][stage]
        rates = HEAD_RATES | {"encoder": rate}
        fit(network, batches, partial(loss, network), rates, checkpoint, final_rate=left)
        checkpoint.with_suffix(".done").touch()
    return network.eval(), pieces


def trained_on(name: str) -> dict[str, dict[str, object]]:
    """For the manifest: how many texts of each source were read, and a hash of their keys."""
    keys = defaultdict(set)
    for title, stage in STAGES[name].items():
        for lesson in stage.lessons(random.Random(title)):
            keys[lesson.source].add(lesson.key)
    return {
        source: {"rows": len(own), "sha256": hashlib.sha256(str(sorted(own)).encode()).hexdigest()}
        for source, own in keys.items()
    }


def main(name: str, last: str = "") -> None:
    """Train. `fast` is then written under the runs folder; the others still need a graph."""
    network, pieces = trained(name, last)
    if name == "fast" and not last:
        typical = [row.forms for row in stage_rows(name, "final", pieces)]
        export_detector(network, pieces, typical, RUNS / name, {"trained_on": trained_on(name)})


if __name__ == "__main__":
    main(*sys.argv[1:])
