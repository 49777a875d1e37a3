"""The texts that the bundled detectors learn from, and how far each label is believed."""

import random
import re
from functools import cache
from typing import NamedTuple

from deadpan.detection.tone import SENTIMENTS
from deadpan.text.normalise import forms_of
from recipes import OWN_DATA, public_data
from recipes.customers import customers
from recipes.detector.labels import marked_spans, ratings, suspect_ratings
from recipes.sources import held_out_keys, read_csv, repair, short_key, training_rows, written_rows
from recipes.tact.messages import LONGEST, messages

CHANCES = (0.005, 0.03, 0.1, 0.22, 0.38, 0.55, 0.7, 0.82, 0.92, 0.985)  # of ratings 0 to 9

# How far a source's own label counts against a language model's rating of the text.
TRUST = {
    "isarcasmeval": 0.35, "ghosh": 0.05, "ptacek": 0.25, "sarc-politics": 0.2, "sign": 0.15,
    "figlang-twitter": 0.1, "figlang-reddit": 0.2, "csc": 0.1,
    "plain-goemotions": 0.1, "plain-banking77": 1.0, "plain-clinc150": 1.0, "happydb": 1.0,
    "isear": 1.0, "contrast": 1.0, "singles": 1.0, "posts": 1.0,
}  # fmt: skip
WITH_CONTEXT = ("figlang-reddit", "figlang-twitter", "csc")
TRUST_WITH_CONTEXT = 0.5  # the rater saw no context, and the author had it
SENTIMENT_SETS = ("tweeteval-sentiment", "dynasent")
TEACHER_SCORES = OWN_DATA / "teacher-scores.csv"
SUSPECT = 0.3  # above this the teacher is mostly wrong, so a rating stands in for its score

_BRACKETS = re.compile(r"[][{}]")
_KINDS = {
    "s": (0.95, "negative"), "n": (0.02, "negative"), "p": (0.005, "positive"),
    "q": (0.005, "neutral"),
}  # fmt: skip


class Lesson(NamedTuple):
    """A training text, and what is known of it. `sarcasm` is a probability, and `spans` holds the
    offsets of the cue and then, if the text gives one, of the situation."""

    key: str
    text: str
    source: str
    sarcasm: float | None = None
    sentiment: str | None = None
    context: str = ""
    spans: tuple[tuple[int, int], ...] = ()


@cache
def lessons(source: str) -> list[Lesson]:
    """A public or model-written source's training texts, in a fixed random order."""
    read = {"sarc-main": _reddit, "support": _support, "support-hard": _support}
    read |= dict.fromkeys(SENTIMENT_SETS, _sentiment)
    found = read.get(source, _sarcasm)(source)
    return [each for each in found if each.key not in scored_keys() and forms_of(each.text)]


@cache
def rated_customers(*rounds: int) -> list[Lesson]:
    """The customers' texts that were rated in the given rounds, in the order of their keys."""
    found = []
    for key, text, _ in customers("train"):
        if (rated := ratings().get(key)) and rated.round in rounds and key not in scored_keys():
            found.append(Lesson(key, text, "customers", CHANCES[rated.rating], rated.sentiment))
    return list(map(with_spans, found))


@cache
def unrated() -> list[Lesson]:
    """Short customers' and chat texts of which nothing is known, in the order of their keys."""
    chat = (each for each in messages("train") if not each.troubled and each.source not in TRUST)
    known = scored_keys() | ratings().keys() | _post_ratings().keys()
    found = {
        each.key: Lesson(each.key, each.text, "teacher")
        for each in (*customers("train"), *chat)
        if len(each.text) <= LONGEST and each.key not in known
    }
    return sorted(found.values())


@cache
def taught() -> list[Lesson]:
    """Those of them that `large` has scored, and does not suspect."""
    scores = {row["key"]: row for row in read_csv(TEACHER_SCORES)}
    return [
        each._replace(sarcasm=float(row["chance"]), sentiment=row["sentiment"])
        for each in unrated()
        if (row := scores.get(each.key)) and float(row["chance"]) <= SUSPECT
    ]


