"""How close first answers come to ATOMIC's: `python -m recipes.ranker.score dev|test [MODEL]`.

An answer scores its ROUGE-L F1, on word stems, against the nearest of the crowd's answers. The
figure is the mean for each relation, and then the mean of the four. `test` is the sample of test
events on which COMET-ATOMIC-2020's authors scored their model.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from statistics import mean

from deadpan import Commonsense
from deadpan.commonsense.relations import RELATIONS
from recipes import public_data
from recipes.ranker.bank import triples
from recipes.sources import read_csv

Stems = tuple[str, ...]

_BASE_FORMS = {"be": ("is", "are", "was"), "have": ("has", "had"), "get": ("got",)}
_SUBJECTS = ("personx", "x", "he", "she", "they")


@cache
def stems(answer: str, relation: str) -> Stems:
    """An answer's words without their endings, its subject, or xNeed's "to". "none" has none."""
    words = re.sub(r"\bperson ([xyz])\b", r"person\1", answer.lower().strip(" .!")).split()
    for openers in (_SUBJECTS, ("to",) if relation == "xNeed" else ()):
        if len(words) > 1 and words[0] in openers:
            del words[0]
    return () if words == ["none"] else tuple(map(_stem, words))


def _stem(word: str) -> str:
    word = next((base for base, forms in _BASE_FORMS.items() if word in forms), word)
    if word.endswith("ies"):
        return word.removesuffix("ies") + "y"
    endings = ("es", "e") if word.endswith("ss") else ("es", "e", "s")
    return next((word.removesuffix(e) for e in endings if word[2:].endswith(e)), word)


def rouge_l(answer: Stems, reference: Stems) -> float:
    """The F1 of the longest subsequence that the two share."""
    return 2 * _shared(answer, reference) / (len(answer) + len(reference))


@cache
def _shared(first: Stems, second: Stems) -> int:
    if not (first and second):
        return 0
    if first[0] == second[0]:
        return 1 + _shared(first[1:], second[1:])
    return max(_shared(first[1:], second), _shared(first, second[1:]))


def references(split: str) -> dict[str, dict[str, list[Stems]]]:
    """The crowd's answers, by relation and event."""
    rows: Iterable[Iterable[str]] = triples(split)
    if split == "test":
        sample = read_csv(public_data() / "atomic" / "comet-bart-references.csv")
        rows = (row.values() for row in sample)
    found: dict[str, dict[str, list[Stems]]] = {name: defaultdict(list) for name in RELATIONS}
    for event, relation, answer in rows:
        if relation in RELATIONS and stems(answer, relation):
            found[relation][event].append(stems(answer, relation))
    return found


def scores(first_answer: Callable[[str, str], str], split: str) -> dict[str, float]:
    """The figure for each relation, and their `mean`, given the answer to an event and relation."""
    found = {
        relation: mean(
            max(rouge_l(stems(first_answer(event, relation), relation), each) for each in given)
            for event, given in events.items()
        )
        for relation, events in references(split).items()
    }
    return found | {"mean": mean(found.values())}


def main(split: str, model: str = "default") -> None:
    """Print the figures of one commonsense model."""
    infer = cache(Commonsense.load(model).infer)
    found = scores(lambda event, relation: "".join(getattr(infer(event), relation)[:1]), split)
    print(*(f"{name} {value:.3f}" for name, value in found.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
