"""Deadpan against its rivals, in one run: `python -m benchmarks.speed`.

Every system reads the same shuffled, distinct tweets from the start, a slow one fewer of them.
Deadpan is timed as a whole process, from CSV to CSV; the rivals only once they are warm.
"""

import csv
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.process import deadpan
from deadpan import Responder
from deadpan.evaluation.datasets import load_dataset
from deadpan.text.batches import usable_cores
from recipes.detector.held_out import rated

DEADPAN_RUNS = {
    "Deadpan": (4000, []),
    "Deadpan, one worker": (2000, ["--workers", 1]),
    "Deadpan, fast": (30_000, ["--model", "fast"]),
}


def time_deadpan(tweets: list[str], options: list[object]) -> float:
    """Tweets per second, start-up and files included."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "tweets.csv"), Path(folder, "scored.csv")
        with source.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["text"], *([tweet] for tweet in tweets)])
        return len(tweets) / deadpan("detect", "-i", source, "-o", result, *options).seconds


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
    rates = {name: time_deadpan(tweets[:n], flags) for name, (n, flags) in DEADPAN_RUNS.items()}
    customers = [row.text for row in rated("test")]
    alone, screened = (time_deadpan(customers, ["--model", n]) for n in ("default", "screened"))
    reply = time_replies(tweets[:200])
    rates |= time_rivals(tweets)
    print(f"{usable_cores()} cores. Cold start: {cold.seconds:.2f} s, {cold.megabytes:.0f} MB.")
    print(f"Customers' texts a second: default {alone:.0f}, screened {screened:.0f}.")
    print(f"Warm reply: {reply:.0f} ms.\n")
    print("| System | Tweets per second | Times roberta-base's | Times the paper's |")
    print("|---|--:|--:|--:|")
    for name, rate in rates.items():
        over = (rate / rates[base] for base in ("roberta-base pipeline", "The paper's pipeline"))
        print(f"| {name} | {rate:,.1f} | {' | '.join(f'{x:,.1f}' for x in over)} |")


if __name__ == "__main__":
    main()
