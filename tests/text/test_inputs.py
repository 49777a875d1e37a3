import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan.text.inputs import map_texts


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(0, 5000), max_size=120), st.integers(1, 4))
def test_results_keep_their_order(lengths, workers):
    assert list(map_texts(len, ["a" * n for n in lengths], workers)) == lengths


def test_long_texts_are_not_read_far_ahead():
    read = itertools.count()
    next(map_texts(len, ("a" * 50_000 for _ in read), 2))
    assert next(read) == 5
