"""`Source`: the bytes of one file or pipe, unpacked, and their lines as text."""

import gzip
import io
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from tempfile import TemporaryFile
from threading import Lock
from typing import IO, Any

from deadpan.errors import DeadpanError
from deadpan.tables.encoding import detect_encoding

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LONGEST_ROW = 20_000_000
_BLOCK = 1 << 16
_GZIP = re.compile(rb"\x1f\x8b")
_ZSTD = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
# Reddit's dumps need the largest window that there is.
_LARGEST_ZSTD_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
_UNDECODED = re.compile("[\udc80-\udcff]")


class Source:
    """Bytes that can be read many times; a pipe's only once, unless it is spooled first.

    Attributes:
        rereadable: whether a second pass is possible.
        replaced: how many bytes the last pass replaced, since they did not fit the named encoding.
    """

    def __init__(
        self,
        name: str,
        origin: Callable[[], IO[bytes]] | IO[bytes],
        stack: ExitStack,
        encoding: str | None,
    ) -> None:
        """`origin` opens the bytes, or is a pipe. `stack` closes any temporary copy."""
        self.name, self.named_encoding, self._stack = name, encoding, stack
        self.rereadable = callable(origin)
        self.piped = not self.rereadable
        self.replaced = 0
        if callable(origin):
            self._open_raw = origin
            with self._reporting_damage(), origin() as raw:
                self._start = raw.read(4)
        else:
            self._start = _some_lines(origin)
            self._open_raw = lambda: io.BufferedReader(_Rewound(self._start, origin))
        self.packed = bool(_GZIP.match(self._start) or _ZSTD.match(self._start))
        if self.packed or encoding:
            self.spool()

    def head(self) -> bytes:
        """The first lines."""
        if not self.rereadable:
            return self._start
        with self.open() as stream:
            return _some_lines(stream)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes, from the start."""
        with self._reporting_damage(), self._open_raw() as raw:
            stream: Any = raw
            if self.packed and _GZIP.match(self._start):
                stream = gzip.GzipFile(fileobj=raw)
            elif self.packed:
                stream = zstd.ZstdFile(raw, options=_LARGEST_ZSTD_WINDOW)
            with stream:
                yield stream

    def spool(self) -> None:
        """Make a pipe's bytes rereadable."""
        if not self.rereadable:
            with self._open_raw() as raw:
                self._copy(raw)

    def make_seekable(self) -> None:
        """Allow reading at any place, as Parquet, xlsx and zip need."""
        self.spool()
        with self.open() as stream:
            if not isinstance(stream, io.BufferedReader):
                self._copy(stream)
                self.packed = False

    def _copy(self, stream: IO[bytes]) -> None:
        """The copy has no name, so nothing is left behind however the process ends."""
        copy, lock = self._stack.enter_context(TemporaryFile()), Lock()  # noqa: SIM115
        shutil.copyfileobj(stream, copy)
        self._open_raw = lambda: io.BufferedReader(_Cursor(copy, lock), _BLOCK)
        self.rereadable = True

    @cached_property
    def encoding(self) -> str:
        """The one that was named, or else the one that is detected."""
        if self.named_encoding or not self.rereadable:
            return self.named_encoding or detect_encoding([self._start])
        with self.open() as stream:
            return detect_encoding(iter(lambda: _some_lines(stream), b""))

    def sample(self) -> str:
        """The first lines as text, from which the format and the layout are told."""
        return self.head().decode(self.encoding, errors="replace").lstrip("\ufeff")

    def lines(self, longest: int | None = None) -> Iterator[str]:
        """Each line with its ending; or, given `longest`, pieces of lines no longer than that."""
        encoding, number, replaced = self.encoding, 1, 0
        with self.open() as stream:
            text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
            while line := text.readline(longest or LONGEST_ROW + 1):
                if len(line) > LONGEST_ROW:
                    raise DeadpanError(
                        f"{self.name}, line {number:,}, has over {LONGEST_ROW:,} characters, "
                        "the limit for a row. Put each text on a line of its own."
                    )
                if not line.isascii() and _UNDECODED.search(line):
                    if not self.named_encoding:
                        raise DeadpanError(
                            f"{self.name}, line {number:,}, has bytes that are not {encoding}. "
                            f"Set --encoding to {encoding} to have them replaced and counted, "
                            "or to the file's own encoding if that is another."
                        )
                    line, count = _UNDECODED.subn("\ufffd", line)
                    replaced += count
                yield line.lstrip("\ufeff") if number == 1 else line
                number += line.endswith(("\n", "\r"))
        self.replaced = replaced

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except (
            EOFError, gzip.BadGzipFile, zlib.error, zstd.ZstdError, zipfile.BadZipFile
        ) as error:  # fmt: skip
            raise DeadpanError(
                f"{self.name} is a truncated or damaged gzip, zstd or zip file. "
                "Copy or export it again."
            ) from error
        except UnicodeError as error:
            raise DeadpanError(
                f"{self.name} is truncated, damaged or not {self.encoding}. Export it again, or "
                "set --encoding to its own."
            ) from error


def _some_lines(stream: IO[bytes]) -> bytes:
    return stream.read(_BLOCK) + stream.readline(16 * _BLOCK)


class _Rewound(io.RawIOBase):
    """A pipe with the bytes already taken from it put back in front."""

    def __init__(self, head: bytes, rest: Any) -> None:  # noqa: ANN401 - any buffered reader
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:  # noqa: ANN401 - any writable buffer
        return self._head.readinto(buffer) or int(self._rest.readinto1(buffer))


class _Cursor(io.RawIOBase):
    """One reader's place in a file that has no name by which to open it again."""

    def __init__(self, file: Any, lock: Lock) -> None:  # noqa: ANN401 - any buffered file
        self._file, self._lock, self._place = file, lock, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with self._lock:
            self._file.seek(self._place)
            self._place = int(self._file.seek(offset, whence))
        return self._place

    def readinto(self, buffer: Any) -> int:  # noqa: ANN401 - any writable buffer
        with self._lock:
            self._file.seek(self._place)
            size = int(self._file.readinto(buffer))
        self._place += size
        return size
