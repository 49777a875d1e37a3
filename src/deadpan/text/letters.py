"""A writer's own words: a message less its greeting, sign-off, small print and quoted thread.

What is left out is blanked with spaces, so offsets still point into the text as given.
"""

import re
from typing import NamedTuple

_QUOTED_LINE = re.compile(r"^[ \t]*(?:>|&gt;)(?:[ >]|&gt;|(?=[^\W_])|$).*", re.MULTILINE)
_HEADER_LINE = re.compile(
    r"^[> \t]*(?:(?:from|to|cc|sent|date|subject):.*|on .*|(?:.* )?wrote:\s*"
    r"|begin forwarded message:|[-_]{2,}.*)$",
    re.MULTILINE | re.IGNORECASE,
)
_HEADER_BLOCK = re.compile(
    r"^(?:_{2,80} ?\n)?from: .*\n(?:(?:sent|date|to|cc|subject): .*\n){2}",
    re.MULTILINE | re.IGNORECASE,
)
# The line with which a mail program opens a quotation, in its own language. A long one is wrapped.
_INTRODUCTION = re.compile(
    r"^[> \t]{0,8}(?:"
    r"(?:On|Le|El|Em|Il|Op) .{1,200}(?:\n(?![> ]*On ).{0,100})?\b"
    r"(?:wrote|a écrit|escribió|escreveu|ha scritto|geschreven) ?:"
    r"|(?:Am|Den|Op) .{1,100} (?:schrieb|skrev|schreef) .{1,100}(?:\n\S{1,100})?:"
    r"|.{1,200} написал\(а\):|\d{4}/\d\d?/\d\d? .{1,100} <\S{1,64}@\S{1,64}>"
    r"|_{32}|(?:Begin forwarded|Forwarded|Original) [Mm]essage:"
    r"|-{3,40} ?(?i:(?:original|forwarded) message|mensaje (?:original|reenviado)"
    r"|ursprüngliche nachricht|message (?:transféré|d'origine)|\w+ bericht) ?-{3,40}"
    r")[ \t]*$",
    re.MULTILINE,
)
_LINE_BREAK = re.compile(r"\r\n?|<br ?/?>|</(?:p|div)>", re.IGNORECASE)
_NAME = r"[A-ZÀ-ÞĀ-ž][\w.'’-]{0,30}(?: [A-ZÀ-ÞĀ-ž][\w.'’-]{0,30}){0,2}"
_ADDRESSEE = (
    r"(?i:there|all|team|support|customer|service|care|every(?:one|body)|guys|folks|sirs?|madam"
    r"|sir/madam|or|and|again|concern)\b|@\w+|[A-ZÀ-ÞĀ-ž](?![A-Z]{4})[\w.'’-]{0,30}"
)
_GREETING = re.compile(
    r"\s*(?i:hi|hello|hey|hiya|dear|greetings|good (?:morning|afternoon|evening)|to whom it may)\b"
    rf"(?:(?: [a-z]+,|(?:,? (?:{_ADDRESSEE})){{0,4}})[ ,!:.]*\n"
    rf"|(?: (?:{_ADDRESSEE})){{0,3}}[,!:](?= ))"
)
_FORMAL = (
    r"(?:(?:with )?(?:kind|kindest|best|warm|warmest) )?regards|best wishes|all the best"
    r"|(?:yours )?(?:sincerely|faithfully)|yours(?: truly)?|respectfully|best"
)
_THANKS = r"(?:many )?thanks(?: in advance| again| (?:and|&) regards)?|thank you|cheers|thx"
# A signature is short lines, but thanks may be a jab ("Thanks, Acme"), unless laid out as a letter.
_PROSE = r"(?i:[ \t]*p\.?s\b)|.{0,80}\b[a-z]+ [a-z]+[.!?]+[ \t]*$"
_SIGNATURE = rf"(?:\n(?!{_PROSE}).{{0,80}}(?=\n|\Z)){{0,12}}"
_DEVICE = (
    r"sent (?:from|via) (?:my |mail |yahoo |outlook |the \w+ app).{0,30}|get outlook for .{1,20}"
)
_SIGN_OFF = re.compile(
    rf"^[ \t]*(?:(?!(?i:best)[.!])(?i:{_FORMAL})(?:[,.!]?|, {_NAME})|--|(?i:{_DEVICE})"
    rf"|(?i:{_THANKS})(?:, {_NAME}(?=[ \t]*\n[ \t]*\S)|[,.!]?(?=\s{{0,4}}\n[ \t]*"
    rf"(?:{_NAME}|[\w.]+)[ \t]*(?:[\n|]|, [A-Z]|\Z))))[ \t]*${_SIGNATURE}"
    rf"|(?<=[.!?\n]\n)-{{1,2}} ?{_NAME}\s*\Z",
    re.MULTILINE,
)
_LAST_WORDS = r"(?<=[.!?\n])[ \t]{0,3}(?i:%s),[ \n]%s\.?\s*\Z"
_FORMAL_END = re.compile(_LAST_WORDS % (_FORMAL, _NAME))
_THANKFUL_END = re.compile(_LAST_WORDS % (_THANKS, _NAME))
_SMALL_PRINT = re.compile(
    r"^[ \t*]*(?:(?:confidential\w*|legal|important) notice:|disclaimer: this\b"
    r"|(?:this|the (?:information|contents?)[\w ]{0,20} this) (?:e-?mail|message|communication)\b"
    r"(?=[\s\S]{0,200}(?:confidential|privileged|addressee|intended (?:\w+ )?(?:for|recip)))"
    r"|please consider the environment before).*(?:\n.*\S.*)*",
    re.MULTILINE | re.IGNORECASE,
)
_WRAPPED = re.compile(
    r"(?P<marker>(?i:/s|#\w+) ?\n)|(?:(?<=[\w,])|(?<=[\w,] ))\n(?= ?[a-z])"
    r"|(?<=[^\n]{55}[\w, ])(?<![.!?:] )\n(?=[A-Z\d])(?!\d+[.)] )"
)
_WORD = re.compile(r"[^\W\d_]")


