"""A message as a detector reads it, under the normalisation that its manifest names."""

from typing import NamedTuple

from deadpan.text.escapes import unescaped
from deadpan.text.letters import read_letter
from deadpan.text.normalise import Word, split_words


class Message(NamedTuple):
    """`layout` has the length of the text as given, with its line breaks as the writer meant them.

    `context` holds the word forms of what the message answers.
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
    answered = read_letter(unescaped(context or quoted)).own
    forms = tuple(word.form for word in split_words(answered, normalisation).words)
    return Message(own, *split_words(own, normalisation), forms)
