"""Cutting long text into passages at sentence ends. Every word lands in one."""

from collections.abc import Iterator

from deadpan.text.normalise import Word

LONGEST_PASSAGE = 72
"""In words, punctuation included. A text up to this long is read whole."""

_WINDOW = 40
_OVERLAP = 16
_SHORT_SENTENCE = 5
_CLOSERS = "\"')"

Passage = list[Word]


def sentences(text: str, words: list[Word]) -> Iterator[Passage]:
    """The sentences or lines of a text. Emoji and closing quotes stay with the one they follow."""
    start, ended = 0, False
    for index, word in enumerate(words):
        gap = text[words[index - 1].end : word.start] if index else ""
        opens = text[word.start].isalnum() or (bool(gap) and word.form in _CLOSERS + "(")
        if "\n" in gap or (ended and opens):
            yield words[start:index]
            start, ended = index, False
        ended = ended or word.form[0] in ".!?"
    yield words[start:]


def passages(text: str, words: list[Word]) -> list[Passage]:
    """The whole of a short text, or windows of whole sentences over a long one."""
    if len(words) <= LONGEST_PASSAGE:
        return [words]
    windows: list[Passage] = [[]]
    previous: Passage = []
    for sentence in sentences(text, words):
        if len(sentence) > LONGEST_PASSAGE - _SHORT_SENTENCE:
            starts = range(0, len(sentence) - _OVERLAP, _WINDOW - _OVERLAP)
            windows += [sentence[start : start + _WINDOW] for start in starts]
        elif len(windows[-1]) + len(sentence) > _WINDOW:
            # A bare "Great." means little without what follows, so it opens the next window too.
            windows.append(previous + sentence if len(previous) <= _SHORT_SENTENCE else sentence)
        else:
            windows[-1] = windows[-1] + sentence
        previous = sentence
    return [window for window in windows if window]
