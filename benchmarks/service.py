"""The service under load, against the library: `python -m benchmarks.service [--seconds N]`.

Each client keeps one connection and sends one tweet per request, the next as soon as it has its
answer. No tweet is sent twice, so no cache helps. The clients share the machine with the service,
and are bare asyncio streams to take little of it. Memory is the service's own report, from Linux.
"""

import argparse
import asyncio
import http.client
import json
import re
import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

from benchmarks.serving import serving
from deadpan import Detector
from deadpan.evaluation.datasets import load_dataset
from deadpan.text.batches import usable_cores

CLIENTS = 32
MEMORY_SAMPLES = 6
_PATIENCE = 30


@dataclass
class Load:
    """What one run saw."""

    latencies: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    errors: int = 0
    seconds: float = 0


async def client(port: int, tweets: Iterator[str], end: float, load: Load) -> None:
    """Send until `end`. An answer that is not this tweet's verdict is an error."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = (
        b"POST /v1/detect HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
        b"Content-Length: %d\r\n\r\n"
    )
    with closing(writer):
        while (start := time.perf_counter()) < end and (tweet := next(tweets, None)):
            body = json.dumps({"texts": [tweet]}).encode()
            try:
                async with asyncio.timeout(_PATIENCE):
                    writer.write(head % len(body) + body)
                    headers = await reader.readuntil(b"\r\n\r\n")
                    length = int(re.search(rb"content-length: (\d+)", headers)[1])
                    answer = json.loads(await reader.readexactly(length))
            except (OSError, EOFError):
                load.errors += 1
                return
            record = answer.get("results", [{}])[0]
            if record.get("text") == tweet and record["probability"] is not None:
                load.latencies.append(time.perf_counter() - start)
            else:
                load.errors += 1


def resident_megabytes(port: int) -> float:
    """The service's memory, from /metrics."""
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/metrics")
        metrics = connection.getresponse().read()
    return float(re.search(rb"^process_resident_memory_bytes (\S+)", metrics, re.M)[1]) / 2**20


async def run_load(port: int, tweets: Iterator[str], seconds: float) -> Load:
    """All the clients, and the memory at equal steps."""
    load, start = Load(), time.perf_counter()
    clients = asyncio.gather(*(client(port, tweets, start + seconds, load) for _ in range(CLIENTS)))
    for step in range(MEMORY_SAMPLES + 1):
        await asyncio.sleep(start + seconds * step / MEMORY_SAMPLES - time.perf_counter())
        load.megabytes.append(await asyncio.to_thread(resident_megabytes, port))
    await clients
    load.seconds = time.perf_counter() - start
    return load


def library_rate(tweets: list[str]) -> float:
    """Tweets per second from `detect_many` on every core, once the model is warm."""
    detector = Detector.load()
    detector.detect("A warm-up.")
    start = time.perf_counter()
    return sum(1 for _ in detector.detect_many(tweets)) / (time.perf_counter() - start)


def main() -> None:
    """Print the figures in docs/service.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    seconds = parser.parse_args().seconds
    rows = (row for part in load_dataset("ghosh") for row in part)
    tweets = list(dict.fromkeys(row.text for row in rows if row.text.strip()))
    with serving() as (_, port):
        load = asyncio.run(run_load(port, iter(tweets), seconds))
    answered = len(load.latencies)
    if answered + load.errors == len(tweets):
        raise SystemExit(f"All {len(tweets):,} tweets were used up. Give fewer --seconds.")
    rate, library = answered / load.seconds, library_rate(tweets[:answered])
    percentiles = statistics.quantiles(load.latencies, n=100)
    memory = ", ".join(f"{megabytes:.0f}" for megabytes in load.megabytes)
    print(f"| {CLIENTS} clients, {seconds:g} s, {usable_cores()} cores | |\n|---|--:|")
    print(f"| Requests answered | {answered:,} |\n| Errors | {load.errors:,} |")
    print(f"| Tweets per second | {rate:,.0f} |")
    print(f"| The library's, on the same tweets | {library:,.0f} |")
    print(f"| Share of the library's rate | {rate / library:.0%} |")
    print(f"| Latency, p50 | {1000 * percentiles[49]:,.0f} ms |")
    print(f"| Latency, p99 | {1000 * percentiles[98]:,.0f} ms |")
    print(f"| Memory at the start and every {seconds / MEMORY_SAMPLES:g} s | {memory} MB |")


if __name__ == "__main__":
    main()
