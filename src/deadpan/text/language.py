"""Warnings about a text that the models can read only poorly."""

from collections.abc import Sequence

import pycld2

from deadpan.text.normalise import Word

_WORDS_READ = 200


def warnings_for(text: str, words: Sequence[Word]) -> tuple[str, ...]:
    """`no_words` if only links, mentions or markup were there; `not_english` if that is clear."""
    if not words:
        return ("no_words",)
    spans = (text[word.start : word.end] for word in words[:_WORDS_READ])
    prose = " ".join(span for span in spans if span[0].isalpha() and span.isprintable())
    reliable, _, languages = pycld2.detect(prose, isPlainText=True)
    codes = [code for _, code, _, _ in languages]
    # Scots is the detector's usual mistake for informal English.
    foreign = reliable and codes[0] not in ("un", "sco") and "en" not in codes
    return ("not_english",) if foreign else ()
