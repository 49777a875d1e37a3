"""A user's labelled rows, checked, rid of markers and repeats, and split."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable

from deadpan.errors import DeadpanError
from deadpan.evaluation.datasets import Example, Splits, strip_markers, text_key
from deadpan.text.inputs import checked
from deadpan.text.normalise import forms_of

FEWEST_TO_TRAIN, FEWEST_IN_DEV = 8, 2
"""Of each class."""

_DEV_SHARE, _MOST_IN_DEV = 0.2, 1000


def usable_examples(
    rows: Iterable[tuple[object, int]], name: str, report: Callable[[str], None]
) -> list[Example]:
    """One example for each distinct text with words. What was changed or left out is reported."""
    copies: dict[str, list[Example]] = defaultdict(list)
    unusable = marked = 0
    for value, label in rows:
        given, error = checked(value)
        text = "" if given is None or error else strip_markers(given)
        if given is None or not forms_of(text):
            unusable += 1
            continue
        unmarked = text == " ".join(given.split())
        marked += not unmarked
        copies[text_key(text)].append(Example(given if unmarked else text, label))
    agreed = [same for same in copies.values() if len({row.label for row in same}) == 1]
    counts = {
        "rows lost a marker such as #sarcasm or /s, which would give the label away": marked,
        "rows were left out for an empty or unusable text": unusable,
        "rows were left out as repeats": sum(len(same) - 1 for same in agreed),
        "texts were left out for having both labels": len(copies) - len(agreed),
    }
    for what, count in counts.items():
        if count:
            report(f"{name}: {count:,} {what}.")
    return [same[0] for same in agreed]


def split(
    examples: list[Example], dev: list[Example] | None, seed: int, report: Callable[[str], None]
) -> Splits:
    """Training and dev rows. Without `dev`, a fifth of each class is held out."""
    if dev is not None:
        _require(dev, FEWEST_IN_DEV, "The dev file")
        held_out = {text_key(row.text) for row in dev}
        train = [row for row in examples if text_key(row.text) not in held_out]
        if shared := len(examples) - len(train):
            report(f"{shared:,} training rows were left out for being in the dev file too.")
        _require(train, FEWEST_TO_TRAIN, "The training data")
        return Splits(train, dev, [])
    _require(examples, FEWEST_TO_TRAIN + FEWEST_IN_DEV, "The training data")
    rng, share = random.Random(seed), min(_DEV_SHARE, _MOST_IN_DEV / len(examples))
    dev = []
    for label in (0, 1):
        members = [row for row in examples if row.label == label]
        dev += rng.sample(members, max(FEWEST_IN_DEV, int(share * len(members))))
    chosen = set(dev)
    return Splits([row for row in examples if row not in chosen], dev, [])


def _require(examples: list[Example], fewest: int, subject: str) -> None:
    sarcastic = sum(row.label for row in examples)
    sincere = len(examples) - sarcastic
    if examples and not (sarcastic and sincere):
        has, lacks = ("sarcastic", "sincere") if sarcastic else ("sincere", "sarcastic")
        raise DeadpanError(
            f"{subject} has one class only: every text is labelled {has}. Add at least {fewest} "
            f"{lacks} texts, or name another column with --label-column."
        )
    if min(sarcastic, sincere) < fewest:
        raise DeadpanError(
            f"{subject} has too few rows: {sarcastic:,} sarcastic and {sincere:,} sincere distinct "
            f"texts. Give at least {fewest} of each; a few hundred work much better."
        )
