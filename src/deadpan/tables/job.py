"""Running a verb over a table: row by row, or into a file that survives any interruption."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, tee
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from deadpan import __version__
from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text
from deadpan.tables.destination import check_destination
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
        from deadpan.tables.journal import Journal

        self.resumed = self.escaped = 0
        self.notes: list[str] = []
        self._verb, self._table, self._column = verb, table, column
        self._context = context
        self._path, self._force = output, force
        self._output = Output(output.name, table, verb.columns, force=force, verbatim=verbatim)
        # An existing output may be this job's own, which only the journal can tell.
        check_destination(output, force=True, inputs=table.inputs)
        self._journal = Journal(output.resolve())
        self._job = {
            "command": verb.name,
            "input": table.digest(),
            "text column": column,
            "context column": context,
            "sheet, header row, format or encoding": self._texts_digest(),
            "version of Deadpan": __version__,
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
        if not self.resumable:
            self._journal.discard()
        self._journal.__exit__()

    def run(self, each: Callable[[Scored[R]], None] = lambda scored: None) -> None:
        """Write the output. `each` sees every row in order, those of an earlier run included."""
        rows = self._table.rows()
        fields = list(self._verb.columns)
        for saved, row in zip(self._journal.results(), islice(rows, self.resumed), strict=False):
            each(Scored(row, dict(zip(fields, saved, strict=True)), None))
        try:
            with self._journal.appending() as append:
                for scored in score(self._verb, rows, self._column, self._context):
                    append([scored.flat[field] for field in fields])
                    each(scored)
            self._refuse_changed_input()
            draft = self._journal.draft()
            self.escaped = self._output.write(draft, self._journal.results())
            self._refuse_changed_input()
            self._refuse_foreign_output()
            self._journal.publish(draft, self._table.inputs)
        except OSError as error:
            error.filename = str(self._path)
            raise

    def _take_up_saved_work(self) -> None:
        if changes := self._journal.changes(self._job):
            saved = f"The unfinished job for {self._path} had another {changes[0]}."
            if not self._force:
                raise DeadpanError(
                    f"{saved} Run it as before to finish it, or pass --force to start again."
                )
            self.notes.append(f"{saved} Starting again.")
            self._journal.discard()
        self.resumed = self._journal.resume(self._job)
        if self.resumed:
            self.notes.append(f"Resuming after row {self.resumed:,} of {self._table.count:,}.")

    def _refuse_foreign_output(self) -> None:
        if not self._force and self._journal.output_is_foreign():
            raise DeadpanError(f"{self._path} exists. Pass --force to replace it.")

    def _refuse_changed_input(self) -> None:
        if self._table.digest() != self._job["input"]:
            self._journal.discard()
            raise DeadpanError(
                f"{self._table.name} changed while it was being read. Run the command again."
            )

    def _texts_digest(self) -> str:
        """Tells apart two readings of the same bytes. The pass also finds damage early."""
        digest = hashlib.sha256(json.dumps(self._table.columns).encode())
        for row in self._table.rows():
            digest.update(f"{row[self._column]}\0".encode("utf-8", "surrogatepass"))
        return digest.hexdigest()
