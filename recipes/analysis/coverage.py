"""How often a review's intervals hold the truth: `python -m recipes.analysis.coverage`.

Each simulated review answers from a source's own labels. For the low rates, each gets a table of
its own, drawn with replacement from the customers' sarcastic and sincere texts.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np

from deadpan import Detector
from deadpan.analysis.estimates import precision_and_recall, true_rate
from deadpan.analysis.review import Review
from deadpan.evaluation.metrics import Floats
from deadpan.training.logistic import Ints
from recipes.analysis.scores import SOURCES, scored
from recipes.customers import HELD_OUT

Table = tuple[Floats, Ints]

_RATES, _TABLE_ROWS = (0.01, 0.02, 0.03), 10_000


def at_rate(table: Table, rate: float, seed: int) -> Table:
    """A table with exactly this share of sarcasm."""
    rng, (probabilities, labels) = np.random.default_rng([seed, 1]), table
    sarcastic = round(rate * _TABLE_ROWS)
    sizes = {1: sarcastic, 0: _TABLE_ROWS - sarcastic}
    drawn = [rng.choice(np.flatnonzero(labels == label), size) for label, size in sizes.items()]
    rows = rng.permutation(np.concatenate(drawn))
    return probabilities[rows], labels[rows]


def simulate(table_for: Callable[[int], Table], rows: int, runs: int, threshold: float) -> str:
    """A row of the table. A figure counts only in the reviews that give it."""
    held: list[list[bool]] = [[], [], []]
    ends = []
    for seed in range(runs):
        probabilities, labels = table_for(seed)
        review = Review(probabilities, seed=seed)
        for row in review.upcoming(rows):
            review.answer(row, "", bool(labels[row - 1]))
        flags = [label.probability >= threshold for label in review.labels]
        found = true_rate(review.labels), *precision_and_recall(review.labels, flags)
        flagged = probabilities >= threshold
        truths = labels.mean(), labels[flagged].mean(), flagged[labels == 1].mean()
        for hits, figure, truth in zip(held, found, truths, strict=True):
            if figure.value is not None:
                hits.append(figure.low - 1e-9 <= truth <= figure.high + 1e-9)
        ends.append(found[0][1:])
    interval = "{:.1%} to {:.1%}".format(*np.median(ends, 0))
    coverage = " | ".join(f"{np.mean(hits):.1%}" for hits in held)
    return f"{labels.mean():.1%} | {rows} | {interval} | {coverage}"


def main() -> None:
    """Print the table in docs/review.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=SOURCES, default="test")
    parser.add_argument("--runs", type=int, default=1000)
    options = parser.parse_args()
    sources = {name: scored(name) for name in SOURCES[options.part]}
    customers = [each for name, each in sources.items() if name in HELD_OUT]
    pooled = (
        np.concatenate([each.probabilities for each in customers]),
        np.concatenate([each.labels for each in customers]),
    )
    cases = [("customers", partial(at_rate, pooled, r), n) for r in _RATES for n in (100, 300)]
    cases += [
        (name, lambda _, each=each: (each.probabilities, each.labels), 100)
        for name, each in sources.items()
    ]
    threshold = Detector.load().threshold
    print("| Texts | True rate | Labels | Median interval | Holds the rate | Precision | Recall |")
    print("|---|" + "--:|" * 6)
    for name, table_for, rows in cases:
        print(f"| {name} | {simulate(table_for, rows, options.runs, threshold)} |", flush=True)


if __name__ == "__main__":
    main()
