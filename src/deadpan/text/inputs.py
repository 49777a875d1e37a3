"""What every verb does with its input: check each text, and work through many in order."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from deadpan.errors import DeadpanError

T = TypeVar("T")

LONGEST_TEXT = 100_000
_BATCH_TEXTS = 256
_BATCH_CHARACTERS = 30_000
_BATCH_SECONDS = 1.5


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
    """`map_batches` for a `handle` that takes one text."""
    return map_batches(lambda batch: list(map(handle, batch)), texts, workers)


def map_batches(
    handle: Callable[[list[object]], list[T]], texts: Iterable[object], workers: int | None
) -> Iterator[T]:
    """Lazily give each text's result, in order, reading up to two batches ahead per worker."""
    if isinstance(texts, str | bytes):
        raise DeadpanError("Got one string where many texts were expected. Wrap it in a list.")
    if isinstance(texts, Mapping) or getattr(texts, "ndim", 1) != 1 or hasattr(texts, "columns"):
        raise DeadpanError("Got a table where texts were expected. Pass its text column.")
    if not isinstance(texts, Iterable):
        raise DeadpanError(f"Got {type(texts).__name__} where texts were expected. Pass a list.")
    if workers is not None and workers < 1:
        raise DeadpanError(f"workers is {workers}. Give 1 or more, or leave it out for every core.")
    batches, count = _Batches(handle, iter(texts)), workers or usable_cores()
    results = map(batches.handle, batches) if count == 1 else _in_threads(batches, count)
    return (result for batch in results for result in batch)


class _Batches(Generic[T]):
    """Batches that start at one text, and grow until one is about a second's work.

    Large batches are faster, but an interrupted job loses those under way.
    """

    def __init__(self, handle: Callable[[list[object]], list[T]], texts: Iterator[object]) -> None:
        self._handle, self._texts = handle, texts
        self._size = 1

    def __iter__(self) -> Iterator[list[object]]:
        batch: list[object] = []
        characters = 0
        for text in self._texts:
            batch.append(text)
            characters += len(text) if isinstance(text, str) else 0
            if len(batch) >= self._size or characters >= _BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
        if batch:
            yield batch

    def handle(self, batch: list[object]) -> list[T]:
        started = time.monotonic()
        results = self._handle(batch)
        in_time = _BATCH_SECONDS * len(batch) / max(time.monotonic() - started, 1e-6)
        self._size = min(2 * self._size, _BATCH_TEXTS, 1 + int(in_time))
        return results


def _in_threads(batches: _Batches[T], count: int) -> Iterator[list[T]]:
    pool = ThreadPoolExecutor(count)
    pending: deque[Future[list[T]]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(batches.handle, batch))
            if len(pending) > 2 * count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
