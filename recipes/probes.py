"""Measures of a detector beyond accuracy: its evidence, graph, reactions and language warning."""

import random
from statistics import mean

from deadpan import Commonsense, Detector
from deadpan.detection.verdict import Evidence
from deadpan.text.dependencies import attach, parse
from deadpan.text.normalise import forms_of
from deadpan.text.windows import LONGEST_PASSAGE
from recipes.held_out import MIXTURE, held_out, mixture_part
from recipes.sources import written_rows

DELETED = 3
NEGATIVE_REACTIONS = {
    "angry", "annoyed", "anxious", "ashamed", "awkward", "bad", "bored", "cheated", "cold",
    "confused", "disappointed", "disgusted", "embarrassed", "exhausted", "frustrated", "guilty",
    "hungry", "hurt", "ignored", "impatient", "insulted", "irritated", "lonely", "mad", "miserable",
    "nervous", "overwhelmed", "resentful", "sad", "scared", "sick", "sore", "stressed",
    "suspicious", "tired", "uncomfortable", "unhappy", "upset", "worried",
}  # fmt: skip


def _dev_texts() -> list[str]:
    texts = (row.text for name in MIXTURE for row in mixture_part(name, "dev"))
    return [text for text in texts if 0 < len(forms_of(text)) <= LONGEST_PASSAGE]


def deletion_drops(detector: Detector) -> tuple[float, float]:
    """On flagged dev texts of 8 words or more, the mean fall in probability when the three
    strongest words are deleted, and when three random ones are."""
    rng = random.Random(0)

    def without(text: str, words: list[Evidence]) -> float:
        for word in sorted(words, key=lambda word: word.start, reverse=True):
            text = f"{text[: word.start]} {text[word.end :]}"
        return detector.detect(text).probability

    strongest, at_random = [], []
    for verdict in detector.detect_many(_dev_texts()):
        words = verdict.strongest(LONGEST_PASSAGE)
        if verdict.sarcastic and len(words) >= 8:
            strongest.append(verdict.probability - without(verdict.text, words[:DELETED]))
            at_random.append(
                verdict.probability - without(verdict.text, rng.sample(words, DELETED))
            )
    return mean(strongest), mean(at_random)


def arc_agreement(detector: Detector) -> tuple[float, float]:
    """The share of heads that are spaCy's on dev text: in the writer's words, and in the whole
    augmented text."""
    verdicts = list(detector.detect_many(_dev_texts()))
    own = [forms_of(verdict.text) for verdict in verdicts]
    added = [[word.word for word in v.evidence if word.start is None] for v in verdicts]
    written, whole = [], []
    for verdict, heads, clause in zip(verdicts, parse(own), parse(added), strict=True):
        predicted = {word: head for head, word in verdict.graph}
        right = [predicted.get(word, word) == h for word, h in enumerate(attach(heads, clause))]
        written += right[: len(heads)]
        whole += right
    return mean(written), mean(whole)


def negative_reactions(commonsense: Commonsense, part: str, column: str) -> float:
    """The share of one column of held-out contrast triples whose first reaction is negative."""
    found = commonsense.infer_many([row[column] for row in written_rows("contrast", part)], top=1)
    return mean(inferences.xReact[0] in NEGATIVE_REACTIONS for inferences in found)


def language_warnings(detector: Detector) -> float:
    """The share of iSarcasmEval's and SemEval's English test tweets warned of as not English."""
    texts = [row.text for name in ("isarcasmeval", "semeval18") for row in held_out(name, "test")]
    return mean("not_english" in verdict.warnings for verdict in detector.detect_many(texts))
