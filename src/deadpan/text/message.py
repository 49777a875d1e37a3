"""A message as a detector reads it, under the normalisation that its manifest names."""

from functools import lru_cache
from typing import NamedTuple

from deadpan.text.escapes import unescaped
from deadpan.text.letters import read_letter
from deadpan.text.normalise import Word, split_words
from deadpan.text.pieces import MOST_CONTEXT_PIECES


class Message(NamedTuple):
    """`layout` has the length of the text as given, with its line breaks as the writer meant them.

    `context` holds the last word forms of what the message answers.
    """

    layout: str
    words: list[Word]
    markers: list[Word]
    context: tuple[str, ...] = ()


def read_message(text: str, normalisation: int, context: str | None = None) -> Message:
    """Under normalisation 2, the writer's own words. With no `context`, a quotation serves."""
    if normalisation == 1:
        return Message(text, *split_words(text))
    own, quoted = read_letter(unescaped(text))
    return Message(own, *split_words(own, normalisation), _end_of(context or quoted, normalisation))


@lru_cache(maxsize=8)  # many texts may answer one message
def _end_of(context: str, normalisation: int) -> tuple[str, ...]:
    words = split_words(read_letter(unescaped(context)).own, normalisation).words
    return tuple(word.form for word in words[-MOST_CONTEXT_PIECES:])
