import pytest

from deadpan import Responder
from deadpan.replies.events import in_second_person, read_event
from deadpan.replies.lexicon import article, gerund


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        ("I locked my keys in the car", "you locked your keys in the car"),
        ("When I was accepted at Yale.", "you were accepted at Yale"),
        ("I was very happy when my son called me", "your son called you"),
        ("My wife and I bought a house", "you and your wife bought a house"),
        ("i’m late for work", "you are late for work"),
        ("Yesterday, we moved to the US", "you moved to the US"),
        ("just spilled coffee on my laptop lol", "you just spilled coffee on your laptop"),
        ("I thought it was Sunday", "you thought it was Sunday"),
        ("Ben won the marathon", "Ben won the marathon"),
        ("@everyone I lost my wallet https://example.com/a", "you lost your wallet"),
        ("<@123> I passed my test 🎉", "you passed your test"),
    ],
)
def test_an_event_is_turned_to_the_second_person(text, clause):
    assert read_event(text).clause == clause


@pytest.mark.parametrize(
    "text",
    [
        "I told you about my cat",
        "I bake brownie with my niece",
        "I heard that one of my friends, who lives abroad, is moving to the town next to mine",
        "I was at a meeting I asked a question",
        "I recieved my parcel",
        "I went to the park it was fun",
        "I saw Tom and was told to leave",
        "I told @bob about it",
        "I opened example.com at work",
        "I typed **bold** and {who} in my notes",
        "I broke my fucking phone",
    ],
)
def test_what_cannot_be_turned_safely_is_an_event_without_an_echo(text):
    assert read_event(text).clause is None


def test_greetings_questions_and_requests_are_no_event():
    texts = [
        "hello",
        "hi how are you",
        "Good morning everyone!",
        "thanks a lot",
        "What time is it?",
        "did I miss anything",
        "tell me a joke",
        "you are useless",
        "asdf qwer zxcv",
        "https://example.com",
        "...",
    ]
    assert [result.text for result in Responder.load().reply_many(texts) if result.reply] == []


@pytest.mark.parametrize(
    ("sentence", "turned"),
    [
        ("I was late, and I'm sorry for myself.", "you were late, and you are sorry for yourself"),
        ("I fell because I wasn't looking.", "you fell because you weren't looking"),
        ("My train left before I'd found it.", "your train left before you'd found it"),
        ("Christmas is costing us a fortune.", "Christmas is costing you a fortune"),
    ],
)
def test_a_situation_is_said_to_its_writer(sentence, turned):
    assert in_second_person(sentence) == turned


def test_the_other_forms_of_an_event():
    event = read_event("I lost my keys yesterday")
    assert event.doing == "losing your keys"
    assert event.negated == "you did not lose your keys yesterday"
    assert read_event("I sat down and broke the chair").doing is None


def test_whom_an_event_is_about():
    assert read_event("Ben forgot his passport").about == ("Ben", "he")
    assert read_event("She missed the bus").about == ("she", "she")
    event = read_event("My brother ate my lunch")
    assert (event.about.name, event.actor.name) == ("you", "he")
    assert event.deed == ["i", "ate", "someone's", "lunch"]


def test_articles_and_gerunds():
    words = ["awful", "honest", "unimaginative", "useful", "unique", "unhelpful", "grim"]
    assert [article(word) for word in words] == ["an", "an", "an", "a", "a", "an", "a"]
    assert [gerund(verb) for verb in ("be", "run", "lie")] == ["being", "running", "lying"]