class Letter(NamedTuple):
    """`own` has the length of the message. `quoted` is what it answers, if it quotes that."""

    own: str
    quoted: str = ""


def read_letter(text: str) -> Letter:
    """Nothing is left out that would leave no words at all."""
    text = _LINE_BREAK.sub(lambda found: "\n".rjust(len(found[0])), text).replace("\xa0", " ")
    own, quoted = _without_thread(text)
    if "\n" in text:
        own = _without(_SIGN_OFF, _without(_SMALL_PRINT, own))
    own = _without(_FORMAL_END, own)
    if (greeting := _GREETING.match(own)) and _WORD.search(own, greeting.end()):
        own = _without(_THANKFUL_END, _blank(greeting) + own[greeting.end() :])
    return Letter(_WRAPPED.sub(lambda found: found["marker"] or " ", own), quoted)


def _without_thread(text: str) -> Letter:
    if "\n" not in text:
        return Letter(text)
    start = _start_of_thread(text)
    new, thread = text[:start], text[start:]
    if _QUOTED_LINE.match(thread, _end_of_header(thread)):  # answers may lie between its lines
        new += _HEADER_LINE.sub(_blank, thread[: _end_of_header(thread)])
        new, thread = new + text[len(new) :], ""
    own = _QUOTED_LINE.sub(_blank, new).ljust(len(text))
    if not _WORD.search(own):
        return Letter(text)
    lines = [line.lstrip("> \t") for line in _QUOTED_LINE.findall(new)]
    quoted = "\n".join(lines) or thread[_end_of_header(thread) :]
    return Letter(own, quoted)


def _start_of_thread(text: str) -> int:
    found = (pattern.search(text) for pattern in (_INTRODUCTION, _HEADER_BLOCK))
    return min((each.start() for each in found if each), default=len(text))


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
