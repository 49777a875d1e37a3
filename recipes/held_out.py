"""The dev and test texts on which the bundled models are calibrated and measured."""

import random

from deadpan.evaluation.datasets import Example
from recipes import OWN_DATA
from recipes.sources import repair, source

TEACHER_HELD_OUT_SCORES = OWN_DATA / "teacher-held-out-scores.csv"

TEST_SETS = (
    "isarcasmeval", "semeval18", "contrast", "singles", "posts", "ghosh", "ptacek", "sarc-politics",
    "figlang-twitter", "figlang-reddit", "iac-v2", "csc",
)  # fmt: skip

# The most rows of each source in the mixture that probabilities are calibrated to. Ghosh is
# left out: without their hashtag, over a third of its sarcastic tweets are rated plainly sincere.
MIXTURE = {
    "isarcasmeval": 330, "contrast": 900, "singles": 300, "posts": 400, "ptacek": 500,
    "sarc-politics": 200, "plain-goemotions": 300, "happydb": 150, "plain-clinc150": 100,
}  # fmt: skip


def held_out(name: str, part: str) -> list[Example]:
    """A source's `dev` or `test` part, without markers."""
    rows = getattr(source(name), part)
    return [Example(text, label) for raw, label in rows if (text := repair(raw))]


def mixture_part(name: str, part: str) -> list[Example]:
    """One source's share of the dev or test mixture."""
    rows = held_out(name, part)
    return random.Random(0).sample(rows, min(len(rows), MIXTURE[name]))


def ten_joined(part: str) -> list[str]:
    """Long sincere texts: HappyDB's held-out moments, ten at a time."""
    moments = [row.text.rstrip(".") + "." for row in held_out("happydb", part)]
    return [" ".join(moments[start : start + 10]) for start in range(0, len(moments) - 9, 10)]
