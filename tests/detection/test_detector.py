"""The contract that both bundled detectors keep."""

import itertools
import json
import math
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan import DeadpanError, Detector

SARCASTIC = "Oh great, my train is cancelled again. Just what I needed."
SINCERE = "The parcel arrived on Tuesday and the colour matches the photo."


@pytest.fixture(scope="module", params=["default", "fast"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def detector(name):
    return Detector.load(name)


def test_tells_plain_cases_apart(detector):
    assert detector.detect(SARCASTIC).sarcastic is True
    assert detector.detect(SINCERE).sarcastic is False


def test_record_has_the_documented_fields(detector, name):
    verdict = detector.detect(SARCASTIC)
    record = json.loads(json.dumps(verdict.to_dict()))
    assert list(record) == [
        "text", "sarcastic", "probability", "sentence", "effect", "reaction", "explanation",
        "evidence", "warnings", "error", "sentiment", "cue", "situation",
    ]  # fmt: skip
    assert list(record["evidence"][0]) == ["word", "start", "end", "weight", "mask"]
    added = [word.word for word in verdict.evidence if word.start is None]
    if name == "fast":
        assert (verdict.effect, verdict.reaction, verdict.graph, added) == (None, None, None, [])
        assert all(word.mask is None for word in verdict.evidence)
    else:
        assert added[:2] == ["then", "may"]
        assert " ".join(added).endswith(f"and I feel {verdict.reaction}")
        assert all(0 <= word.mask <= 1 for word in verdict.evidence)
        assert len(verdict.graph) > len(verdict.evidence) / 2
    assert verdict.sentiment == "negative"
    assert f'"{verdict.cue}" is said of "{verdict.situation}"' in verdict.explanation


def test_a_marker_decides_and_is_the_evidence(detector):
    verdict = detector.detect(f"{SINCERE} /s")
    assert (verdict.sarcastic, verdict.probability) == (True, 1.0)
    assert verdict.strongest(1)[0].word == "/s"
    assert detector.detect("#sarcasm").sarcastic is True


def test_a_record_does_not_depend_on_its_company(name):
    texts = [f"{start} number {n}" for n in range(40) for start in (SARCASTIC, SINCERE)]
    alone = [Detector.load(name).detect(texts[7])]
    forwards = list(Detector.load(name).detect_many(texts, workers=1))
    backwards = list(Detector.load(name).detect_many(reversed(texts), workers=4))
    assert forwards == backwards[::-1]
    assert forwards[7:8] == alone


def test_texts_that_share_a_call_get_the_records_that_they_get_alone(name):
    """Every text has ten pieces, but their words differ in number and so need padding."""
    words = ["great", "late", "love", "!", "rain", "never", "thanks", "bus", "oh", "so", "broken"]
    rng = random.Random(0)
    texts = [
        " ".join(rng.sample([*rng.choices(words, k=8 - 2 * n), *["#great"] * n], 8 - n))
        for n in rng.choices(range(4), k=200)
    ]
    together = list(Detector.load(name).detect_many(texts, workers=1))
    assert together == list(map(Detector.load(name).detect, texts))


@pytest.mark.parametrize("container", [list, iter, np.array, pd.Series])
def test_many_takes_any_iterable(detector, container):
    verdicts = list(detector.detect_many(container([SINCERE, "NA"])))
    assert [(v.text, type(v.text), v.error) for v in verdicts] == [
        (SINCERE, str, None),
        ("NA", str, None),
    ]


def test_many_is_lazy(detector):
    assert next(detector.detect_many(itertools.repeat(SINCERE))).text == SINCERE


@pytest.mark.parametrize("wrong", ["one string", b"bytes", pd.DataFrame({"text": ["a"]}), 3])
def test_many_refuses_what_is_not_a_sequence_of_texts(detector, wrong):
    with pytest.raises(DeadpanError, match="expected"):
        detector.detect_many(wrong)


@pytest.mark.parametrize(
    ("value", "cause"),
    [("", "empty"), (" \n", "empty"), (None, "missing"), (math.nan, "missing"),
     (pd.NA, "missing"), (7, "type int"), pytest.param("a" * 100_001, "limit", id="long")],
)  # fmt: skip
def test_unusable_text_gets_an_error_and_no_result(detector, value, cause):
    verdict = detector.detect(value)
    assert cause in verdict.error
    assert (verdict.sarcastic, verdict.probability, verdict.evidence) == (None, None, None)


def test_base_rate_scales_the_odds(detector):
    text = "Well, that was something."
    low, high = (detector.detect(text, base_rate=rate).probability for rate in (0.2, 0.5))
    assert high / (1 - high) == pytest.approx(4 * low / (1 - low), rel=0.05)


def test_threshold(detector):
    assert detector.detect(SINCERE, threshold=0).sarcastic is True
    for options in ({"threshold": 50}, {"threshold": math.nan}, {"base_rate": 0}):
        with pytest.raises(DeadpanError):
            detector.detect_many([], **options)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.text(st.characters() | st.sampled_from(" .!🙄#@<>&;\ud800"), min_size=1, max_size=300))
def test_evidence_points_into_any_text(detector, text):
    verdict = detector.detect(text)
    assert (verdict.error is None) == (bool(text.strip()) and "not_english" not in verdict.warnings)
    assert (verdict.cue or "") in text and (verdict.situation or "") in text
    for word in verdict.evidence or ():
        assert word.start is None or text[word.start : word.end] == word.word
        assert math.isfinite(word.weight)


def test_the_longest_passage_fits_the_encoder(detector):
    assert detector.detect("zqxjkvbwpf" * 4 + " zqxjkvbwpfzqxjkvbwpf" * 71).error is None


def test_detection_imports_no_training_library():
    code = (
        "import sys, deadpan; deadpan.Detector.load().detect('Hello');"
        "print({'torch', 'transformers', 'spacy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_another_language_gets_no_verdict(detector):
    verdict = detector.detect("Muchas gracias por perder mi maleta otra vez, son los mejores")
    assert (verdict.sarcastic, verdict.probability, verdict.sentiment) == (None, None, None)
    assert verdict.warnings == ("not_english",) and "English" in verdict.error


def test_a_context_is_read_for_its_own_text_alone(detector):
    text, context = "Great, thanks.", "Your order has been cancelled and cannot be refunded."
    bare, answering = detector.detect(text), detector.detect(text, context=context)
    assert bare.probability != answering.probability
    many = detector.detect_many([text] * 4, context=iter([None, context, math.nan, ""]))
    assert list(many) == [bare, answering, bare, bare]
    assert list(detector.detect_many([text], context=context)) == [answering]
    assert "context is of type int" in detector.detect(text, context=3).error


@pytest.mark.parametrize("container", [list, iter])
@pytest.mark.parametrize("count", [1, 3])
def test_contexts_must_be_as_many_as_the_texts(detector, container, count):
    with pytest.raises(DeadpanError, match="differ in number"):
        list(detector.detect_many(["a", "b"], context=container(["c"] * count)))


def test_bundled_models_in_use_share_their_weights_and_nothing_else():
    one, other = Detector.load("fast"), Detector.load("screened")
    assert one._judge._reader is other._screen._reader
    assert one._judge._cache is not other._screen._cache