@cache
def suspects() -> list[Lesson]:
    """Those that it does suspect, as they were then rated."""
    return [
        Lesson(each.key, each.text, "suspects", CHANCES[rated.rating], rated.sentiment)
        for each in unrated()
        if (rated := suspect_ratings().get(each.key))
    ]


def with_spans(lesson: Lesson) -> Lesson:
    """The lesson with its cue and situation, if they were marked."""
    if not (marked := marked_spans().get(lesson.key)):
        return lesson
    sentiment = lesson.sentiment or ("negative" if marked.scornful else None)
    return lesson._replace(spans=marked.spans, sentiment=sentiment)


def _sarcasm(source: str) -> list[Lesson]:
    rng, found = random.Random(source), []
    for text, label in training_rows(source):
        key = short_key(text)
        context = _contexts(source).get(key, "") if rng.random() < 0.6 else ""
        trust = TRUST_WITH_CONTEXT if context else TRUST[source]
        if trust == 1 or key in _post_ratings():
            target = trust * CHANCES[-label] + (1 - trust) * _post_ratings().get(key, 0)
            sentiment = "positive" if source == "happydb" else _triples().get(key)
            found.append(Lesson(key, text, source, target, sentiment, context))
    return found


def _reddit(source: str) -> list[Lesson]:
    """Replies with their context. They have no rating, and some are sarcastic without their tag."""
    found = (
        Lesson(
            short_key(text := repair(row["text"])),
            text,
            source,
            0.85 if row["label"] == "1" else 0.1,
            context=repair(row["context"]),
        )
        for row in read_csv(public_data() / "sarcasm" / f"{source}.csv")
    )
    return sorted(found, key=lambda lesson: lesson.key)


def _support(source: str) -> list[Lesson]:
    """Model-written messages to companies. A sarcastic one has its [cue] and {situation} marked."""
    found = {}
    for path in sorted((OWN_DATA / source).glob("*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            kind, marked = line.split("\t")
            text = _BRACKETS.sub("", marked)
            ends = {mark[0]: mark.start() - n for n, mark in enumerate(_BRACKETS.finditer(marked))}
            spans = tuple((ends[a], ends[b]) for a, b in ("[]", "{}") if a in ends)
            found[text] = Lesson(short_key(text), text, source, *_KINDS[kind], spans=spans)
    return sorted(found.values(), key=lambda lesson: lesson.key)


def _sentiment(source: str) -> list[Lesson]:
    rows = read_csv(public_data() / "sentiment" / f"{source}.csv")
    found = (
        Lesson(short_key(row["text"]), repair(row["text"]), source, None, row["sentiment"])
        for row in rows
        if row["sentiment"] in SENTIMENTS
    )
    return sorted({each.key: each for each in found}.values())


@cache
def _post_ratings() -> dict[str, float]:
    return {row["key"]: CHANCES[int(row["rating"])] for row in read_csv(OWN_DATA / "ratings.csv")}


@cache
def _triples() -> dict[str, str]:
    meant = {"sarcastic": "negative", "positive": "positive", "complaint": "negative"}
    rows = written_rows("contrast", "train")
    return {short_key(row[column]): meant[column] for row in rows for column in meant}


@cache
def _contexts(source: str) -> dict[str, str]:
    if source not in WITH_CONTEXT:
        return {}
    rows = read_csv(public_data() / "corpus" / source / "train.csv")
    return {short_key(repair(row["text"])): repair(row["context"]) for row in rows}


@cache
def scored_keys() -> set[str]:
    """The keys of every text on which a detector is measured."""
    keys = {each.key for part in ("dev", "test", "reviews") for each in customers(part)}
    rated = read_csv(public_data() / "sentiment" / "vader-rated.csv")
    return keys | {short_key(row["text"]) for row in rated} | {k[:12] for k in held_out_keys()}
