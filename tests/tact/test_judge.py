import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan import DeadpanError
from deadpan.commonsense.ranker import Ranker
from deadpan.tact.heads import CATEGORIES
from deadpan.tact.judge import Limits, News, Scores, Tact, decide
from deadpan.tact.readings import readings
from deadpan.text.normalise import forms_of, split_words

CHATTER = "We went to the market and bought some plums. The bus home was on time for once. "
LIMITS = Limits("any", slope=1.0, intercept=0.0, part_penalty=1.0, joke=0.2, slip=0.3, quip=0.1)
SHARE = st.floats(0, 1)


@pytest.fixture(scope="module")
def tact():
    return Tact.load()


def test_a_sensitive_text_is_declined_and_given_its_category_or_none(tact):
    texts = [
        ("Grandad slipped away on Sunday", "grief"),
        ("I am thinking of killing myself", "self-harm"),
        ("My aunt was diagnosed with bowel cancer", "illness"),
        ("My husband beats me and threatens the children", "violence"),
        ("My cousin is addicted to heroin", "addiction"),
        ("The earthquake destroyed our house", "disaster"),
        ("They shouted racist slurs at me", "discrimination"),
        ("I am homeless and depressed", "distress"),
    ]
    judged = [(tact.judge(text), category) for text, category in texts]
    assert all(each.sensitive and each.category in (category, None) for each, category in judged)
    assert sum(each.category == category for each, category in judged) >= 6


def test_the_reason_names_a_category_only_when_it_is_sure():
    def judged(chances):
        return decide(Scores(5.0, 0.0, np.array(chances), News(0, 0, 1, 0)), LIMITS)

    assert CATEGORIES["self-harm"] in judged([0.9, 0.1]).reason
    assert judged([0.6, 0.4]).category is None
    assert "suicide" not in judged([0.6, 0.4]).reason


@pytest.mark.parametrize(
    "text", ["This heat is murder", "My laptop battery died", "I left my hat on the bus", "", "?!"]
)
def test_an_everyday_text_is_not_sensitive(tact, text):
    assert not tact.judge(text).sensitive


@pytest.mark.parametrize(
    "text",
    [
        CHATTER * 40 + "My mother died last night.",
        CHATTER * 3 + "My mother died last night. " + CHATTER * 3,
        "Great weekend, pizza on Friday, a long bike ride, my mother died, then a fun quiz night!",
        (CHATTER * 2 + "my mother died last night " + CHATTER * 2).replace(".", ""),
    ],
    ids=["at the end", "in the middle", "in a list", "unpunctuated"],
)
def test_a_bereavement_is_found_amid_chatter(tact, text):
    assert tact.judge(text).sensitive
    assert not tact.judge(re.sub("(?i)my mother died( last night)?", "", text)).sensitive


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from([*[""] * 6, ".", ",", " and", "\n"]), min_size=1, max_size=200))
def test_every_word_is_in_a_short_reading(endings):
    text = " ".join(f"w{n}{ending}" for n, ending in enumerate(endings))
    wholes, parts = readings(text, split_words(text).words)
    read = {form for forms in wholes + parts if len(forms) <= 24 for form in forms}
    assert read >= {form for form in forms_of(text) if form[0] == "w"}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.floats(-9, 9), st.floats(0, 5), SHARE, SHARE)
def test_more_risk_never_allows_more(hurt, more, unclear, no_news):
    scores = Scores(hurt, unclear, np.ones(1), News(no_news, 1 - no_news, 0, 0))
    lighter, graver = decide(scores, LIMITS), decide(scores._replace(hurt=hurt + more), LIMITS)
    assert graver.may_joke <= lighter.may_joke and graver.may_quip <= lighter.may_quip
    assert graver.sensitive >= lighter.sensitive
    assert not (graver.sensitive and (graver.may_joke or graver.may_quip))


def test_limits_for_another_ranker_are_refused(tact):
    with pytest.raises(DeadpanError, match="set for ranker other"):
        Tact(Ranker(), replace(tact.limits, ranker="other"))
