"""What replies know about single words: parts of speech, verb forms, valence, "a" or "an"."""

import gzip
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).with_name("data")
LEXICON = DATA / "lexicon.tsv.gz"


def word_set(words: str) -> frozenset[str]:
    """The words of a string, as a set."""
    return frozenset(words.split())


DETERMINERS = word_set(
    "a an the my our his her their its your this that these those some any no every each another "
    "one two three four five six seven eight nine ten several many few both all"
)
PREPOSITIONS = word_set(
    "about above across after against along among around as at before behind below beside between "
    "by despite during for from in inside into near of off on onto out outside over past since "
    "through throughout till to toward towards under until up upon with within without"
)
CONJUNCTIONS = word_set(
    "and or but so because although though if unless when whenever while where which who whom "
    "whose what why how than whether yet"
)
SUBJECTS = word_set("i we he she they it i'm i've i'd i'll we're we've it's he's she's they're")
AUXILIARIES = word_set(
    "am is are was were has have had do does did will would can could should might must cannot "
    "isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't won't wouldn't can't "
    "couldn't shouldn't"
)
ANYONE = word_set("someone somebody everyone everybody nobody")
FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | CONJUNCTIONS
    | SUBJECTS
    | AUXILIARIES
    | ANYONE
    | word_set(
        "me us him them you myself ourselves himself herself themselves itself mine ours not "
        "something anything nothing everything anyone there here be been being then too very other "
        "eleven twelve fifteen twenty thirty forty fifty sixty ninety hundred per"
    )
)
_VOWEL_SOUND = re.compile(r"(?!uni(?![nmd])|u[bst][aeiou]|eu|one\b)[aeiou]|hon[eo]|hour|heir|8")


class Entry(NamedTuple):
    """A word's Penn tags, its lemma and gerund if it is a verb, and its valence from -1 to 1."""

    tags: frozenset[str] = frozenset()
    verb: str = ""
    gerund: str = ""
    valence: float = 0.0


@cache
def _entries() -> dict[str, Entry]:
    rows = (line.split("\t") for line in gzip.decompress(LEXICON.read_bytes()).decode().split("\n"))
    tag_set = cache(word_set)
    return {w: Entry(tag_set(t), verb, gerund, float(v)) for w, t, verb, gerund, v in rows}


def entry(word: str) -> Entry:
    """The entry of a word in any case. An unknown word has an empty one."""
    return _entries().get(word.lower(), Entry())


def tagged(word: str, *tags: str) -> bool:
    """Whether a content word can have one of `tags`."""
    return word.lower() not in FUNCTION_WORDS and not entry(word).tags.isdisjoint(tags)


def is_known(word: str) -> bool:
    """Whether a word is a number or correctly spelt English."""
    parts = word.lower().removesuffix("'s").split("-")
    return word.lower() in FUNCTION_WORDS or all(
        part in FUNCTION_WORDS or entry(part).tags or re.fullmatch(r"co|ex|re|\W?\d.*", part)
        for part in parts
    )


def gerund(verb: str) -> str:
    """The -ing form of a base verb."""
    if known := entry(verb).gerund:
        return known
    import lemminflect  # slow to import, and only needed for a rare verb

    return str(lemminflect.getInflection(verb, "VBG")[0])


def article(phrase: str) -> str:
    """The indefinite article that goes before `phrase`."""
    return "an" if _VOWEL_SOUND.match(phrase.lower()) else "a"


def tone(forms: Sequence[str]) -> float:
    """The summed valence of the words. After a negation, a pleasant word counts against."""
    total, negated = 0.0, 0
    for form in forms:
        if form in ("not", "no", "never", "cannot", "without") or form.endswith("n't"):
            total, negated = total - 0.2, 3
            continue
        valence = entry(form).valence
        total += -0.5 * valence if negated else valence
        negated = max(negated - 1, 0)
    return total
