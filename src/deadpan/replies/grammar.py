"""Spotting the mistakes that people commonly make in a clause, so as not to repeat them."""

import re
from itertools import pairwise, takewhile

from deadpan.replies.lexicon import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    PREPOSITIONS,
    SUBJECTS,
    article,
    entry,
    is_known,
    tagged,
    word_set,
)

_PLAIN = re.compile(r"[$£€]?\d+(?:[.,:]\d+)+%?|[$£€]?[^\W_]+(?:['-][^\W_]+)*%?|,")
HABITS = word_set("need love hate keep want keeps needs loves hates wants")
LEADS_TO_A_CLAUSE = CONJUNCTIONS | word_set(
    "that after before since until as out said told thought realized realised learned heard knew "
    "me then time thing something forgot noticed discovered"
)
_ADVERBS = word_set("just finally also still never always already almost once even then all both")
_NO_ENDING = (
    (DETERMINERS - word_set("one two three four five six seven eight nine ten her all both"))
    | CONJUNCTIONS
    | (SUBJECTS - {"it"})
    | AUXILIARIES
    | word_set("to of at from with into for very as , able happy glad")
)
_MISFITS = re.compile(
    r"(?:went|go|going) (?:the|a|my)|(?:at|on|in) (?:yesterday|today|last)|"
    r"to (?:home|there|abroad)|having \w+ing|\w+ \w+s's|\w+ everyday|form (?:my|the|a|an)|"
    r"to (?:day|night)|away trip|all ready|much happy"
)
_NEEDS_NO_ARTICLE = word_set(
    "night week month year weekend morning evening afternoon day town campus hand foot bus train "
    "car plane phone front top part course half board line track budget schedule season level "
    "grade form person sale mom dad mum place first last next bit lot"
)
_NEEDS_AN_ARTICLE = word_set(
    "party gym office restaurant market hospital exam examination picnic tour trip function film "
    "interview promotion bonus cinema theatre theater marriage birthday match dress movies lottery "
    "proposal surprise prize award offer ride meeting game bike message call chance opportunity "
    "jungle forest park zoo mall beach temple library airport gift job"
)


def is_adverb(word: str) -> bool:
    """Whether a word can stand between a subject and its verb."""
    return word in _ADVERBS or (
        word.endswith("ly") and tagged(word, "RB") and not tagged(word, "NN")
    )


def is_sound(words: list[str], verb: int) -> bool:
    """Whether a clause whose verb is at index `verb` passes every check."""
    lowered = [word.lower() for word in words]
    if (verb and _is_no_subject(words, verb)) or _breaks_off(lowered):
        return False
    if lowered[-1] in _NO_ENDING or "," in words or lowered.count("and") > 1:
        return False
    if sum(word.isupper() and len(word) > 1 for word in words) > 1:
        return False
    if not all(_PLAIN.fullmatch(w) and (is_known(w) or not w.islower()) for w in words):
        return False
    return not any(
        _runs_on(lowered, index, verb)
        or _is_misfit(lowered, index)
        or _is_miscounted(lowered, index)
        or _lacks_article(words, index)
        for index in range(1, len(words))
    )


def _is_no_subject(words: list[str], verb: int) -> bool:
    """As in "My parents getting engaged" and "The day Mom called"."""
    last = words[verb - 1].lower()
    hangs = last in ("of", "and") or last in ("getting", "being", "having")
    dates = verb > 2 and words[1] in ("day", "time", "night", "moment")
    return hangs or dates or not words[verb].islower()


def _breaks_off(words: list[str]) -> bool:
    """A second clause that never gets its verb: "I heard that a friend"."""
    return any(
        word in ("that", "because", "when", "since", "if")
        and following in DETERMINERS
        and not any(w in AUXILIARIES or tagged(w, "VBD", "VBZ") for w in words[index + 2 :])
        for index, (word, following) in enumerate(pairwise(words))
    )


def _is_miscounted(words: list[str], index: int) -> bool:
    """A number that ends in a singular noun: "my 3 best friend"."""
    if not re.fullmatch(r"[2-9]|two|three|four|five|many|several|few", words[index - 1]):
        return False
    phrase = list(takewhile(lambda word: tagged(word, "NN", "NNS", "JJ"), words[index:]))
    plural = any(tagged(word, "NNS", "MASS") for word in phrase)
    return bool(phrase) and not plural and words[index - 2] not in ("a", "an")


def _runs_on(words: list[str], index: int, verb: int) -> bool:
    """A second subject with nothing to join it on, or a second verb with no subject."""
    word, previous, following = words[index], words[index - 1], " ".join(words[index + 1 :][:1])
    if word in SUBJECTS and (word != "it" or following in AUXILIARIES or tagged(following, "VBD")):
        relative = word == "i" and tagged(previous, "NN") and following not in ("was", "am", "felt")
        has_object = not DETERMINERS.isdisjoint(words[index + 2 : index + 3])
        return previous not in LEADS_TO_A_CLAUSE and (has_object or not relative)
    if word in ("is", "was", "are", "were", "am") and index > verb:
        return LEADS_TO_A_CLAUSE.isdisjoint(words[verb:index])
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
        return not (word in AUXILIARIES | HABITS or is_adverb(word) or tagged(word, "VBD"))
    if previous in ("my", "the", "our"):
        return word in CONJUNCTIONS or word in ("my", "the", "a", "to", "for", "with", "at")
    if previous == "got" and entry(word).tags == {"VB"}:
        return True
    return word == previous or bool(_MISFITS.fullmatch(f"{previous} {word}"))


def _lacks_article(words: list[str], index: int) -> bool:
    """Whether a noun phrase starts here, ends in a singular count noun and has no determiner."""
    previous = words[index - 1]
    after_verb = tagged(previous, "VBD") and words[max(index - 2, 0)].lower() not in DETERMINERS
    if previous == "and" and tagged(" ".join(words[index + 1 :][:1]), "VBD"):
        return words[index].islower() and entry(words[index]).tags == {"NN"}
    after_verb |= tagged(previous, "VB") and words[max(index - 2, 0)] in AUXILIARIES - {
        "have",
        "had",
    }
    if not (previous in PREPOSITIONS - {"by"} or after_verb):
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
