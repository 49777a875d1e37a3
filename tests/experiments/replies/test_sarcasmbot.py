import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan.experiments.replies.sarcasmbot import sarcasmbot


def outputs(text):
    return {sarcasmbot(text, random.Random(seed)) for seed in range(150)}


@pytest.mark.parametrize(
    ("text", "generator", "forms", "holds"),
    [
        ("This SUCKS, doesn't it?", "swear word", 2, "'sucks'"),
        ("I had a terrible day", "opposite polarity", 6, "!"),
        ("I had a wonderful day", "opposite polarity", 4, ""),
        ("I took the bus", "mixed signal", 12, ""),
        ("Do you like me?", "absurd condition", 9, "I used to like you, back when"),
        ("Will you marry me?", "absurd condition", 9, "I will marry you,"),
        ("Did Ben eat the apples?", "hyperbole", 2, "greatest"),
        ("Who broke the window?", "who or why", 1, "I did,"),
        ("Who is the captain?", "who or why", 1, "I am,"),
        ("Why did Ben leave?", "who or why", 3, "Because Ben "),
        ("Where?", "shrug", 5, ""),
    ],
)
def test_each_rule_reaches_its_generator(text, generator, forms, holds):
    found = outputs(text)
    assert {name for name, _ in found} == {generator}
    assert len(found) == forms
    assert all(holds in reply for _, reply in found)


def test_an_opinion_question_goes_to_one_of_three_generators():
    found = outputs("What do you think of Paris?")
    assert {name for name, _ in found} == {"hyperbole", "celebrity arithmetic", "flipped simile"}
    assert all("Paris" in reply for _, reply in found)


def test_hyperbole_agrees_in_number():
    claims = {reply.split(" the ")[0] for _, reply in outputs("Did Ben eat the apples?")}
    assert claims == {"Ben is", "Apples are"}


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["do", "Who", "why", "I", "like", "cats", "{}", "?", "é", "or"])))
def test_every_text_gets_a_reply(words):
    assert sarcasmbot(" ".join(words), random.Random(0))[1]
