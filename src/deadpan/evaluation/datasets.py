"""The four benchmarks of the SD-APRR paper, split and rid of their label leaks."""

import csv
import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from deadpan.errors import DeadpanError
from deadpan.evaluation.downloads import benchmark_file
from deadpan.text.normalise import forms_of, without_markers

_GHOSH_TEST, _GHOSH_TRAIN = 4121, 33373
_LEAKING_TAGS = re.compile(r"#(?:not|sarcas\w*|iron(?:y|ic)\w*)\b", re.IGNORECASE)


class Example(NamedTuple):
    """A labelled text. `label` is 1 for sarcasm."""

    text: str
    label: int


class Splits(NamedTuple):
    """A data set's three parts."""

    train: list[Example]
    dev: list[Example]
    test: list[Example]


def text_key(text: str) -> str:
    """A hash shared by texts that differ only in case, punctuation, mentions, links or markers."""
    letters = "".join(filter(str.isalnum, "".join(forms_of(text))))
    return hashlib.sha256(letters.encode()).hexdigest()


def part_of(text: str) -> str:
    """Where a text of a set without splits belongs: a tenth each to test and dev, by its hash."""
    return {0: "test", 1: "dev"}.get(int(text_key(text), 16) % 10, "train")


def strip_markers(text: str) -> str:
    """`text` without the markers that give its label away, and with whitespace collapsed."""
    return " ".join(_LEAKING_TAGS.sub("", without_markers(text)).split())


def load_dataset(name: str) -> Splits:
    """A benchmark by name. No dev or test text is in `train`."""
    if name not in DATASETS:
        raise DeadpanError(f"There is no data set '{name}'. Choose from: {', '.join(DATASETS)}.")
    train, dev, test = DATASETS[name]()
    held_out = {text_key(example.text) for example in dev + test}
    return Splits([row for row in train if text_key(row.text) not in held_out], dev, test)


def isarcasmeval_rephrases() -> dict[str, str]:
    """For each sarcastic training text, how its author would have said it sincerely."""
    rows = _rows("isarcasmeval/train.En.csv")
    return {strip_markers(r["tweet"]): strip_markers(r["rephrase"]) for r in rows if r["rephrase"]}


def _rows(name: str) -> list[dict[str, str]]:
    with benchmark_file(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _tab_rows(name: str) -> list[list[str]]:
    lines = benchmark_file(name).read_text(encoding="utf-8").split("\n")
    return [line.split("\t", 2) for line in lines if line]


def _examples(pairs: Iterable[tuple[str, str | bool]]) -> list[Example]:
    return [Example(text, int(label)) for raw, label in pairs if (text := strip_markers(raw))]


def _with_dev(train: list[Example], test: list[Example]) -> Splits:
    dev = [row for row in train if part_of(row.text) == "dev"]
    return Splits([row for row in train if part_of(row.text) != "dev"], dev, test)


def _semeval() -> Splits:
    train = _tab_rows("semeval18/SemEval2018-T3-train-taskA_emoji.txt")[1:]
    # The gold file keeps the marker hashtags, so it supplies the labels alone.
    texts = _tab_rows("semeval18/SemEval2018-T3_input_test_taskA_emoji.txt")[1:]
    gold = {
        row[0]: row[1] for row in _tab_rows("semeval18/SemEval2018-T3_gold_test_taskA_emoji.txt")
    }
    return _with_dev(
        _examples((text, label) for _, label, text in train),
        _examples((row[-1], gold[row[0]]) for row in texts),
    )


def _isarcasmeval() -> Splits:
    return _with_dev(
        _examples((r["tweet"], r["sarcastic"]) for r in _rows("isarcasmeval/train.En.csv")),
        _examples((r["text"], r["sarcastic"]) for r in _rows("isarcasmeval/task_A_En_test.csv")),
    )


def _ghosh() -> Splits:
    """The published test file shares 926 rows with training, so the training file is split."""
    copies: dict[str, list[Example]] = defaultdict(list)
    for row in _examples((text, label) for _, label, text in _tab_rows("ghosh/Train_v1.txt")):
        copies[text_key(row.text)].append(row)
    rows = [same[0] for _, same in sorted(copies.items()) if len({r.label for r in same}) == 1]
    end = _GHOSH_TEST + _GHOSH_TRAIN
    return Splits(rows[_GHOSH_TEST:end], rows[end:], rows[:_GHOSH_TEST])


def _iac() -> Splits:
    def part(name: str) -> list[Example]:
        return _examples((r["text"], r["label"] == "sarc") for r in _rows(f"iac-v2/{name}.csv"))

    return Splits(part("train"), part("valid"), part("test"))


DATASETS: dict[str, Callable[[], Splits]] = {
    "semeval18": _semeval,
    "isarcasmeval": _isarcasmeval,
    "ghosh": _ghosh,
    "iac-v2": _iac,
}
