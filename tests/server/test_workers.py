import asyncio
import threading
import time
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.requests import ClientDisconnect

from deadpan.server.workers import Workers


def each(handle):
    return lambda batch: list(map(handle, batch))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.text(), max_size=40), st.integers(1, 4))
def test_results_keep_their_order(texts, count):
    with closing(Workers(count)) as workers:
        assert asyncio.run(workers.map(each(repr), texts)) == list(map(repr, texts))


def test_a_small_request_passes_a_job_that_holds_every_thread():
    release = threading.Event()

    async def scenario(workers):
        large = asyncio.ensure_future(workers.map(each(lambda _: release.wait(30)), "a" * 10))
        await asyncio.sleep(0.05)
        assert await workers.map(each(str.upper), ["b"]) == ["B"]
        assert not large.done()
        release.set()
        assert await large == [True] * 10

    with closing(Workers(2)) as workers:
        asyncio.run(scenario(workers))


def test_larger_jobs_take_turns_and_stop_when_abandoned():
    handled = []

    @each
    def slowly(text):
        time.sleep(0.01)
        handled.append(text)

    async def scenario(workers):
        async def gone():
            return handled.count("b") == 10

        first = asyncio.ensure_future(workers.map(slowly, "a" * 500, gone))
        await asyncio.sleep(0.02)
        await workers.map(slowly, "b" * 10)
        with pytest.raises(ClientDisconnect):
            await first

    with closing(Workers(1)) as workers:
        asyncio.run(scenario(workers))
    assert 0 < handled.count("a") < 150


def test_waiting_requests_share_a_batch_with_their_like_and_fail_alone():
    batches = []

    def numbers(batch):
        batches.append(batch)
        return list(map(int, batch))

    async def scenario(workers, *requests):
        answers = (workers.map(handle, texts) for handle, texts in requests)
        return await asyncio.gather(*answers, return_exceptions=True)

    with closing(Workers(1)) as workers:
        requests = (numbers, "12"), (each(str.upper), "a"), (numbers, ""), (numbers, "3")
        assert asyncio.run(scenario(workers, *requests)) == [[1, 2], ["A"], [], [3]]
        assert batches == [["1", "2", "3"]]
        good, bad = asyncio.run(scenario(workers, (numbers, "4"), (numbers, "x")))
        assert good == [4]
        assert isinstance(bad, ValueError)
