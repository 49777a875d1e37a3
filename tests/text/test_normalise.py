import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan.text.language import warnings_for
from deadpan.text.normalise import (
    forms_of,
    join_forms,
    split_words,
    with_placeholders,
    without_markers,
)
from deadpan.text.windows import LONGEST_PASSAGE, passages, sentences

FRAGMENTS = ["great", " ", ". ", "\n", "🙄", "❤️", "&amp;", "<b>", "@bob", "#not", "/s", "é", "!"]
texts = st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=400).map("".join)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Thanks @Bob", "thanks @bob"),
        ("I ❤ it", "I ❤️ it"),
        ("service🙄🙄", "service 🙄 🙄"),
        ("👍🏽", "👍"),
        ("<p>Fish &amp; chips</p><br/>", "Fish & chips"),
        ('<a href="https://example.org">here</a>', "here"),
        ("don&#39;t&nbsp;go", "don’t go"),
        ("cafe\u0301", "café"),
        ("<!DOCTYPE html><style>p { margin: 0 }</style><video>Hi</video>", "Hi"),
        ("ＧＲＥＡＴ", "great"),
        ("look https://example.org/a?b=1", "look"),
        ("soooooo good!!!!!!", "sooo good!!!"),
    ],
)
def test_variants_read_alike(one, other):
    assert forms_of(one) == forms_of(other)


def test_forms():
    assert forms_of("It's £3.50 🙄 #SoBlessed") == [
        "it's", "£", "3.50", "face with rolling eyes", "# so blessed",
    ]  # fmt: skip
    assert forms_of("a < b and c > d") == ["a", "<", "b", "and", "c", ">", "d"]
    assert join_forms(["well", ",", "great", "..."]) == "well, great..."


def test_offsets_reach_through_entities_and_modifiers():
    text = "<i>don&#39;t</i> ❤️"
    assert [text[w.start : w.end] for w in split_words(text).words] == ["don&#39;t", "❤️"]


@pytest.mark.parametrize(
    ("text", "markers"),
    [
        ("Lovely #Sarcasm indeed", ["#Sarcasm"]),
        ("Lovely day /s", ["/s"]),
        ("Lovely day./s\nAnyway, bye", ["/s"]),
        ("Lovely day #NOT! #mondays https://example.org", ["#NOT"]),
        ("I am #not going", []),
        ("It runs at 5 km/s", []),
        ("Run dir /s to list them", []),
        ("Oh #nothing", []),
        ("The #irony of life", []),
    ],
)
def test_markers(text, markers):
    assert [text[m.start : m.end] for m in split_words(text).markers] == markers


def test_without_markers_leaves_the_rest():
    assert without_markers("So fun #sarcasm, really /s") == "So fun , really "


@settings(derandomize=True, max_examples=150, deadline=None)
@given(texts)
def test_words_are_in_order_and_every_one_lands_in_a_passage(text):
    words = split_words(text).words
    assert all(0 <= w.start < w.end <= len(text) and w.form for w in words)
    assert [w.start for w in words] == sorted(w.start for w in words)
    assert [w for sentence in sentences(text, words) for w in sentence] == words
    windows = passages(text, words)
    assert {w for window in windows for w in window} == set(words)
    assert all(len(window) <= LONGEST_PASSAGE for window in windows)
    warnings_for(text, words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Der Zug hatte schon wieder zwei Stunden Verspätung.", ("not_english",)),
        ("El servicio fue muy lento y la comida llegó fría.", ("not_english",)),
        ("今日はとても良い天気ですね", ("not_english",)),
        ("omg cant believe u did that lol", ()),
        ("@bob https://example.org", ("no_words",)),
    ],
)
def test_warnings(text, expected):
    assert warnings_for(text, split_words(text).words) == expected


def test_placeholders_stand_where_links_and_mentions_were():
    text = "RT @ann: mail bo@example.org, or see www.example.org/@bo #irony"
    assert " ".join(forms_of(with_placeholders(text))) == "@ mail bo @ example . org , or see http"
