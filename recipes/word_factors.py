"""Learn how much each word's evidence counts: `python -m recipes.word_factors NAME`.

Attention spreads a text's verdict over all its words, so their shares of the logit are nearly
level. Deleting each word of some flagged training texts shows which ones the verdict rests on.
"""

import sys
from collections import defaultdict
from statistics import mean

from deadpan import Detector
from deadpan.models.folder import write_manifest
from deadpan.text.normalise import join_forms
from recipes import RUNS
from recipes.mixture import pool, soft_target

TEXTS = {"posts": 900, "ptacek": 550, "contrast": 550, "sarc-politics": 200}
PRIOR_COUNT, FEWEST, LOWEST = 5, 3, 0.1


def word_factors(detector: Detector) -> dict[str, float]:
    """Each word's mean fall in probability when it is deleted, over that of all words."""
    passages = []
    for name, count in TEXTS.items():
        sarcastic = [text.forms for text in pool(name) if soft_target(text) > 0.8]
        passages += [forms for forms in sarcastic if 5 < len(forms) < 20][:count]
    verdicts = detector.detect_many(map(join_forms, passages))
    places = [
        (forms, index, verdict.probability)
        for forms, verdict in zip(passages, verdicts, strict=True)
        if verdict.sarcastic
        for index in range(len(forms))
    ]
    cut = detector.detect_many(join_forms(forms[:i] + forms[i + 1 :]) for forms, i, _ in places)
    falls = defaultdict(list)
    for (forms, index, before), after in zip(places, cut, strict=True):
        falls[forms[index]].append(before - after.probability)
    usual = mean(fall for seen in falls.values() for fall in seen)
    return {
        form: round(max(LOWEST, (sum(seen) / usual + PRIOR_COUNT) / (len(seen) + PRIOR_COUNT)), 2)
        for form, seen in sorted(falls.items())
        if len(seen) >= FEWEST
    }


if __name__ == "__main__":
    path = RUNS / sys.argv[1]
    model = Detector.load(path)
    write_manifest(path, {**model.manifest, "word_factors": word_factors(model)})
