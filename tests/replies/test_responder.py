import json
import re
from dataclasses import FrozenInstanceError

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan import Commonsense, DeadpanError, Responder
from deadpan.commonsense.relations import RELATIONS
from deadpan.replies.antonyms import is_among, senses
from deadpan.replies.lexicon import DATA
from deadpan.tact.words import unsayable

KEYS = "I locked my keys in the car"


class Fixed:
    """A commonsense model with the same answers for every text."""

    def __init__(self, **answers):
        self.fixed = answers

    def answers(self, forms, relations, top):
        return {r: [(phrase, 0.5) for phrase in self.fixed.get(r, [])] for r in relations}


def responder_with(patterns=None, **answers):
    return Responder.load(commonsense=Commonsense(Fixed(**answers), "fixed"), patterns=patterns)


def every_text(responder, text, seeds, **options):
    results = (responder.reply(text, seed=seed, tact=False, **options) for seed in range(seeds))
    return {reply.text for result in results for reply in result.replies}


def write_patterns(folder, body):
    path = folder / "voice.toml"
    path.write_text(f"format = 1\n{body}", encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def responder():
    return Responder.load()


def test_the_papers_inferences_give_the_replies_of_its_table_2():
    responder = responder_with(
        xNeed=["know how to write"],
        xAttr=["unintelligent"],
        xReact=["embarrassed"],
        xEffect=["sigh in frustration"],
    )
    assert every_text(responder, "I ran out of characters", 40, style="paper") >= {
        "Yay! Good job not knowing how to write.",
        "Yay! You're not a very unintelligent person, that's for sure.",
        "You're not feeling very embarrassed right now, that's for sure. Yay!",
        "You're not really going to sigh in frustration right now, that's for sure. Brilliant!",
    }


def test_negation_agrees_with_its_subject_and_is_never_doubled():
    responder = responder_with(xNeed=["not care", "be near their car"])
    assert "You weren't near your car, that's for sure. Good job!" in every_text(
        responder, KEYS, 12, style="paper"
    )
    assert "She wasn't near her car, that's for sure. Good job!" in every_text(
        responder, "She drove off", 12, style="paper"
    )


def test_the_paper_style_gives_one_reply_per_relation(responder):
    replies = responder.reply(KEYS, tact=False, style="paper").replies
    assert sorted(reply.relation for reply in replies) == sorted(RELATIONS)


def test_a_reply_says_the_antonym_and_explains_itself():
    best = responder_with(xAttr=["careless"], xReact=["annoyed"]).reply(KEYS, tact=False).replies[0]
    assert (best.relation, best.inference) == ("xAttr", "careless")
    assert best.echo.lower().endswith("your keys in the car")
    assert best.failed_expectation == "You did not lock your keys in the car."
    assert best.logical_form == "emotion(¬[xAttr careless])"
    assert best.coherence_chain == "condition(α, I_P) ∧ purpose(I_P, P) ∧ contrast(P, Q)"
    assert best.explanation.startswith("What happened suggests that you are careless.")
    assert "careful" in best.text.lower()


@pytest.mark.parametrize(
    ("text", "news"),
    [
        ("I had a wonderful dinner with my friends", "good"),
        ("I got promoted today", "good"),
        ("I failed my exam", "bad"),
        ("My train is late again", "bad"),
    ],
)
def test_the_denied_feeling_suits_the_news(responder, text, news):
    best = responder.reply(text, relation="xReact", tact=False).replies[0]
    assert senses()["xReact", best.inference].news == news


def test_a_feeling_that_the_writer_names_beats_the_models_guess():
    responder = responder_with(xReact=["sad", "tired", "annoyed", "bored"])
    assert (
        responder.reply("I was so scared on the ride", tact=False).replies[0].inference == "scared"
    )


def test_a_fault_that_the_text_gives_away_is_mostly_inferred(responder):
    faults = {
        "I lied to my boss": ["dishonest"],
        "I was late for work": ["late", "careless"],
        KEYS: ["careless", "forgetful"],
    }
    results = responder.reply_many([*faults], relation="xAttr", tact=False)
    assert sum(is_among("xAttr", r.replies[0].inference, faults[r.text]) for r in results) >= 2


def test_the_writer_is_not_blamed_for_bad_luck(responder):
    best = responder.reply("My flight got delayed", tact=False).replies[0]
    assert best.relation in ("xReact", "xEffect")


def test_the_feeling_that_a_pattern_denies_follows_from_the_event():
    text = "I was walking alone in the dark and heard strange noises"
    responder = Responder.load(patterns=DATA / "natural.toml")
    assert responder.reply(text, tact=False).replies[0].inference == "scared"


def test_a_reply_with_no_echo_names_the_topic():
    responder = responder_with(xReact=["happy"])
    for text in every_text(responder, "I recieved a promotion", 10):
        assert "a promotion" in text or "a step up at work" in text


def test_patterns_written_for_a_feeling_serve_it_and_its_synonyms_only(tmp_path):
    table = '[[patterns]]\nrelation = "xReact"\n'
    body = f'{table}inferences = ["scared"]\ntexts = ["Cosy."]\n{table}texts = ["Super."]'
    responder = responder_with(write_patterns(tmp_path, body))
    assert every_text(responder, "I was terrified on the ride", 5) == {"Cosy."}
    assert every_text(responder, "I was bored on the ride", 5) == {"Super."}


def test_third_person_input_is_answered_about_that_person(responder):
    for text in every_text(responder, "Ben won the marathon", 10):
        assert "Ben" in text
        assert not re.search(r"\byour?\b", text, re.IGNORECASE)


def test_replies_are_ranked_repeatable_and_the_same_in_bulk(responder):
    result = responder.reply(KEYS, tact=False)
    scores = [reply.score for reply in result.replies]
    assert scores == sorted(scores, reverse=True)
    assert result.reply == result.replies[0].text
    assert list(responder.reply_many(["I won", KEYS], tact=False, workers=2))[1] == result
    assert len({responder.reply(KEYS, tact=False, seed=seed).reply for seed in range(6)}) > 2
    with pytest.raises(FrozenInstanceError):
        result.reply = ""


def test_avoided_patterns_do_not_come_back(responder):
    recent = []
    for _ in range(20):
        recent.append(responder.reply(KEYS, tact=False, avoid=recent).replies[0].pattern)
    assert len(set(recent)) == 20


def test_no_event_is_declined_unless_a_fallback_is_wanted_and_tact_clears_it(responder):
    talk = ["Hello there!", "How is your day going?", "Do you like jazz?", "What's for lunch?"]
    for result in responder.reply_many(talk):
        assert (result.reply, result.declined, result.replies) == (None, "no_event", ())
    quips = [result for result in responder.reply_many(talk, fallback=True) if result.reply]
    assert len(quips) >= len(talk) / 2
    assert all(each.declined is None and each.replies[0].relation is None for each in quips)
    assert responder.reply(talk[0], fallback=True, tact=False).reply


@pytest.mark.parametrize("style", ["natural", "paper"])
def test_tact_comes_before_everything_else(responder, style):
    text = "My mother died of cancer last night"
    result = responder.reply(text, style=style, fallback=True)
    assert (result.reply, result.declined, result.replies) == (None, "sensitive", ())
    assert result.reason
    assert responder.reply(text, style=style, tact=False).reply


def test_an_everyday_mishap_gets_past_tact(responder):
    assert responder.reply(KEYS).declined is None


def test_no_antonym_is_unsayable():
    words = {word for sense in senses().values() for word in sense.opposites + sense.qualities}
    assert not [word for word in words if unsayable(word)]


@pytest.mark.parametrize("text", [None, "", 3, "x" * 100_001])
def test_unusable_input_keeps_its_place(responder, text):
    record = responder.reply(text).to_dict()
    assert record["error"] and record["reply"] is record["declined"] is record["replies"] is None


@pytest.mark.parametrize("options", [{"style": "dry"}, {"relation": "xWant"}, {"avoid": [1]}])
def test_a_wrong_option_is_refused_before_any_text_is_read(responder, options):
    with pytest.raises(DeadpanError):
        responder.reply_many([], **options)


def test_a_pattern_file_gives_its_own_voice(tmp_path, responder):
    path = write_patterns(
        tmp_path,
        """[words]\ncry = ["arr"]\n[[patterns]]\nrelation = "xAttr"
        texts = ["[{echo}? ]{cry}, a {opposite} sailor."]""",
    )
    pirate = responder_with(path, xAttr=["dishonest", "unaware"], xReact=["sad"])
    assert re.fullmatch(
        r"You lied to your boss\? Arr, (an honest|a trustworthy|a principled) sailor\.",
        pirate.reply("I lied to my boss", tact=False).reply,
    )
    assert pirate.reply("I lied to @boss", tact=False).reply.startswith("Arr, a")
    assert pirate.reply(KEYS, tact=False, relation="xNeed").declined == "no_event"
    assert Responder.load(patterns=path).fingerprint != responder.fingerprint


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "at least one"),
        ("[[patterns", "voice.toml"),
        ('[[patterns]]\nrelation = "xWant"\ntexts = ["a"]', "xWant"),
        ('[[patterns]]\nrelation = "xNeed"\ntexts = ["{opposite}"]', "uses {opposite}"),
        ('[[patterns]]\nrelation = "xNeed"\ntexts = ["{who"]', "stray bracket"),
        ('[[patterns]]\ntexts = "a"', "list of one or more"),
        ('[[patterns]]\ntext = ["a"]', "the key 'text'"),
    ],
)
def test_a_faulty_pattern_file_is_refused_with_its_fault(tmp_path, body, message):
    with pytest.raises(DeadpanError, match=re.escape(message)):
        Responder.load(patterns=write_patterns(tmp_path, body))


PIECES = (
    "I my me we Ben she was am lost won a an the keys exam and when not just walking it's , . ! ? "
    "@everyone <@123> https://example.com {who} [x] \ud800 🎉 \n"
)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    opening=st.sampled_from(["", "I lost", "Ben won", "My dog ate"]),
    words=st.lists(st.sampled_from(PIECES.split(" ")), max_size=6),
    style=st.sampled_from(["natural", "paper"]),
)
def test_any_reply_is_clean(responder, opening, words, style):
    result = responder.reply(" ".join([opening, *words]), style=style, tact=False)
    json.dumps(result.to_dict())
    for reply in result.replies or ():
        assert not re.search(r"[][{}@<\n]|http|[.?!,]{2}|  | [.?!,]", reply.text)
        assert not re.search(r"\ba [aeio]|\ban [^aeiouh]|\byou (am|was|is)\b", reply.text.lower())
        assert reply.text[0].isupper() and reply.text[-1] in ".?!"
