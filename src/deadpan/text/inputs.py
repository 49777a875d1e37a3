"""What every verb does with its input: check each text, and work through many in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from deadpan.errors import DeadpanError

T = TypeVar("T")

LONGEST_TEXT = 100_000
_CHUNK = 16
_CHUNK_CHARACTERS = 4000


def checked(value: object) -> tuple[str | None, str | None]:
    """The value as text (None if it is not one), and why it cannot be handled, if it cannot."""
    if isinstance(value, str):
        if len(value) > LONGEST_TEXT:
            return str(value), (
                f"The text has {len(value):,} characters and the limit is {LONGEST_TEXT:,}. "
                "Split it."
            )
        return str(value), None if value.strip() else "The text is empty."
    if value is None or str(value) in ("nan", "<NA>", "NaT"):  # NumPy's and pandas' nulls
        return None, "The text is missing."
    return None, f"The text is of type {type(value).__name__}. Give a string."


def usable_cores() -> int:
    """The number of cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_texts(
    handle: Callable[[object], T], texts: Iterable[object], workers: int | None
) -> Iterator[T]:
    """Lazily apply `handle` to each text, in order, reading a few dozen texts ahead per worker."""
    if isinstance(texts, str | bytes):
        raise DeadpanError("Got one string where many texts were expected. Wrap it in a list.")
    if isinstance(texts, Mapping) or getattr(texts, "ndim", 1) != 1 or hasattr(texts, "columns"):
        raise DeadpanError("Got a table where texts were expected. Pass its text column.")
    if not isinstance(texts, Iterable):
        raise DeadpanError(f"Got {type(texts).__name__} where texts were expected. Pass a list.")
    if workers is not None and workers < 1:
        raise DeadpanError(f"workers is {workers}. Give 1 or more, or leave it out for every core.")
    workers = workers or usable_cores()
    return map(handle, texts) if workers == 1 else _in_threads(handle, iter(texts), workers)


def _in_threads(handle: Callable[[object], T], texts: Iterator[object], count: int) -> Iterator[T]:
    pool = ThreadPoolExecutor(count)
    pending: deque[Future[list[T]]] = deque()
    try:
        for chunk in _chunks(texts):
            pending.append(pool.submit(list, map(handle, chunk)))
            if len(pending) > 2 * count:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _chunks(texts: Iterator[object]) -> Iterator[list[object]]:
    """Enough texts to be worth a hand-over to a thread, but never seconds of work."""
    chunk: list[object] = []
    size = 0
    for text in texts:
        chunk.append(text)
        size += len(text) if isinstance(text, str) else 0
        if len(chunk) == _CHUNK or size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
