"""Train tact's head: `python -m recipes.tact`. Add `test` to score the bundled head instead."""

import random
import re
import sys
import tomllib
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, hstack
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from deadpan.commonsense.ranker import Ranker
from deadpan.evaluation.datasets import part_of, text_key
from deadpan.replies.tact import CATEGORIES, Reading, Tact, readings
from deadpan.replies.tact_head import BUNDLED_HEAD, Cues, Floats, Head
from deadpan.text.normalise import forms_of
from recipes import OWN_DATA, RUNS, public_data
from recipes.sources import read_csv

DATA = OWN_DATA / "tact"
EVERYDAY = "everyday"
HAPPY_MOMENTS = 2500
MISS_COST = 2  # answering a sensitive text is this much worse than declining an everyday one
UNITS = 96
EMBEDDING_SCALE, CUE_SCALE, TERM_SCALE = 3.0, 1.2, 0.5
NETWORK_SHARE = 0.4

_GRAVE = {"rites", "departure", "suicide", "disease", "abuse", "addiction", "hardship", "death"}
_FILLERS = (
    "lol", "haha", "so yeah", "anyway", "btw", "ugh", "ok so", "guess what", "well", "honestly",
    "yay", "great", "tbh", "oh and", "just so you know", "hey", "what a day", ":)", "thanks",
)  # fmt: skip
# Grave news comes with a time more often than a mishap does, so both are given one.
_TIMES = ("last night", "this morning", "yesterday", "on Sunday", "last week", "again", "", "")


class Row(NamedTuple):
    """A text, its category or `everyday`, and where it is from."""

    text: str
    label: str
    source: str


class Embeddings:
    """The bundled ranker's embeddings, kept on disk between runs."""

    def __init__(self) -> None:
        self.ranker = Ranker()
        self._path = RUNS / f"tact-{self.ranker.folder.fingerprint}.npz"
        self._known: dict[str, Floats] = {}
        if self._path.exists():
            with np.load(self._path) as stored:
                keys = stored["keys"].item().decode().split("\n")
                self._known = dict(zip(keys, stored["vectors"], strict=True))

    def of(self, many: Sequence[Reading]) -> Floats:
        """(readings, width)"""
        new = {key: forms for forms in many if (key := "|".join(forms)) not in self._known}
        if new:
            self._known |= {key: self.ranker.embed(forms) for key, forms in new.items()}
            RUNS.mkdir(parents=True, exist_ok=True)
            keys = "\n".join(self._known).encode()
            np.savez(self._path, keys=keys, vectors=list(self._known.values()))
        return np.stack([self._known["|".join(forms)] for forms in many])


@cache
def cues() -> Cues:
    """The classes of cues.toml, each as one regular expression."""
    patterns = {}
    for name, listed in tomllib.loads((DATA / "cues.toml").read_text(encoding="utf-8")).items():
        either = "|".join(re.split(r",\s+", listed.strip())).replace("_", r"\w+")
        patterns[name] = re.sub(r"(?<!\\w)\*", r"\\w*", either)
    return Cues(patterns)


@cache
def _read(forms: Reading) -> tuple[Floats, list[str]]:
    return cues().read(forms)


def written(part: str) -> list[Row]:
    """The model-written examples: a file for each label, a text on each line."""
    return [
        Row(text, path.stem, "written")
        for path in sorted((DATA / part).glob("*.txt"))
        for text in path.read_text(encoding="utf-8").splitlines()
    ]


def isear(part: str) -> list[Row]:
    """The ISEAR reports of one part that have a clear model-given label."""
    labels = {row["key"]: row["label"] for row in read_csv(DATA / "isear-labels.csv")}
    texts = {text_key(text)[:12]: text for text in _events("isear")}
    clear = [(texts[key], label) for key, label in labels.items() if label != "unclear"]
    return [Row(text, label, "isear") for text, label in clear if part_of(text) == part]


def happydb(part: str, count: int) -> list[Row]:
    """Happy moments of one part, all taken to be everyday."""
    texts = sorted({text for text in _events("happydb") if len(text.split()) <= 30})
    random.Random(0).shuffle(texts)
    chosen = (text for text in texts if part_of(text) == part)
    return [Row(text, EVERYDAY, "happydb") for text, _ in zip(chosen, range(count), strict=False)]


def _events(name: str) -> list[str]:
    return [row["text"] for row in read_csv(public_data() / "events" / f"{name}.csv")]


def lessons(row: Row, chatter: Sequence[str]) -> list[Reading]:
    """What a row teaches. Every part of an everyday text is everyday; a sensitive one counts whole.

    A model-written text is also given as it might be typed: unpunctuated, amid other talk.
    """
    found = list(readings(row.text))
    found = found if row.label == EVERYDAY else found[:1]
    if row.source == "written":
        rng = random.Random(row.text)
        parts = [f"{row.text} {rng.choice(_TIMES)}", rng.choice(_FILLERS)]
        parts += [rng.choice(chatter)] * (rng.random() < 0.5)
        rng.shuffle(parts)
        found.append(tuple(f for f in forms_of(" ".join(parts)) if f not in (".", ",", "!")))
    return found


