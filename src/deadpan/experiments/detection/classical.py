"""The two baselines that are no networks. Each gives a probability for every test row."""

from itertools import pairwise, product

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from deadpan.evaluation.datasets import Splits
from deadpan.evaluation.metrics import values
from deadpan.text.normalise import forms_of


def majority(data: Splits) -> list[float]:
    """The share of sarcasm in training, so that every row gets the commoner class."""
    return [sum(row.label for row in data.train) / len(data.train)] * len(data.test)


def tfidf(data: Splits) -> list[float]:
    """Logistic regression on words and word pairs. Dev chooses its penalty and class weights."""
    vectoriser = TfidfVectorizer(analyzer=_terms, sublinear_tf=True)
    train = vectoriser.fit_transform([row.text for row in data.train])
    dev, test = (vectoriser.transform([row.text for row in part]) for part in data[1:])
    labels, dev_labels = ([row.label for row in part] for part in data[:2])
    models = (
        LogisticRegression(C=c, class_weight=weights, max_iter=1000).fit(train, labels)
        for c, weights in product((0.3, 1, 3, 10), (None, "balanced"))
    )
    best = max(
        models, key=lambda m: values(dev_labels, m.predict_proba(dev)[:, 1], 0.5)["macro_f1"]
    )
    return list(best.predict_proba(test)[:, 1])


def _terms(text: str) -> list[str]:
    forms = forms_of(text)
    return forms + [f"{first} {second}" for first, second in pairwise(forms)]
