"""A chat that WhatsApp exported: a row for each message."""

import re
from collections import Counter
from collections.abc import Iterator

from deadpan.errors import DeadpanError
from deadpan.tables.source import Source
from deadpan.tables.table import Row, Table

# Phones put words of their own around the numbers: "klo", "in the evening", "p. m.", "г.".
_DATE = r"\d{1,4}\W{1,2}(?:\d{1,2}|[^\W\d]{3,9})\W{1,2}\d{1,4}"
_TIME = r"\d{1,2}(?:[:.]| h )\d\d(?:[:.]\d\d)?"
_WORDS = r"[^\d:;|\[\]\t\n–-]{0,20}?"
_STAMP = rf"(?:{_DATE}(?!\d){_WORDS}{_TIME}|{_TIME}(?!\d){_WORDS}{_DATE})"
_FORMS = [
    re.compile(rf"[\u200e\u200f]?{form}\s")
    for form in (
        rf"\[({_STAMP}{_WORDS})\]",  # iPhone
        rf"({_STAMP}{_WORDS})\s[-–]",  # Android
        rf"({_STAMP}(?:\s[APap][Mm])?):",  # older iPhones
    )
]
# A colon inside quotes is in a notice, such as: Bo changed the subject to "Plan: B"
_SENDER = re.compile(r'((?:[^\n:"“”„«»]|["“„«][^\n:"“”»]*["“”»]|:(?!\s)){1,80}?):(?:\s|$)')
_FILE = r"[^\n]+\.\w{2,4}"
_OPENING_MARK = re.compile(
    rf"(?:\u200e.*|<(?![a-z/]+>)[^<>\n]+>|{_FILE} \(file attached\)|\S+-WA\d+\.\w+ \(.+\)|"
    rf"{_FILE}(?: •)? \u200e.*|null|(?:This message was deleted|You deleted this message)\.?)"
    r"(?:\n|$)",
    re.IGNORECASE,
)
_CLOSING_MARK = re.compile(
    r"(?:\u200e<[^<>]+>|\u200e\w+ omitted|<This message was edited>)$", re.IGNORECASE
)


def is_whatsapp(sample: str) -> bool:
    """Whether a text starts with a chat's date and time, and someone in it says something."""
    return _form(sample) is not None


def _form(sample: str) -> re.Pattern[str] | None:
    """How this chat's entries start. A line in another form was typed or pasted into a message."""
    lines = list(filter(str.strip, sample.splitlines()))
    for form in (form for line in lines[:2] for form in _FORMS if form.match(line)):  # or a title
        if any(_SENDER.match(line, entry.end()) for line in lines if (entry := form.match(line))):
            return form
    return None


def read_whatsapp(source: Source) -> Table:
    """The date stays as the phone wrote it, since the export does not say which part is the day."""
    source.spool()
    if not (form := _form(source.sample())):
        raise DeadpanError(
            f"{source.name} does not start with a date, a time and a sender, as a WhatsApp chat "
            "does. Export the chat again."
        )
    kept = Counter(row is not None for row in _entries(source, form))
    note = f"Reading {source.name} as a WhatsApp chat."
    if kept[False]:
        note += f" Left out: {kept[False]:,} of its entries, which are notices or marks for media."
    columns = ["date", "sender", "text"]
    return Table(
        source.name, columns, lambda: filter(None, _entries(source, form)), kept[True], [note]
    )


def _entries(source: Source, form: re.Pattern[str]) -> Iterator[Row | None]:
    """Each message with the lines that continue it, or None for what nobody wrote."""
    date, lines = None, []
    for line in source.lines():
        if entry := form.match(line):
            if date:
                yield _message(date, lines)
            date, lines = entry[1], [line[entry.end() :]]
        elif date:
            lines.append(line)
        elif line.strip():
            yield None
    if date:
        yield _message(date, lines)


def _message(date: str, lines: list[str]) -> Row | None:
    whole = "\n".join(line.rstrip("\r\n") for line in lines).rstrip()
    if not (sender := _SENDER.match(whole)):
        return None
    text = _CLOSING_MARK.sub("", whole[sender.end() :]).rstrip()
    if mark := _OPENING_MARK.match(text):  # a caption may follow
        text = text[mark.end() :]
    return [date, sender[1].strip("\u200e\u200f\u202a\u202c"), text] if text else None
