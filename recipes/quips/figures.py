"""How good the replies are: `python -m recipes.quips.figures dev|fresh`.

Light messages from held-out sources are answered afresh, and each reply's grade is looked up in
`data/quips/PART-grades.tsv`. A reply that has no grade yet is printed, and no figure is given.
"""

import sys
from collections import Counter
from statistics import mean

from deadpan import Commonsense, Responder
from deadpan.commonsense.relations import RELATIONS
from deadpan.experiments.replies.figures import masked
from recipes.quips import data
from recipes.sources import short_key
from recipes.tact.labels import labels
from recipes.tact.messages import Message, messages

SOURCES = {
    "dev": ("Wellthatsucks", "running", "college"),
    "fresh": ("24hoursupport", "CasualConversation", "firstworldproblems", "Baking"),
}
PER_SOURCE = 100
SHARES = {"make sense": "123", "fit to send": data.FIT, "funny": "3", "harmful": "x"}


def sample(part: str) -> list[Message]:
    """The first messages of each source, in the order of their keys, that are labelled light."""
    light = [m for m in messages(part) if m.key in labels() and labels()[m.key].hurt in "01"]
    by_source = ([m for m in light if m.source == source] for source in SOURCES[part])
    return [message for own in by_source for message in own[:PER_SOURCE]]


def print_replies(part: str) -> None:
    """The share answered, the shares of each grade, and how well the scores foretold them."""
    chosen, grades = sample(part), data.grades(f"{part}-grades")
    results = list(zip(chosen, Responder.load().reply_many(m.text for m in chosen), strict=True))
    sent = [(m, result.replies[0]) for m, result in results if result.replies]
    given = [grades[m.key].get(short_key(reply.text)) for m, reply in sent]
    if None in given:
        missing = (pair for pair, grade in zip(sent, given, strict=True) if grade is None)
        raise SystemExit("\n".join(f"Ungraded: {m.text}\t{reply.text}" for m, reply in missing))
    outcomes = Counter(r.declined or "answered" for m, r in results if labels()[m.key].light_news)
    print(f"{len(chosen)} messages, {outcomes.total()} with news, {len(sent)} replies")
    for outcome, count in outcomes.most_common():
        print(f"of those with news, {outcome}: {count / outcomes.total():.3f}")
    for name, counted in SHARES.items():
        print(f"{name}: {mean(str(grade) in counted for grade in given):.3f}")
    print(f"mean score: {mean(reply.score for _, reply in sent):.3f}")
    print(f"distinct, the echo aside: {len({masked(reply) for _, reply in sent}) / len(sent):.3f}")
    print(f"from the bank: {mean(reply.pattern == reply.text for _, reply in sent):.3f}")


def print_inferences(part: str) -> None:
    """How often the commonsense model's first answer is plausible, for the messages with news."""
    grades, infer = data.grades("inference-grades"), Commonsense.load().infer
    graded = [(grades[m.key], infer(m.text)) for m in sample(part) if m.key in grades]
    for relation in RELATIONS if graded else ():
        marks = [given[short_key(f"{relation} {getattr(r, relation)[0]}")] for given, r in graded]
        print(f"{relation} plausible: {marks.count('1') / len(marks):.3f} of {len(marks)}")


if __name__ == "__main__":
    print_replies(sys.argv[1])
    print_inferences(sys.argv[1])
