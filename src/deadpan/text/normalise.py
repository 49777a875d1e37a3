"""The normalisation that training and inference share.

Markup, links and mentions are dropped, because they tell where a text came from rather than what
it means. Emoji are spelled out, because the encoder's vocabulary has none.
"""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from deadpan.text.markers import is_used

NORMALISATION = 2
"""The latest. A manifest names the one that its model reads, so a change needs a new number."""

_LONGEST_FORM = 40
_START = attrgetter("start")

_TAGS = (
    "a|abbr|article|b|big|blockquote|body|br|center|code|del|div|em|font|footer|h[1-6]|head|header|"
    "hr|html|i|img|ins|li|mark|meta|o:p|ol|p|pre|s|script|section|small|span|strike|strong|style|"
    "sub|sup|table|tbody|td|th|thead|title|tr|tt|u|ul|url|aside|audio|button|caption|dd|dl|dt|"
    "figcaption|figure|form|iframe|input|label|link|main|nav|path|q|source|svg|tfoot|video|wbr"
)
_NOISE = re.compile(
    r"(?P<tag><style[^<>]{0,200}>[^<]*</style>|<!(?:doctype|--)[^<>]*>|<[@#][!&]?\w{1,30}>"
    rf"|</?(?:{_TAGS})(?:\s[^<>=]{{1,60}}=[^<>]{{0,2000}})?\s?/?>)"
    r"|(?P<entity>&(?:amp;)?(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,30});)"
    r"|[\u00ad\u0300-\u036f\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\U0001f3fb-\U0001f3ff]",
    re.IGNORECASE,
)
_LOOKALIKES = {
    **dict.fromkeys(map(ord, "\u2018\u2019\u02bc\u00b4`"), "'"),
    **dict.fromkeys(map(ord, "\u201c\u201d\u201e"), '"'),
    **dict.fromkeys(map(ord, "\u2013\u2014"), "-"),
    **dict.fromkeys([*range(9), *range(14, 32), 127, 0xFFFD, *range(0xD800, 0xE000)], " "),
}
_LINK = r"(?:https?://|www\.)\S+"
_MENTION = r"(?<!\w)(?:RT )?@\w+:?|(?<![\w/])/?u/[\w-]+"
_LINK_OR_MENTION = re.compile(rf"(?P<link>{_LINK})|{_MENTION}", re.IGNORECASE)
_TOKEN = re.compile(
    rf"(?P<dropped>{_LINK}|{_MENTION}|(?<!\w)#iron(?:y|ic)\b)"
    r"|(?P<marker>(?<!\w)#(?:sarcasm|sarcastic(?:tweet)?)\b|</?sarcasm>)"
    r"|(?P<closer>(?<!\w)#not\b|(?<![\w/])/s(?:arcasm|arc)?(?![\w/]))"
    r"|(?P<hashtag>(?<!\w)#[^\W\d]\w*)"
    r"|\d+(?:[.,:]\d+)+|[^\W_]+(?:'[^\W_]+)*"
    r"|[:;]-?(?:[()]|[DP/](?!\w))|<3|[\U0001f1e6-\U0001f1ff]{2}|[!?]+|\.+|-+|\S",
    re.IGNORECASE,
)
_JOINED_EMOJI = re.compile(r"(?<=\u200d)[\u2194-\u2b55\U0001f300-\U0001faff]")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|_")
_REPEATS = re.compile(r"(\D)\1{3,}")
_SPACE_BEFORE_STOP = re.compile(r" (?=[.,!?;:%](?: |$|[.!?]))")


class Word(NamedTuple):
    """A word as the models see it (`form`), and its place in the text as given."""

    form: str
    start: int
    end: int


class Normalised(NamedTuple):
    """A text's words, and apart from them its explicit sarcasm markers."""

    words: list[Word]
    markers: list[Word]


