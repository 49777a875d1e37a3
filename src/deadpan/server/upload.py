"""A table that was dropped on the page: how it is read, and the files that are made from it."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import Field

from deadpan.analysis.excerpts import opening
from deadpan.analysis.labels import Label, write_labels
from deadpan.analysis.report.dates import DateOrder
from deadpan.analysis.report.writer import Report
from deadpan.detection.columns import VERDICT_COLUMNS
from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError
from deadpan.server.limits import Limits
from deadpan.server.schemas import Strict, Text
from deadpan.server.scoring import Scoring
from deadpan.tables.cells import cell_text
from deadpan.tables.reading import open_table, sheet_names
from deadpan.tables.table import Table
from deadpan.tables.wording import without_options
from deadpan.tables.writing import Output

_ROWS_SHOWN = 4
_LONGEST_CELL = 120
_COMMAND_LINE = "For larger files, use: deadpan detect -i FILE"
_CONTROLS = {
    "--sheet": "Sheet",
    "--header-row": "Header row",
    "--encoding": "Encoding",
    "--format": "Format",
    "--text-column": "Field",
    "--by": "Split by",
    "--date-order": "Dates",
}
_BESIDE_PREVIEW = _CONTROLS | {"--text-column": "Text column"}


class Reading(Strict):
    """The command line's options for reading a table. None leaves the choice to the library."""

    sheet: Text | None = None
    header_row: int | None = Field(default=None, ge=0, lt=2**31)
    encoding: Text | None = None
    format: Text | None = None
    text_column: Text | None = None


def for_the_page(message: str) -> str:
    """The library's message, naming the page's controls in place of options."""
    return without_options(message, _CONTROLS)


class Upload:
    """Write the bytes to `path`, then `read` it. One thread may use it at a time."""

    def __init__(self, name: str, limits: Limits) -> None:
        self._name, self._limits = name, limits
        self._temporary = TemporaryDirectory(prefix="deadpan-", ignore_cleanup_errors=True)
        self._folder = Path(self._temporary.name)
        self._opened = ExitStack()
        self._table: Table | None = None
        self._scoring: Scoring | None = None
        self._description: dict[str, object] = {}
        self.path = self._folder / "input"

    @property
    def scoring(self) -> Scoring:
        """The work on the chosen column."""
        if not self._scoring:
            raise DeadpanError(f"{self._name} is not being scored. Reload the page.")
        return self._scoring

    def state(self) -> dict[str, object]:
        """All that the page shows of the file, but for its results."""
        return self._description | {"scoring": self._scoring and self._scoring.state()}

    def read(self, reading: Reading) -> None:
        """Open the file afresh. One that is refused is kept, since other options may read it."""
        self._let_go()
        self._description = {"name": self._name, "reading": reading.model_dump(), "sheets": []}
        try:
            self._description["sheets"] = sheet_names(self.path)
            table = self._opened.enter_context(
                open_table(
                    self.path,
                    name=self._name,
                    most_unpacked=self._limits.file_unpacked,
                    **reading.model_dump(),
                )
            )
            self._description["table"] = self._described(table, reading.text_column)
            self._table = table
        except DeadpanError as error:
            self._let_go()
            self._description["problem"] = for_the_page(str(error))

    def begin(self, column: int, detector: Detector) -> None:
        """Start on a column. If it is the one under way, its results are kept."""
        if not self._table or column >= len(self._table.columns):
            raise DeadpanError(f"{self._name} has no column {column + 1}. Choose another.")
        if self._scoring and self._scoring.column == column:
            return
        self.forget_scores()
        self._scoring = Scoring(self._table, column, detector, self._folder)

    def forget_scores(self) -> None:
        """Go back to the choice of a column."""
        if self._scoring:
            self._scoring.close()
        self._scoring = None

    def write_results(self, format: str, threshold: float) -> tuple[Path, int]:
        """The file that `deadpan detect --threshold P -o FILE` writes, and its escaped cells."""
        scoring, path = self.scoring, self._download()
        scoring.require_finished()
        output = Output(
            f"output.{format}", scoring.table, VERDICT_COLUMNS, force=True, verbatim=False
        )
        flats = scoring.scores.flats(threshold)
        return path, output.write(path, ([flat[key] for key in VERDICT_COLUMNS] for flat in flats))

    def write_labels(self, labels: Sequence[Label]) -> Path:
        """The file that `deadpan review` writes."""
        path = self._download()
        write_labels(path, self.scoring.with_texts(labels))
        return path

    def report(
        self, labels: Sequence[Label], threshold: float, by: list[str], date_order: DateOrder | None
    ) -> tuple[str, str | None]:
        """The page that `deadpan report` writes, and the order of dates if that was a guess."""
        scoring = self.scoring
        report = Report(
            by=by,
            labels=scoring.with_texts(labels),
            date_order=date_order,
            detector=scoring.detector,
            threshold=threshold,
        )
        count = report.watch(scoring.table, scoring.column)
        for row, flat in zip(scoring.table.rows(), scoring.scores.flats(threshold), strict=True):
            count(row, flat)
        return report.html(), report.guessed_date_order

    def close(self) -> None:
        """Delete the file and all that was made from it."""
        try:
            self._let_go()
        finally:
            self._temporary.cleanup()

    def _described(self, table: Table, text_column: str | None) -> dict[str, object]:
        column = table.text_column(text_column) if text_column else None
        if column is None:
            with suppress(DeadpanError):
                column = table.text_column()
        self._check_size(table)
        rows = islice(table.rows(), _ROWS_SHOWN)
        return {
            "columns": table.columns,
            "column": column,
            "count": table.count,
            "rows": [[opening(cell_text(cell), _LONGEST_CELL) for cell in row] for row in rows],
            "notes": [without_options(note, _BESIDE_PREVIEW) for note in table.notes],
            "used": {key: getattr(table, key) for key in ("sheet", "header_row", "encoding")},
        }

    def _check_size(self, table: Table) -> None:
        name, limits = self._name, self._limits
        if not table.count:
            raise DeadpanError(f"{name} has no rows. Give a file with at least one text.")
        if table.count > limits.file_rows:
            raise DeadpanError(
                f"{name} has {table.count:,} rows, and the page takes {limits.file_rows:,}. "
                + _COMMAND_LINE
            )
        size = 0
        for row in table.rows():  # Parquet and xlsx store a repeated cell once, however long
            size += sum(len(cell_text(cell)) for cell in row)
            if size > limits.file_unpacked:
                raise DeadpanError(
                    f"{name} unpacks to over {limits.file_unpacked:,} bytes. {_COMMAND_LINE}"
                )

    def _download(self) -> Path:
        """Only the latest is kept."""
        path = self._folder / "download"
        path.unlink(missing_ok=True)
        return path

    def _let_go(self) -> None:
        self.forget_scores()
        self._table = None
        self._opened.close()
