"""Knowing when not to reply: the texts that sarcasm would hurt."""

from collections.abc import Iterator
from itertools import groupby

from deadpan.commonsense.ranker import Ranker
from deadpan.errors import DeadpanError
from deadpan.replies.tact_head import Head
from deadpan.replies.tact_words import unsayable
from deadpan.text.normalise import split_words
from deadpan.text.windows import passages, sentences

__all__ = ["CATEGORIES", "Tact", "readings", "unsayable"]

CATEGORIES = {
    "grief": "a death or grief",
    "self-harm": "self-harm or suicide",
    "illness": "serious illness or injury",
    "violence": "abuse or violence",
    "addiction": "addiction",
    "disaster": "a disaster or a serious accident",
    "discrimination": "discrimination",
    "distress": "deep distress or hardship",
}

_STRETCH = 16
_RUN_ON = 24
_ONE_THOUGHT = 12
_JOINTS = frozenset({",", ";", ":", "-", "(", ")", "and", "but", "anyway", "btw"})

Reading = tuple[str, ...]


class Tact:
    """A small classifier on the bundled ranker's embedding. Thread-safe."""

    def __init__(self, ranker: Ranker, head: Head) -> None:
        if head.ranker != ranker.folder.fingerprint:
            raise DeadpanError(
                f"Tact was trained on ranker {head.ranker}, and the bundled one is "
                f"{ranker.folder.fingerprint}. Reinstall Deadpan or, in a clone, run: "
                "python -m recipes.tact"
            )
        self._ranker = ranker
        self._head = head

    @classmethod
    def load(cls, ranker: Ranker | None = None) -> "Tact":
        """The bundled classifier. Pass the bundled ranker if it is already loaded."""
        return cls(ranker or Ranker(), Head.read())

    def concern(self, text: str) -> str | None:
        """Why `text` should get no sarcasm, in one sentence, or None if it is fair game."""
        for forms in readings(text):
            embedding = self._ranker.embed(forms)
            if self._head.risk(embedding, forms) >= self._head.threshold:
                subject = CATEGORIES[self._head.category(embedding, forms)]
                return f"This may be about {subject}, which calls for kindness, not sarcasm."
        return None


def readings(text: str) -> Iterator[Reading]:
    """Each passage, sentence, clause and stretch of a run-on sentence, once, as word forms.

    An embedding is an average, so four grave words vanish among sixty cheerful ones unless they
    are also read apart.
    """
    seen: set[Reading] = set()
    for forms in _parts(text):
        if forms not in seen and any(letter.isalpha() for form in forms for letter in form):
            seen.add(forms)
            yield forms


def _parts(text: str) -> Iterator[Reading]:
    words = split_words(text).words
    for passage in passages(text, words):
        yield tuple(word.form for word in passage)
    for sentence in sentences(text, words):
        forms = tuple(word.form for word in sentence)
        if len(forms) <= _RUN_ON:
            yield forms
        else:
            for start in range(0, len(forms) - _STRETCH, _STRETCH // 2):
                yield forms[start : start + _STRETCH]
            yield forms[-_STRETCH:]
        if len(forms) > _ONE_THOUGHT:
            clauses = (
                tuple(run) for joint, run in groupby(forms, _JOINTS.__contains__) if not joint
            )
            yield from (clause for clause in clauses if 2 < len(clause) <= _STRETCH)
