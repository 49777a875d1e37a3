"""The texts that the bundled detectors learn from, and how far each label is believed."""

import hashlib
import random
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from deadpan.evaluation.datasets import Example
from deadpan.text.normalise import forms_of
from deadpan.text.windows import LONGEST_PASSAGE
from recipes import OWN_DATA
from recipes.sources import read_csv, short_key, training_rows

RATINGS = OWN_DATA / "ratings.csv"
TEACHER_SCORES = OWN_DATA / "teacher-scores.csv"
STAGES = ("broad", "narrow", "final")

_CHANCES = (0.01, 0.04, 0.1, 0.22, 0.38, 0.55, 0.7, 0.82, 0.91, 0.97)  # of ratings 0 to 9


class Share(NamedTuple):
    """Rows of a source for the warm-up and for each later stage, and how far its labels count.

    The rest of a target is a second opinion: a language model's rating, or for the source's last
    `taught` rows, the teacher's score.
    """

    warm_up: int
    stages: tuple[int, int, int]
    trust: float
    taught: int = 0


ALL = 10**6
SHARES = {
    "ghosh": Share(13000, (21000, 11000, 15000), 0.05),
    "ptacek": Share(4500, (8000, 4000, ALL), 0.25),
    "sarc-politics": Share(7000, (4400, 9000, 3000), 0.2),
    "figlang-twitter": Share(800, (1700, 1100, 700), 0.1),
    "figlang-reddit": Share(2500, (3100, 1500, 1500), 0.2),
    "sign": Share(1000, (2500, 2000, 2500), 0.15),
    "iac-v2": Share(800, (200, 200, 200), 0.3, taught=400),
    "csc": Share(ALL, (600, 0, 300), 0.1),
    "mustard": Share(0, (450, 0, 0), 0.1),
    "isarcasmeval": Share(ALL, (ALL, ALL, ALL), 0.35),
    "contrast": Share(8000, (ALL, ALL, ALL), 0.9, taught=ALL),
    "singles": Share(ALL, (ALL, ALL, ALL), 0.9, taught=ALL),
    "posts": Share(0, (0, ALL, ALL), 1.0),
    "plain-goemotions": Share(2500, (8800, 11000, 5000), 0.1),
    "plain-banking77": Share(500, (500, 900, 900), 0.8, taught=1400),
    "plain-clinc150": Share(400, (300, 400, 500), 0.8, taught=700),
    "happydb": Share(600, (600, 900, 1400), 0.8, taught=1400),
    "isear": Share(300, (200, 300, 300), 0.8, taught=500),
}


class Text(NamedTuple):
    """A training passage."""

    forms: list[str]
    label: int
    source: str
    key: str


def taught_texts(name: str) -> list[Text]:
    """The passages of a source that the teacher scores."""
    return _passages(name, training_rows(name)[::-1][: SHARES[name].taught])


@cache
def pool(name: str) -> list[Text]:
    """The passages of a source that have a soft target."""
    share = SHARES[name]
    found = taught_texts(name) if share.taught else _passages(name, training_rows(name))
    return [text for text in found if share.trust == 1 or text.key in _opinions(bool(share.taught))]


def texts(stage: str) -> list[Text]:
    """One stage's passages. Each stage goes on through a source from where the last one stopped."""
    found = []
    for name, share in SHARES.items():
        if stage == "warm_up":
            found += _passages(name, training_rows(name)[: share.warm_up])
        elif count := share.stages[STAGES.index(stage)]:
            rows, start = pool(name), sum(share.stages[: STAGES.index(stage)])
            found += [rows[(start + i) % len(rows)] for i in range(min(count, len(rows)))]
    return found


def soft_target(text: Text) -> float:
    """The label, moved towards the second opinion."""
    trust = SHARES[text.source].trust
    opinion = _opinions(bool(SHARES[text.source].taught))[text.key] if trust < 1 else 0
    return trust * (0.01 + 0.97 * text.label) + (1 - trust) * opinion


def _passages(name: str, rows: list[Example]) -> list[Text]:
    found = (Text(forms_of(text), label, name, short_key(text)) for text, label in rows)
    return [text for text in found if len(text.forms) <= LONGEST_PASSAGE]


@cache
def _opinions(teacher: bool) -> dict[str, float]:
    if teacher:
        return {row["key"]: float(row["score"]) for row in read_csv(TEACHER_SCORES)}
    return {row["key"]: _CHANCES[int(row["rating"])] for row in read_csv(RATINGS)}


def joined(passages: list[Text], targets: list[float], count: int) -> list[tuple[list[str], float]]:
    """Sincere sentences run together, a third of the time around one sarcastic sentence.

    They teach that length is no sign of sarcasm, and that one sentence is enough.
    """
    rng = random.Random(0)
    plain = ("happydb", "plain-banking77", "singles", "posts", "contrast", "isear")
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
