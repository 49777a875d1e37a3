"""What `detect`, `infer` and `reply` share: from the options to printed results or a file."""

import json
import os
import re
import shlex
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

from rich.text import Text

from deadpan.cli.signals import tidy_when_terminated
from deadpan.cli.terminal import Pace, progress, say
from deadpan.errors import DeadpanError
from deadpan.tables.job import FileJob, Scored, Verb, score
from deadpan.tables.table import Row, Table


class Result(Protocol):
    """What a verb gives for one text."""

    def to_dict(self) -> dict[str, Any]:
        """The record that `--json` prints."""


R = TypeVar("R", bound=Result)

_FILE_NAME = re.compile(
    r"(?!\w+://)\S+\.(csv|tsv|txt|jsonl?|ndjson|parquet|xlsx|mbox|eml)(\.gz|\.zst|\.zip)?",
    re.IGNORECASE,
)

Watcher = Callable[[Row, Mapping[str, Any]], None]
"""Called with each row and its flat results, in order, including rows that an earlier run did."""


@dataclass(frozen=True, kw_only=True)
class Call:
    """Where a command's texts come from and where its results go: see `options`."""

    texts: Sequence[str] | None
    input: Sequence[str] | None
    output: Path | None
    as_json: bool
    text_column: str | None
    format: str | None
    encoding: str | None
    sheet: str | None
    header_row: int | None
    force: bool
    verbatim: bool
    context_column: str | None = None


def run(
    verb: Verb[R],
    call: Call,
    render: Callable[[R], Sequence[Text]] | None,
    *,
    share: tuple[str, str] | None = None,
    watch: Callable[[Table, int], Watcher] | None = None,
    if_slow: str | None = None,
) -> None:
    """Run the verb over the call's texts.

    Args:
        render: gives the lines that show one result to a person; None shows nothing.
        share: a result column, and the summary's words for the rows in which it is set.
        watch: gets the table and the index of its text column before any work starts.
        if_slow: advice for a job that turns out to need over half an hour.
    """
    verb.many([])  # a wrong option fails here, before --force can drop any saved work
    with tidy_when_terminated(), ExitStack() as stack:
        table = stack.enter_context(_table(call))
        say(*table.notes)
        column = table.text_column(call.text_column)
        context = _context_column(verb, table, call.context_column)
        watcher = watch(table, column) if watch else None
        show = _printer(call.as_json, None if call.output else render)
        job = None
        if call.output:
            job = stack.enter_context(_job(verb, table, column, context, call, show))
        pace = Pace((table.count or 0) - (job.resumed if job else 0), if_slow)
        bar = call.input is not None and not (show and sys.stdout.isatty())
        advance = stack.enter_context(progress(table.count, job.resumed if job else 0, wanted=bar))
        tally = _Tally(share)

        def each(scored: Scored[R]) -> None:
            tally.add(scored.flat)
            if watcher:
                watcher(scored.row, scored.flat)
            if scored.result is not None:
                advance()
                pace.step()
                if show:
                    show(scored.result)

        if job:
            job.run(each)
        else:
            for scored in score(verb, table.rows(), column, context):
                each(scored)
    sys.stdout.flush()
    if job:
        say(f"{tally.summary()} Wrote {call.output}.", *tally.first_error, *_escapes(job.escaped))
    elif call.input is not None:
        say(tally.summary(), *tally.first_error)


class _Tally:
    """Counts rows for the summary. `first_error` holds a sentence once a row has had an error."""

    def __init__(self, share: tuple[str, str] | None) -> None:
        self.first_error: list[str] = []
        self._share = share
        self._counted = ["error", "warnings", *(share[:1] if share else ())]
        self._counts: Counter[str] = Counter()

    def add(self, flat: Mapping[str, Any]) -> None:
        self._counts.update(["rows", *(field for field in self._counted if flat[field])])
        if flat["error"] and not self.first_error:
            row = self._counts["rows"]
            self.first_error.append(f"First error, in data row {row:,}: {flat['error']}")

    def summary(self) -> str:
        counts = self._counts
        parts = [f"{counts['error']:,} with errors"]
        if counts["warnings"]:
            parts.append(f"{counts['warnings']:,} with warnings")
        if self._share and (handled := counts["rows"] - counts["error"]):
            field, words = self._share
            parts.insert(0, f"{counts[field]:,} {words} ({counts[field] / handled:.1%})")
        return f"{_some(counts['rows'], 'row')}: {', '.join(parts)}."


def _context_column(verb: Verb[R], table: Table, name: str | None) -> int | None:
    if name is None:
        return None
    verb.many([], context=[])  # a model that reads no context fails here
    return table.find_column(name, option="--context-column")


def _escapes(count: int) -> Iterator[str]:
    if count:
        yield (
            f"Escaped {_some(count, 'cell')} that a spreadsheet would run as a formula, "
            "with a leading apostrophe. --verbatim turns that off."
        )


@contextmanager
def _table(call: Call) -> Iterator[Table]:
    if call.texts and call.input is not None:
        raise DeadpanError(
            "Got both texts and -i. Give one or the other, with -i before each file."
        )
    if call.input is not None:
        from deadpan.tables.reading import open_table

        with open_table(
            call.input,
            text_column=call.text_column,
            format=call.format,
            encoding=call.encoding,
            sheet=call.sheet,
            header_row=call.header_row,
            stream=call.output is None,
        ) as table:
            yield table
        return
    yield Table.of_texts(_texts(call))


def _texts(call: Call) -> Sequence[str]:
    """The call's texts, unless it shows that a file was meant."""
    if not call.texts or list(call.texts) == ["-"]:
        raise DeadpanError("Give a text in quotes, -i FILE, or -i - for standard input.")
    for text in call.texts:
        if os.path.isfile(text):  # noqa: PTH113 - Path.is_file raises for a long text
            raise DeadpanError(f"{text} is a file. To read it, use: -i {shlex.quote(text)}")
    if len(call.texts) == 1 and _FILE_NAME.fullmatch(name := call.texts[0]):
        raise DeadpanError(f"There is no file {name}. Check the path, and give it with -i.")
    for option in "text_column", "context_column", "format", "encoding", "sheet", "header_row":
        if getattr(call, option) is not None:
            flag = f"--{option.replace('_', '-')}"
            raise DeadpanError(f"{flag} describes an input file. Add -i FILE, or leave it out.")
    return call.texts


def _printer(
    as_json: bool, render: Callable[[Any], Sequence[Text]] | None
) -> Callable[[Any], None] | None:
    if as_json:
        return lambda result: print(json.dumps(result.to_dict()))
    if render is None:
        return None
    from rich.console import Console

    console = Console(soft_wrap=True)
    return lambda result: console.print(Text("\n").join(render(result)))


@contextmanager
def _job(
    verb: Verb[R],
    table: Table,
    column: int,
    context: int | None,
    call: Call,
    show: Callable[[Any], None] | None,
) -> Iterator[FileJob[R]]:
    assert call.output
    with FileJob(
        verb, table, column, call.output, context=context, force=call.force, verbatim=call.verbatim
    ) as job:
        say(*job.notes)
        try:
            if show:  # saved work holds flat results only, so whole records are made again
                for earlier in score(verb, islice(table.rows(), job.resumed), column, context):
                    show(earlier.result)
            yield job
        except (KeyboardInterrupt, OSError) as error:
            if job.resumable:
                error.add_note("The finished rows are saved: the same command goes on from there.")
            raise


def _some(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
