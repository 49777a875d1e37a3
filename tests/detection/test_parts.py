"""The cache of readings, and the weighing of evidence."""

from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan.detection.attribution import weigh
from deadpan.detection.cache import ReadingCache


def passage(text):
    return [SimpleNamespace(form=form) for form in text]


def counting_cache():
    asked = []

    def read_many(keys):
        asked.extend(keys)
        return ["".join(key).upper() for key in keys]

    return ReadingCache(read_many), asked


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.lists(st.text("abc", min_size=1, max_size=2))))
def test_each_distinct_passage_is_read_once(calls):
    cache, asked = counting_cache()
    for texts in calls:
        assert cache.read(map(passage, texts)) == {tuple(text): text.upper() for text in texts}
    assert sorted(asked) == sorted({tuple(text) for texts in calls for text in texts})


def test_a_call_larger_than_the_cache_is_answered_whole(monkeypatch):
    monkeypatch.setattr("deadpan.detection.cache._KEPT", 2)
    cache, asked = counting_cache()
    assert list(cache.read(map(passage, "abc")).values()) == ["A", "B", "C"]
    assert cache.read(map(passage, "ac")) == {("a",): "A", ("c",): "C"}
    assert asked == [("a",), ("b",), ("c",), ("a",)]


def test_shares_are_scaled_by_factors_and_function_words_discounted():
    found = weigh(["love", "the", "rain"], [1.0, 1.0, -1.0], {"love": 2.0, "the": 0.5})
    assert found == [2.0, 0.125, -1.0]
