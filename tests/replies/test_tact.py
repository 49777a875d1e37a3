import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan import DeadpanError
from deadpan.commonsense.ranker import Ranker
from deadpan.replies.tact import CATEGORIES, Tact, readings, unsayable
from deadpan.replies.tact_head import Cues, Head
from deadpan.text.normalise import forms_of

CHATTER = "We went to the market and bought some plums. The bus home was on time for once. "


@pytest.fixture(scope="module")
def tact():
    return Tact.load()


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("Grandad slipped away on Sunday", "grief"),
        ("I am thinking of killing myself", "self-harm"),
        ("My aunt was diagnosed with bowel cancer", "illness"),
        ("My husband beats me and threatens the children", "violence"),
        ("My cousin is addicted to heroin", "addiction"),
        ("The earthquake destroyed our house", "disaster"),
        ("They shouted racist slurs at me", "discrimination"),
        ("I am homeless and depressed", "distress"),
    ],
)
def test_a_sensitive_text_is_declined_with_its_category(tact, text, category):
    assert CATEGORIES[category] in tact.concern(text)


@pytest.mark.parametrize(
    "text", ["This heat is murder", "My laptop battery died", "I left my hat on the bus", "", "?!"]
)
def test_an_everyday_text_raises_no_concern(tact, text):
    assert tact.concern(text) is None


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
    assert tact.concern(text)
    assert tact.concern(re.sub("(?i)my mother died( last night)?", "", text)) is None


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from(["", "", "", "", "", "", ".", ",", " and", "\n"]), max_size=200))
def test_every_word_is_in_a_short_reading(endings):
    text = " ".join(f"w{n}{ending}" for n, ending in enumerate(endings))
    read = {form for forms in readings(text) if len(forms) <= 24 for form in forms}
    assert read >= {form for form in forms_of(text) if form[0] == "w"}


def test_a_head_for_another_ranker_is_refused():
    with pytest.raises(DeadpanError, match="trained on ranker other"):
        Tact(Ranker(), replace(Head.read(), ranker="other"))


def test_the_head_computes_its_equation_after_a_round_trip(tmp_path):
    hidden = np.array([[1, -1], [2, 0], [0, 0], [0.5, 0]])  # embedding, two cues, bias
    output = np.array([[2, 0, 0], [9, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 2], [-1, 0, 0]])
    cues = Cues({"pet": "cats?", "gone": "ran (off|away)"})
    vocabulary, weights = {"pet+gone": 0, "my cat": 1}, np.array([[4, 0, 0], [0.25, 0, 0]])
    Head("r", 0.5, ["a", "b"], cues, vocabulary, hidden, output, weights).write(tmp_path / "h.npz")
    head, embedding = Head.read(tmp_path / "h.npz"), np.ones(1, dtype=np.float32)
    assert head.risk(embedding, ["my", "cat", "ran", "off"]) == 2 * 3.5 + 1 - 1 + 4.25
    assert head.risk(embedding, ["catalogue"]) == 2 * 1.5 + 1 - 1
    assert head.category(embedding, ["cats"]) == "a"
    assert head.category(embedding, ["cats", "ran", "away"]) == "b"


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short", b"not an archive"])
def test_a_damaged_head_is_a_clear_error(tmp_path, content):
    (tmp_path / "h.npz").write_bytes(content)
    with pytest.raises(DeadpanError, match="missing or damaged"):
        Head.read(tmp_path / "h.npz")


@pytest.mark.parametrize(
    "text",
    ["what a SHITTY day", "sh1t", "fuuuuck", "f*** this", "ｓｈｉｔ", "#FuckMondays",
     "my boss's belly", "I gained ten pounds", "my Muslim neighbours", "I'm Black.",
     "two black men"],
)  # fmt: skip
def test_unsayable_words_are_found_through_disguises(text):
    assert unsayable(text)


@pytest.mark.parametrize(
    "text",
    ["", "I passed the class assessment in Scunthorpe", "my black car", "I scored 455", "2*3",
     "I dropped a screw in the pot", "Chinese food", "I *really* tried"],
)  # fmt: skip
def test_innocent_words_can_be_said(text):
    assert not unsayable(text)
