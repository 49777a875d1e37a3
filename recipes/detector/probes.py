"""Measures of a detector beyond accuracy: letters, long texts, context, evidence and graph."""

import random
from collections.abc import Iterable
from statistics import mean

from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from deadpan import Detector
from deadpan.detection.verdict import Evidence
from deadpan.text.dependencies import parse
from deadpan.text.message import read_message
from deadpan.text.normalise import NORMALISATION
from deadpan.text.windows import LONGEST_PASSAGE
from recipes.detector.held_out import held_out, long_and_sincere, rated, with_contexts
from recipes.detector.stages import STAGES

DELETED = 3
LETTERS = (
    "Hello,\n\n{}\n\nThanks,\nNadia",
    "Dear Customer Care,\n{}\n\nKind regards,\nOwen Reilly\nAccounts | Reilly & Sons\n555 0142",
    "Hi there, {} Thanks, Wen",
    "{}\n\nSent from my phone\n\nOn 4 May 2026, Help Desk wrote:\n> Is there anything else?",
    "Good morning\n\n{}\n\nA. Fenwick\nSenior Buyer, Northgate Ltd",
)


def flagged(detector: Detector, texts: Iterable[str]) -> float:
    """The share of texts that are flagged."""
    return mean(bool(verdict.sarcastic) for verdict in detector.detect_many(texts))


def same_in_a_letter(detector: Detector) -> float:
    """Of the sarcastic test texts and as many sincere ones, in each of the letters."""
    rows = rated("test")
    texts = [text for text, label in rows if label]
    texts += [text for text, label in rows if not label][: len(texts)]
    bare = [verdict.sarcastic for verdict in detector.detect_many(texts)]
    wrapped = (detector.detect_many(map(letter.format, texts)) for letter in LETTERS)
    return mean(v.sarcastic == was for each in wrapped for v, was in zip(each, bare, strict=True))


def long_texts(detector: Detector) -> tuple[float, float]:
    """The share flagged of twelve sincere test texts joined, and of the same with one more put
    among them that is sarcastic, and flagged alone."""
    rng = random.Random(0)
    sarcastic = detector.detect_many(text for text, label in rated("test") if label)
    found = [verdict.text for verdict in sarcastic if verdict.sarcastic]
    groups, mixed = long_and_sincere("test", 100), []
    for group in groups:
        place = rng.randint(0, len(group))
        mixed.append("\n".join([*group[:place], rng.choice(found), *group[place:]]))
    return flagged(detector, map("\n".join, groups)), flagged(detector, mixed)


def context_gain(detector: Detector, name: str) -> tuple[float, float]:
    """ROC-AUC on 800 of a source's test rows, without their contexts and with them."""
    texts, labels, contexts = zip(*with_contexts(name, 800), strict=True)
    runs = (detector.detect_many(texts, context=given) for given in (None, contexts))
    without, given = (roc_auc_score(labels, [v.probability or 0 for v in run]) for run in runs)
    return without, given


def deletion_drops(detector: Detector) -> tuple[float, float]:
    """On flagged dev texts of 8 words or more, the mean fall in probability when the three
    strongest words are deleted, and when three random ones are."""
    rng = random.Random(0)

    def without(text: str, words: list[Evidence]) -> float:
        for word in sorted(words, key=lambda word: word.start, reverse=True):
            text = f"{text[: word.start]} {text[word.end :]}"
        return detector.detect(text).probability or 0.0

    strongest, at_random = [], []
    for verdict in detector.detect_many(_dev_texts()):
        words = verdict.strongest(LONGEST_PASSAGE)
        if verdict.sarcastic and len(words) >= 8:
            chosen = words[:DELETED], rng.sample(words, DELETED)
            for drops, deleted in zip((strongest, at_random), chosen, strict=True):
                drops.append(verdict.probability - without(verdict.text, deleted))
    return mean(strongest), mean(at_random)


def arc_agreement(detector: Detector) -> float:
    """The share of the writer's words whose head is spaCy's, on dev text."""
    verdicts = [verdict for verdict in detector.detect_many(_dev_texts()) if verdict.graph]
    messages = (read_message(verdict.text, NORMALISATION) for verdict in verdicts)
    parsed = parse([[word.form for word in message.words] for message in messages])
    right = []
    for verdict, heads in zip(verdicts, parsed, strict=True):
        predicted = {word: head for head, word in verdict.graph}
        right += [predicted.get(word, word) == head for word, head in enumerate(heads)]
    return mean(right)


def casing_leak() -> float:
    """The ROC-AUC with which casing alone tells sarcasm in the default's last stage of training.

    Spacing needs no such check, since the models see none.
    """
    chosen = STAGES["default"]["final"].lessons(random.Random("final"))
    known = [each for each in chosen if each.sarcasm is not None]
    looks = [(e.text.islower(), e.text.isupper(), e.text[0].isupper()) for e in known]
    labels = [each.sarcasm > 0.5 for each in known]
    return roc_auc_score(labels, LogisticRegression().fit(looks, labels).decision_function(looks))


def _dev_texts() -> list[str]:
    rows = held_out("isarcasmeval", "dev") + held_out("ptacek", "dev", 300)
    rows += [row for row in rated("dev") if row.label]
    sizes = ((text, len(read_message(text, NORMALISATION).words)) for text, _ in rows)
    return [text for text, size in sizes if 0 < size <= LONGEST_PASSAGE]
