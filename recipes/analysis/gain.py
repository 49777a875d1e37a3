"""What `deadpan train` gains from 300 labels: `python -m recipes.analysis.gain`.

A random 300 rows teach, and all the others test. Or a review draws 300 from one half of the source,
and the other half tests: a review takes most of the sarcasm out of the rows that it draws from.
A draw in which the command would keep the old model, or refuse the labels, gains nothing.
"""

import argparse

import numpy as np

from deadpan.analysis.estimates import weights
from deadpan.analysis.review import Review
from deadpan.evaluation.metrics import Floats
from deadpan.training.logistic import Ints, average_precision, fit_last_layer
from deadpan.training.refit import FEWEST_OF_A_CLASS
from recipes.analysis.scores import SOURCES, Scored, scored

_LABELS = 300

Draw = tuple[Ints, Floats, Ints]
"""The rows that teach, their weights, and the rows that test."""


def at_random(source: Scored, seed: int) -> Draw:
    """As a user who labels the top of a shuffled file."""
    rows = np.random.default_rng(seed).permutation(len(source.labels))
    return rows[:_LABELS], np.ones(_LABELS), rows[_LABELS:]


def by_review(source: Scored, seed: int) -> Draw:
    """As `deadpan review --rows 300`."""
    reviewed, rest = np.array_split(np.random.default_rng(seed).permutation(len(source.labels)), 2)
    review = Review(source.probabilities[reviewed], seed=seed)
    for row in review.upcoming(_LABELS):
        review.answer(row, "", bool(source.labels[reviewed[row - 1]]))
    return reviewed[[label.row - 1 for label in review.labels]], weights(review.labels), rest


def measure(source: Scored, draw: Draw) -> tuple[float, float, bool]:
    """Average precision before and after, and whether the new model was kept."""
    taught, their_weights, tested = draw
    labels = source.labels[taught]
    before = average_precision(source.probabilities[tested], source.labels[tested])
    if min(labels.sum(), len(labels) - labels.sum()) < FEWEST_OF_A_CLASS:
        return before, before, False
    fit = fit_last_layer([source.texts[row] for row in taught], labels, their_weights, seed=0)
    if not fit.improved:
        return before, before, False
    slopes = np.array([fit.layer.keep, *fit.layer.weights])
    scores = np.array([(source.texts[row].values @ slopes).max() for row in tested])
    return before, average_precision(scores, source.labels[tested]), True


def main() -> None:
    """Print the table in docs/training.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=SOURCES, default="test")
    parser.add_argument("--draws", type=int, default=5)
    options = parser.parse_args()
    print(
        "| Source | The 300 rows | Sarcastic among them | New model kept | Before | Gain (range) |"
    )
    print("|---|---|" + "--:|" * 4)
    for name in SOURCES[options.part]:
        source = scored(name)
        for how, drawn in {"random": at_random, "review": by_review}.items():
            draws = [drawn(source, seed) for seed in range(options.draws)]
            before, after, kept = np.array([measure(source, draw) for draw in draws]).T
            sarcastic = np.mean([source.labels[taught].sum() for taught, *_ in draws])
            gains = after - before
            print(
                f"| {name} | {how} | {sarcastic:.0f} | {kept.sum():.0f} of {options.draws} "
                f"| {before.mean():.3f} "
                f"| {gains.mean():+.3f} ({gains.min():+.2f} to {gains.max():+.2f}) |",
                flush=True,
            )


if __name__ == "__main__":
    main()
