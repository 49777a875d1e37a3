"""The parts of a message that tact reads.

An embedding is an average, so four grave words vanish among sixty cheerful ones unless they are
also read apart.
"""

from collections.abc import Iterator
from itertools import groupby

from deadpan.text.normalise import Word
from deadpan.text.windows import passages, sentences

_STRETCH = 16
_RUN_ON = 24
_ONE_THOUGHT = 12
_JOINTS = frozenset({",", ";", ":", "-", "(", ")", "and", "but", "anyway", "btw"})

Forms = tuple[str, ...]


def readings(text: str, words: list[Word]) -> tuple[list[Forms], list[Forms]]:
    """The distinct passages, and their sentences, clauses and stretches of run-on sentences."""
    wholes = dict.fromkeys(tuple(word.form for word in each) for each in passages(text, words))
    parts = dict.fromkeys(_parts(text, words))
    return list(wholes), [
        forms for forms in parts if forms not in wholes and any(f[0].isalpha() for f in forms)
    ]


def _parts(text: str, words: list[Word]) -> Iterator[Forms]:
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
