"""Inference off the event loop, shared fairly between requests."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.requests import ClientDisconnect

S = TypeVar("S")
T = TypeVar("T")

_TURN_SECONDS = 0.05
_FEW_TEXTS = 4
_FEW_CHARACTERS = 2_000


class Workers:
    """Two pools of threads: one for a few short texts, and one in which larger jobs take turns.

    A turn cannot end in the middle of a text, and the longest take seconds. With threads of their
    own, small requests never wait for one.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._small = ThreadPoolExecutor(count, "deadpan-small")
        self._large = ThreadPoolExecutor(count, "deadpan-large")

    async def map(
        self,
        handle: Callable[[S], T],
        texts: Sequence[S],
        abandoned: Callable[[], Awaitable[bool]],
    ) -> list[T]:
        """`handle` for each text, in order. Between turns, a job stops if it is `abandoned`."""
        loop = asyncio.get_running_loop()
        if len(texts) <= _FEW_TEXTS and sum(len(str(text)) for text in texts) <= _FEW_CHARACTERS:
            return await loop.run_in_executor(self._small, lambda: list(map(handle, texts)))

        waiting = deque(enumerate(texts))
        results: dict[int, T] = {}

        def turn() -> None:
            deadline = time.monotonic() + _TURN_SECONDS
            while time.monotonic() < deadline:
                try:
                    index, text = waiting.popleft()
                except IndexError:
                    return
                results[index] = handle(text)

        async def take_turns() -> None:
            while waiting:
                if await abandoned():
                    raise ClientDisconnect
                await loop.run_in_executor(self._large, turn)

        try:
            await asyncio.gather(*(take_turns() for _ in range(min(self._count, len(texts)))))
        finally:
            waiting.clear()
        return [results[index] for index in range(len(texts))]

    def close(self) -> None:
        """End the threads."""
        self._small.shutdown(cancel_futures=True)
        self._large.shutdown(cancel_futures=True)
