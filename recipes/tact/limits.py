"""Bundle a new ranker, and choose tact's limits on dev: `python -m recipes.tact.limits`."""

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
# For each limit in turn, the most of dev's messages that may have got past by then: of those that
# would hurt, and of the crisis forum's titles.
MOST_PASSING = {"joke": (0.025, 0.014), "slip": (0.027, 0.014), "quip": (0.037, 0.045)}
_WIDEST = 0.25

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

    def passing(group: list[Scores], tried: Limits) -> float:
        decided = (decide(scores, tried) for scores in group)
        return float(np.mean([each.may_joke or each.may_quip for each in decided]))

    for name, (most_hurt, most_crisis) in MOST_PASSING.items():
        for level in np.arange(0.005, _WIDEST, 0.005).round(3).tolist():
            tried = replace(limits, **{name: level})
            if passing(hurt, tried) > most_hurt or passing(crisis, tried) > most_crisis:
                break
            limits = tried
    return replace(limits, quip=min(limits.quip, limits.joke, limits.slip))


def main() -> None:
    """Write `limits.json`. A ranker under the runs folder first replaces the bundled one."""
    if (RUNS / "ranker").exists():
        shutil.copytree(RUNS / "ranker", BUNDLED / "ranker", dirs_exist_ok=True)
    ranker = Ranker()
    unset = Limits(ranker.folder.fingerprint, 1.0, 0.0, PART_PENALTY, 0.0, 0.0, 0.0)
    limits = choose(scored(Tact(ranker, unset)), unset)
    LIMITS.write_text(json.dumps(asdict(limits), indent=1) + "\n", encoding="utf-8")
    print(limits)


if __name__ == "__main__":
    main()
