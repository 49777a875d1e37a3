"""Undoing what exports do to a text: literal escapes, shortcodes and mojibake.

Each repair is padded to the length of what it replaces, so offsets still point into the text as
given. The padding is a zero-width space, which `split_words` counts to the character before it.
"""

import re

PADDING = "\u200b"

_BYTES_LITERAL = re.compile(r"\s*(b(['\"])).*(\2)\s*", re.DOTALL)
_SPREADSHEET_GUARD = re.compile(r"^'(?=[=+\-@\t\r])")
_ESCAPE = re.compile(
    r"(?P<path>\b[A-Za-z]:\\[^\s:]*|(?<!\S)\\\\\w[^\s\\]+\\\S+)"
    r"|(?P<utf8>\\x[c-f][\da-f](?:\\x[89ab][\da-f]){1,3}|<[c-f][\da-f]>(?:<[89ab][\da-f]>){1,3})"
    r"|(?P<utf16>\\u[dD][89abAB][\da-fA-F]{2}\\u[\da-fA-F]{4}|\\u[\da-fA-F]{4}"
    r"|<U\+D[89AB][\dA-F]{2}><U\+[\dA-F]{4}>|<U\+[\dA-F]{4}>)"
    r"|(?P<wide>\\U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|<U\+0{0,3}1[\dA-F]{4}>)"
    r"|(?P<simple>(?:\\r)?\\n|\\[rt'\"]|\\xa0|_x000D_)"
)
_SIMPLE = {"n": "\n", "'": "'", '"': '"'}
_SHORTCODE = re.compile(r":[a-z+][\w+-]{1,40}:")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]{2,}")
_MOJIBAKE_LEAD = re.compile(r"[\xc2-\xf0][^\x00-\x7f]")


def unescaped(text: str) -> str:
    """`text` as its writer saw it, at the same length."""
    if "\\" in text and (literal := _BYTES_LITERAL.fullmatch(text)):
        (start, first), last = literal.span(1), literal.start(3)
        text = text[:start] + "  " + text[first:last] + " " + text[last + 1 :]
    text = _ESCAPE.sub(_decoded, _SPREADSHEET_GUARD.sub(" ", text))
    if _MOJIBAKE_LEAD.search(text):
        text = _NOT_ASCII.sub(_reencoded, text)
    return _SHORTCODE.sub(_emoji, text)


def _decoded(match: re.Match[str]) -> str:
    written = match[0]
    if match.lastgroup == "path":
        return written
    if match.lastgroup == "simple":
        meant = _SIMPLE.get(written[-1], " ")
        return meant.rjust(len(written)) if meant.isspace() else _padded(meant, written)
    digits = re.sub(r"[^\da-fA-F]", "", written)
    if match.lastgroup == "wide":
        return _padded(chr(int(digits, 16)), written)
    encoding = "utf-8" if match.lastgroup == "utf8" else "utf-16-be"
    return _padded(bytes.fromhex(digits).decode(encoding, "replace"), written)


def _reencoded(match: re.Match[str]) -> str:
    import ftfy  # slow to import, and rarely needed

    return _padded(ftfy.fix_encoding(match[0]), match[0])


def _emoji(match: re.Match[str]) -> str:
    import emoji  # likewise

    return _padded(emoji.emojize(match[0], language="alias"), match[0])


def _padded(meant: str, written: str) -> str:
    if not 0 < len(meant) < len(written):
        return written
    width = len(written) // len(meant)
    return "".join(each.ljust(width, PADDING) for each in meant).ljust(len(written), PADDING)
