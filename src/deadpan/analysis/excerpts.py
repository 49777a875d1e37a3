"""As much of a text as the report or the page has room for, cut between words."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

_LONGEST_WORD, _LONGEST_PASSAGE = 40, 300


class Excerpt(NamedTuple):
    """A flagged text as the report quotes it."""

    parts: tuple[tuple[str, str], ...]
    probability: float
    explanation: str

    @classmethod
    def of(cls, text: str, flat: Mapping[str, Any]) -> "Excerpt":
        """From a text and its flat verdict."""
        return cls(tuple(shaded(text, flat, 60)), flat["probability"], flat["explanation"] or "")


def opening(text: str, most: int) -> str:
    """The first words, up to `most` characters. Only a word too long to be one is cut."""
    if len(text) <= most:
        return text
    return re.sub(rf"\s+\S{{0,{_LONGEST_WORD}}}\Z", "", text[: most + 1]) + "…"


def shaded(text: str, flat: Mapping[str, Any], around: int = 200) -> list[tuple[str, str]]:
    """The cue and the situation, or else the passage that decided, and some characters around.

    Each piece is a stretch of the text with its role: `cue`, `situation` or none.
    """
    passage = flat["sentence"] or text
    start = max(0, text.find(passage))
    spans: list[tuple[int, int, str]] = []
    free = text
    for role in sorted(("cue", "situation"), key=lambda role: -len(flat[role] or "")):
        if flat[role] and (found := _where(flat[role], free, start)):
            spans.append((*found.span(), role))
            free = free[: found.start()] + "\0" * len(found[0]) + free[found.end() :]
    if not spans:
        spans = [(start, start + len(opening(passage, _LONGEST_PASSAGE).removesuffix("…")), "")]
    spans.sort()
    at = spans[0][0]
    pieces = [(opening(text[:at][::-1], around)[::-1], "")]
    for opens, closes, role in spans:
        pieces += [(text[at:opens], ""), (text[opens:closes], role)]
        at = closes
    pieces.append((opening(text[at:], around), ""))
    return [piece for piece in pieces if piece[0]]


def _where(span: str, text: str, start: int) -> re.Match[str] | None:
    """As words of their own, so that "love" is not found in "glove"; or else inside a hashtag."""
    whole = re.compile(rf"(?<!\w){re.escape(span)}(?!\w)").search(text, start)
    return whole or re.compile(re.escape(span)).search(text, start)
