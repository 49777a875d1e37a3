"""As much of a text as the page has room for, cut between words."""

import re
from collections.abc import Mapping
from typing import Any

_LONGEST_WORD = 40
_AROUND_PASSAGE = 200
_LONGEST_PASSAGE = 1_000


def opening(text: str, most: int) -> str:
    """The first words, up to `most` characters. Only a word too long to be one is cut."""
    if len(text) <= most:
        return text
    return re.sub(rf"\s+\S{{0,{_LONGEST_WORD}}}\Z", "", text[: most + 1]) + "…"


def shaded(text: str, flat: Mapping[str, Any]) -> list[tuple[str, str | None]]:
    """The passage that decided and the text around it, in pieces: "cue", "situation" or None."""
    passage = flat["sentence"] or ""
    before, passage, after = (
        text.partition(passage) if passage and passage in text else ("", "", text)
    )
    kinds = {flat[kind]: kind for kind in ("cue", "situation") if flat[kind]}
    pieces: list[tuple[str, str | None]] = [(opening(passage, _LONGEST_PASSAGE), None)]
    for span in sorted(kinds, key=len, reverse=True):
        for place, (piece, kind) in enumerate(pieces):
            if not kind and (found := _where(span, piece)):
                start, end = found.span()
                parts = (piece[:start], None), (span, kinds[span]), (piece[end:], None)
                pieces[place : place + 1] = parts
                break
    lead = opening(before[::-1], _AROUND_PASSAGE)[::-1]
    pieces = [(lead, None), *pieces, (opening(after, _AROUND_PASSAGE), None)]
    return [piece for piece in pieces if piece[0]]


def _where(span: str, text: str) -> re.Match[str] | None:
    """As words of their own, so that "love" is not found in "glove"; or else inside a hashtag."""
    return re.search(rf"(?<!\w){re.escape(span)}(?!\w)", text) or re.search(re.escape(span), text)
