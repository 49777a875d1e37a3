"""Teaching a detector from a few hundred labels, by fitting its last layer again.

Unlike the rest of training, this runs on the core install.
"""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from deadpan.detection.detector import detector_folder
from deadpan.detection.judge import Judge
from deadpan.errors import DeadpanError
from deadpan.evaluation.datasets import Example, strip_markers, text_key
from deadpan.models.folder import NETWORK, RANKER, ModelFolder, ModelName, copy_ranker, write_folder
from deadpan.models.last_layer import with_features
from deadpan.text.batches import map_texts
from deadpan.text.inputs import Turn, turns
from deadpan.training.examples import usable_examples
from deadpan.training.labelled import LabelledText, examples_of
from deadpan.training.logistic import Fit, Passages, fit_last_layer
from deadpan.training.output import DRAFT, data_hash, working_in

__all__ = ["FEWEST_OF_A_CLASS", "Refit", "examples_of", "read_passages", "refit"]

FEWEST_OF_A_CLASS = 3
_ENOUGH_OF_A_CLASS = 30


class Refit(NamedTuple):
    """What was done. `before` and `after` are average precision, the second cross-validated."""

    improved: bool
    before: float
    after: float
    sarcastic: int
    sincere: int
    threshold: float

    def summary(self) -> str:
        """In plain sentences."""
        scores = (
            f"On {self.sarcastic:,} sarcastic and {self.sincere:,} sincere texts, average "
            f"precision was {self.before:.3f} for the old model and, cross-validated, "
            f"{self.after:.3f} for the new."
        )
        sentences = [scores, "The new one is no better, so the old model was kept unchanged."]
        if self.improved:
            sentences[1] = f"The new model was kept. It flags from {self.threshold:g}."
        if min(self.sarcastic, self.sincere) < _ENOUGH_OF_A_CLASS:
            rare = "sarcastic" if self.sarcastic < self.sincere else "sincere"
            sentences.append(f"With so few {rare} texts the comparison is rough: label more.")
        return " ".join(sentences)


def refit(
    rows: Sequence[LabelledText],
    output: Path,
    base: ModelName = "default",
    *,
    name: str = "labels",
    seed: int = 0,
    report: Callable[[str], None] = lambda message: None,
    on_text: Callable[[], None] = lambda: None,
) -> Refit:
    """Write a model folder: the refitted model if cross-validation finds it better, else `base`.

    `name` is what messages and the manifest call the rows. `on_text` follows each text's reading.
    """
    folder = detector_folder(base)
    if NETWORK not in folder.manifest["files"]:
        raise DeadpanError(
            f"{base} is {folder.manifest['architecture']}, and only ONNX models can be refitted. "
            "Train it afresh with --architecture."
        )
    usable = usable_examples((row[:2] for row in rows), name, report)
    _require_both_classes(usable)
    contexts = {_key(row.text): row.context for row in reversed(rows) if row.context}
    read = read_passages(folder, usable, [contexts.get(_key(each.text)) for each in usable])
    examples, texts = [], []
    for example, passages in zip(usable, read, strict=True):
        on_text()
        if passages:
            examples.append(example)
            texts.append(passages)
    if unread := len(usable) - len(examples):
        report(f"{name}: {unread:,} texts were left out because the model cannot score them.")
    _require_both_classes(examples)
    labels, weights = np.array([label for _, label in examples]), _weights(examples, rows)
    fit = fit_last_layer(texts, labels, np.array(weights), seed)
    files = {each: folder.read(each) for each in folder.manifest["files"]}
    manifest = folder.manifest
    if fit.improved:
        files[NETWORK] = fit.layer.written_into(files[NETWORK])
        base_rate = float(np.average(labels, weights=weights))
        manifest = _manifest(folder, fit, base_rate, {name: data_hash(examples)})
    _write(output, folder, manifest, files)
    sarcastic, threshold = int(labels.sum()), manifest["threshold"]
    return Refit(fit.improved, fit.before, fit.after, sarcastic, len(labels) - sarcastic, threshold)


def read_passages(
    folder: ModelFolder, examples: Sequence[Example], contexts: Sequence[str | None] | None = None
) -> Iterator[Passages | None]:
    """What the model makes of each text. None if its network has no say in the verdict."""
    judge = Judge(folder, with_features(folder.read(NETWORK)))

    def read(turn: Turn) -> Passages | None:
        outputs = judge.passage_outputs(turn)
        values = [[each.logit, *each.features] for each in outputs if each.features is not None]
        [verdict] = judge.verdicts([turn], 1.0, None)
        return Passages(np.array(values, np.float32), verdict.probability or 0) if values else None

    return map_texts(read, turns((example.text for example in examples), contexts), None)


def _key(text: object) -> str:
    """What a row has in common with the example that was made of it."""
    return text_key(strip_markers(text)) if isinstance(text, str) else ""


def _require_both_classes(examples: Sequence[Example]) -> None:
    sarcastic = sum(example.label for example in examples)
    sincere = len(examples) - sarcastic
    if min(sarcastic, sincere) < FEWEST_OF_A_CLASS:
        problem = "one class only" if examples and not (sarcastic and sincere) else "too few rows"
        raise DeadpanError(
            f"The labels have {problem}: {sarcastic:,} sarcastic and {sincere:,} sincere distinct "
            f"texts. Give at least {FEWEST_OF_A_CLASS} of each; {_ENOUGH_OF_A_CLASS} work better."
        )


def _weights(examples: Sequence[Example], rows: Sequence[LabelledText]) -> list[float]:
    """A text that was kept once stands for its repeats too."""
    totals: defaultdict[str, float] = defaultdict(float)
    for row in rows:
        totals[_key(row.text)] += row.weight
    return [totals[_key(example.text)] or 1.0 for example in examples]


def _manifest(
    base: ModelFolder, fit: Fit, base_rate: float, learnt: dict[str, str]
) -> dict[str, Any]:
    """The new layer is calibrated as it is, and the old one's figures no longer hold."""
    kept = {key: it for key, it in base.manifest.items() if key not in ("error_rates", "scores")}
    return kept | {
        "base": base.fingerprint,
        "threshold": fit.threshold,
        "calibration": {"slope": 1, "intercept": 0, "base_rate": base_rate, "length_penalty": 0},
        "trained_on": base.manifest.get("trained_on", {}) | learnt,
        "cross_validated_average_precision": {"before": fit.before, "after": fit.after},
    }


def _write(
    output: Path, base: ModelFolder, manifest: dict[str, Any], files: dict[str, bytes]
) -> None:
    with working_in(output) as work:
        shutil.rmtree(work / DRAFT, ignore_errors=True)
        if ranker := (manifest["commonsense"] or {}).get("path"):
            copy_ranker(ModelFolder.open(base.path / ranker, "commonsense", {}), work / DRAFT)
            manifest = manifest | {"commonsense": manifest["commonsense"] | {"path": RANKER}}
        write_folder(work / DRAFT, manifest, files)
