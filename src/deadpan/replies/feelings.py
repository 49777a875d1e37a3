"""The feelings that a reply could deny: the one that the writer names, or the model's guesses."""

import re
from collections.abc import Sequence

from deadpan.commonsense.relations import Answer
from deadpan.replies.antonyms import senses

_STATED = re.compile(
    r"\b(?:i was|i am|i'm|i got|felt|feel|ma[dk]es? me(?: feel)?) "
    r"(?:very |so |really |quite |extremely )*(\w+)"
)
_NOT_FEELINGS = ("lost", "accepted", "alone", "included", "free", "wanted", "needed", "full")
_ADJECTIVES = {
    "disgust": "disgusted", "guilt": "guilty", "shame": "ashamed", "fear": "afraid",
    "anger": "angry", "joy": "happy",
}  # fmt: skip
_PLAINEST = {"good": "happy", "bad": "annoyed"}
_UNSEEN = 0.04  # the chance of a feeling that the news implies but the model left out


def feelings(guesses: Sequence[Answer], forms: Sequence[str], news: str) -> list[Answer]:
    """The feelings that agree with the news. One that the writer names beats any guess."""

    def agrees(feeling: str) -> bool:
        sense = senses().get(("xReact", feeling))
        return sense is not None and sense.news == news

    named = (_ADJECTIVES.get(word, word) for word in _STATED.findall(" ".join(forms)))
    for feeling in named:
        if agrees(feeling) and feeling not in _NOT_FEELINGS:
            return [(feeling, 1.0)]
    return [*(guess for guess in guesses if agrees(guess[0])), (_PLAINEST[news], _UNSEEN)]