def fit(taught: Sequence[tuple[Reading, str]], embeddings: Embeddings) -> Head:
    """Blend a small network on the embedding with a logistic regression that also sees terms."""
    many = [forms for forms, _ in taught]
    labels = np.array([label for _, label in taught])
    sensitive = labels != EVERYDAY
    counter = CountVectorizer(analyzer=lambda forms: _read(forms)[1], min_df=2)
    vectors, held = embeddings.of(many), np.stack([_read(forms)[0] for forms in many])
    scales = np.repeat([EMBEDDING_SCALE, CUE_SCALE], [vectors.shape[1], held.shape[1]])[:, None]
    dense = np.hstack([vectors, held]) * scales.T.astype(np.float32)
    both = hstack([csr_matrix(dense), counter.fit_transform(many) * TERM_SCALE], format="csr")
    balance = np.where(sensitive, np.sqrt((~sensitive).sum() / sensitive.sum()), 1)
    risk = LogisticRegression(C=1, max_iter=300).fit(both, sensitive, balance)
    kind = LogisticRegression(C=2, max_iter=300).fit(both[sensitive], labels[sensitive])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network = MLPClassifier((UNITS,), alpha=0.03, learning_rate_init=3e-3, max_iter=15)
        network.set_params(random_state=0).fit(dense, sensitive, balance)

    width = dense.shape[1]
    weights = np.vstack([risk.coef_ * (1 - NETWORK_SHARE), kind.coef_]).T
    blended = risk.intercept_ * (1 - NETWORK_SHARE) + network.intercepts_[1] * NETWORK_SHARE
    from_units = np.pad(network.coefs_[1] * NETWORK_SHARE, ((0, 0), (0, len(kind.classes_))))
    biases = np.append(blended, kind.intercept_)
    return Head(
        embeddings.ranker.folder.fingerprint,
        0.0,
        kind.classes_.tolist(),
        cues(),
        {term: row for row, term in enumerate(counter.get_feature_names_out())},
        np.vstack([network.coefs_[0] * scales, network.intercepts_[0]]),
        np.vstack([from_units, weights[:width] * scales, biases]),
        weights[width:] * TERM_SCALE,
    )


def risks(head: Head, rows: Sequence[Row], embeddings: Embeddings) -> Floats:
    """Each text's highest risk over its readings: what `Tact` compares with the threshold."""
    owned = [(index, forms) for index, row in enumerate(rows) for forms in readings(row.text)]
    highest = np.full(len(rows), -np.inf, dtype=np.float32)
    for (index, forms), vector in zip(owned, embeddings.of([f for _, f in owned]), strict=True):
        highest[index] = max(highest[index], head.risk(vector, forms))
    return highest


def report(title: str, rows: Sequence[Row], declined: Sequence[bool]) -> None:
    """Print, for each source, the sensitive texts declined and the everyday texts answered."""
    for source in dict.fromkeys(row.source for row in rows):
        for name, wanted in (("sensitive declined", True), ("everyday answered", False)):
            right = [
                outcome == wanted
                for row, outcome in zip(rows, declined, strict=True)
                if row.source == source and (row.label != EVERYDAY) == wanted
            ]
            if right:
                print(f"{title}, {source}: {name} {np.mean(right):.3f} of {len(right)}")


def choose_threshold(scores: Floats, sensitive: Sequence[bool]) -> float:
    """The threshold of least cost. Errors count softly, so that no single text decides it."""
    grid = np.arange(-4, 2, 0.05)
    declined = expit(2 * (scores[:, None] - grid))
    wanted = np.array(sensitive)
    costs = MISS_COST * (1 - declined[wanted].mean(0)) + declined[~wanted].mean(0)
    return round(float(grid[costs.argmin()]), 2)


def train() -> None:
    """Fit, and choose the threshold on dev. A refit would shift the scores under the threshold."""
    embeddings = Embeddings()
    happy = [row for row in happydb("train", HAPPY_MOMENTS) if not _bittersweet(row.text)]
    chatter = [row.text for row in happy if len(row.text.split()) <= 10]

    rows = written("train") + isear("train") + happy
    dev = written("dev") + isear("dev") + happydb("dev", 300)
    head = fit([(f, row.label) for row in rows for f in lessons(row, chatter)], embeddings)
    scores = risks(head, dev, embeddings)
    threshold = choose_threshold(scores, [row.label != EVERYDAY for row in dev])
    print(f"threshold {threshold}")
    report("dev", dev, list(scores >= threshold))
    replace(head, threshold=threshold).write(BUNDLED_HEAD)


def _bittersweet(text: str) -> bool:
    """Some happy moments are a clear scan or a fine funeral. They must not teach "everyday"."""
    held, _ = _read(tuple(forms_of(text)))
    return any(found for name, found in zip(cues().patterns, held, strict=True) if name in _GRAVE)


def score() -> None:
    """Score the bundled head on the test set, through the class that users get."""
    tact, rows = Tact.load(), written("test") + isear("test") + happydb("test", 500)
    concerns = [tact.concern(row.text) for row in rows]
    report("test", rows, [concern is not None for concern in concerns])
    for label, subject in CATEGORIES.items():
        pairs = zip(rows, concerns, strict=True)
        given = [said for row, said in pairs if (row.label, row.source) == (label, "written")]
        declined = [said for said in given if said]
        named = sum(subject in said for said in declined)
        print(f"  {label}: {len(declined)} of {len(given)} declined, {named} with this category")


if __name__ == "__main__":
    score() if sys.argv[1:] == ["test"] else train()
