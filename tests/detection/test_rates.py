"""The default detector by rates over many model-written texts that it was not trained on."""

import random
from itertools import product
from statistics import mean

import pytest

from deadpan import Detector

TROUBLES = (
    "being kept on hold for two hours", "waiting an hour for a cold pizza",
    "paying twice for one ticket", "finding my parcel in a hedge",
    "losing a day's work to your update", "standing all the way to Leeds",
)  # fmt: skip
FRAMES = ("I just love {}.", "Love {}.", "Nothing beats {}.", "Oh, I really enjoyed {}, thanks.")
SARCASTIC = [frame.format(trouble) for frame, trouble in product(FRAMES, TROUBLES)]
COMPLAINTS = [
    frame.format(trouble)
    for frame, trouble in product(("I am sick of {}.", "I did not expect to be {}."), TROUBLES)
]
ROUTINE = [
    frame.format(thing)
    for frame, thing in product(
        ("My {} arrived today. Please close the ticket.", "When will the {} be sent?",
         "Thank you so much for sorting out my {} so quickly!"),
        ("refund", "new card", "router", "invoice", "replacement"),
    )
]  # fmt: skip
LETTERS = (
    "Hello,\n{}\nThanks,\nAlex",
    "Hi team,\n\n{}\n\nKind regards,\nSam Ito\nHead of Stores | 555 0100",
    "{}\n\nOn Tue, 4 Mar 2025, Support wrote:\n> Is there anything else that we can do?",
)


@pytest.fixture(scope="module")
def detector():
    return Detector.load()


def flagged(detector, texts):
    return mean(verdict.sarcastic for verdict in detector.detect_many(texts))


def test_sarcasm_is_flagged_and_plain_messages_are_not(detector):
    assert flagged(detector, SARCASTIC) >= 0.9
    assert flagged(detector, COMPLAINTS + ROUTINE) <= 0.05


def test_probabilities_reach_both_ends(detector):
    rare = detector.detect_many(SARCASTIC, base_rate=0.03)
    assert max(verdict.probability for verdict in rare) > 0.95
    assert min(verdict.probability for verdict in detector.detect_many(ROUTINE)) < 0.005


def test_sarcasm_is_negative_and_its_parts_are_found(detector):
    found = list(detector.detect_many(SARCASTIC))
    assert mean(verdict.sentiment == "negative" for verdict in found) >= 0.9
    troubles = TROUBLES * len(FRAMES)
    pairs = [(v, trouble) for v, trouble in zip(found, troubles, strict=True) if v.sarcastic]
    assert mean(v.cue.split()[0] not in trouble.split() for v, trouble in pairs) >= 0.9
    assert mean(trouble.split()[1] in (v.situation or "") for v, trouble in pairs) >= 0.8


@pytest.mark.parametrize("letter", LETTERS)
def test_a_letter_around_a_text_leaves_its_verdict(detector, letter):
    texts = SARCASTIC[::2] + ROUTINE
    bare, wrapped = (detector.detect_many(each) for each in (texts, map(letter.format, texts)))
    assert mean(a.sarcastic == b.sarcastic for a, b in zip(bare, wrapped, strict=True)) >= 0.95


def test_one_sarcastic_sentence_is_found_and_length_alone_flags_nothing(detector):
    plain = [f"Order {n} was packed and sent to the depot." for n in range(300)]
    places = random.Random(0).choices(range(0, 301, 4), k=len(SARCASTIC))
    texts = [" ".join([*plain[:n], s, *plain[n:]]) for n, s in zip(places, SARCASTIC, strict=True)]
    found = zip(detector.detect_many(texts), SARCASTIC, strict=True)
    assert mean(v.sarcastic and sentence in v.sentence for v, sentence in found) >= 0.8
    sincere = (random.Random(n).sample(plain + ROUTINE * 5, 30) for n in range(10))
    assert flagged(detector, [" ".join(plain), *map(" ".join, sincere)]) == 0


def test_screened_gives_the_defaults_flags_and_clears_the_plain(detector):
    screened = Detector.load("screened")
    assert mean(screened.detect(text) == detector.detect(text) for text in SARCASTIC) >= 0.9
    assert mean(screened.detect(text).graph is None for text in ROUTINE) >= 0.6
    assert screened.detect(ROUTINE[0], threshold=0) == detector.detect(ROUTINE[0], threshold=0)
    assert screened.fingerprint != detector.fingerprint
