"""A writer's own words: a message less its greeting, sign-off, small print and quoted thread.

What is left out is blanked with spaces, so offsets still point into the text as given.
"""

import re
from typing import NamedTuple

_QUOTED_LINE = re.compile(r"^[ \t]*(?:>|&gt;)(?:[ >]|&gt;|(?=[^\W_])|$).*", re.MULTILINE)
_HEADER_LINE = re.compile(
    r"^[> \t]*(?:(?:from|to|cc|sent|date|subject):.*|on .*|.* wrote:\s*|-{2,}.*)$",
    re.MULTILINE | re.IGNORECASE,
)
_NAME = r"[A-Z][\w.'’-]*(?: [A-Z][\w.'’-]*){0,2}"
_GREETING = re.compile(
    r"\s*(?i:hi|hello|hey|hiya|dear|greetings|good (?:morning|afternoon|evening)|to whom it may)\b"
    r"(?:(?: [\w@.'’/-]+){0,4}[ ,!:.]*\n"
    rf"|(?: (?i:there|all|team|support|everyone|guys|sir|madam)| {_NAME})?[,!:](?= ))"
)
_FORMAL = (
    r"(?:(?:with )?(?:kind|kindest|best|warm|warmest) )?regards|best wishes|all the best"
    r"|(?:yours )?(?:sincerely|faithfully)|yours(?: truly)?|respectfully|best"
)
_THANKS = r"(?:many )?thanks(?: in advance| again| (?:and|&) regards)?|thank you|cheers|thx"
# A signature is short lines, but thanks may be a jab ("Thanks, Acme"), unless laid out as a letter.
_SIGNATURE = r"(?:\n(?![ \t]*(?i:p\.?s\b)).{0,80}(?=\n|\Z)){0,12}"
_SIGN_OFF = re.compile(
    rf"^[ \t]*(?:(?i:{_FORMAL})(?:[,.!]?|, {_NAME})|--|-{{1,2}} ?{_NAME}"
    rf"|(?i:{_THANKS})[,.!]?(?=[ \t]*\n{{1,2}}[ \t]*(?:{_NAME}|[\w.]+)[ \t]*(?:[\n|,]|\Z))"
    rf"|(?i:sent (?:from|via|with) .{{1,40}}|get outlook for .{{1,20}}))[ \t]*${_SIGNATURE}",
    re.MULTILINE,
)
_LAST_WORDS = r"(?<=[.!?\n])[ \t]{0,3}(?i:%s),[ \n]%s\.?\s*\Z"
_FORMAL_END = re.compile(_LAST_WORDS % (_FORMAL, _NAME))
_THANKFUL_END = re.compile(_LAST_WORDS % (_THANKS, _NAME))
_SMALL_PRINT = re.compile(
    r"^[ \t*]*(?:(?:confidential\w*|legal|important)(?: notice)?:|disclaimer: this\b"
    r"|(?:this|the (?:information|contents?)[\w ]{0,20} this) (?:e-?mail|message|communication)\b"
    r"(?=[\s\S]{0,200}(?:confidential|privileged|intended|addressee))"
    r"|please consider the environment before).*(?:\n.*\S.*)*",
    re.MULTILINE | re.IGNORECASE,
)
_WRAPPED = re.compile(
    r"(?:(?<=[\w,])(?<!/s)(?<!#not)|(?<=[\w,] ))\n(?= ?[a-z])"
    r"|(?<=[^\n]{55}[\w, ])(?<![.!?:] )(?<!/s)(?<!#not)\n(?=[A-Z\d])(?!\d+[.)] )"
)
_WORD = re.compile(r"[^\W\d_]")


class Letter(NamedTuple):
    """`own` has the length of the message. `quoted` is what it answers, if it quotes that."""

    own: str
    quoted: str = ""


def read_letter(text: str) -> Letter:
    """Nothing is left out that would leave no words at all."""
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    own, quoted = _without_thread(text)
    if "\n" in text:
        own = _without(_SIGN_OFF, _without(_SMALL_PRINT, own))
    own = _without(_FORMAL_END, own)
    if (greeting := _GREETING.match(own)) and _WORD.search(own, greeting.end()):
        own = _without(_THANKFUL_END, _blank(greeting) + own[greeting.end() :])
    return Letter(_WRAPPED.sub(" ", own), quoted)


def _without_thread(text: str) -> Letter:
    if "\n" not in text:
        return Letter(text)
    import quotequail  # slow to import, and most texts are one line

    (_, new), *older = quotequail.quote(text, limit=len(text), quote_intro_line=True)
    thread = text[len(new) :] if older else ""
    if _QUOTED_LINE.search(thread):  # the writer may have answered below or between its lines
        new += _HEADER_LINE.sub(_blank, thread[: _end_of_header(thread)])
        new, thread = new + text[len(new) :], ""
    own = _QUOTED_LINE.sub(_blank, new).ljust(len(text))
    if not _WORD.search(own):
        return Letter(text)
    lines = [line.lstrip("> \t") for line in _QUOTED_LINE.findall(new)]
    quoted = "\n".join(lines) or thread[_end_of_header(thread) :]
    return Letter(own, quoted)


def _end_of_header(thread: str) -> int:
    """Where the lines that introduce a quoted message end."""
    end = 0
    for line in thread.splitlines(keepends=True):
        if line.strip() and not _HEADER_LINE.match(line):
            break
        end += len(line)
    return end


def _without(pattern: re.Pattern[str], text: str) -> str:
    rest = pattern.sub(_blank, text)
    return rest if _WORD.search(rest) else text


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
