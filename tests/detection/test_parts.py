"""The cache of readings, the clause, and what is made of a network's outputs."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan.detection.attribution import weigh
from deadpan.detection.augment import added_words, clause_heads
from deadpan.detection.cache import OutputCache
from deadpan.detection.explanation import explain_tone
from deadpan.detection.tone import Tone
from deadpan.text.normalise import split_words


def counting_cache():
    asked = []

    def read_many(keys):
        asked.extend(keys)
        return ["".join(key).upper() for key in keys]

    return OutputCache(read_many), asked


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.lists(st.text("abc", min_size=1, max_size=2))))
def test_each_distinct_passage_is_read_once(calls):
    cache, asked = counting_cache()
    for texts in calls:
        assert cache.read(map(tuple, texts)) == {tuple(text): text.upper() for text in texts}
    assert sorted(asked) == sorted({tuple(text) for texts in calls for text in texts})


def test_a_call_larger_than_the_cache_is_answered_whole(monkeypatch):
    monkeypatch.setattr("deadpan.detection.cache._KEPT", 2)
    cache, asked = counting_cache()
    assert list(cache.read(map(tuple, "abc")).values()) == ["A", "B", "C"]
    assert cache.read(map(tuple, "ac")) == {("a",): "A", ("c",): "C"}
    assert asked == [("a",), ("b",), ("c",), ("a",)]


def test_shares_are_scaled_by_factors_and_function_words_discounted():
    found = weigh(["love", "the", "rain"], [1.0, 1.0, -1.0], {"love": 2.0, "the": 0.5})
    assert found == [2.0, 0.125, -1.0]


def test_each_half_of_the_clause_hangs_from_its_verb():
    assert " ".join(added_words("miss a bus", "sad")) == "then may miss a bus and I feel sad"
    assert clause_heads("miss a bus", "sad") == [2, 2, -1, 2, 2, 7, 7, -1, 7]
    assert clause_heads(None, "sad") == [2, 2, -1, 2]


@settings(derandomize=True, max_examples=100)
@given(st.integers(1, 12), st.integers(0, 10**6))
def test_the_cue_and_the_situation_are_separate_spans_of_the_text(count, seed):
    text = " ".join(f"w{n}x" for n in range(count))
    spans = 3 * np.random.default_rng(seed).normal(size=(count, 2, 3))
    cue, situation = Tone([1, 0, 0], spans).cue_and_situation(text, split_words(text).words)
    assert cue and cue in text and (situation or "") in text
    assert set(cue.split()).isdisjoint((situation or "").split())


def test_spans_follow_their_logits():
    text, spans = "Love the long wait today", np.full((5, 2, 3), -4.0)
    spans[0, 0], spans[1:4, 1, 0], spans[1, 1, 1], spans[3, 1, 2] = 4, 4, 4, 4
    tone = Tone([1, 0, 0], spans)
    assert tone.cue_and_situation(text, split_words(text).words) == ("Love", "the long wait")
    assert tone.salience()[0] > tone.salience()[1] > tone.salience()[4]


def test_an_explanation_says_only_what_it_was_given():
    whole = explain_tone("negative", "Love", "the long\nwait", "bored")
    assert whole == '"Love" is said of "the long wait", which would leave the writer bored.'
    assert explain_tone("negative", "Sure", None, None) == '"Sure" does not seem to be meant.'
    assert explain_tone("positive", None, None, None) == "It reads as sincere, and positive."
