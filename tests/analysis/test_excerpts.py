from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan.analysis.excerpts import opening, shaded

WORDS = st.lists(st.text("ab😀.", min_size=1, max_size=12), min_size=1, max_size=120)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(WORDS, st.integers(12, 200))
def test_an_opening_is_whole_words_and_as_many_as_fit(words, most):
    kept = opening(" ".join(words), most).removesuffix("…").split()
    assert kept == words[: len(kept)]
    assert len(" ".join(kept)) <= most
    assert kept == words or len(" ".join(words[: len(kept) + 1])) > most


@settings(max_examples=50, derandomize=True, deadline=None)
@given(WORDS, WORDS)
def test_the_cue_and_situation_are_shaded_wherever_they_stand(before, after):
    passage = "A glove. I love the queue I love"
    text = " ".join([*before, passage, *after])
    pieces = shaded(text, {"sentence": passage, "cue": "love", "situation": "the queue I love"})
    assert [piece for piece in pieces if piece[1]] == [
        ("love", "cue"),
        ("the queue I love", "situation"),
    ]
    assert pieces[0][0].endswith("A glove. I ")
    assert f" {''.join(piece for piece, _ in pieces).strip('…')} " in f" {text} "
