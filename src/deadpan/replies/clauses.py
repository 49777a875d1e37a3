"""Finding a short, well-formed clause at the start of a statement, without a parser.

Every rule errs towards finding none: a reply can do without an echo, but not with a broken one.
"""

import re
from typing import NamedTuple

from deadpan.replies.grammar import HABITS, LEADS_TO_A_CLAUSE, is_adverb, is_sound
from deadpan.replies.lexicon import (
    ANYONE,
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    SUBJECTS,
    is_known,
    tagged,
    word_set,
)

_LONGEST = 15
_TOKEN = re.compile(r"[$£€]?\d+(?:[.,:]\d+)+%?|[$£€]?[^\W_]+(?:['-][^\W_]+)*%?(?=$|[\s,;:])|\S+|,")
_SPELT_OUT = {
    "i": "I", "i'm": "I am", "im": "I am", "i've": "I have", "ive": "I have", "we're": "we are",
    "we've": "we have", "didnt": "didn't", "dont": "don't", "cant": "can't", "tv": "TV",
}  # fmt: skip
_CUT_BEFORE = word_set("because which who while when after where since although")
_ADDS_DETAIL = word_set(", with at for during before despite")
_GIST = 4


class Clause(NamedTuple):
    """A clause's words. `verb` indexes its finite verb, or is None in "Walking the dog"."""

    words: list[str]
    verb: int | None
    whole: bool


def tokens(statement: str) -> list[str]:
    """A statement's words and commas. Other marks stay in one piece with their neighbours."""
    found = _TOKEN.findall(statement.replace(", ", " , "))
    words = " ".join(_SPELT_OUT.get(word.lower(), word) for word in found).split()
    return ["I", words[0].lower(), *words[1:]] if _drops_subject(words) else words


def _drops_subject(words: list[str]) -> bool:
    """As in "Just missed the bus", but not "Stuck in traffic" or "Fried rice is best"."""
    verb, *rest = words[1:] if is_adverb(words[0].lower()) and words[1:] else words
    if not rest or "by" in rest[:2]:
        return False
    if verb.lower() in ("didn't", "couldn't", "can't", "had", "saw", "left", "fell"):
        return True
    if not tagged(verb, "VBD") or tagged(verb, "NN", "JJ") or verb.lower() == "stuck":
        return False
    return rest[0] in FUNCTION_WORDS or is_adverb(words[0].lower()) or not tagged(verb, "VBN")


def is_name(word: str) -> bool:
    """Whether a word that opens a sentence is a name."""
    names = "bill bob frank grace jack john mark pat rob rose sue tom will mom mum dad grandma nick"
    return (
        word.istitle() and word.isalpha() and (not is_known(word) or word.lower() in names.split())
    )


def finite_verb(words: list[str]) -> int | None:
    """Where the verb is, if the words open with a simple subject."""
    first = words[0].lower()
    pronoun = first in SUBJECTS | ANYONE | {"there"}
    determined = first in DETERMINERS or first.endswith("'s")
    if not (pronoun or determined or is_name(words[0]) or tagged(first, "MASS", "NNS")):
        return None
    for index, word in enumerate(words[1:7], 1):
        previous = words[index - 1].lower()
        if word in AUXILIARIES or word in HABITS or tagged(word, "VBD"):
            if previous not in DETERMINERS and not previous.endswith("'s"):
                return None if words[index + 1 : index + 2] == ["by"] else index
        elif is_adverb(word) or words[index - 1 : index + 1] == ["and", "I"]:
            continue
        elif pronoun or not _extends_subject(word, first):
            return None
    return None


def _extends_subject(word: str, first: str) -> bool:
    if word.lower() in FUNCTION_WORDS - word_set("and of my our the") or word == ",":
        return False
    return first in DETERMINERS or first.endswith("'s") or word == "and" or word.istitle()


def first_clause(words: list[str]) -> Clause | None:
    """The longest opening of `words` that is short, complete and free of visible mistakes."""
    verb = finite_verb(words)
    if verb is None and not _is_activity(words):
        return None
    ends = [len(words)]
    # What precedes "but", or what was going on when something happened, is not the news.
    if "but" not in words and verb is not None and words[verb] not in ("was", "were", "am"):
        ends += [end for end in range(len(words) - 1, verb + 1, -1) if _can_cut(words, end)]
    for end in ends:
        if end <= _LONGEST and is_sound(words[:end], verb or 0):
            return Clause(words[:end], verb, end == len(words))
    return None


def _is_activity(words: list[str]) -> bool:
    finite = any(word in AUXILIARIES or tagged(word, "VBD") for word in words)
    return (
        len(words) > 2
        and tagged(words[1 if words[0].lower() == "not" else 0], "VBG")
        and not finite
    )


def _can_cut(words: list[str], end: int) -> bool:
    word, following = words[end], " ".join(words[end + 1 : end + 2]).lower()
    if word in ("-", "–", "—", ";") or word.startswith("("):
        return True
    after_noun = tagged(words[end - 1], "NN", "NNS") and not tagged(words[end - 1], "JJ", "VBN")
    if word in _ADDS_DETAIL and after_noun and end > _GIST:
        return True
    if word in (",", "and", "so"):
        continues = following in SUBJECTS | _CUT_BEFORE | {"and", "so", "then", "now"}
        return continues or following in AUXILIARIES or (word == "and" and tagged(following, "VBD"))
    return word in _CUT_BEFORE and words[end - 1] not in LEADS_TO_A_CLAUSE | {"day", "looked"}
