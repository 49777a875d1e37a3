"""Bundle the trained models and print the model card's tables: `python -m recipes.model_card`.

This is the one place where test sets are scored. Folders found under the runs folder replace the
bundled ones; with none there, it measures the bundled models as they are.
"""

import shutil
from collections.abc import Iterable
from statistics import mean
from typing import NamedTuple

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from deadpan import Commonsense, Detector
from deadpan.evaluation.datasets import Example
from deadpan.evaluation.metrics import figures, values
from deadpan.models.folder import BUNDLED, write_manifest
from deadpan.text.normalise import forms_of
from recipes import RUNS, probes
from recipes.calibrate import Scorer, calibrate, rescaled, scorer
from recipes.held_out import (
    MIXTURE,
    TEACHER_HELD_OUT_SCORES,
    TEST_SETS,
    held_out,
    mixture_part,
    ten_joined,
)
from recipes.mixture import STAGES, soft_target, texts
from recipes.sources import read_csv, short_key

SHIPPED = ("default", "fast")
LOW_BASE_RATE = 0.05


class System(NamedTuple):
    """Calibrated probabilities and the threshold chosen for them on dev data."""

    score: Scorer
    threshold: float

    def predict(self, rows: list[Example]) -> tuple[list[int], list[float], float]:
        """The arguments of `figures` and `values`."""
        return [row.label for row in rows], self.score([row.text for row in rows]), self.threshold

    def flagged(self, rows: Iterable[Example], label: int) -> float:
        """The share flagged among the rows of one class."""
        return mean(p >= self.threshold for p in self.score([t for t, y in rows if y == label]))


def calibrated(raw: Scorer) -> System:
    """A rival, given the same calibration and choice of threshold as the bundled models."""
    found, threshold = calibrate(raw)
    return System(lambda batch: list(rescaled(raw(batch), found)), threshold)


def tf_idf() -> Scorer:
    """Logistic regression on words and word pairs, fitted to the students' texts and targets."""
    rows = {text.key: text for stage in STAGES for text in texts(stage)}.values()
    vectoriser = TfidfVectorizer(
        token_pattern=r"\S+", ngram_range=(1, 2), min_df=2, sublinear_tf=True
    )
    model = make_pipeline(vectoriser, LogisticRegression(C=2, solver="liblinear"))
    model.fit([" ".join(row.forms) for row in rows], [soft_target(row) > 0.5 for row in rows])
    return lambda batch: list(model.predict_proba([" ".join(forms_of(t)) for t in batch])[:, 1])


def teacher() -> Scorer:
    """The teacher's committed scores."""
    scores = {row["key"]: float(row["score"]) for row in read_csv(TEACHER_HELD_OUT_SCORES)}
    return lambda batch: [scores[short_key(text)] for text in batch]


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    """Print a Markdown table."""
    header = list(header)
    for row in (header, ["---"] + ["--:"] * (len(header) - 1), *rows):
        print("|", " | ".join(row), "|")
    print(flush=True)


def accuracy_tables(systems: dict[str, System]) -> None:
    """Every system on every test set."""
    found = {}
    for name in TEST_SETS:
        rows = held_out(name, "test")
        found[f"{name} ({len(rows):,})"] = [figures(*s.predict(rows)) for s in systems.values()]
    for measure, title in (
        ("macro_f1", "Macro-F1"),
        ("f1", "Sarcastic-class F1"),
        ("roc_auc", "ROC-AUC"),
    ):
        shown = list(found.items())[: None if measure == "macro_f1" else 3]
        cells = "{:.3f} ({:.2f}–{:.2f})".format
        table(
            [title, *systems], ([name, *(cells(*f[measure]) for f in row)] for name, row in shown)
        )


def everyday_figures(name: str, system: System) -> dict[str, float]:
    """What a bundled model does on sincere text and at a low base rate. Records its error rates."""
    detector = Detector.load(name)
    contrast = held_out("contrast", "test")
    mixture = [row for source in MIXTURE for row in mixture_part(source, "test")]
    recall, false_flags = system.flagged(mixture, 1), system.flagged(mixture, 0)
    rates = {"recall": round(recall, 3), "false_flags": round(false_flags, 3)}
    where = "a held-out mixture of social media posts, everyday texts and model-written messages"
    write_manifest(
        BUNDLED / name, {**detector.manifest, "error_rates": {**rates, "measured_on": where}}
    )

    def precision(hits: float, false: float) -> float:
        return LOW_BASE_RATE * hits / (LOW_BASE_RATE * hits + (1 - LOW_BASE_RATE) * false)

    contrast_rates = system.flagged(contrast, 1), system.flagged(contrast, 0)
    strongest, at_random = probes.deletion_drops(detector)
    return {
        "Threshold": system.threshold,
        "Contrast topics: accuracy, classes balanced": (contrast_rates[0] + 1 - contrast_rates[1])
        / 2,
        "Contrast topics: sincere texts flagged": contrast_rates[1],
        "Contrast topics: precision if 5% were sarcastic": precision(*contrast_rates),
        "plain-banking77 flagged": system.flagged(held_out("plain-banking77", "test"), 0),
        "HappyDB flagged": system.flagged(held_out("happydb", "test"), 0),
        "HappyDB flagged, ten texts joined": system.flagged(
            ((t, 0) for t in ten_joined("test")), 0
        ),
        "Mixture: calibration error": values(*system.predict(mixture))["calibration_error"],
        "Mixture: sarcastic texts flagged": recall,
        "Mixture: sincere texts flagged": false_flags,
        "Mixture: precision if 5% were sarcastic": precision(recall, false_flags),
        "Fall in probability, three strongest words deleted (dev)": strongest,
        "Fall in probability, three random words deleted (dev)": at_random,
    }


def main() -> None:
    """Print the tables in docs/model-card.md."""
    for name in ("ranker", *SHIPPED):
        if (RUNS / name).exists():
            shutil.copytree(RUNS / name, BUNDLED / name, dirs_exist_ok=True)
    detectors = {name: Detector.load(name) for name in SHIPPED}
    if (RUNS / "unaugmented").exists():
        detectors["no augmentation"] = Detector.load(RUNS / "unaugmented")
    systems = {name: System(scorer(d), d.threshold) for name, d in detectors.items()}
    accuracy_tables({**systems, "TF-IDF": calibrated(tf_idf()), "teacher": calibrated(teacher())})

    columns = [everyday_figures(name, systems[name]) for name in SHIPPED]
    table(["", *SHIPPED], ([key, *(f"{c[key]:.3f}" for c in columns)] for key in columns[0]))

    written, whole = probes.arc_agreement(detectors["default"])
    commonsense = Commonsense.load()
    others = {
        "Heads as spaCy's, the writer's words (dev)": written,
        "Heads as spaCy's, the augmented text (dev)": whole,
        "English test tweets warned of as `not_english`": probes.language_warnings(
            detectors["fast"]
        ),
        **{
            f"Negative first reaction, contrast topics: {column} texts": probes.negative_reactions(
                commonsense, "test", column
            )
            for column in ("sarcastic", "positive")
        },
    }
    table(["", "Share"], ([key, f"{value:.3f}"] for key, value in others.items()))


if __name__ == "__main__":
    main()
