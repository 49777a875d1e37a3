"""Have `large` score texts that have no rating: `python -m recipes.detector.teacher COUNT`.

It adds COUNT of them to `data/teacher-scores.csv`. Nearly all such texts are plainly sincere, and
would teach little, so three in four are those that `fast` suspects most. The rest are drawn at
random.
"""

import csv
import random
import sys
from dataclasses import replace
from functools import cache

from deadpan import Detector
from deadpan.detection.detector import detector_folder
from deadpan.training.export import UNCALIBRATED
from recipes import OWN_DATA
from recipes.customers import customers
from recipes.detector.labels import ratings
from recipes.detector.lessons import Lesson, held_out_texts
from recipes.sources import read_csv
from recipes.tact.messages import LONGEST, messages

SCORES = OWN_DATA / "teacher-scores.csv"
_RATED_ELSEWHERE = ("happydb", "isear")


def taught() -> list[Lesson]:
    """The texts that the teacher has scored, with its chance of sarcasm and its sentiment."""
    return [
        _unrated()[row["key"]]._replace(sarcasm=float(row["chance"]), sentiment=row["sentiment"])
        for row in read_csv(SCORES)
    ]


@cache
def _unrated() -> dict[str, Lesson]:
    chat = (m for m in messages("train") if not m.troubled and m.source not in _RATED_ELSEWHERE)
    found = [Lesson(each.key, each.text, "taught-chat") for each in chat]
    found += [Lesson(each.key, each.text, "taught-customers") for each in customers("train")]
    barred = held_out_texts() | ratings().keys()
    barred |= {each.key for part in ("dev", "test", "fresh") for each in messages(part)}
    return {e.key: e for e in found if len(e.text) <= LONGEST and e.key not in barred}


def _by_worth() -> list[Lesson]:
    found = list(_unrated().values())
    verdicts = Detector.load("fast").detect_many(each.text for each in found)
    chances = {each: v.probability for each, v in zip(found, verdicts, strict=True) if not v.error}
    suspected = iter(sorted(chances, key=chances.get, reverse=True))
    drawn = iter(random.Random(0).sample(list(chances), len(chances)))
    turns = (next(suspected if turn % 4 else drawn) for turn in range(len(chances)))
    return list(dict.fromkeys(turns))


def main(count: str) -> None:
    """The chances are uncalibrated, as the targets of training are."""
    if not SCORES.exists():
        SCORES.write_text("key,chance,sentiment\n", encoding="utf-8")
    done = {row["key"] for row in read_csv(SCORES)}
    chosen = [each for each in _by_worth() if each.key not in done][: int(count)]
    folder = detector_folder("large")
    teacher = Detector(replace(folder, manifest=folder.manifest | {"calibration": UNCALIBRATED}))
    with SCORES.open("a", encoding="utf-8", newline="", buffering=1) as file:
        writer = csv.writer(file, lineterminator="\n")
        for each, verdict in zip(chosen, teacher.detect_many(e.text for e in chosen), strict=True):
            if verdict.sentiment:
                writer.writerow([each.key, f"{verdict.probability:.3f}", verdict.sentiment])


if __name__ == "__main__":
    main(*sys.argv[1:])
