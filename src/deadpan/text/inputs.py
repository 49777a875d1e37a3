"""Checking what a verb was given: one text, many, or texts with their contexts."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import zip_longest
from typing import NamedTuple

from deadpan.errors import DeadpanError

LONGEST_TEXT = 100_000
_UNEVEN = "The texts and contexts differ in number. Give a context for each text, or None."


class Turn(NamedTuple):
    """A text and the message that it answers, both as given."""

    text: object
    context: object = None

    def checked_context(self) -> tuple[str | None, str | None]:
        """The context (None if it is missing), and why it cannot be handled, if it cannot."""
        if isinstance(self.context, str):
            return self.context[-LONGEST_TEXT:], None
        if _is_null(self.context):
            return None, None
        return None, f"The context is of type {type(self.context).__name__}. Give a string."


def checked(value: object) -> tuple[str | None, str | None]:
    """The value as text (None if it is not one), and why it cannot be handled, if it cannot."""
    if isinstance(value, str):
        if len(value) > LONGEST_TEXT:
            return str(value), (
                f"The text has {len(value):,} characters and the limit is {LONGEST_TEXT:,}. "
                "Split it."
            )
        return str(value), None if value.strip() else "The text is empty."
    if _is_null(value):
        return None, "The text is missing."
    return None, f"The text is of type {type(value).__name__}. Give a string."


def require_many(texts: object) -> None:
    """Refuse whatever would be misread as a series of texts."""
    if isinstance(texts, str | bytes):
        raise DeadpanError("Got one string where many texts were expected. Wrap it in a list.")
    if isinstance(texts, Mapping) or getattr(texts, "ndim", 1) != 1 or hasattr(texts, "columns"):
        raise DeadpanError("Got a table where texts were expected. Pass its text column.")
    if not isinstance(texts, Iterable):
        raise DeadpanError(f"Got {type(texts).__name__} where texts were expected. Pass a list.")


def turns(texts: Iterable[object], contexts: Iterable[object] | None) -> Iterator[Turn]:
    """Lazily pair each text with its context. One string is the context of them all."""
    require_many(texts)
    if contexts is None or isinstance(contexts, str):
        return (Turn(text, contexts) for text in texts)
    require_many(contexts)
    if isinstance(texts, Sized) and isinstance(contexts, Sized) and len(texts) != len(contexts):
        raise DeadpanError(_UNEVEN)
    return _paired(texts, contexts)


def _paired(texts: Iterable[object], contexts: Iterable[object]) -> Iterator[Turn]:
    ended = object()
    for text, context in zip_longest(texts, contexts, fillvalue=ended):
        if text is ended or context is ended:
            raise DeadpanError(_UNEVEN)
        yield Turn(text, context)


def _is_null(value: object) -> bool:
    return value is None or str(value) in ("nan", "<NA>", "NaT")  # NumPy's and pandas' nulls
