"""Inference off the event loop, in batches, shared fairly between requests."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from starlette.requests import ClientDisconnect

S = TypeVar("S")
T = TypeVar("T")

_FEW_TEXTS = 4
_FEW_CHARACTERS = 2_000
_REQUESTS_TOGETHER = 12
_TURN_SECONDS = 0.2
_TURN_CHARACTERS = 10_000


class _Request(NamedTuple):
    handle: Callable[[list[Any]], list[Any]]
    texts: Sequence[Any]
    answer: "asyncio.Future[list[Any]]"


class Workers:
    """Two pools of threads: one for a few short texts, and one in which larger jobs take turns.

    A turn cannot end in the middle of a text, and the longest take seconds. With threads of their
    own, small requests never wait for one. Nor do they wait for company: those that arrive while
    every thread is busy make up the next batch.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._small = ThreadPoolExecutor(count, "deadpan-small")
        self._large = ThreadPoolExecutor(count, "deadpan-large")
        self._waiting: list[_Request] = []
        self._serving: set[asyncio.Task[None]] = set()

    async def map(
        self,
        handle: Callable[[list[S]], list[T]],
        texts: Sequence[S],
        abandoned: Callable[[], Awaitable[bool]] | None = None,
    ) -> list[T]:
        """A result for each text, in order. Between turns, a job stops if it is `abandoned`.

        `handle` turns a batch of texts into their results. Small requests whose handles are equal
        may share a batch.
        """
        if len(texts) > _FEW_TEXTS or sum(len(str(text)) for text in texts) > _FEW_CHARACTERS:
            return await self._in_turns(handle, texts, abandoned)
        answer: asyncio.Future[list[T]] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Request(handle, texts, answer))
        if len(self._serving) < self._count:
            self._serving.add(asyncio.create_task(self._serve()))
        return await answer

    def close(self) -> None:
        """Drop the work that has not begun."""
        self._small.shutdown(wait=False, cancel_futures=True)
        self._large.shutdown(wait=False, cancel_futures=True)

    async def _serve(self) -> None:
        """Keep one thread busy with the oldest small request and its like, until none is left."""
        while self._waiting:
            alike = (each for each in self._waiting if each.handle == self._waiting[0].handle)
            batch = list(islice(alike, _REQUESTS_TOGETHER))
            taken = {request.answer for request in batch}
            self._waiting = [each for each in self._waiting if each.answer not in taken]
            await self._answer(batch)
        self._serving.discard(asyncio.current_task())

    async def _answer(self, batch: list[_Request]) -> None:
        loop = asyncio.get_running_loop()
        texts = [text for request in batch for text in request.texts]
        try:
            results = iter(await loop.run_in_executor(self._small, batch[0].handle, texts))
        except Exception as error:
            if len(batch) > 1:  # only the request that caused it should fail
                for request in batch:
                    await self._answer([request])
            elif not batch[0].answer.cancelled():
                batch[0].answer.set_exception(error)
            return
        for request in batch:
            own = list(islice(results, len(request.texts)))
            if not request.answer.cancelled():
                request.answer.set_result(own)

    async def _in_turns(
        self,
        handle: Callable[[list[S]], list[T]],
        texts: Sequence[S],
        abandoned: Callable[[], Awaitable[bool]] | None,
    ) -> list[T]:
        waiting = deque(range(len(texts)))
        results: dict[int, T] = {}

        def turn(places: list[int]) -> int:
            """Handle these texts, and say how many the next turn has time for."""
            began = time.perf_counter()
            results.update(zip(places, handle([texts[place] for place in places]), strict=True))
            in_time = _TURN_SECONDS * len(places) / (time.perf_counter() - began + 1e-6)
            return min(4 * len(places), 1 + int(in_time))

        async def take_turns() -> None:
            size = 1
            while waiting:
                size = min(size, 1 + len(waiting) // self._count)  # so the threads end together
                places: list[int] = []
                characters = 0
                while waiting and len(places) < size and characters < _TURN_CHARACTERS:
                    places.append(waiting.popleft())
                    characters += len(str(texts[places[-1]]))
                if abandoned and await abandoned():
                    raise ClientDisconnect
                size = await asyncio.get_running_loop().run_in_executor(self._large, turn, places)

        try:
            await asyncio.gather(*(take_turns() for _ in range(self._count)))
        finally:
            waiting.clear()
        return [results[place] for place in range(len(texts))]
