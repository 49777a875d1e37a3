"""SarcasmBot (Joshi et al. 2015): its eight generators, with this project's own phrases."""

import random
import re

from deadpan.replies.lexicon import AUXILIARIES, entry, tagged, tone, word_set

# A word that merely starts with one of these counts, as in the original.
_SWEAR_STEMS = tuple(
    word_set(
        "arse asshole bastard bitch bloody bollock bugger bullshit crap damn darn dick douche "
        "dumbass effing freaking frigging fuck goddam jackass piss prick shit slut suck twat wank"
    )
)
_MANNERS = (
    "'{}', is it? What a refined vocabulary you have!",
    "You said '{}'! They must have loved you at finishing school!",
)
_CHEERS = (
    "Marvellous!", "Break out the champagne!", "Best news I have heard all week!",
    "That calls for a parade!", "Lucky, lucky you!", "Three cheers for that!",
)  # fmt: skip
_PITIES = (
    "My deepest sympathies!", "How will you ever cope?", "What a hard life you lead!",
    "I would not wish that on anyone!",
)  # fmt: skip
_EAGER = ("Fascinating!", "Hold the front page!", "Do go on!", "What a story!")
_BORED = ("Zzz.", "*checks watch*", "*stares at the wall*")
_FILLERS = ("Well,", "Oh,", "Hmm,")
_CONDITIONS = ("I had nothing better to do", "I lost all my standards", "nobody sensible was about")
_ADMIRED = (("Einstein", "the brains"), ("Mozart", "the music"), ("Usain Bolt", "the speed"))
_DISLIKED = (("Scrooge", "bad breath"), ("Voldemort", "a kazoo"), ("Darth Vader", "hiccups"))
_UNPLEASANT = ("a stone in my shoe", "wet socks", "a queue at the tax office")
_PLEASANT = ("a lie-in on Sunday", "free cake", "a day at the beach")
_MOTIVES = ("wanted to impress a pigeon", "lost a bet with a toaster", "had run out of hobbies")
_SHRUGS = ("If you say so.", "Search me.", "Who can say?", "Riveting question.", "Ask a wall.")

_MODALS = word_set("can could must should will would")
_OPINION = re.compile(r"\b(?:or|opinion|think|like|love|how (?:is|was))\b")
_SWAPPED = {"you": "I", "i": "you", "your": "my", "my": "your", "me": "you", "we": "you"}
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")


def sarcasmbot(text: str, rng: random.Random) -> tuple[str, str]:
    """The name of the first generator whose rule fits `text`, and its reply."""
    words = _WORD.findall(text.replace("’", "'"))
    lower = [word.lower() for word in words]
    if swear := next((word for word in lower if word.startswith(_SWEAR_STEMS)), None):
        return "swear word", rng.choice(_MANNERS).format(swear)
    if text.rstrip().endswith("?"):
        return _answer(words, lower, rng) or ("shrug", rng.choice(_SHRUGS))
    if sentiment := tone(lower):
        return "opposite polarity", rng.choice(_PITIES if sentiment > 0 else _CHEERS)
    return "mixed signal", f"{rng.choice(_EAGER)} {rng.choice(_BORED)}"


def _answer(words: list[str], lower: list[str], rng: random.Random) -> tuple[str, str] | None:
    if len(words) < 2:
        return None
    if lower[0] in _MODALS | {"do", "did"}:
        verb = next((i for i in range(2, len(words)) if tagged(words[i], "VB")), 0)
        nouns = _nouns([word for i, word in enumerate(words) if i not in (0, verb)])
        if len(nouns) >= 2:
            return _hyperbole(rng.choice(nouns))
        return _absurd_condition(words, verb, rng) if verb else None
    nouns = _nouns(words[1:])
    if not nouns:
        return None
    if _OPINION.search(" ".join(lower)):
        topic = nouns[-1]
        others = [word for word in lower if not _OPINION.fullmatch(word)]
        simile = _flipped_simile(topic, tone(others) < 0, rng)
        return rng.choice([_hyperbole(topic), _celebrity_arithmetic(topic, rng), simile])
    if lower[0] == "who":
        return "who or why", f"I {_auxiliary(lower[1])}, of course. Who else?"
    if lower[0] == "why":
        return "who or why", f"Because {_named(nouns[0])} {rng.choice(_MOTIVES)}."
    return None


def _nouns(words: list[str]) -> list[str]:
    """Common nouns and names."""
    return [
        word
        for word in words
        if (word.istitle() and word.partition("'")[0] != "I")
        or (tagged(word, "NN", "NNS") and not _OPINION.fullmatch(word.lower()))
    ]


def _absurd_condition(words: list[str], verb: int, rng: random.Random) -> tuple[str, str]:
    subject = " ".join(_SWAPPED.get(word.lower(), word) for word in words[1:verb])
    turned = _SWAPPED | {"you": "me"}
    deed = " ".join(turned.get(word.lower(), word) for word in words[verb:])
    modal = words[0].lower() in _MODALS
    clause = f"will {deed}, the day it turns out" if modal else f"used to {deed}, back when"
    return (
        "absurd condition",
        f"{rng.choice(_FILLERS)} {subject} {clause} {rng.choice(_CONDITIONS)}.",
    )


def _hyperbole(noun: str) -> tuple[str, str]:
    plural = noun.islower() and tagged(noun, "NNS") and not tagged(noun, "NN")
    claim = "are the greatest things" if plural else "is the greatest thing"
    return "hyperbole", f"{noun[0].upper()}{noun[1:]} {claim} in the history of the world!"


def _celebrity_arithmetic(topic: str, rng: random.Random) -> tuple[str, str]:
    sign, figures = rng.choice([("minus", _ADMIRED), ("plus", _DISLIKED)])
    figure, quality = rng.choice(figures)
    return "celebrity arithmetic", f"Take {figure}, {sign} {quality}, and you have {_named(topic)}."


def _flipped_simile(topic: str, negative: bool, rng: random.Random) -> tuple[str, str]:
    verb, situations = ("hate", _PLEASANT) if negative else ("adore", _UNPLEASANT)
    return "flipped simile", f"I {verb} {_named(topic)} the way I {verb} {rng.choice(situations)}."


def _named(noun: str) -> str:
    return noun if noun.istitle() else f"the {noun}"


def _auxiliary(verb: str) -> str:
    """What "I" takes in a short answer to "who `verb` ...?"."""
    if verb in AUXILIARIES:
        return {"is": "am", "are": "am", "were": "was", "has": "have", "does": "do"}.get(verb, verb)
    return "did" if "VBD" in entry(verb).tags else "do"
