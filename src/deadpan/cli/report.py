"""`deadpan report`, and the file that `deadpan detect --report` writes in the same way."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from deadpan.cli import options
from deadpan.cli.terminal import progress, say
from deadpan.errors import DeadpanError
from deadpan.tables.destination import check_destination, replacing
from deadpan.tables.table import Row, Table

By = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN",
        help="In the report, split by this column's groups or dates. May be given twice.",
    ),
]
Period = Annotated[
    Literal["day", "week", "month", "year"] | None,
    typer.Option(help="In the report, the step of the timeline.", show_default="to fit"),
]
DateOrder = Annotated[
    Literal["day-first", "month-first"] | None,
    typer.Option(help="In the report, how to read 03/04/2025.", show_default="from the column"),
]


class ReportFile:
    """A `Report` with a place to go. Making one refuses what would fail after the work."""

    def __init__(
        self,
        path: Path,
        inputs: Sequence[str | Path],
        *,
        force: bool,
        **settings: Any,  # noqa: ANN401 - those of Report
    ) -> None:
        from deadpan.analysis.report.writer import Report

        if path.suffix.lower() not in (".html", ".htm"):
            raise DeadpanError(f"The report is a web page. End the name {path} in .html.")
        check_destination(path, force=force, inputs=inputs)
        self._path, self._inputs, self._report = path, inputs, Report(**settings)

    def watch(self, table: Table, column: int) -> Callable[[Row, Mapping[str, Any]], None]:
        """A function to call with each row and its flat verdict."""
        return self._report.watch(table, column)

    def write(self) -> None:
        """Write the page, whole or not at all, and say so."""
        page = self._report.html()
        with replacing(self._path, inputs=self._inputs) as draft:
            draft.write_text(page, encoding="utf-8")
        if order := self._report.guessed_date_order:
            other = "month-first" if order == "day-first" else "day-first"
            say(
                f"The dates could be read either way round, and were read {order}. "
                f"If that is wrong, pass --date-order {other}."
            )
        say(f"Wrote {self._path}.")


def report(
    input: Annotated[
        list[str],
        typer.Option(
            "--input", "-i", metavar="FILE", help="A file that `detect` wrote. May be repeated."
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The HTML page to write.")
    ],
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the true rate, from a review's labels.")
    ] = None,
    by: By = None,
    period: Period = None,
    date_order: DateOrder = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing report.")] = False,
    text_column: options.TextColumn = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
) -> None:
    """Sum up a scored file in one HTML page: how much sarcasm, about what, and is it growing."""
    from deadpan.analysis.labels import read_labels
    from deadpan.analysis.scored import scored_rows
    from deadpan.tables.reading import open_table

    answers = read_labels(labels) if labels else []
    if labels and not answers:
        raise DeadpanError(f"{labels} holds no labels. Go on with the review first.")
    page = ReportFile(
        output,
        [*input, *([labels] if labels else [])],
        force=force,
        by=by or (),
        labels=answers,
        period=period,
        date_order=date_order,
    )
    with open_table(
        input,
        text_column=text_column,
        format=format,
        encoding=encoding,
        sheet=sheet,
        header_row=header_row,
    ) as table:
        say(*table.notes)
        count = page.watch(table, table.text_column(text_column))
        with progress(table.count, 0, wanted=True) as advance:
            for row, flat in scored_rows(table):
                count(row, flat)
                advance()
    page.write()
