import pytest

from deadpan.analysis.themes import find_themes

BAGS = [
    "you lost my bag",
    "my bag was lost in Denver",
    "losing both of our bags",
    "my bag never arrived",
    "the lost bag is still missing",
]
HOLD = [
    "on hold for an hour",
    "kept me on hold for 50 minutes",
    "two hours on hold",
    "waiting on hold all morning",
]
OTHERS = ["the soup had a hair in it", "my nephew's piano recital", "", "!!!", "that"]


def test_subjects_are_grouped_by_meaning_and_named_in_their_own_words():
    subjects = [*OTHERS, *HOLD, *BAGS]
    bags, hold = find_themes(subjects)
    assert "bag" in bags.name and "hold" in hold.name
    assert {subjects[n] for n in bags.members} == set(BAGS)
    assert {subjects[n] for n in hold.members} == set(HOLD)


def test_one_subject_repeated_is_one_theme():
    [theme] = find_themes(["a cold pizza"] * 5000)
    assert (theme.name, len(theme.members)) == ("cold pizza", 5000)


@pytest.mark.parametrize("subjects", [[], BAGS[:2], [*OTHERS, BAGS[0]]])
def test_too_little_in_common_makes_no_theme(subjects):
    assert find_themes(subjects) == []
