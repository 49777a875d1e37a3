"""A message's sentences without the chatter around them: greetings, "lol", mentions and links."""

import re

_CHATTER = (
    r"hi|hello|hey|hiya|yo|ugh+|argh+|omg|lol|lmao|haha+|wow|oh no|oh|ah|oops|yay|well|so|ok|okay|"
    r"yeah|hmm+|um+|sigh|fml|btw|anyway|honestly|guess what|(?:good|bad|great) news"
)
_TIME = r"yesterday|today|tonight|recently|(?:this|last) (?:morning|evening|night|week|weekend)"
_FRAME = r"(?:i (?:was|felt) (?:very |so )?(?:happy|glad|sad|angry|annoyed) )?when"
_OPENING = re.compile(
    rf"(?:(?:{_CHATTER})(?:[\s,:!.-]+|$)|(?:{_TIME}|{_FRAME}),? (?=(?:i|we|my|our|a|the)\b))+",
    re.IGNORECASE,
)
_CLOSING = re.compile(r",? (?:lol|lmao|haha+|ugh+|fml|smh|omg)$", re.IGNORECASE)
_ADDRESS = r"(?:<[@#][!&]?\w+>|@\w+|https?://\S+|#\w+|[:;]-?[()DP]|[^\w\s$£€.?!\"'()<@#])"
_LEADING = re.compile(rf"(?:{_ADDRESS}|[\s.!])*")
_TRAILING = re.compile(rf"(?:\s(?:{_ADDRESS})|[^\w%\"')>])$")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[MD]r\.)(?<!\bMrs\.)\s+|\n")
_LONGEST = 600


def statements(text: str) -> list[str]:
    """The opening sentences that are not questions, each without its chatter."""
    sentences = _SENTENCE_END.split(text[:_LONGEST].replace("\u2019", "'"))
    found = (_without_chatter(" ".join(each.split())) for each in sentences if "?" not in each)
    return [statement for statement in found if statement]


def _without_chatter(sentence: str) -> str:
    for opening in (_LEADING, _OPENING):
        if match := opening.match(sentence):
            sentence = sentence[match.end() :]
    while match := _TRAILING.search(sentence):
        sentence = sentence[: match.start()]
    return _CLOSING.sub("", sentence)
