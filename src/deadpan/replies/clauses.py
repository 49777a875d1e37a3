"""Finding a short, well-formed clause at the start of a statement, without a parser.

Every rule errs towards finding none: a reply can do without an echo, but not with a broken one.
"""

import re
from typing import NamedTuple

from deadpan.replies.lexicon import (
    ANYONE,
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    SUBJECTS,
    article,
    entry,
    is_known,
    tagged,
    word_set,
)

ADVERBS = word_set("just finally also still never always already almost once even then all both")
_LONGEST = 19
_TOKEN = re.compile(r"[$£€]?\d+(?:[.,:]\d+)+%?|[$£€]?[^\W_]+(?:['-][^\W_]+)*%?(?=$|[\s,;:])|\S+|,")
_PLAIN = re.compile(r"[$£€]?\d+(?:[.,:]\d+)+%?|[$£€]?[^\W_]+(?:['-][^\W_]+)*%?|,")
_SPELT_OUT = {
    "i": "I", "i'm": "I am", "im": "I am", "i've": "I have", "ive": "I have", "we're": "we are",
    "we've": "we have", "didnt": "didn't", "dont": "don't", "cant": "can't", "tv": "TV",
}  # fmt: skip
_HABITS = word_set("need love hate keep want keeps needs loves hates wants")
_LEADS_TO_A_CLAUSE = CONJUNCTIONS | word_set(
    "that after before since until as out said told thought realized realised learned heard knew "
    "me then time thing something forgot noticed discovered"
)
_CUT_BEFORE = word_set("because which who while when after where since although")
_NO_ENDING = (
    (DETERMINERS - word_set("one two three four five six seven eight nine ten her all both"))
    | CONJUNCTIONS
    | (SUBJECTS - {"it"})
    | AUXILIARIES
    | word_set("to of at from with into for very as , able happy glad day time")
) - word_set("day time")
_NEEDS_NO_ARTICLE = word_set(
    "night week month year weekend morning evening afternoon day town campus hand foot bus train "
    "car plane phone front top part course half board line track budget schedule season level "
    "grade form person sale mom dad mum place first last next bit lot"
)
_NEEDS_AN_ARTICLE = word_set(
    "party gym office restaurant market hospital exam examination picnic tour trip function film "
    "interview promotion bonus cinema theatre theater marriage birthday match dress movies lottery "
    "proposal surprise prize award offer ride meeting game bike message call chance opportunity"
)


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
    pronoun = first in SUBJECTS | ANYONE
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
    if word in FUNCTION_WORDS - word_set("and of my our the") or word == ",":
        return False
    return first in DETERMINERS or first.endswith("'s") or word == "and" or word.istitle()


def is_adverb(word: str) -> bool:
    """Whether a word can stand between a subject and its verb."""
    return word in ADVERBS or (
        word.endswith("ly") and tagged(word, "RB") and not tagged(word, "NN")
    )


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
        if end <= _LONGEST and _is_sound(words[:end], verb or 0):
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
    if word in (",", "and", "so"):
        continues = following in SUBJECTS | _CUT_BEFORE | {"and", "so", "then", "now"}
        return continues or following in AUXILIARIES or (word == "and" and tagged(following, "VBD"))
    return word in _CUT_BEFORE and words[end - 1] not in _LEADS_TO_A_CLAUSE | {"day", "looked"}


def _is_sound(words: list[str], verb: int) -> bool:
    lowered = [word.lower() for word in words]
    if lowered[-1] in _NO_ENDING or "," in words or lowered.count("and") > 1:
        return False
    if sum(word.isupper() and len(word) > 1 for word in words) > 1:
        return False
    if not all(_PLAIN.fullmatch(w) and (is_known(w) or not w.islower()) for w in words):
        return False
    return not any(
        _runs_on(lowered, index, verb) or _is_misfit(lowered, index) or _lacks_article(words, index)
        for index in range(1, len(words))
    )


def _runs_on(words: list[str], index: int, verb: int) -> bool:
    """A second subject with nothing to join it on, or a second verb with no subject."""
    word, previous, following = words[index], words[index - 1], " ".join(words[index + 1 :][:1])
    if word in SUBJECTS and (word != "it" or following in AUXILIARIES or tagged(following, "VBD")):
        return previous not in _LEADS_TO_A_CLAUSE and not (word == "i" and tagged(previous, "NN"))
    if word in ("is", "was", "are", "were", "am") and index > verb:
        return _LEADS_TO_A_CLAUSE.isdisjoint(words[verb:index])
    return False


def _is_misfit(words: list[str], index: int) -> bool:
    """Two neighbours that cannot follow one another."""
    word, previous = words[index], words[index - 1]
    if previous in ("a", "an"):
        plural = tagged(word, "NNS") and not tagged(word, "NN", "JJ")
        return previous != article(word) or plural or word in ("my", "the", "some")
    if previous in ("to", "did", "didn't", "could", "couldn't", "will") and tagged(word, "VBD"):
        return not tagged(word, "VB", "NN")
    if previous in ("am", "is", "was", "were", "have", "had") and tagged(word, "VB", "VBD"):
        return not tagged(word, "VBN", "JJ", "NN", "RB")
    if previous == "i":
        return not (word in AUXILIARIES | _HABITS or is_adverb(word) or tagged(word, "VBD"))
    if previous in ("went", "go", "going") and word in ("the", "a", "my"):
        return True
    return word == previous or (previous in ("my", "the", "our") and word in ("my", "the", "a"))


def _lacks_article(words: list[str], index: int) -> bool:
    """Whether a noun phrase starts here, ends in a singular count noun and has no determiner."""
    previous = words[index - 1]
    after_verb = tagged(previous, "VBD") and words[max(index - 2, 0)].lower() not in DETERMINERS
    if not (previous in PREPOSITIONS or after_verb):
        return False
    phrase = []
    for word in words[index:]:
        if not tagged(word, "NN", "NNS", "JJ") or word in ("today", "yesterday", "last", "tonight"):
            break
        phrase.append(word)
    if not phrase or phrase[-1] in _NEEDS_NO_ARTICLE or not phrase[-1].islower():
        return False
    if tagged(phrase[-1], "VBG"):
        return False
    if previous == "to" and tagged(phrase[0], "VB") and words[max(index - 2, 0)] != "went":
        return False
    tags = entry(phrase[-1]).tags
    counted = "NN" in tags and tags.isdisjoint({"MASS", "RB", "VBN"})
    return phrase[-1] in _NEEDS_AN_ARTICLE or (counted and (len(phrase) > 1 or "JJ" not in tags))
