"""Which encoding some bytes are in."""

import re
from collections.abc import Iterable

_ENOUGH = 1 << 16
_ENGLISH = b" and this is the rest of what they"
_AROUND_ACCENTS = re.compile(rb".{0,24}[\x80-\xff](?:.{0,24}[\x80-\xff])*+.{0,24}")
_ACCENTS = re.compile(rb"[\x80-\xff]+")
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WINDOWS = ("cp874", "cp932", "gb18030", "cp949", "big5", *(f"cp{n}" for n in range(1250, 1257)))


def detect_encoding(blocks: Iterable[bytes]) -> str:
    """chardet's choice among the encodings in which programs save text.

    One bad byte makes it rule UTF-8 out, and any other reading would garble every good character.
    So it is offered no other for bytes that largely are UTF-8.
    """
    import chardet

    sample = _sample(blocks)
    offered = _UNICODE if _is_largely_utf8(sample) else (*_UNICODE, *_WINDOWS, "mac-roman")
    found = chardet.detect(sample, include_encodings=offered, no_match_encoding="utf-8")
    return found["encoding"] or "utf-8"  # binary data has none, and is refused later


def _sample(blocks: Iterable[bytes]) -> bytes:
    """What goes beyond ASCII, since a few Polish names would be lost in a mass of English.

    A little English follows, so that one lone accent is taken for a Western letter.
    """
    sample = b""
    for number, block in enumerate(blocks):
        if number == 0 and block.count(0) > len(block) // 100 + 1:
            return block  # UTF-16, none of which is ASCII
        if block.isascii():
            continue
        lines = (line for line in block.split(b"\n") if not line.isascii())
        sample += b"".join(b" ".join(_AROUND_ACCENTS.findall(line)) + b" " for line in lines)
        if len(sample) > _ENOUGH:
            break
    return sample and sample + _ENGLISH


def _is_largely_utf8(sample: bytes) -> bool:
    runs = _ACCENTS.findall(sample)
    return 10 * sum(run.decode("utf-8", "ignore").encode() == run for run in runs) > len(runs)
