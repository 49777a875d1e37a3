"""Telling whether a statement is one short clause that can be said back, without a parser.

Every rule errs towards no: a reply can do without an echo, but not with a broken one.
"""

import re

from deadpan.replies.lexicon import (
    ANYONE,
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    SUBJECTS,
    is_known,
    tagged,
    word_set,
)

_LONGEST = 12
_PLAIN = re.compile(r"[$£€]?(?:\d+(?:[.,:]\d+)+|[^\W_]+(?:['-][^\W_]+)*)%?")
_SPELT_OUT = {
    "i": "I", "i'm": "I am", "im": "I am", "i've": "I have", "ive": "I have", "we're": "we are",
    "we've": "we have", "didnt": "didn't", "dont": "don't", "cant": "can't", "tv": "TV",
}  # fmt: skip
_HABITS = word_set("need love hate keep want keeps needs loves hates wants")
_ADVERBS = word_set("just finally also still never always already almost once even then all both")
_LEADS_TO_A_CLAUSE = CONJUNCTIONS | word_set("that after before since until thought forgot")
_NO_ENDING = CONJUNCTIONS | AUXILIARIES | word_set("a an the my our to of at from with into for")


def tokens(statement: str) -> list[str]:
    """A statement's words. A mark stays in one piece with its neighbours."""
    words = " ".join(_SPELT_OUT.get(word.lower(), word) for word in statement.split()).split()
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
        if word in AUXILIARIES or word in _HABITS or tagged(word, "VBD"):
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


def is_adverb(word: str) -> bool:
    """Whether a word can stand between a subject and its verb."""
    return word in _ADVERBS or (
        word.endswith("ly") and tagged(word, "RB") and not tagged(word, "NN")
    )


def is_sound(words: list[str], verb: int) -> bool:
    """Whether words whose verb is at index `verb` are short, plain, well spelt and one clause."""
    lowered = [word.lower() for word in words]
    if len(words) > _LONGEST or lowered[-1] in _NO_ENDING or lowered.count("and") > 1:
        return False
    if not all(_PLAIN.fullmatch(w) and (is_known(w) or not w.islower()) for w in words):
        return False
    return not any(_runs_on(lowered, index, verb) for index in range(verb + 1, len(words)))


def _runs_on(words: list[str], index: int, verb: int) -> bool:
    """A second subject, or a second "was", with nothing to join it on."""
    if words[index] in SUBJECTS - {"it"}:
        return words[index - 1] not in _LEADS_TO_A_CLAUSE
    again = words[index] in ("is", "was", "are", "were", "am")
    return again and _LEADS_TO_A_CLAUSE.isdisjoint(words[verb:index])
