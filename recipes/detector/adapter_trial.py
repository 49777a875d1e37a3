"""Adapters against plain fine-tuning: `python -m recipes.detector.adapter_trial adapters | plain`.

Each trains the same layers of `large` on the same 6,000 rows, and is scored on dev texts.
"""

import random
import sys
from functools import partial

import torch
from sklearn.metrics import average_precision_score, roc_auc_score

from deadpan.evaluation.datasets import Example
from deadpan.networks.batch import collate
from deadpan.networks.tone import ToneNetwork
from deadpan.text.pieces import Pieces
from deadpan.training.loop import fit, length_batches
from recipes import RUNS, start_log
from recipes.detector.held_out import held_out, rated
from recipes.detector.lessons import Lesson
from recipes.detector.rows import Row, loss, row_of
from recipes.detector.stages import STAGES
from recipes.detector.train import BATCH, FROZEN_LAYERS, HEAD_RATES, cut_encoder, new_network

ROWS = 6000
RATES = {"adapters": 6e-4, "plain": 4e-5}
_SINCERE_CUSTOMERS = 600


def scores(network: ToneNetwork, pieces: Pieces, examples: list[Example]) -> str:
    """ROC-AUC and average precision, on the texts that are one passage."""
    rng, labels, logits = random.Random(0), [], []
    found = (row_of(Lesson("", text, "", 1.0), pieces, rng) for text, _ in examples)
    rows = [row._replace(sarcasm=y) for row, (_, y) in zip(found, examples, strict=True) if row]
    for batch in length_batches(rows, Row.length, 32, rng):
        with torch.no_grad():
            logits += network(collate([row.sample for row in batch])).logit.tolist()
        labels += [row.sarcasm for row in batch]
    auc, precision = roc_auc_score(labels, logits), average_precision_score(labels, logits)
    return f"ROC-AUC {auc:.3f}, average precision {precision:.3f}, {len(rows)} texts"


def report(network: ToneNetwork, pieces: Pieces) -> None:
    """Print the scores on the dev texts."""
    sincere, sarcastic = ([each for each in rated("dev") if each.label == y] for y in (0, 1))
    sets = {name: held_out(name, "dev", 600) for name in ("isarcasmeval", "semeval18")}
    sets["customers"] = sarcastic + random.Random(0).sample(sincere, _SINCERE_CUSTOMERS)
    for name, examples in sets.items():
        print(name, scores(network, pieces, examples), flush=True)


def main(way: str) -> None:
    """Train one way, and print its scores."""
    start_log()
    network, pieces = new_network("large")
    if way == "plain":
        frozen = FROZEN_LAYERS["large"]
        for place, layer in enumerate(cut_encoder("large").encoder.layer[frozen:], frozen):
            network.encoder.encoder.layer[place] = layer
    rng = random.Random("trial")
    chosen = rng.sample(STAGES["default"]["customers"].lessons(rng), ROWS)
    rows = [row for lesson in chosen if (row := row_of(lesson, pieces, rng))]
    batches = length_batches(rows, Row.length, BATCH["large"], random.Random("trial"))
    rates = HEAD_RATES | {"encoder": RATES[way]}
    fit(network, batches, partial(loss, network), rates, RUNS / f"large-trial-{way}.pt")
    report(network, pieces)


if __name__ == "__main__":
    main(*sys.argv[1:])