def split_words(text: str, normalisation: int = 1) -> Normalised:
    """Split `text` into words, punctuation and spelled-out emoji.

    Normalisation 1 folds case. From 2, case is kept, a joined emoji is one word, and a marker
    counts only where it is used as one.
    """
    careful = normalisation > 1
    clean, starts, ends = _without_noise(_JOINED_EMOJI.sub("\u200d", text) if careful else text)
    words: list[Word] = []
    markers: list[Word] = []
    closers: list[Word] = []
    for match in _TOKEN.finditer(clean.translate(_LOOKALIKES)):
        kind, token = match.lastgroup, match[0]
        if kind == "dropped":
            continue
        form = _form(token[: 4 * _LONGEST_FORM], careful)
        word = Word(form, starts[match.start()], ends[match.end() - 1])
        if kind in ("marker", "closer") and careful and not is_used(text, word.start, word.end):
            kind = None
        if kind == "marker":
            markers.append(word)
        elif kind == "closer":
            closers.append(word)
        elif word.form:
            # "#not" and "/s" mark sarcasm only when no ordinary word follows on their line.
            if closers and token[0].isalnum():
                ends_line = "\n" in text[closers[-1].end : word.start]
                (markers if ends_line else words).extend(closers)
                closers = []
            words.append(word)
    return Normalised(sorted(words, key=_START), sorted(markers + closers, key=_START))


def forms_of(text: str, normalisation: int = 1) -> list[str]:
    """The forms of a text's words, markers left out."""
    return [word.form for word in split_words(text, normalisation).words]


def without_markers(text: str) -> str:
    """`text` less its explicit sarcasm markers."""
    markers = split_words(text).markers
    starts = [0, *(marker.end for marker in markers)]
    ends = [*(marker.start for marker in markers), len(text)]
    return "".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def with_placeholders(text: str) -> str:
    """`text` with "http" for each link and "@" for each mention, which `split_words` keeps."""
    return _LINK_OR_MENTION.sub(lambda match: " http " if match["link"] else " @ ", text)


def join_forms(forms: Iterable[str]) -> str:
    """Word forms as running text, for tools that have a tokenizer of their own."""
    return _SPACE_BEFORE_STOP.sub("", " ".join(forms))


def _without_noise(text: str) -> tuple[str, Sequence[int], Sequence[int]]:
    """`text` less its markup, with the span in `text` of each character that remains."""
    if not _NOISE.search(text):
        return text, range(len(text)), range(1, len(text) + 1)
    parts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []

    def keep(start: int, end: int) -> None:
        parts.append(text[start:end])
        starts.extend(range(start, end))
        ends.extend(range(start + 1, end + 1))

    position = 0
    for match in _NOISE.finditer(text):
        keep(position, match.start())
        position = match.end()
        if match.lastgroup == "entity":
            replacement = _NOISE.sub("", html.unescape(html.unescape(match[0])))
        else:
            replacement = " " if match.lastgroup == "tag" else ""
        if not replacement and ends:
            ends[-1] = position  # an accent or a skin tone belongs to the character before it
        parts.append(replacement)
        starts.extend([match.start()] * len(replacement))
        ends.extend([position] * len(replacement))
    keep(position, len(text))
    return "".join(parts), starts, ends


@lru_cache(maxsize=1 << 15)
def _form(token: str, cased: bool) -> str:
    if token[0] == "#":
        token = f"# {_CAMEL.sub(' ', token[1:])}".strip()
    if not token.isascii():
        token = _spell_out(token)
    return _REPEATS.sub(r"\1\1\1", token if cased else token.lower())[:_LONGEST_FORM].strip()


def _spell_out(token: str) -> str:
    """An emoji's Unicode name; anything else without its accents and typographic variants."""
    if "\U0001f1e6" <= token[0] <= "\U0001f1ff":
        return "flag"
    if unicodedata.category(token[0]) == "So":
        name = unicodedata.name(token[0], "emoji").lower()
        return re.sub(r"\b(heavy black|heavy|white|sign|symbol)\b ?", "", name)
    return "".join(c for c in unicodedata.normalize("NFKD", token) if not unicodedata.combining(c))
