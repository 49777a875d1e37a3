"""Running a verb over a table: row by row, or into a file that survives any interruption."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import tee
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from deadpan import __version__
from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text
from deadpan.tables.destination import check_destination
from deadpan.tables.journal import VERSION, Journal
from deadpan.tables.table import Row, Table
from deadpan.tables.writing import Output

R = TypeVar("R")


@dataclass(frozen=True)
class Verb(Generic[R]):
    """Something done to each text, such as `detect`, with its options already chosen.

    Attributes:
        many: gives one result per text, lazily and in order. If the table has a column of
            contexts, it gets them as `context`.
        columns: the flat result fields, without their prefix, and their types (`bool`, `int`,
            `float` or `str`). They include `warnings` and `error`.
        flatten: gives a result's value, or None, for each of the columns.
        settings: everything that could change a result, as JSON scalars under the names that
            users know. Saved work is taken up only if they are the same.
    """

    name: str
    many: Callable[..., Iterator[R]]
    columns: Mapping[str, type]
    flatten: Callable[[R], Mapping[str, Any]]
    settings: Mapping[str, object]


class Scored(NamedTuple, Generic[R]):
    """A row with its flat results. `result` is None if an earlier run did the row."""

    row: Row
    flat: Mapping[str, Any]
    result: R | None


def text_of(cell: object) -> object:
    """What a verb gets for a cell. A typed number is the text that it would be in a CSV file."""
    if cell is None or cell != cell or isinstance(cell, str | bytes | list | dict):
        return cell
    return cell_text(cell)


def score(
    verb: Verb[R], rows: Iterable[Row], column: int, context: int | None = None
) -> Iterator[Scored[R]]:
    """Each row with the verb's result for its cell in `column`, lazily and in order."""
    behind, ahead = tee(rows)
    options = {}
    if context is not None:
        ahead, beside = tee(ahead)
        options["context"] = (text_of(row[context]) for row in beside)
    results = verb.many((text_of(row[column]) for row in ahead), **options)
    for result, row in zip(results, behind, strict=True):
        yield Scored(row, verb.flatten(result), result)


