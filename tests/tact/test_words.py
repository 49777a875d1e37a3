import pytest

from deadpan.tact.words import unsayable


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
