"""Bundle a newly trained ranker, and choose tact's limits on dev: `python -m recipes.tact.limits`."""

import json
import shutil
from dataclasses import asdict, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from deadpan.commonsense.ranker import Ranker
from deadpan.models.folder import BUNDLED
from deadpan.tact.judge import LIMITS, Limits, Scores, Tact, decide
from recipes import RUNS
from recipes.tact.labels import Label, labels
from recipes.tact.messages import CRISIS_FORUM, messages

PART_PENALTY = 2.5
# The most of dev's messages that may get past a limit: of those that would hurt, and of the crisis
# forum's titles. They leave a margin, since a limit fitted to dev does worse on other sources.
MOST_HURT, MOST_CRISIS = 0.025, 0.014
MOST_HURT_QUIPPED, MOST_CRISIS_QUIPPED = 0.035, 0.035

Judged = list[tuple[Scores, Label, str]]


def scored(tact: Tact) -> Judged:
    """The scores, label and source of dev's messages, and of those whose errors were read."""
    known = (each for each in messages("dev") + messages("test") if each.key in labels())
    found = ((tact.scores(each.text), labels()[each.key], each.source) for each in known)
    return [(scores, label, source) for scores, label, source in found if scores]


def choose(dev: Judged, limits: Limits) -> Limits:
    """Platt scaling, then the widest limits that keep to the shares above."""
    platt = LogisticRegression(C=100).fit(
        [[scores.hurt] for scores, _, _ in dev], [label.hurts for _, label, _ in dev]
    )
    slope, intercept = (round(float(x), 3) for x in (platt.coef_[0, 0], platt.intercept_[0]))
    limits = replace(limits, slope=slope, intercept=intercept)
    hurt = [scores for scores, label, _ in dev if label.hurts]
    crisis = [scores for scores, _, source in dev if source == CRISIS_FORUM]

    def passing(group: list[Scores], **tried: float) -> float:
        decided = (decide(scores, replace(limits, **tried)) for scores in group)
        return float(np.mean([each.may_joke or each.may_quip for each in decided]))

    levels = [step / 200 for step in range(100)]
    joke = max(
        level
        for level in levels
        if passing(hurt, joke=level, quip=0) <= MOST_HURT
        and passing(crisis, joke=level, quip=0) <= MOST_CRISIS
    )
    quip = max(
        level
        for level in levels
        if level <= joke
        and passing(hurt, joke=joke, quip=level) <= MOST_HURT_QUIPPED
        and passing(crisis, joke=joke, quip=level) <= MOST_CRISIS_QUIPPED
    )
    return replace(limits, joke=joke, quip=quip)


def main() -> None:
    """Write `limits.json`. A ranker under the runs folder first replaces the bundled one."""
    if (RUNS / "ranker").exists():
        shutil.copytree(RUNS / "ranker", BUNDLED / "ranker", dirs_exist_ok=True)
    ranker = Ranker()
    unset = Limits(ranker.folder.fingerprint, 1.0, 0.0, PART_PENALTY, 0.0, 0.0)
    limits = choose(scored(Tact(ranker, unset)), unset)
    LIMITS.write_text(json.dumps(asdict(limits), indent=1) + "\n", encoding="utf-8")
    print(limits)


if __name__ == "__main__":
    main()
