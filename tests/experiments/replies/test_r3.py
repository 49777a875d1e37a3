import pytest

from deadpan.experiments.replies.r3 import Corpus, keywords, match_pronouns, r3, reverse


@pytest.mark.parametrize(
    ("sentence", "reversal"),
    [
        # The paper's Table 2.
        (
            "I'm not sure if you're being sarcastic or not.",
            "I'm sure if you're being sarcastic or not.",
        ),
        ("I hate not sleeping.", "I love not sleeping."),
        ("I can’t swim.", "I can swim."),
        ("It doesn't work.", "It does work."),
        ("That was a disaster.", "That was a not disaster."),
        ("The bus is here.", "The bus is not here."),
        ("She eats bread.", "She does not eat bread."),
        ("It was an unopened box.", "It was an opened box."),
        ("Hello.", "Hello."),
        ("", ""),
    ],
)
def test_reversal_uses_the_first_rule_that_applies(sentence, reversal):
    assert reverse(sentence) == reversal


def test_a_negative_word_gives_way_to_its_antonym():
    assert reverse("What a careless driver.").split()[1:3] in (
        ["a", "careful"],
        ["an", "attentive"],
    )


def test_keywords_drop_stop_words_names_and_numbers():
    assert keywords("I paid Ben 20 pounds for the ticket.") == "paid pounds ticket"


def test_pronouns_follow_the_source():
    assert match_pronouns("She eats her lunch and he is with her.", "I won") == (
        "I eat my lunch and I am with me."
    )
    assert match_pronouns("He lost his hat.", "She won") == "she lost her hat."


CORPUS = Corpus(
    [
        "Sleep is for the weak. I could not sleep",
        "No sleep.",
        "We sleep in the barn.",
        "Sleep comes to those who wait for a very long time indeed.",
    ]
)


def test_retrieval_wants_the_concept_at_an_edge_and_a_fitting_length():
    found = CORPUS.retrieve(["buys a yacht", "goes to sleep"], "I hate night shifts", 5)
    assert found == ["I could not sleep.", "Sleep is for the weak."]


@pytest.mark.parametrize(
    ("scores", "context"),
    [([0.1, 0.9], "Sleep is for the weak."), ([0.5, 0.5], "I could not sleep.")],
)
def test_the_most_contradictory_context_wins_and_the_shorter_on_a_tie(scores, context):
    causes = {"hate night shifts": ["goes to sleep"], "hello": ["waves"]}
    found = r3(["I hate night shifts", "Hello."], CORPUS, causes.get, lambda pairs: scores, 5)
    assert found == [f"I love night shifts. {context}", "Hello."]