class FileJob(Generic[R]):
    """Scores a table into a file. Enter it, then `run` it.

    Each result is saved with a key, the hash of the text and context that it came from. Whatever
    happens to the input meanwhile, no result is written beside another text.

    Attributes:
        resumed: the number of rows that an earlier run had done.
        escaped: the number of cells escaped in CSV or TSV, once the output is written.
        notes: sentences for the user about saved work.
    """

    def __init__(
        self,
        verb: Verb[R],
        table: Table,
        column: int,
        output: Path,
        *,
        context: int | None = None,
        force: bool = False,
        verbatim: bool = False,
    ) -> None:
        self.resumed = self.escaped = 0
        self.notes: list[str] = []
        self._verb, self._table, self._column = verb, table, column
        self._context = context
        self._path, self._force = output, force
        self._output = Output(output.name, table, verb.columns, force=force, verbatim=verbatim)
        # An existing output may be this job's own, which only the journal can tell.
        check_destination(output, force=True, inputs=table.inputs)
        self._journal = Journal(output.resolve())
        self._keys_digest = self._digest_of_keys()
        self._job = {
            VERSION: __version__,
            "command": verb.name,
            "input": table.digest(),
            "text column": column,
            "context column": context,
            "sheet, header row, format or encoding": [table.columns, self._keys_digest],
            "--verbatim": verbatim,
            **verb.settings,
        }

    @property
    def resumable(self) -> bool:
        """Whether results are kept if the job stops early."""
        return self._table.from_files

    def __enter__(self) -> "FileJob[R]":
        self._journal.__enter__()
        try:
            self._refuse_foreign_output()
            self._take_up_saved_work()
        except BaseException:
            self._journal.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._journal.__exit__()

    def run(self, each: Callable[[Scored[R]], None] = lambda scored: None) -> None:
        """Write the output. `each` sees every row in order, those of an earlier run included."""
        with self._naming_the_file():
            try:
                self._score(each)
                draft = self._write()
            except Exception:  # whatever a reader made of a file that changed under it
                self._refuse_changed_input()
                raise
            self._refuse_foreign_output()
            self._journal.publish(draft, self._table.inputs)

    def _score(self, each: Callable[[Scored[R]], None]) -> None:
        rows, fields = self._table.rows(), list(self._verb.columns)
        keys = hashlib.sha256()
        for (key, saved), row in zip(self._journal.results(), rows, strict=False):
            if key != self._key(row):
                raise self._changed()
            keys.update(key.encode())
            each(Scored(row, dict(zip(fields, saved, strict=True)), None))
        for scored in score(self._verb, rows, self._column, self._context):
            key = self._key(scored.row)
            keys.update(key.encode())
            self._journal.append(key, [scored.flat[field] for field in fields])
            each(scored)
        if keys.hexdigest() != self._keys_digest:
            raise self._changed()

    def _write(self) -> Path:
        """The draft. Writing reads the input once more, so it must not be touched meanwhile."""
        before = self._times_modified()
        self._refuse_changed_input()
        draft = self._journal.draft()
        self.escaped = self._output.write(draft, (result for _, result in self._journal.results()))
        self._refuse_changed_input()
        if self._times_modified() != before:
            raise self._changed()
        return draft

    def _take_up_saved_work(self) -> None:
        saved = self._journal.saved_job()
        if saved is not None and (found := self._difference(saved)):
            difference, remedy = found
            problem = f"The unfinished job for {self._path} {difference}."
            if not self._force:
                raise DeadpanError(f"{problem} {remedy}, or pass --force to start again.")
            self.notes.append(f"{problem} Starting again.")
            self._journal.discard()
        if not self.resumable:
            self._journal.discard()
            self._journal.start()
            return
        self.resumed = self._journal.resume(self._job, map(self._key, self._table.rows()))
        if self.resumed:
            self.notes.append(f"Resuming after row {self.resumed:,} of {self._table.count:,}.")

    def _difference(self, saved: Mapping[str, object]) -> tuple[str, str] | None:
        """How the saved work is not for this job, if it is not, and what to do about it."""
        version = saved.get(VERSION)
        if version is None:
            return "is damaged", f"Delete {self._journal.folder}"
        if version != __version__ or "command" not in saved:
            return (
                f"was started by another version of Deadpan ({version})",
                "Finish it with that version",
            )
        for setting, value in self._job.items():
            if saved.get(setting) != value:
                return f"had another {setting}", "Run it as before to finish it"
        return None

    def _refuse_foreign_output(self) -> None:
        if not self._force and self._journal.output_is_foreign():
            raise DeadpanError(f"{self._path} exists. Pass --force to replace it.")

    def _refuse_changed_input(self) -> None:
        if self._table.digest() != self._job["input"]:
            self._journal.discard()
            raise self._changed()

    def _changed(self) -> DeadpanError:
        return DeadpanError(
            f"{self._table.name} changed while it was being read. Run the command again."
        )

    def _times_modified(self) -> list[int]:
        paths = (Path(name) for name in self._table.inputs if name != "-")
        return [path.stat().st_mtime_ns for path in paths if path.is_file()]

    def _key(self, row: Row) -> str:
        read = [text_of(row[index]) for index in (self._column, self._context) if index is not None]
        return hashlib.blake2b(ascii(read).encode(), digest_size=8).hexdigest()

    def _digest_of_keys(self) -> str:
        """Tells apart two readings of the same bytes. The pass also finds damage early."""
        digest = hashlib.sha256()
        for row in self._table.rows():
            digest.update(self._key(row).encode())
        return digest.hexdigest()

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        """Make a failure name the input or the output, and not the job's own files."""
        try:
            yield
        except OSError as error:
            if not (error.filename and Path(error.filename) in map(Path, self._table.inputs)):
                error.filename = str(self._path)
            elif isinstance(error, FileNotFoundError):
                error.strerror = "The input was moved or deleted during the job. Put it back"
            raise
