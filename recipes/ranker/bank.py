"""The ranker's bank of answers, cleaned from ATOMIC: `python -m recipes.ranker.bank` lists it.

Rules do most of the cleaning. `data/bank/*.tsv` holds a model's review of what the rules let
through: a phrase, a tab, and its correction, or nothing to drop it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

import lemminflect
from wordfreq import zipf_frequency

from deadpan.commonsense.phrases import canonical
from deadpan.commonsense.relations import RELATIONS, VERB_RELATIONS
from deadpan.tact.words import profanities
from recipes import OWN_DATA, public_data

SIZES = {"xNeed": 4000, "xAttr": 1300, "xReact": 700, "xEffect": 3000}
_DETERMINERS = {"a", "an", "the", "their", "some"}
_DANGLING = _DETERMINERS | {"to", "of", "and", "or", "with", "for", "at", "from", "someone's", "be"}
_NEED_AN_OBJECT = {"be", "get", "have", "make", "take", "do", "go", "give", "put", "feel", "become"}
_INDECENT = re.compile(
    r"sex|horny|lust|arous|seduc|naked|nude|rape|kinky|slut|porn|condom|make love|making love|"
    r"erect|orgasm|suicid|kill|murder|\bdie\b|\bdead\b|\bgay\b|retard|\bfat\b|\bugly\b|obese"
)


def triples(split: str) -> Iterator[list[str]]:
    """Event, relation and answer, from a file in the official ATOMIC-2020 format."""
    with (public_data() / "atomic" / f"{split}.tsv").open(encoding="utf-8") as file:
        yield from (row for line in file if len(row := line.rstrip("\n").split("\t")) == 3)


def variant_key(phrase: str) -> str:
    """What "buy ticket", "buy a ticket" and "buy the tickets" have in common."""
    words = [word for word in phrase.replace("-", " ").split() if word not in _DETERMINERS]
    return " ".join(words[:1] + [re.sub(r"(?<=\w\w[^s])s$", "", word) for word in words[1:]])


@cache
def cleaned(answer: str, relation: str) -> str | None:
    """An answer in the bank's form, if it is short, spelt properly and decent."""
    phrase = canonical(answer, relation)
    if phrase is None or _INDECENT.search(phrase):
        return None
    words = re.split(r"[ -]", phrase)
    if len(words) > 5 or words[-1] in _DANGLING or not profanities().isdisjoint(words):
        return None
    if relation in VERB_RELATIONS:
        known = all(map(_is_word, words)) and phrase not in _NEED_AN_OBJECT
    else:
        known = len(words) <= 2 and zipf_frequency(phrase, "en") >= 2.2
    return phrase if known else None


@cache
def candidates(relation: str) -> dict[str, int]:
    """The commonest phrases that pass the rules, variants merged, each with its count."""
    variants: dict[str, Counter[str]] = defaultdict(Counter)
    for _, its_relation, answer in triples("train"):
        if its_relation == relation and (phrase := cleaned(answer, relation)):
            variants[variant_key(phrase)][phrase] += 1
    counts = {
        max(same, key=lambda p: _preference(p, same)): same.total() for same in variants.values()
    }
    ranked = sorted(counts, key=lambda p: (-counts[p], -_plainness(p), p))
    return {phrase: counts[phrase] for phrase in ranked[: SIZES[relation]]}


def review(relation: str) -> dict[str, str]:
    """The reviewed corrections for one relation; an empty one drops the phrase."""
    path = OWN_DATA / "bank" / f"{relation}.tsv"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {phrase: fixed for phrase, _, fixed in (line.partition("\t") for line in lines)}


def _preference(phrase: str, same: Counter[str]) -> float:
    """Writers often drop articles, so a variant that keeps them wins over a commoner one."""
    return same[phrase] * (1.0 if _DETERMINERS.isdisjoint(phrase.split()) else 3.5)


def _plainness(phrase: str) -> float:
    words = variant_key(phrase).split()
    return min(zipf_frequency(word, "en") for word in words) - len(words)


def _is_word(word: str) -> bool:
    frequency = zipf_frequency(word, "en")
    return frequency >= 4 or (frequency >= 2.5 and bool(lemminflect.getAllLemmas(word)))


if __name__ == "__main__":
    for name in RELATIONS:
        for text, count in candidates(name).items():
            print(name, text, count, sep="\t")
