import json
import re

import pytest

from deadpan import Commonsense, DeadpanError
from deadpan.commonsense.phrases import canonical, turn
from deadpan.models.folder import BUNDLED


@pytest.fixture(scope="module")
def commonsense():
    return Commonsense.load()


@pytest.mark.parametrize(
    ("answer", "relation", "expected"),
    [
        ("to go to the store.", "xNeed", "go to the store"),
        ("PersonX loses his keys", "xEffect", "lose their keys"),
        ("Person X is thanked by person Y", "xEffect", "be thanked by someone"),
        ("hurts himself", "xEffect", "hurt themselves"),
        ("feels very Happy", "xReact", "happy"),
        ("none", "xEffect", None),
        ("to buy ___", "xNeed", None),
        ("gives it to him", "xEffect", None),
        ("wallet", "xNeed", None),
    ],
)
def test_canonical(answer, relation, expected):
    assert canonical(answer, relation) == expected


def test_turn():
    assert turn("treat themselves to their lunch", "you") == "treat yourself to your lunch"


def test_the_bank_is_clean():
    forbidden = re.compile(
        r"\b(none|person ?[xyz]|he|she|his|her|him|they|i|my)\b|_|^to |sex", re.I
    )
    for phrases in json.loads((BUNDLED / "ranker" / "bank.json").read_bytes()).values():
        assert len(set(phrases)) == len(phrases)
        assert [phrase for phrase in phrases if forbidden.search(phrase)] == []


def test_reads_the_situation_not_the_tone(commonsense):
    glad = {"happy", "pleased", "excited", "proud", "accomplished", "relieved"}
    assert commonsense.infer("I passed my driving test today").xReact[0] in glad
    assert commonsense.infer("Great, my flight is delayed by five hours").xReact[0] not in glad


def test_no_answer_repeats_the_event(commonsense):
    found = commonsense.infer("I went to the store and bought food", top=20)
    assert len(found.xNeed) == 20
    assert not {"go to the store", "buy food"} & {*found.xNeed, *found.xEffect}


def test_records(commonsense):
    short, empty, long = commonsense.infer_many(["I missed my train", "", "I ran. " * 90], top=2)
    assert list(short.to_dict()) == [
        "text", "xNeed", "xAttr", "xReact", "xEffect", "warnings", "error",
    ]  # fmt: skip
    assert len(short.xAttr) == 2
    assert (empty.xAttr, empty.error) == (None, "The text is empty.")
    assert "truncated" in long.warnings
    with pytest.raises(DeadpanError, match="1 to 20"):
        commonsense.infer("I ran", top=0)
