from deadpan.experiments.replies.figures import diversity, natural_figures
from deadpan.replies.results import Replies, Reply


def answered(text, pattern, echo=None):
    reply = Reply(text, 1.0, pattern, None, None, None, None, None, "", echo)
    return Replies("event", text, replies=(reply,))


def test_diversity_is_distinct_replies_over_all_events():
    assert diversity(["a", "a", "b", None]) == {"replies": 3, "distinct": 2, "diversity": 0.5}


def test_an_echo_does_not_make_a_reply_distinct():
    found = natural_figures(
        {
            "very negative": [
                Replies("event", declined="sensitive", replies=()),
                answered("You fell (twice)? Bravo.", "p", "You fell (twice)"),
            ],
            "neutral": [
                answered("You won? Bravo.", "p", "You won"),
                answered("Oh no.", "q"),
                Replies("event", declined="no_event", replies=()),
            ],
        }
    )
    assert found["answered"] == [2, 3]
    assert found["distinct_masked"] == [2, 3]
    assert found["commonest_pattern"] == [2, 3]
    assert found["partitions"]["very negative"] == {"answered": 1, "sensitive": 1, "no_event": 0}
