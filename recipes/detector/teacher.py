"""Have `large` score real texts that have no rating: `python -m recipes.detector.teacher`.

It writes `recipes/data/teacher-scores.csv`, from which `default` and `fast` learn.
"""

import csv
import random

import torch

from deadpan import Detector
from deadpan.detection.tone import SENTIMENTS
from deadpan.networks.batch import collate
from deadpan.training.loop import length_batches
from recipes.detector.lessons import TEACHER_SCORES, Lesson, unrated
from recipes.detector.rows import row_of
from recipes.detector.train import trained

STAGE = "final"  # not its last, so that the others can learn while that one runs
SUSPECTED, AT_RANDOM = 13_000, 13_000


def chosen() -> list[Lesson]:
    """Nearly all of them are sincere, so half are those that `fast` suspects most."""
    every = unrated()
    verdicts = Detector.load("fast").detect_many(each.text for each in every)
    scored = [(v.probability, e) for v, e in zip(verdicts, every, strict=True) if not v.error]
    ranked = [each for _, each in sorted(scored, reverse=True)]
    return ranked[:SUSPECTED] + random.Random(0).sample(ranked[SUSPECTED:], AT_RANDOM)


def main() -> None:
    """Score each chosen text that is one passage."""
    network, pieces = trained("large", STAGE)
    rng, scores = random.Random(0), []
    rows = [(e.key, row) for e in chosen() if (row := row_of(e._replace(sarcasm=1), pieces, rng))]
    for batch in length_batches(rows, lambda pair: pair[1].length(), 32, rng):
        with torch.no_grad():
            result = network(collate([row.sample for _, row in batch]))
        for (key, _), logit, sentiment in zip(batch, result.logit, result.sentiment, strict=True):
            scores.append((key, f"{logit.sigmoid():.3f}", SENTIMENTS[sentiment.argmax()]))
    with TEACHER_SCORES.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([("key", "chance", "sentiment"), *sorted(scores)])


if __name__ == "__main__":
    main()
