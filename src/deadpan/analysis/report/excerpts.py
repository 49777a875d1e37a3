"""A flagged text as the report quotes it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

_AROUND, _LONGEST = 60, 300


class Excerpt(NamedTuple):
    """The cue and the situation, or else the passage that decided, and a little around them.

    Each of the `parts` is a stretch of the text with its role: `cue`, `situation` or none.
    """

    parts: tuple[tuple[str, str], ...]
    probability: float
    explanation: str

    @classmethod
    def of(cls, text: str, flat: Mapping[str, Any]) -> "Excerpt":
        """From a text and its flat verdict."""
        passage = flat["sentence"] or text
        opening = max(0, text.find(passage))
        spans = sorted(
            (at, at + len(flat[role]), role)
            for role in ("cue", "situation")
            if flat[role] and (at := text.find(flat[role], opening)) >= 0
        )
        first = spans[0][0] if spans else opening
        last = max(span[1] for span in spans) if spans else opening + len(passage[:_LONGEST])
        start, end = max(0, first - _AROUND), last + _AROUND
        if start:  # whole words only
            start = text.find(" ", start, first) + 1 or first
        if end < len(text):
            end = max(text.rfind(" ", first, end), last)
        parts = [("…", "")] if start else []
        for opens, closes, role in spans:
            if opens >= start:
                parts += [(text[start:opens], ""), (text[opens:closes], role)]
                start = closes
        parts.append((text[start:end] + ("…" if end < len(text) else ""), ""))
        return cls(tuple(parts), flat["probability"], flat["explanation"] or "")
