"""The dev and test texts on which the bundled detectors are calibrated and measured."""

import random

from deadpan.evaluation.datasets import Example
from deadpan.text.normalise import forms_of
from deadpan.text.windows import LONGEST_PASSAGE
from recipes import public_data
from recipes.customers import customers
from recipes.detector.labels import ratings
from recipes.sources import read_csv, repair, source
from recipes.tact.messages import messages


def rated(part: str, only: str | None = None) -> list[Example]:
    """The customers' `dev` or `test` texts, as written, with their natural share of sarcasm."""
    found = (each for each in customers(part) if only in (None, each.source))
    return [Example(e.text, int(ratings()[e.key].sarcastic)) for e in found if e.key in ratings()]


def sentiments(part: str) -> list[tuple[str, str]]:
    """The same texts, each with its sentiment as meant."""
    return [(e.text, ratings()[e.key].sentiment) for e in customers(part) if e.key in ratings()]


def held_out(name: str, part: str, most: int | None = None) -> list[Example]:
    """A public source's `dev` or `test` part without markers, or a random `most` of its rows."""
    rows = [Example(text, y) for raw, y in getattr(source(name), part) if (text := repair(raw))]
    return random.Random(0).sample(rows, min(len(rows), most or len(rows)))


def with_contexts(name: str, most: int) -> list[tuple[str, int, str]]:
    """Test rows of a source that has contexts: the text, the label and the context."""
    rows = random.Random(0).sample(read_csv(public_data() / "corpus" / name / "test.csv"), most)
    return [(repair(row["text"]), int(row["label"]), repair(row["context"])) for row in rows]


def five_star_reviews() -> tuple[list[str], list[str]]:
    """A random draw of them, and those that are too long to be read whole."""
    rows = read_csv(public_data() / "customers" / "zomato-restaurants.csv")
    happy = {row["text"] for row in rows if float(row["stars"]) == 5}
    texts = [each.text for each in customers("reviews") if each.text in happy]
    return texts[:1000], [text for text in texts if len(forms_of(text)) > LONGEST_PASSAGE][:300]


def everyday_titles() -> list[str]:
    """Titles from two forums that no model has learnt from, and where sarcasm is rare."""
    return [m.text for m in messages("fresh") if m.source in ("CasualConversation", "Baking")]


def rated_by_people() -> list[tuple[str, str]]:
    """Tweets and review sentences of Hutto and Gilbert (2014), with their raters' sentiment."""
    rows = read_csv(public_data() / "sentiment" / "vader-rated.csv")
    return [(row["text"], row["sentiment"]) for row in random.Random(0).sample(rows, 1200)]


def long_and_sincere(part: str, count: int) -> list[list[str]]:
    """Groups of twelve short, plainly sincere customer texts that share a sentiment."""
    rng, groups = random.Random(0), {}
    for each in customers(part):
        rating = ratings().get(each.key)
        if rating and rating.rating == 0 and len(each.text) < 120 and each.text[-1] in ".!?":
            groups.setdefault(rating.sentiment, []).append(each.text)
    return [rng.sample(rng.choice(list(groups.values())), 12) for _ in range(count)]
