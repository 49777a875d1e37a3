"""Labelled sources that the default detector never saw, read by it once and kept in the runs."""

from typing import NamedTuple

import numpy as np

from deadpan.detection.detector import BUNDLED_DETECTORS
from deadpan.evaluation.datasets import Example
from deadpan.evaluation.metrics import Floats
from deadpan.models.folder import ModelFolder
from deadpan.training.logistic import Ints, Passages
from deadpan.training.refit import read_passages
from recipes import RUNS, public_data
from recipes.customers import HELD_OUT
from recipes.detector.held_out import held_out, rated
from recipes.sources import read_csv

SOURCES = {
    "dev": ("brand-support-tweets", "skytrax", "wallace-reddit"),
    "test": ("complaint-tweets", "opentable-cebab", "semeval18", "iac-v2"),
}


class Scored(NamedTuple):
    """The texts of a source that the network decides."""

    texts: list[Passages]
    labels: Ints
    probabilities: Floats


def scored(source: str) -> Scored:
    """The first call for a source takes a few minutes."""
    model = ModelFolder.open("default", "detector", BUNDLED_DETECTORS)
    path = RUNS / "analysis" / f"{source}-{model.fingerprint}.npz"
    if not path.exists():
        rows = _examples(source)
        read = zip(read_passages(model, rows), rows, strict=True)
        texts, labels = zip(*((text, row.label) for text, row in read if text), strict=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(
            path,
            values=np.concatenate([text.values for text in texts]),
            ends=np.cumsum([len(text.values) for text in texts]),
            probabilities=[text.old_probability for text in texts],
            labels=labels,
        )
    with np.load(path) as saved:
        values, probabilities = (
            np.split(saved["values"], saved["ends"][:-1]),
            saved["probabilities"],
        )
        return Scored(list(map(Passages, values, probabilities)), saved["labels"], probabilities)


def _examples(source: str) -> list[Example]:
    if source in HELD_OUT:
        return rated(HELD_OUT[source], source)
    if source == "wallace-reddit":
        rows = read_csv(public_data() / "sarcasm" / f"{source}.csv")
        return [Example(row["text"], int(row["label"])) for row in rows]
    return held_out(source, "test")
