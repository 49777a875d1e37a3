"""Word weights for telling good news from bad: `python -m recipes.news`.

A logistic regression on the train parts of HappyDB (good), ISEAR (joy against the rest) and the
model-written praise and complaints. A second tells ISEAR's unpleasant feelings apart, with the
complaints as annoyance. It prints the accuracy of the first decision on the dev parts.
"""

import json
import random
from collections import Counter

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from deadpan.commonsense.ranker import Ranker
from deadpan.evaluation.datasets import part_of
from deadpan.replies.allusions import usable
from deadpan.replies.evidence import FEELING_WEIGHTS
from deadpan.replies.news import NEWS_WEIGHTS, leaning, terms
from deadpan.replies.styles import ANSWERS_READ
from deadpan.text.normalise import forms_of
from recipes import public_data
from recipes.sources import read_csv, written_rows

HAPPY_ROWS = 12_000
DEV_ROWS = 300
FEELINGS = {
    "anger": "angry", "sadness": "sad", "fear": "scared", "disgust": "disgusted",
    "shame": "ashamed", "guilt": "guilty",
}  # fmt: skip

Labelled = list[tuple[list[str], str]]


def labelled(part: str) -> dict[str, Labelled]:
    """Each source's texts in one part, as word forms with their news, in a fixed random order."""
    events = public_data() / "events"
    sources = {
        "happydb": [(row["text"], "good") for row in read_csv(events / "happydb.csv")[:HAPPY_ROWS]],
        "isear": [
            (row["text"], "good" if row["emotion"] == "joy" else "bad")
            for row in read_csv(events / "isear.csv")
        ],
    }
    sources = {name: [r for r in rows if part_of(r[0]) == part] for name, rows in sources.items()}
    sources["model-written"] = [
        (row[column], news)
        for row in written_rows("contrast", part)
        for column, news in (("positive", "good"), ("complaint", "bad"))
    ]
    return {
        name: [(forms_of(text), news) for text, news in random.Random(0).sample(rows, len(rows))]
        for name, rows in sources.items()
    }


def fit(rows: Labelled) -> dict[str, float]:
    """The terms' weights, above 0 for good news. With no intercept, unknown words say nothing."""
    vectorizer = TfidfVectorizer(analyzer=terms, min_df=3, use_idf=False)
    features = vectorizer.fit_transform([forms for forms, _ in rows])
    model = LogisticRegression(C=3, class_weight="balanced", fit_intercept=False, max_iter=300)
    model.fit(features, [news == "good" for _, news in rows])
    weights = zip(vectorizer.get_feature_names_out(), model.coef_[0], strict=True)
    return {term: round(float(weight), 1) for term, weight in weights if abs(weight) >= 0.05}


def fit_feelings() -> dict[str, dict[str, float]]:
    """Each unpleasant feeling's term weights."""
    rows = [
        (row["text"], FEELINGS[row["emotion"]])
        for row in read_csv(public_data() / "events" / "isear.csv")
        if row["emotion"] in FEELINGS and part_of(row["text"]) == "train"
    ]
    rows += [(row["complaint"], "annoyed") for row in written_rows("contrast", "train")]
    vectorizer = TfidfVectorizer(analyzer=terms, min_df=3, use_idf=False)
    features = vectorizer.fit_transform([forms_of(text) for text, _ in rows])
    model = LogisticRegression(C=3, class_weight="balanced", fit_intercept=False, max_iter=300)
    model.fit(features, [feeling for _, feeling in rows])
    names = vectorizer.get_feature_names_out()
    return {
        feeling: {t: round(float(w), 1) for t, w in zip(names, row, strict=True) if abs(w) >= 0.3}
        for feeling, row in zip(model.classes_, model.coef_, strict=True)
    }


def main() -> None:
    """Write the weights into the package, and score them."""
    weights = fit([row for rows in labelled("train").values() for row in rows])
    for path, table in ((NEWS_WEIGHTS, weights), (FEELING_WEIGHTS, fit_feelings())):
        path.write_text(json.dumps(table, separators=(",", ":")) + "\n", encoding="utf-8")
    ranker = Ranker()
    for name, rows in labelled("dev").items():
        right: Counter[bool] = Counter()
        for forms, news in rows[:DEV_ROWS]:
            reactions = usable("xReact", ranker.answers(forms, ["xReact"], ANSWERS_READ)["xReact"])
            right[(leaning(reactions, forms) > 0) == (news == "good")] += 1
        print(f"{name}: {right[True] / right.total():.3f} of {right.total()} dev texts")


if __name__ == "__main__":
    main()
