"""Build the bank's folder: `python -m recipes.quips.train`. It is written to the runs folder.

The scores are fitted on what a matcher says of messages that it was not trained on, so there is a
matcher for each fold before the final one. Messages from the dev sources then calibrate them.
"""

import io
import random
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from deadpan.commonsense.ranker import Ranker
from deadpan.commonsense.relations import RELATIONS
from deadpan.models.folder import write_folder
from deadpan.replies.events import read_event
from deadpan.replies.filling import Filled, Filler
from deadpan.replies.lexicon import DATA
from deadpan.replies.matcher import Matcher
from deadpan.replies.patterns import Voice
from deadpan.replies.quips import BANK, MATCHER, Shelf, Situation
from deadpan.tact.judge import News
from deadpan.text.normalise import forms_of
from recipes import RUNS, start_log
from recipes.quips import data, matcher
from recipes.quips.scoring import Graded, calibrated, fitted
from recipes.sources import short_key
from recipes.tact.messages import messages

FOLDS = 3
LEAST = 0.45
"""Chosen on the dev sources. A lower limit gives more replies, and fewer that are fit to send."""

Grades = Mapping[str, Mapping[str, str]]

ranker = Ranker()
voice = Voice.read(DATA / "natural.toml")


@cache
def read(text: str) -> tuple[matcher.Text, News]:
    """What the commonsense encoder makes of a text."""
    forms = forms_of(text)
    [(embedding, logits)] = ranker.outputs([forms], ["embedding", "news"])
    chances = np.exp(logits - np.logaddexp.reduce(logits))
    return matcher.Text(embedding, ranker.pieces(forms)), News(*chances.tolist())


def examples(bank: Sequence[Situation], grades: Grades) -> dict[str, matcher.Example]:
    """By key, the training messages for which something is known, and the situations themselves."""
    numbers = {situation.text: number for number, situation in enumerate(bank)}
    homes = {data.reply_key(q.text): n for n, each in enumerate(bank) for q in each.quips}
    reported = data.reported()
    found = {short_key(t): matcher.Example(read(t)[0], [n], []) for t, n in numbers.items()}
    for key, text in data.training_texts().items():
        given = grades.get(key, {}).items()
        graded = [(homes[quip], grade in data.FIT) for quip, grade in given if quip in homes]
        right = {number for number, fit in graded if fit}
        right |= {numbers[each] for each in reported.get(key, ()) if each in numbers}
        if right or graded:
            found[key] = matcher.Example(read(text)[0], sorted(right), graded)
    return found


def graded_quips(shelf: Shelf, texts: Mapping[str, str], grades: Grades) -> Iterator[Graded]:
    """The graded ones among the quips that a shelf offers to some messages."""
    for key in sorted(texts.keys() & grades.keys()):
        text, news = read(texts[key])
        for offer in shelf.offers(*text, news):
            if grade := grades[key].get(data.reply_key(offer.quip.text)):
                yield offer.signs, grade in data.FIT


def patterns(text: str) -> list[Filled]:
    """The filled patterns that were put up for grading beside a message's quips."""
    news, filler = read(text)[1], Filler(ranker, voice, random.Random(text), ())
    return filler.natural(read_event(text), RELATIONS, news.tone, news.at_fault)


def graded_patterns(texts: Mapping[str, str], grades: Grades) -> Iterator[Graded]:
    """The same for patterns."""
    for key in sorted(texts.keys() & grades.keys()):
        for filled in patterns(texts[key]):
            if grade := grades[key].get(short_key(filled.text)):
                yield filled.signs(read(texts[key])[1]), grade in data.FIT


def main(path: Path = RUNS / "quips") -> None:
    """Train the matcher and the scores, and write the folder."""
    log, texts, grades = start_log(), data.training_texts(), data.grades()
    learnt = {key: given for key, given in grades.items() if key in texts}
    bank = data.situations(ranker, learnt.values())
    situations, known = [read(each.text)[0] for each in bank], examples(bank, grades)
    pieces = [each.pieces for each in bank]
    graded: list[Graded] = []
    for fold in range(FOLDS):
        left_out = {key: text for key, text in texts.items() if int(key, 16) % FOLDS == fold}
        arrays = matcher.train(situations, [e for key, e in known.items() if key not in left_out])
        unaware = data.situations(ranker, (learnt[key] for key in learnt.keys() - left_out))
        graded += graded_quips(Shelf(unaware, Matcher(arrays, pieces), ranker), left_out, grades)
        log.info("fold %d: %d graded quips so far", fold + 1, len(graded))
    arrays = matcher.train(situations, list(known.values()))
    dev = {message.key: message.text for message in messages("dev")}
    on_dev = list(graded_quips(Shelf(bank, Matcher(arrays, pieces), ranker), dev, grades))
    manifest = {
        "kind": "quips",
        "architecture": "matcher",
        "ranker": ranker.folder.fingerprint,
        "least": LEAST,
        "quips": calibrated(fitted(graded), on_dev),
        "patterns": fitted(list(graded_patterns(texts | dev, data.grades("pattern-grades")))),
    }
    np.savez_compressed(packed := io.BytesIO(), **arrays)
    lines = b",\n".join(map(msgspec.json.encode, bank))
    files = {BANK: b"[\n%b\n]\n" % lines, MATCHER: packed.getvalue()}
    write_folder(path, msgspec.to_builtins(manifest), files)


if __name__ == "__main__":
    main()
