"""What two flaws of protocol would add to a score. Nothing measured here steers training."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from torch import nn

from deadpan.evaluation.datasets import Example
from deadpan.evaluation.downloads import benchmark_file
from deadpan.evaluation.metrics import values
from deadpan.experiments.detection.records import Record
from deadpan.tables.destination import replacing
from deadpan.training.epochs import Item, logits

ADGCN_CHECKS_EVERY = 5
"""ADGCN's code scores the test split after this many steps, and reports the highest score."""

_GOLD_FILE = "semeval18/SemEval2018-T3_gold_test_taskA_emoji.txt"
_LABEL_HASHTAG = re.compile(r"#(?:not|sarcas\w*|iron(?:y|ic)\w*)\b", re.IGNORECASE)


class ScoresOnTest:
    """The test macro-F1 after each epoch and, if `often`, every five steps. It survives a kill."""

    def __init__(self, test: Sequence[Item], work: Path, *, often: bool) -> None:
        self._test, self._often, self._log = test, often, work / "test-curve.json"
        self._checks: list[tuple[int, bool, float]] = []
        if self._log.exists():
            self._checks = json.loads(self._log.read_bytes())

    def watch(self, network: nn.Module, step: int, ends_epoch: bool) -> None:
        """`train_epochs` calls this after each step."""
        due = ends_epoch or (self._often and step % ADGCN_CHECKS_EVERY == 0)
        repeated = self._checks and step <= self._checks[-1][0]  # since the last checkpoint
        if due and not repeated:
            self._checks.append((step, ends_epoch, macro_f1(network, self._test)))
            with replacing(self._log) as draft:
                draft.write_text(json.dumps(self._checks))

    def record(self) -> Record:
        """`by_epoch`, and with `often` the `best_check`."""
        found: Record = {"by_epoch": [score for _, ends_epoch, score in self._checks if ends_epoch]}
        if self._often:
            found["best_check"] = max(score for *_, score in self._checks)
        return found


def macro_f1(network: nn.Module, items: Sequence[Item]) -> float:
    """The network's score on labelled texts."""
    chances = logits(network, items).sigmoid().tolist()
    return round(values([item.label for item in items], chances, 0.5)["macro_f1"], 4)


def semeval_with_hashtags() -> list[Example]:
    """SemEval's test split as its public gold file has it, with #irony, #not and #sarcasm.

    Each gains an underscore. It is then no marker, and is read as any other hashtag is: "# not".
    """
    lines = benchmark_file(_GOLD_FILE).read_text(encoding="utf-8").split("\n")[1:]
    rows = (line.split("\t", 2) for line in lines if line)
    return [Example(_LABEL_HASHTAG.sub(r"\g<0>_", text), int(label)) for _, label, text in rows]


def hashtag_rule(examples: Sequence[Example]) -> float:
    """The macro-F1 of flagging just those texts that have a label hashtag."""
    flags = [float(bool(_LABEL_HASHTAG.search(row.text.replace("_", " ")))) for row in examples]
    return round(values([row.label for row in examples], flags, 0.5)["macro_f1"], 4)
