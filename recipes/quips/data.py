"""The model-written quips and their model-made grades, as `data/guides/` defines them."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from statistics import mean

from deadpan.commonsense.ranker import Ranker
from deadpan.replies.quips import Quip, Situation
from deadpan.text.normalise import forms_of
from recipes import OWN_DATA
from recipes.customers import customers
from recipes.sources import short_key
from recipes.tact.labels import written
from recipes.tact.messages import messages

FOLDER = OWN_DATA / "quips"
LEAST_MARK = 2
FIT = "23"
"""The grades of a reply that is fit to send."""

NEWS = {"g": "good", "b": "bad", "o": "slip"}
CUES = {
    "e": "the mock enthusiasm", "s": "the mock sympathy", "p": "the mock praise",
    "d": "the mock disapproval", "r": "the mock reassurance", "a": "the mock advice",
    "q": "the rhetorical question", "h": "the hyperbole", "u": "the understatement",
}  # fmt: skip

reply_key = cache(short_key)


def rows(name: str) -> list[dict[str, str]]:
    """The rows of one of the folder's files."""
    with (FOLDER / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def situations(ranker: Ranker, graded: Iterable[Mapping[str, str]]) -> list[Situation]:
    """The situations that have a quip left after the review.

    A quip's wit is its mean grade for the `graded` messages where it made sense, drawn towards 2.
    """
    earned = defaultdict(list)
    for given in graded:
        for key, grade in given.items():
            earned[key] += [int(grade)] if grade in "123" else []
    quips = defaultdict(list)
    for row in rows("quips"):
        if int(row["mark"]) >= LEAST_MARK:
            wit = round(mean([2, 2, 2, *earned[reply_key(row["quip"])]]), 2)
            quip = Quip(row["quip"], row["relation"], row["inference"], CUES[row["cue"]], wit)
            quips[row["situation"], NEWS[row["news"]]].append(quip)
    return [
        Situation(text, news, ranker.pieces(forms_of(text)), own)
        for (text, news), own in quips.items()
    ]


@cache
def training_texts() -> dict[str, str]:
    """Every message that the matcher may learn from, real or model-written, by key."""
    texts = {each.key: each.text for each in [*messages("train"), *customers("train")]}
    own = [each.text for each in written("light", "gripes", "mishaps")]
    own += [row["message"] for row in rows("retellings")]
    return texts | {short_key(text): text for text in own}


def reported() -> dict[str, set[str]]:
    """The situations that each message reports, by its key, as the quips' writer saw it."""
    found = defaultdict(set)
    for row in rows("reports"):
        for key in row["messages"].split():
            found[key].add(row["situation"])
    for row in rows("retellings"):
        found[short_key(row["message"])].add(row["situation"])
    return found


def grades(name: str = "grades") -> dict[str, dict[str, str]]:
    """The grade of each reply, by the message's key and then the reply's."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows(name):
        found[row["message"]] |= dict(pair.split(":") for pair in row["replies"].split())
    return found
