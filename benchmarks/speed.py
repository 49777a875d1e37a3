"""Deadpan against its rivals, in one run: `python -m benchmarks.speed`.

Every system reads the same shuffled, distinct tweets from the start, a slow one fewer of them.
Deadpan is timed as a whole process, from CSV to CSV; the rivals only once they are warm.
"""

import csv
import random
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.process import deadpan
from deadpan import Responder
from deadpan.evaluation.datasets import load_dataset
from deadpan.text.batches import usable_cores
from recipes.detector.held_out import rated

TEXTS = {"fast": 30_000, "screened": 4000, "default": 4000, "large": 1500}
"""The most texts that each model reads."""


class Run(NamedTuple):
    """Texts per second, and peak memory."""

    rate: float
    megabytes: float


def time_deadpan(texts: list[str], *options: object) -> Run:
    """Start-up and files included."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "texts.csv"), Path(folder, "scored.csv")
        with source.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["text"], *([text] for text in texts)])
        cost = deadpan("detect", "-i", source, "-o", result, *options)
    return Run(len(texts) / cost.seconds, cost.megabytes)


def time_models(texts: list[str]) -> dict[str, Run]:
    """Each bundled model, by name."""
    return {name: time_deadpan(texts[:most], "--model", name) for name, most in TEXTS.items()}


def time_rivals(tweets: list[str]) -> dict[str, float]:
    """Tweets per second, after loading and a warm-up."""
    from benchmarks import rivals  # PyTorch is loaded only once Deadpan's memory is measured

    rates = {}
    for name, load, count in (
        ("roberta-base pipeline", rivals.roberta_pipeline, 768),
        ("roberta-base, int8 ONNX", rivals.roberta_int8, 2048),
        ("The paper's pipeline", rivals.paper_pipeline, 32),
    ):
        run = load()
        run(tweets[-2:])
        start = time.perf_counter()
        run(tweets[:count])
        rates[name] = count / (time.perf_counter() - start)
    return rates


def time_replies(texts: list[str]) -> float:
    """Median milliseconds for an answered text."""
    responder, times = Responder.load(), []
    for text in texts:
        start = time.perf_counter()
        if responder.reply(text).reply:
            times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    """Print the table in docs/speed.md."""
    cold = sorted(deadpan("detect", "Love waiting an hour for a cold pizza.") for _ in range(5))[2]
    tweets = [row.text for part in load_dataset("ghosh") for row in part]
    deadpan("download", "large")
    rates = {f"`{name}`": run.rate for name, run in time_models(tweets).items()}
    rates["`default`, one worker"] = time_deadpan(tweets[:1500], "--workers", 1).rate
    customers = [row.text for row in rated("test")]
    on_customers = time_models(random.Random(0).sample(customers, len(customers)))
    reply = time_replies(tweets[:200])
    rates |= time_rivals(tweets)
    print(f"{usable_cores()} cores. Cold start: {cold.seconds:.2f} s, {cold.megabytes:.0f} MB.")
    print(f"Warm reply: {reply:.0f} ms.")
    for name, run in on_customers.items():
        print(f"Customers' texts, {name}: {run.rate:,.0f} a second, {run.megabytes:,.0f} MB.")
    print("| System | Tweets per second | Times roberta-base's | Times the paper's |")
    print("|---|--:|--:|--:|")
    for name, rate in rates.items():
        over = (rate / rates[base] for base in ("roberta-base pipeline", "The paper's pipeline"))
        print(f"| {name} | {rate:,.1f} | {' | '.join(f'{x:,.1f}' for x in over)} |")


if __name__ == "__main__":
    main()
