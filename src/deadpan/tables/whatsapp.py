"""A chat that WhatsApp exported: a row for each message."""

import re
from collections.abc import Iterator

from deadpan.errors import DeadpanError
from deadpan.tables.source import Source
from deadpan.tables.table import Row, Table

_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}\.?"
_HALF_OF_DAY = r"[^\W\d]{1,10}\.?(?:\s?[^\W\d]\.)?"  # PM, p. m. or nachm., as the phone has it
_TIME = rf"(?:{_HALF_OF_DAY}\s?)?\d{{1,2}}[:.]\d\d(?:[:.]\d\d)?(?:\s?{_HALF_OF_DAY})?"
_STAMP = rf"{_DATE},?\s{_TIME}|{_TIME},?\s{_DATE}"
_ENTRY = re.compile(rf"[\u200e\u200f]?(?:\[({_STAMP})\]|({_STAMP})(?:\s[-–]|:))\s")
_SENDER = re.compile(r'([^\n"“]{1,80}?):(?:\s|$)')
_PLACEHOLDER = re.compile(
    r"\u200e.*|<[^<>]+>|\S+\.\w+ \(file attached\)|null|"
    r"This message was deleted\.?|You deleted this message\.?",
    re.IGNORECASE,
)
_EDITED = re.compile(r"\s*\u200e?<This message was edited>$", re.IGNORECASE)


def is_whatsapp(sample: str) -> bool:
    """Whether a text starts with a chat's date and time, and someone in it says something."""
    lines = list(filter(str.strip, sample.splitlines()))
    said = (_SENDER.match(line, entry.end()) for line in lines if (entry := _ENTRY.match(line)))
    return any(map(_ENTRY.match, lines[:2])) and any(said)  # someone may have added a title


def read_whatsapp(source: Source) -> Table:
    """The date stays as the phone wrote it, since the export does not say which part is the day."""
    source.spool()
    kept = [row is not None for row in _entries(source)]
    if not is_whatsapp(source.sample()):
        raise DeadpanError(
            f"{source.name} does not start with a date, a time and a sender, as a WhatsApp chat "
            "does. Export the chat again."
        )
    table = Table(
        source.name, ["date", "sender", "text"], lambda: filter(None, _entries(source)), sum(kept)
    )
    table.notes.append(f"Reading {source.name} as a WhatsApp chat.")
    if others := len(kept) - sum(kept):
        table.notes[0] += (
            f" Left out: {others:,} of its entries, which are notices or marks for media."
        )
    return table


def _entries(source: Source) -> Iterator[Row | None]:
    """Each message with the lines that continue it, or None for what nobody wrote."""
    date, lines = None, []
    for line in source.lines():
        if entry := _ENTRY.match(line):
            if date:
                yield _message(date, lines)
            date, lines = entry[1] or entry[2], [line[entry.end() :]]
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
    text = _EDITED.sub("", whole[sender.end() :])
    if not text or _PLACEHOLDER.fullmatch(text):
        return None
    return [date, sender[1].strip("\u200e\u200f\u202a\u202c"), text]
