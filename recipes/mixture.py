"""The texts that the bundled detectors learn from, and how far each label is believed."""

import hashlib
import random
from collections.abc import Mapping
from typing import NamedTuple

from deadpan.evaluation.datasets import text_key
from deadpan.text.normalise import forms_of
from deadpan.text.windows import LONGEST_PASSAGE
from recipes import OWN_DATA
from recipes.sources import read_csv, training_rows

TEACHER_SCORES = OWN_DATA / "teacher-scores.csv"


class Share(NamedTuple):
    """Rows of a source for each stage (None is all), and the label's weight against the teacher."""

    warm_up: int | None
    distil: int | None
    trust: float
    repeats: int = 1


SHARES = {
    "ghosh": Share(13000, 9000, 0.35),
    "ptacek": Share(4500, 4000, 0.35),
    "sarc-politics": Share(7000, 4500, 0.25),
    "figlang-twitter": Share(800, 700, 0.2),
    "figlang-reddit": Share(2500, 1400, 0.25),
    "sign": Share(1000, 600, 0.15),
    "iac-v2": Share(800, 400, 0.3),
    "csc": Share(None, None, 0.3),
    "mustard": Share(0, 400, 0.15),
    "isarcasmeval": Share(None, None, 0.5),
    "contrast": Share(8000, None, 0.85, repeats=2),
    "singles": Share(None, None, 0.85, repeats=2),
    "plain-goemotions": Share(2500, 3500, 0.3),
    "plain-banking77": Share(500, 1400, 0.7),
    "plain-clinc150": Share(400, 700, 0.7),
    "happydb": Share(600, 1400, 0.7),
    "isear": Share(300, 500, 0.7),
}


class Text(NamedTuple):
    """A training passage."""

    forms: list[str]
    label: int
    source: str
    key: str


def short_key(text: str) -> str:
    """Enough of a text's hash to tell the training texts apart."""
    return text_key(text)[:12]


def texts(stage: str) -> list[Text]:
    """One stage's passages. The two stages draw from opposite ends of each source."""
    found = []
    for name, share in SHARES.items():
        rows = training_rows(name)[:: 1 if stage == "warm_up" else -1][: getattr(share, stage)]
        found += [Text(forms_of(text), label, name, short_key(text)) for text, label in rows]
    return [text for text in found if len(text.forms) <= LONGEST_PASSAGE]


def soft_targets(passages: list[Text]) -> list[float]:
    """Each label, moved towards the teacher's committed score."""
    scores = {row["key"]: float(row["score"]) for row in read_csv(TEACHER_SCORES)}
    trusts = [SHARES[text.source].trust for text in passages]
    return [t * p.label + (1 - t) * scores[p.key] for p, t in zip(passages, trusts, strict=True)]


def joined(passages: list[Text], targets: list[float], count: int) -> list[tuple[list[str], float]]:
    """Sincere sentences run together, a third of the time around one sarcastic sentence.

    They teach that length is no sign of sarcasm, and that one sentence is enough.
    """
    rng = random.Random(0)
    plain = ("happydb", "plain-banking77", "singles", "contrast", "isear")
    pairs = [pair for pair in zip(passages, targets, strict=True) if len(pair[0].forms) < 26]
    sincere = [p for p, target in pairs if target < 0.1 and p.source in plain]
    sarcastic = [p for p, target in pairs if target > 0.9 and p.source != "sign"]
    rows = []
    for _ in range(count):
        parts = rng.sample(sincere, rng.randint(2, 3))
        if label := rng.random() < 1 / 3:
            parts[rng.randrange(len(parts))] = rng.choice(sarcastic)
        forms = [f for p in parts for f in p.forms + ["."] * p.forms[-1][0].isalnum()]
        if len(forms) <= LONGEST_PASSAGE:
            rows.append((forms, 0.93 if label else 0.02))
    return rows


def data_hashes(passages: list[Text]) -> Mapping[str, Mapping[str, int | str]]:
    """For a manifest: how many rows came from each source, and one hash over them."""
    keys = {name: sorted({p.key for p in passages if p.source == name}) for name in SHARES}
    return {
        name: {"rows": len(found), "sha256": hashlib.sha256("".join(found).encode()).hexdigest()}
        for name, found in keys.items()
    }
