"""`Source`: the bytes of a file, gzip file or pipe, and their lines as text."""

import gzip
import hashlib
import io
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, cast

from deadpan.errors import DeadpanError

LONGEST_ROW = 20_000_000
_BLOCK = 1 << 16
_GZIP = b"\x1f\x8b"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # where several fit, the first is right
_UNPRINTABLE = re.compile("[\0-\x06\x0e-\x1a\x1c-\x1f]")
_UNDECODED = re.compile("[\udc80-\udcff]")


class Source:
    """Bytes that can be read many times; a pipe's only once, unless it is spooled first."""

    def __init__(self, origin: Path | IO[bytes], name: str, encoding: str | None) -> None:
        self.name = name
        self.piped = not isinstance(origin, Path)
        self._origin = origin
        self._given_encoding = encoding
        self._spool: TemporaryDirectory[str] | None = None
        if isinstance(origin, Path):
            with origin.open("rb") as raw:
                self.packed = raw.read(2) == _GZIP
        else:
            self.packed = False
            self.head = _block(origin)
            if not self.head.startswith(_GZIP):
                return
            self.spool()
            self.packed = True
        with self._open() as stream:
            self.head = _block(stream)

    @property
    def rereadable(self) -> bool:
        """Whether a second pass is possible."""
        return isinstance(self._origin, Path)

    def spool(self) -> Path:
        """The path of the bytes as they came. A pipe's are first copied to a temporary file."""
        if not isinstance(self._origin, Path):
            self._spool = TemporaryDirectory(prefix="deadpan-")
            path = Path(self._spool.name, "input")
            with path.open("wb") as copy:
                copy.write(self.head)
                shutil.copyfileobj(self._origin, copy)
            self._origin = path
        return self._origin

    def close(self) -> None:
        """Delete the temporary copy, if there is one."""
        if self._spool:
            self._spool.cleanup()

    def digest(self) -> str:
        """A hash of the bytes as they are now."""
        with self.spool().open("rb") as raw:
            return hashlib.file_digest(raw, "sha256").hexdigest()

    @cached_property
    def encoding(self) -> str:
        """The one given, or the one that the first stretch with more than ASCII is in."""
        if self._given_encoding:
            return self._given_encoding
        sample = self.head
        if sample.isascii() and self.rereadable:
            with self._open() as stream:
                blocks = iter(lambda: _block(stream), b"")
                sample = next((block for block in blocks if not block.isascii()), b"")
        if sample.isascii():
            return "utf_8"
        from charset_normalizer import from_bytes

        matches = from_bytes(
            sample, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
        )
        fitting = {name for match in matches for name in match.could_be_from_charset}
        return min(fitting, key=_ENCODINGS.index, default="utf_8")

    @cached_property
    def sample(self) -> str:
        """The first lines, from which the layout is told."""
        text = self.head.decode(self.encoding, errors="replace").lstrip("\ufeff")
        if len(_UNPRINTABLE.findall(text)) > 1 + len(text) // 20:
            raise DeadpanError(
                f"{self.name} is a binary file or a damaged one, not a table. Unpack it, or save "
                "it as CSV or xlsx. For UTF-16 with no byte-order mark, pass --encoding utf-16-le."
            )
        return text

    def lines(self, longest: int | None = None) -> Iterator[str]:
        """Each line with its ending; or, given `longest`, pieces of lines no longer than that."""
        number = 1
        with self._open() as stream:
            text = io.TextIOWrapper(stream, self.encoding, "surrogateescape", newline="")
            try:
                while line := text.readline(longest or LONGEST_ROW + 1):
                    if len(line) > LONGEST_ROW:
                        raise DeadpanError(
                            f"{self.name}, line {number:,}, has over {LONGEST_ROW:,} characters, "
                            "the limit for a row. Put each text on a line of its own."
                        )
                    if not line.isascii() and _UNDECODED.search(line):
                        raise self._undecodable(f"line {number:,}")
                    yield line.lstrip("\ufeff") if number == 1 else line
                    number += line.endswith(("\n", "\r"))
            except UnicodeError as error:
                raise self._undecodable(f"at or after line {number:,}") from error

    def _undecodable(self, place: str) -> DeadpanError:
        return DeadpanError(
            f"{self.name}, {place}, is not valid {self.encoding.replace('_', '-')}. "
            "The file is damaged or in another encoding: name that with --encoding."
        )

    @contextmanager
    def _open(self) -> Iterator[Any]:
        if not isinstance(self._origin, Path):
            yield io.BufferedReader(_Rewound(self.head, self._origin))
            return
        try:
            with gzip.open(self._origin) if self.packed else self._origin.open("rb") as stream:
                yield stream
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise DeadpanError(
                f"{self.name} is a truncated or damaged gzip file. Copy or export it again."
            ) from error


def _block(stream: IO[bytes]) -> bytes:
    """Some kilobytes that end with a whole character and, unless it is huge, a whole line."""
    block = bytearray(stream.read(_BLOCK) + stream.readline(16 * _BLOCK))
    while not block[-1:].isascii() and (byte := stream.read(1)):
        block += byte
    if b"\0" in block[:64]:  # UTF-16
        block += stream.read(len(block) % 2)
    return bytes(block)


class _Rewound(io.RawIOBase):
    """A pipe with the bytes already taken from it put back in front."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head = io.BytesIO(head)
        self._rest = cast("io.BufferedReader", rest)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:  # noqa: ANN401 - any writable buffer
        return self._head.readinto(buffer) or self._rest.readinto1(buffer)
