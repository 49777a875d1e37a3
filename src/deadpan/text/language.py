"""Warnings about a text that the models can read only poorly."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from threading import Lock
from typing import TYPE_CHECKING

from deadpan.text.normalise import Word

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

LETTERS = re.compile(r"[^\W\d_]+")

_WORDS_READ = 200
_PLAINLY_ENGLISH = 0.5  # the share of a text's letters that are in common English words
_TIMES_LIKELIER = 50  # chosen with `python -m recipes.language.figures dev`
_NO_LANGUAGE = "zxx"  # the identifier's class for numbers, code and the like
_loading = Lock()


def warnings_for(text: str, words: Sequence[Word]) -> tuple[str, ...]:
    """`no_words` if only links, mentions or markup were there; `not_english` if that is clear."""
    if not words:
        return ("no_words",)
    spans = (text[word.start : word.end] for word in words[:_WORDS_READ])
    prose = " ".join(span for span in spans if span[0].isalpha() and span.isprintable()).lower()
    return () if _is_plainly_english(prose) or not _is_foreign(prose) else ("not_english",)


def _is_plainly_english(prose: str) -> bool:
    """Settles most texts, so that the identifier, which is slow to load, is often not needed."""
    words, common = LETTERS.findall(prose), _common_words()
    known = sum(len(word) for word in words if word in common)
    return known >= _PLAINLY_ENGLISH * sum(map(len, words))


def _is_foreign(prose: str) -> bool:
    with _loading:  # or each worker thread would load a copy
        identifier = _identifier()
    chances: dict[str, float] = dict(identifier.rank(prose))
    return max(chances.values()) > _TIMES_LIKELIER * max(chances["en"], chances[_NO_LANGUAGE])


@cache
def _common_words() -> frozenset[str]:
    return frozenset((files("deadpan.text") / "english.txt").read_text(encoding="utf-8").split())


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
