"""From what the user named (files, folders, zip archives, a pipe) to the files to read."""

import os
import re
import sys
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath
from typing import IO
from urllib.parse import unquote

from deadpan.errors import DeadpanError
from deadpan.tables.formats import ZIP, is_document_package, suffix_of, zip_members
from deadpan.tables.source import Source

_TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".mbox", ".eml"}
# What matters in an export of Twitter or WhatsApp, whatever else was sent along with it.
_EXPORTED = re.compile(r"tweets?(-part\d+)?\.js|_chat\.txt|.*WhatsApp.*\.txt")
# Such as _SUCCESS, .DS_Store, Excel's locks, Apple Mail's index, and the saved work of a job.
_NOT_DATA = re.compile(r"[._](?!chat\.txt$)|~\$|table_of_contents$|.*\.deadpan$")
_TABLE_LOG = re.compile(r"_delta_log|\.hoodie|.*\d.*\.metadata\.json")
_NAMES_LISTED = 5


@dataclass
class Part:
    """One file to read, with the columns that folders such as `year=2025` give its rows."""

    source: Source
    partitions: dict[str, str | None] = field(default_factory=dict)


@dataclass
class Parts:
    """Gathers the files to read, in order.

    Attributes:
        inputs: every file and folder that they are in, with `-` for a pipe.
        most_unpacked: the most bytes that the files may hold, unpacked.
    """

    stack: ExitStack
    encoding: str | None
    most_unpacked: int | None
    found: list[Part] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _unpacked: int = 0
    _seen: set[str] = field(default_factory=set)

    def add(self, path: str, name: str) -> None:
        """Add a file, a pipe, or the tables in a folder or a zip archive."""
        if path == "":
            raise DeadpanError("The name of the input is empty. Give a file, or - for a pipe.")
        try:
            if path != "-" and Path(path).is_dir():
                self._add_folder(Path(path), name)
                return
            source = self._open(path, name)
        except OSError as error:
            raise DeadpanError(
                f"Cannot read {error.filename or name}: {error.strerror}. Check the path."
            ) from error
        if _is_archive(source, self.most_unpacked):
            self._add_archive(source)
        else:
            self._add_file(source, PurePath())

    def _open(self, path: str, name: str) -> Source:
        if (real := os.path.realpath(path)) in self._seen:
            raise DeadpanError(
                f"{name} is given twice, so its rows would count twice. Give it once."
            )
        self._seen.add(real)
        if path == "-":
            source = Source(name, sys.stdin.buffer, self.stack, self.encoding)
        elif Path(path).is_file():
            source = Source(name, partial(_open_file, path), self.stack, self.encoding)
        else:
            pipe = self.stack.enter_context(_open_file(path))
            source = Source(name, pipe, self.stack, self.encoding)
        self.inputs.append("-" if source.piped else path)
        return source

    def _add_folder(self, folder: Path, name: str) -> None:
        self.inputs.append(str(folder))
        for inner in self._chosen(name, list(_files_in(folder))):
            self._add_file(self._open(str(folder / inner), str(folder / inner)), inner)

    def _add_archive(self, source: Source) -> None:
        archive = self.stack.enter_context(zipfile.ZipFile(self.stack.enter_context(source.open())))
        members = {PurePath(m.filename): m for m in archive.infolist() if not m.is_dir()}
        for inner in self._chosen(source.name, list(members)):
            name, opener = f"{source.name}/{inner}", partial(archive.open, members[inner])
            try:
                member = Source(name, opener, self.stack, self.encoding)
            except (RuntimeError, OSError) as error:
                raise DeadpanError(
                    f"{source.name} is damaged, or has a password or an unusual compression. "
                    "Unpack it first."
                ) from error
            self._add_file(member, inner)

    def _add_file(self, source: Source, inner: PurePath) -> None:
        if self.most_unpacked is not None:
            self._unpacked += _unpacked_size(source, self.most_unpacked)
            _refuse_past(self.most_unpacked, self._unpacked, source)
        pairs = (unquote(folder).partition("=") for folder in inner.parent.parts)
        partitions = {
            key: None if value == "__HIVE_DEFAULT_PARTITION__" else value
            for key, equals, value in pairs
            if equals
        }
        self.found.append(Part(source, partitions))

    def _chosen(self, name: str, paths: Sequence[PurePath]) -> list[PurePath]:
        """An export's tweets or chats; or else the tables; or else the plain text files."""
        if any(_TABLE_LOG.fullmatch(part) for path in paths for part in path.parts):
            raise DeadpanError(
                f"{name} is a Delta, Hudi or Iceberg table, whose files also hold rows that were "
                "since changed or deleted. Export it as plain Parquet."
            )
        paths = sorted(
            (path for path in paths if not any(map(_NOT_DATA.match, path.parts))), key=_numbered
        )
        chosen = (
            [path for path in paths if _EXPORTED.fullmatch(path.name)]
            or [path for path in paths if suffix_of(path.name) in _TABLES]
            or [path for path in paths if suffix_of(path.name) in (".txt", "")]
        )
        if not chosen:
            raise DeadpanError(
                f"{name} holds no table, mail or text file{_listed(paths)}. Give one that does."
            )
        if others := sorted(set(paths) - set(chosen)):
            self.notes.append(f"Left out {len(others):,} of the files in {name}{_listed(others)}.")
        return chosen


class TooLargeError(DeadpanError):
    """The input unpacks to more than the caller allows."""


def _is_archive(source: Source, most_unpacked: int | None) -> bool:
    if source.packed and most_unpacked is not None:  # looking into a packed zip unpacks it
        _unpacked_size(source, most_unpacked)
    return source.head().startswith(ZIP) and not is_document_package(source)


def _unpacked_size(source: Source, most: int) -> int:
    source.spool()
    size = 0
    with source.open() as stream:
        while block := stream.read(1 << 20):
            _refuse_past(most, size := size + len(block), source)
    if source.head().startswith(ZIP):
        return sum(zip_members(source).values())
    return size


def _refuse_past(most: int, size: int, source: Source) -> None:
    if size > most:
        raise TooLargeError(f"{source.name} unpacks to over {most:,} bytes.")


def _open_file(path: str) -> IO[bytes]:
    return Path(path).open("rb")


def _files_in(folder: Path) -> Iterator[PurePath]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        names += filter(_TABLE_LOG.fullmatch, folders)
        folders[:] = [name for name in folders if not _NOT_DATA.match(name)]
        yield from (PurePath(parent, name).relative_to(folder) for name in names)


def _numbered(path: PurePath) -> list[str]:
    """Puts part-2 before part-10, and tweets.js before tweets-part1.js."""
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix().casefold())
    return [*padded.split("."), path.as_posix()]


def _listed(paths: Sequence[PurePath]) -> str:
    names = ", ".join(map(str, paths[:_NAMES_LISTED])) + ", …" * (len(paths) > _NAMES_LISTED)
    return f" ({names})" * bool(paths)
