"""A conversation, as a bot's developer meets it. The texts are model-written."""

import json
import pickle
from itertools import combinations
from statistics import mean

import pytest
from typer.testing import CliRunner

from deadpan import Conversation, DeadpanError, Responder
from deadpan.cli import app
from deadpan.replies.conversation import RECENT_REPLIES
from deadpan.replies.phrasing import turns_of_phrase

BUS = "I just missed the last bus into town"
SARCASTIC = [
    "Love waiting an hour for a cold pizza",
    "Oh great, my train is delayed again. Best day ever",
    "So glad my neighbour mows the lawn at six in the morning",
    "Fantastic, another meeting that could have been an email",
    "I just love it when my laptop updates in the middle of a call",
    "Yay, stuck in traffic for two hours",
    "Really enjoying this third power cut of the week",
    "Wonderful, the cat threw up on my bed",
]


@pytest.fixture(scope="module")
def responder():
    return Responder.load()


def test_neither_a_reply_nor_a_turn_of_phrase_comes_back(responder):
    conversation = Conversation(responder)
    results = [conversation.reply(BUS) for _ in range(60)]
    sent = [result.replies[0].pattern for result in results if result.reply]
    assert len(sent) == len(set(sent)) >= 5
    pairs = combinations(sent[: RECENT_REPLIES + 1], 2)
    assert not any(turns_of_phrase(a) & turns_of_phrase(b) for a, b in pairs)
    assert (results[-1].declined, results[-1].replies) == ("no_event", ())


def test_distress_is_remembered_even_by_a_conversation_that_was_stored(responder):
    conversation = Conversation(responder)
    conversation.reply("My mom died this morning")
    for unusable in [None, "", " "] * 5:
        assert conversation.reply(unusable).error
    stored = json.loads(json.dumps(conversation.memory))
    assert Conversation(responder, memory=stored).reply(BUS).declined == "sensitive"
    assert conversation.reply(BUS).declined == "sensitive"
    assert Conversation(responder).reply(BUS).reply


def test_a_sarcastic_complaint_is_answered_as_bad_news(responder):
    tones = {quip.text: each.tone for each in responder._bank.situations for quip in each.quips}
    replies = [Conversation(responder).reply(text).reply for text in SARCASTIC]
    assert mean(reply is not None for reply in replies) >= 0.5
    assert {tones[reply] for reply in replies if reply} == {"bad"}


def test_the_detector_reads_a_message_against_the_last_reply(responder, monkeypatch):
    contexts, detect = [], responder._detector.detect

    def spy(text, **options):
        contexts.append(options["context"])
        return detect(text, **options)

    conversation = Conversation(responder)
    first = conversation.reply(BUS).reply
    monkeypatch.setattr(responder._detector, "detect", spy)
    conversation.reply("I had a wonderful walk home")
    assert contexts == [first]


def test_a_wrong_option_is_refused_before_the_first_message(responder):
    with pytest.raises(DeadpanError, match="natural or paper"):
        Conversation(responder, style="dry")


def test_a_responder_can_be_sent_to_another_process(responder):
    pickled = pickle.dumps(responder)
    assert len(pickled) < 1000
    assert pickle.loads(pickled).reply(BUS) == responder.reply(BUS)


def test_chat_answers_each_line_as_a_conversation_does(responder):
    messages = [BUS, BUS, "My dad died last night", BUS]
    conversation = Conversation(responder)
    expected = [r.reply or f"({r.reason})" for r in map(conversation.reply, messages)]
    shown = CliRunner().invoke(app, ["chat"], input="\n\n".join(messages)).stdout
    assert shown.splitlines() == expected
