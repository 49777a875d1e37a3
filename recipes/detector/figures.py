"""The model card's tables: `python -m recipes.detector.figures [MODEL]`.

This is the one place where test sets are scored. It measures the bundled models, and the ablation
`unaugmented` if the runs folder has it. Given a model, it prints that one's accuracy alone.
It writes nothing.
"""

import sys
from collections.abc import Iterable
from functools import cache
from statistics import mean

import numpy as np
from sklearn.metrics import average_precision_score

from deadpan import Detector
from deadpan.detection.verdict import Verdict
from deadpan.evaluation.datasets import Example
from deadpan.evaluation.metrics import RESAMPLES, figures
from recipes import RUNS
from recipes.detector import probes
from recipes.detector.held_out import (
    everyday_titles,
    five_star_reviews,
    held_out,
    rated,
    rated_by_people,
    sentiments,
)

Column = dict[str, str]

_MEASURES = {"roc_auc": "ROC-AUC", "precision": "precision", "recall": "recall", "f1": "F1"}
_MEASURES |= {"macro_f1": "macro-F1", "calibration_error": "calibration error"}


@cache
def verdicts(detector: Detector, texts: tuple[str, ...]) -> list[Verdict]:
    """Several figures come from the same texts."""
    return list(detector.detect_many(texts))


def accuracy(detector: Detector) -> Column:
    """With 95% bootstrap intervals. A text that gets no verdict counts as not flagged."""
    sets = {
        "Customers": (rated("test"), ("precision", "recall", "roc_auc", "calibration_error")),
        "iSarcasmEval": (held_out("isarcasmeval", "test"), ("roc_auc", "f1")),
        "SemEval": (held_out("semeval18", "test"), ("roc_auc", "macro_f1")),
    }
    column = {"Customers: average precision": _average_precision(*_scored(detector, rated("test")))}
    for name, (rows, measures) in sets.items():
        found = figures(*_scored(detector, rows), detector.threshold)
        column |= {f"{name}: {_MEASURES[each]}": _interval(*found[each]) for each in measures}
    return column


def behaviour(detector: Detector) -> Column:
    """Everything else that the card gives for a bundled model."""
    rows = rated("test")
    found = verdicts(detector, tuple(text for text, _ in rows))
    meant = [sentiment for _, sentiment in sentiments("test")]
    jabs = [v for v, r, s in zip(found, rows, meant, strict=True) if r.label and s == "negative"]
    texts, given = zip(*rated_by_people(), strict=True)
    reviews, long_reviews = five_star_reviews()
    questions = (text for text, _ in held_out("plain-banking77", "test", 1000))
    shares = {
        "Threshold": [detector.threshold],
        "Customer texts flagged": [mean(bool(v.sarcastic) for v in found)],
        "Customer texts refused as not English": [mean(bool(v.error) for v in found)],
        "Five-star reviews flagged": [probes.flagged(detector, reviews)],
        "Long five-star reviews flagged": [probes.flagged(detector, long_reviews)],
        "Plain banking questions flagged": [probes.flagged(detector, questions)],
        "Everyday forum titles flagged": [probes.flagged(detector, everyday_titles())],
        "Same verdict bare and in a letter": [probes.same_in_a_letter(detector)],
        "Twelve sincere texts joined, flagged; with a sarcastic one": probes.long_texts(detector),
        "Sentiment right: customers": [_agreement(found, meant)],
        "Sentiment right: VADER's rated texts": [_agreement(verdicts(detector, texts), given)],
        "Sarcastic complaints called negative": [mean(v.sentiment == "negative" for v in jabs)],
        **{
            f"{name} ROC-AUC without context; with it": probes.context_gain(detector, name)
            for name in ("figlang-reddit", "figlang-twitter")
        },
        "Fall in probability without the three strongest words; three random ones (dev)": (
            probes.deletion_drops(detector)
        ),
    }
    return {name: "; ".join(f"{x:.3f}" for x in numbers) for name, numbers in shares.items()}


def table(columns: dict[str, Column]) -> None:
    """Print a Markdown table."""
    print(f"| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(column[name] for column in columns.values())} |")
    print(flush=True)


def main(only: str = "") -> None:
    """Print the tables in docs/model-card.md."""
    if only:
        table({only: accuracy(Detector.load(only))})
        return
    detectors = {name: Detector.load(name) for name in ("large", "default", "screened", "fast")}
    if (RUNS / "unaugmented").exists():
        detectors["no clause"] = Detector.load(RUNS / "unaugmented")
    table({name: accuracy(detector) for name, detector in detectors.items()})
    table({name: behaviour(detectors[name]) for name in ("large", "default", "fast")})
    texts = tuple(text for text, _ in rated("test"))
    pairs = zip(*(verdicts(detectors[n], texts) for n in ("default", "screened")), strict=True)
    kept = mean(bool(screened.sarcastic) for own, screened in pairs if own.sarcastic)
    print(f"The default's flags that screened keeps: {kept:.3f}")
    print(f"Heads as spaCy's (dev): {probes.arc_agreement(detectors['default']):.3f}")
    print(f"Sarcasm told by casing alone in training, ROC-AUC: {probes.casing_leak():.3f}")


def _scored(detector: Detector, rows: list[Example]) -> tuple[list[int], list[float]]:
    found = verdicts(detector, tuple(text for text, _ in rows))
    return [label for _, label in rows], [verdict.probability or 0.0 for verdict in found]


def _average_precision(labels: list[int], chances: list[float]) -> str:
    draws = np.random.default_rng(0).integers(len(labels), size=(RESAMPLES, len(labels)))
    pairs = np.array([labels, chances])
    spread = [average_precision_score(*pairs[:, draw]) for draw in draws]
    return _interval(average_precision_score(*pairs), *np.percentile(spread, [2.5, 97.5]))


def _interval(value: float, low: float, high: float) -> str:
    return f"{value:.3f} ({low:.2f}–{high:.2f})"


def _agreement(found: list[Verdict], wanted: Iterable[str]) -> float:
    return mean(v.sentiment == each for v, each in zip(found, wanted, strict=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
