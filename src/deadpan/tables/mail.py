"""Mail, as an mbox file or one .eml message: a row for each message."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.errors import HeaderParseError
from email.header import Header, decode_header
from email.message import Message
from email.utils import parsedate_to_datetime
from html.parser import HTMLParser
from itertools import chain, pairwise

from deadpan.errors import DeadpanError
from deadpan.tables.encoding import detect_encoding
from deadpan.tables.source import Source
from deadpan.tables.table import Row, Table

_FROM_LINE = re.compile(rb"From (\S*\s*$|.* \d+:\d\d)", re.IGNORECASE)
_HEADER_LINE = re.compile(rb"[\w-]+:")
_ESCAPED_FROM = re.compile(rb">+From ")
_HEADERS = re.compile(r"\s*(From .*\n)?([\w-]+:.*\n([ \t]+\S.*\n)*)+", re.IGNORECASE)
_USUAL_HEADER = re.compile(r"^(from|to|date|subject|received|message-id):", re.I | re.MULTILINE)
_SOFT_BREAK = re.compile(r"(?<!\n--) \n(?![>\n]) ?")  # where the sender wrapped a line: RFC 3676
_BLOCKS = {"p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "blockquote"}


def is_mail(sample: str, *, fewest_headers: int = 3) -> bool:
    """Whether a text starts with the headers of a message."""
    start = _HEADERS.match(sample.replace("\r\n", "\n").replace("\r", "\n"))
    if not start:
        return False
    found = {name.lower() for name in _USUAL_HEADER.findall(start[0])}
    return len(found) + 2 * bool(start[1]) >= fewest_headers


def read_mail(source: Source) -> Table:
    """The text is the body: plain if the message has that, or else its HTML without the tags."""
    source.spool()
    if not is_mail(source.sample(), fewest_headers=1):
        raise DeadpanError(
            f"{source.name} does not start with the headers of a mail message. Export it again, "
            "as mbox or .eml. If each line is a text, set --format to lines."
        )
    return Table(
        source.name,
        ["date", "sender", "subject", "text"],
        lambda: (_row(source.name, raw) for raw in _messages(source)),
        sum(1 for _ in _messages(source)),
    )


def _messages(source: Source) -> Iterator[bytes]:
    """`mailbox` reads only a named file, and splits wherever a line of a body starts with From."""
    lines: list[bytes] = []
    is_mbox = False
    for line, following in pairwise(chain(_byte_lines(source), [b""])):
        if (is_mbox or not lines) and _FROM_LINE.match(line) and _HEADER_LINE.match(following):
            yield from [b"".join(lines)] * bool(lines)
            lines, is_mbox = [b"From " + line[5:]], True
        elif lines or line.strip():
            lines.append(line[1:] if is_mbox and _ESCAPED_FROM.match(line) else line)
    yield from [b"".join(lines)] * bool(lines)


def _byte_lines(source: Source) -> Iterator[bytes]:
    """Each message names its own encoding, unless an editor saved the whole file as UTF-16."""
    if source.encoding.lower().startswith(("utf-16", "utf-32")):
        yield from (line.encode() for line in source.lines())
        return
    with source.open() as stream:
        for chunk in stream:
            yield from chunk.removeprefix("\ufeff".encode()).splitlines(keepends=True)


def _row(name: str, raw: bytes) -> Row:
    try:
        message = message_from_bytes(raw, policy=policy.compat32)  # the others raise at odd headers
        body = _body(message)
    except RecursionError as error:
        raise DeadpanError(f"{name} has a message too deeply nested to read. Remove it.") from error
    date = _header(message["date"] or " ".join((message.get_unixfrom() or "").split()[2:]))
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(date).isoformat()
    return [date, _header(message["from"]), _header(message["subject"]), body]


def _header(value: str | Header | None) -> str:
    with suppress(HeaderParseError):
        pieces = decode_header(value or "")
        value = "".join(p if isinstance(p, str) else _decoded(p, charset) for p, charset in pieces)
    return " ".join(str(value).split())


def _body(part: Message) -> str:
    """Attachments are left out, and so are messages that are forwarded as attachments."""
    if part.get_content_disposition() == "attachment":
        return ""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        inner = [
            each
            for each in part.get_payload()
            if isinstance(each, Message) and not each.get_filename()
        ]
        texts = list(filter(None, map(_body, inner)))
        # Alternatives say the same, and the plainest comes first.
        return "\n".join(texts[:1] if part.get_content_subtype() == "alternative" else texts)
    if part.get_content_type() not in ("text/plain", "text/html"):
        return ""
    payload = part.get_payload(decode=True)
    assert isinstance(payload, bytes)
    text = re.sub(r"\r\n?", "\n", _decoded(payload, part.get_content_charset()))
    if part.get_content_subtype() == "html":
        return _PageText.of(text)
    if str(part.get_param("format")).lower() == "flowed":
        text = _SOFT_BREAK.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
    return text.strip()


def _decoded(data: bytes, charset: str | None) -> str:
    """In the encoding that the message states. Many state none, or one that does not fit."""
    with suppress(LookupError, ValueError):  # mail programs say ISO-8859-1 for Windows-1252
        return data.decode("cp1252" if charset == "iso-8859-1" else charset or "ascii")
    return data.decode(detect_encoding([data]), "replace")


class _PageText(HTMLParser):
    """What a reader sees of an HTML body, with `>` before the lines that it quotes."""

    def __init__(self) -> None:
        super().__init__()
        self._lines, self._quoted, self._unseen = [""], 0, False

    @classmethod
    def of(cls, html: str) -> str:
        parser = cls()
        with suppress(AssertionError):  # its way to give up at a malformed declaration
            parser.feed(html)
            parser.close()
        return "\n".join(" ".join(line.split()) for line in parser._lines if line.strip("> \n\xa0"))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen = tag in ("style", "script", "title")
        self._pass(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._unseen = False
        self._pass(tag, -1)

    def handle_data(self, data: str) -> None:
        self._lines[-1] += data * (not self._unseen)

    def _pass(self, tag: str, step: int) -> None:
        self._quoted += step * (tag == "blockquote")
        self._lines[-1] += " " * (tag in ("td", "th"))
        if tag in _BLOCKS:
            self._lines.append("> " * (self._quoted > 0))
