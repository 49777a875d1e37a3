"""Finding the sentences of a message that report something, less the chatter around them."""

import re

from deadpan.replies.lexicon import (
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    SUBJECTS,
    is_known,
    tagged,
    word_set,
)
from deadpan.text.normalise import forms_of

_CHATTER = (
    r"hi|hello|hey|hiya|yo|howdy|ugh+|argh+|omg|lol|lmao|haha+|wow|oh|ah|oops|yay|well|so|ok|okay|"
    r"yeah|yes|yep|nope|hmm+|um+|sigh|fml|btw|anyway|honestly|basically|guess what|sorry|please|"
    r"good (?:morning|afternoon|evening|night)|thanks(?! to)|thank you|cheers|bye|goodbye|"
    r"(?:can you|i can'?t) believe(?: that)?|(?:good|bad|great) news|oh no"
)
_TIME = (
    r"yesterday(?: morning| afternoon| evening)?|today|tonight|recently|once|finally|then|suddenly|"
    r"(?:this|last|one|earlier) (?:past )?(?:morning|afternoon|evening|night|week|weekend|month|"
    r"year|summer|day|today|time|[a-z]+day)|(?:[\w-]+ ){1,4}(?:ago|back(?=,))|the other day|"
    r"in the (?:last|past) \w+ \w+s|on [a-z]+day"
)
_FEELING = (
    r"(?:very |really |so |quite |extremely )?(?:happy|happiest|glad|excited|angry|sad|ashamed|"
    r"guilty|guilt|disgusted|disgust|afraid|fear|joy|shame|anger)"
)
_FRAMES = (
    rf"(?:{_CHATTER})(?:[\s,:!.-]+|$)",
    rf"(?:{_TIME}),? (?=(?:i|we|my|our|a|the|when|someone)\b)",
    rf"(?:i (?:was|am|felt|feel)|i'm|it made me) {_FEELING} (?:today |yesterday )?"
    r"(?:when|that|because|as|while|after|since) ",
    rf"(?:an?|the|one|something|what)\b[\w ]{{0,30}} made me (?:feel )?{_FEELING}"
    r"[\w ]{0,30}? (?:was|is) (?:when |that )?",
    r"i (?:felt|sensed|experienced|had) (?:this|it)(?: feeling| emotion)? when ",
    r"(?:(?:this|it) (?:situation )?(?:happened|occurred|was) )?when ",
    r"the (?:day|time|moment) (?:when |that )?(?=(?:i|we|my)\b)",
    r"(?:after|while|during|on|at|in) [\w' ]{1,50}, (?=(?:i|we|my) (?!felt|was))"
    r"(?!.*\b(?:he|she|him|her|they|them|it|one)\b)",
    rf"(?:i|it) (?:felt|made me(?: feel)?) {_FEELING}[\w ]{{0,40}}?,? when ",
)
_OPENING = re.compile(f"(?:{'|'.join(_FRAMES)})+", re.IGNORECASE)
_CLOSING = re.compile(
    rf"(?:,? (?:and |so |which |that |it |this )*(?:really )?(?:made|makes) me (?:feel )?"
    rf"{_FEELING}(?: to \w+)?|,? (?:and |so )i (?:was|am|felt|feel) {_FEELING}(?: for \w+)?|"
    r",? (?:lol|lmao|haha+|ugh+|fml|smh|omg))$",
    re.IGNORECASE,
)
_ADDRESS = r"(?:<[@#][!&]?\w+>|@\w+|https?://\S+|#\w+|[:;]-?[()DP]|[^\w\s$£€.?!\"'()<@#])"
_LEADING = re.compile(rf"(?:{_ADDRESS}|[\s.!])*")
_TRAILING = re.compile(rf"(?:\s(?:{_ADDRESS})|[^\w%\"')>])$")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[MD]r\.)(?<!\bMrs\.)\s+|\n")
_NOT_NEWS = re.compile(
    r"(?:you|your|you're|u|ur|let's|lets|nice to|pleased to|see you|good (?:to|luck)|welcome|"
    r"happy (?:birthday|new year)|merry|no (?:response|problem|thanks|worries)|not applicable|"
    r"(?:does not|doesn't) apply|my name|how|what|what's|whats|why|who|who's|where|where's|which|"
    r"i (?:have a question|wonder|was wondering|need (?:some )?help|agree|see|don't know)|"
    r"that(?:'s| is)|help me|(?:i'm|i am) (?:fine|ok|okay|good|here)$|"
    r"(?:is|are|do|does) (?!not))\b"
)
_COMMANDS = word_set(
    "tell give show say write help make let send find explain translate stop shut go set play open "
    "remind call list describe ignore repeat try look check take come get be have talk"
)
_ASKED_OF = SUBJECTS | word_set("you u there this that anyone anybody")
_LONGEST = 600


def statements(text: str) -> list[str]:
    """The opening sentences that are not questions, requests, greetings or gibberish."""
    found = []
    for sentence in _SENTENCE_END.split(text[:_LONGEST].replace("\u2019", "'")):
        core = _without_chatter(" ".join(sentence.split()))
        asks = "?" in sentence and "believe" not in sentence.lower()
        if not asks and _reports([form for form in forms_of(core) if form[0].isalnum()]):
            found.append(core)
    return found


def _without_chatter(sentence: str) -> str:
    for opening in (_LEADING, _OPENING):
        if match := opening.match(sentence):
            sentence = sentence[match.end() :]
    while match := _TRAILING.search(sentence):
        sentence = sentence[: match.start()]
    return _CLOSING.sub("", sentence)


def _reports(words: list[str]) -> bool:
    if len(words) < 2 or _NOT_NEWS.match(" ".join(words)):
        return False
    if words[0] in _COMMANDS and not {"with", "my"} <= set(words[2:]):
        return False
    if words[0] in AUXILIARIES and words[1] in _ASKED_OF:
        return False
    known = [word for word in words if is_known(word)]
    if 2 * len(known) < len(words) or all(w in FUNCTION_WORDS or w[0].isdigit() for w in known):
        return False
    if any(word in AUXILIARIES | SUBJECTS or tagged(word, "VBD", "VBG") for word in words):
        return True
    return len(words) > 3 or (len(words) == 3 and not DETERMINERS.isdisjoint(words))
