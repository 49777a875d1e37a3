import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan.text.batches import map_batches, map_texts


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(0, 5000), max_size=120), st.integers(1, 4))
def test_results_keep_their_order(lengths, workers):
    assert list(map_texts(len, ["a" * n for n in lengths], workers)) == lengths


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 700), st.integers(1, 4))
def test_a_sources_error_comes_after_the_results_of_what_it_gave(count, workers):
    def source():
        yield from map(str, range(count))
        raise ConnectionError("the database went away")

    found = []
    with pytest.raises(ConnectionError, match="went away"):
        for result in map_texts(int, source(), workers):
            found.append(result)
    assert found == list(range(count))


def test_stopping_early_leaves_the_source_open():
    source = (str(number) for number in range(100))
    results = map_texts(int, source, 1)
    next(results)
    results.close()
    assert next(source) == "1"


def test_long_texts_are_not_read_far_ahead():
    read = itertools.count()
    next(map_texts(len, ("a" * 50_000 for _ in read), 2))
    assert next(read) == 5


def batch_sizes(monkeypatch, seconds_a_text):
    clock, sizes = [0.0], []
    monkeypatch.setattr("deadpan.text.batches.time.monotonic", lambda: clock[0])

    def handle(batch):
        clock[0] += seconds_a_text * len(batch)
        sizes.append(len(batch))
        return batch

    assert len(list(map_batches(handle, ["a"] * 1000, 1))) == 1000
    return sizes


def test_batches_grow_from_one_text_to_the_limit(monkeypatch):
    assert batch_sizes(monkeypatch, 0.001)[:10] == [1, 2, 4, 8, 16, 32, 64, 128, 256, 256]


def test_a_slow_model_keeps_little_work_at_risk(monkeypatch):
    assert max(batch_sizes(monkeypatch, 0.4)) == 4
