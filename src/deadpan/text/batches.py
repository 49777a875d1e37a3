"""Working through many texts in order, on every core."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from deadpan.errors import DeadpanError
from deadpan.text.inputs import Turn, require_many

S = TypeVar("S")
T = TypeVar("T")

_BATCH_TEXTS = 256
_BATCH_CHARACTERS = 30_000
_BATCH_SECONDS = 1.5


def usable_cores() -> int:
    """The number of cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_texts(handle: Callable[[S], T], texts: Iterable[S], workers: int | None) -> Iterator[T]:
    """`map_batches` for a `handle` that takes one text."""
    return map_batches(lambda batch: list(map(handle, batch)), texts, workers)


def map_batches(
    handle: Callable[[list[S]], list[T]], texts: Iterable[S], workers: int | None
) -> Iterator[T]:
    """Lazily give each text's result, in order, reading up to two batches ahead per worker.

    If `texts` raises an error, the results of the texts that it has given come first.
    """
    require_many(texts)
    if workers is not None and workers < 1:
        raise DeadpanError(f"workers is {workers}. Give 1 or more, or leave it out for every core.")
    return _results(_Batches(handle, iter(texts)), workers or usable_cores())


class _Batches(Generic[S, T]):
    """Batches that start at one text, and grow until one is about a second's work.

    Large batches are faster, but an interrupted job loses those under way.

    Attributes:
        error: what the source of the texts raised, which ended the batches.
    """

    def __init__(self, handle: Callable[[list[S]], list[T]], texts: Iterator[S]) -> None:
        self._handle, self._texts = handle, texts
        self._size = 1
        self.error: Exception | None = None

    def __iter__(self) -> Iterator[list[S]]:
        batch: list[S] = []
        characters = 0
        for text in self._until_error():
            batch.append(text)
            given = text.text if isinstance(text, Turn) else text
            characters += len(given) if isinstance(given, str) else 0
            if len(batch) >= self._size or characters >= _BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
        if batch:
            yield batch

    def _until_error(self) -> Iterator[S]:
        try:
            for text in self._texts:  # noqa: UP028 - `yield from` would close the caller's source
                yield text
        except Exception as error:
            self.error = error

    def handle(self, batch: list[S]) -> list[T]:
        started = time.monotonic()
        results = self._handle(batch)
        in_time = _BATCH_SECONDS * len(batch) / max(time.monotonic() - started, 1e-6)
        self._size = min(2 * self._size, _BATCH_TEXTS, 1 + int(in_time))
        return results


def _results(batches: _Batches[S, T], count: int) -> Iterator[T]:
    for results in map(batches.handle, batches) if count == 1 else _in_threads(batches, count):
        yield from results
    if batches.error is not None:
        raise batches.error


def _in_threads(batches: _Batches[S, T], count: int) -> Iterator[list[T]]:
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
