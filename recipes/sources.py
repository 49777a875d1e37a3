"""Every labelled source as train, dev and test parts, with no held-out text left in training."""

import csv
import hashlib
import random
import re
from functools import cache
from pathlib import Path

from deadpan.evaluation.datasets import (
    DATASETS,
    Example,
    Splits,
    isarcasmeval_rephrases,
    load_dataset,
    part_of,
    strip_markers,
    text_key,
)
from recipes import OWN_DATA, public_data

CORPORA = (
    "ptacek", "sarc-politics", "figlang-twitter", "figlang-reddit", "sign", "csc", "mustard",
    "plain-goemotions", "plain-banking77", "plain-clinc150",
)  # fmt: skip
EVENTS = ("happydb", "isear")
MODEL_WRITTEN = ("contrast", "singles", "posts")
NEVER_TRAINED_ON = ("semeval18",)

# Spacing and placeholders that a source's own preprocessing left, by which a model could tell it.
_ARTEFACTS = (
    (re.compile(r"(?<=\w) ?['\u2019] (?=(?:s|t|m|d|re|ve|ll)\b)", re.IGNORECASE), "'"),
    (re.compile(r" (?=(?:n't|'(?:s|m|d|re|ve|ll))\b)", re.IGNORECASE), ""),
    (re.compile(r"\[(?:NAME|RELIGION)\]"), "Sam"),
)


def read_csv(path: Path) -> list[dict[str, str]]:
    """The rows of a clean UTF-8 CSV file."""
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def short_key(text: str) -> str:
    """Enough of a text's hash to tell the training texts apart."""
    return text_key(text)[:12]


def repair(text: str) -> str:
    """`text` as its author would have typed it, less any markers."""
    for pattern, replacement in _ARTEFACTS:
        text = pattern.sub(replacement, text)
    return strip_markers(text)


def topic_part(topic: str) -> str:
    """Model-written data is held out by whole topics: a tenth each for test and dev."""
    bucket = int(hashlib.sha256(topic.encode()).hexdigest(), 16) % 10
    return {0: "test", 1: "dev"}.get(bucket, "train")


def written_rows(kind: str, part: str) -> list[dict[str, str]]:
    """The model-written rows of one kind (one of `MODEL_WRITTEN`) in one part."""
    rows = [row for path in sorted((OWN_DATA / kind).glob("*.csv")) for row in read_csv(path)]
    return [row for row in rows if topic_part(row["topic"]) == part]


@cache
def source(name: str) -> Splits:
    """One source as published. Train on `training_rows`, which also removes held-out texts."""
    if name in DATASETS:
        return load_dataset(name)
    return Splits(*(_part(name, part) for part in Splits._fields))


@cache
def held_out_keys() -> frozenset[str]:
    """The keys of every dev and test text of every source, and of all of SemEval."""
    names = (*DATASETS, *CORPORA, *EVENTS, *MODEL_WRITTEN)
    rows = [row for name in names for row in source(name).dev + source(name).test]
    rows += [row for name in NEVER_TRAINED_ON for row in source(name).train]
    return frozenset(text_key(repair(row.text)) for row in rows)


@cache
def training_rows(name: str) -> list[Example]:
    """A source's training rows, repaired and in a fixed random order."""
    if name in NEVER_TRAINED_ON:
        raise ValueError(f"The terms of {name} do not allow training a shipped model on it.")
    rows = list(source(name).train)
    if name == "isarcasmeval":
        rephrases = isarcasmeval_rephrases()
        rows += [Example(rephrases[row.text], 0) for row in rows if row.text in rephrases]
    by_key = {text_key(text := repair(row.text)): Example(text, row.label) for row in rows}
    kept = [
        row for key, row in by_key.items() if key not in held_out_keys() and key != text_key("")
    ]
    return random.Random(0).sample(kept, len(kept))


def _part(name: str, part: str) -> list[Example]:
    if name == "contrast":
        labels = {"sarcastic": 1, "positive": 0, "complaint": 0}
        rows = written_rows(name, part)
        return [Example(row[column], label) for row in rows for column, label in labels.items()]
    if name in MODEL_WRITTEN:
        return [Example(row["text"], int(row["label"])) for row in written_rows(name, part)]
    if name in EVENTS:
        return [Example(text, 0) for text, where in _events(name) if where == part]
    path = public_data() / "corpus" / name / f"{part}.csv"
    rows = read_csv(path) if path.exists() else []
    rephrases = [Example(row["rephrase"], 0) for row in rows if row.get("rephrase")]
    return [Example(row["text"], int(row["label"])) for row in rows] + rephrases


@cache
def _events(name: str) -> list[tuple[str, str]]:
    rows = read_csv(public_data() / "events" / f"{name}.csv")
    return [(row["text"], part_of(row["text"])) for row in rows]
