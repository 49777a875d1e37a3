"""`deadpan review`."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deadpan.cli import options
from deadpan.cli.terminal import harmless, say
from deadpan.errors import DeadpanError

if TYPE_CHECKING:
    from deadpan.analysis.labels import Label
    from deadpan.analysis.review import Review
    from deadpan.evaluation.metrics import Figure

_ANSWERS = {"y": True, "n": False, "s": None}
_KEYS = "Is it sarcastic?  y yes   n no   s skip   u undo   q quit"


def review(
    input: Annotated[
        str, typer.Option("--input", "-i", metavar="FILE", help="A file that `detect` wrote.")
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The CSV file of labels, to start or go on with."
        ),
    ],
    rows: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many rows to label, earlier ones included.")
    ] = 100,
    threshold: Annotated[
        list[float] | None,
        typer.Option(
            metavar="P", min=0, max=1, help="Give precision and recall here too. May be repeated."
        ),
    ] = None,
    text_column: options.TextColumn = None,
    context_column: options.ContextColumn = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
) -> None:
    """Label a sample of a scored file, and learn how much sarcasm it really holds."""
    from deadpan.analysis.labels import read_labels, require_texts
    from deadpan.analysis.review import Review
    from deadpan.analysis.scored import context_column_of, scored_rows
    from deadpan.tables.cells import cell_text
    from deadpan.tables.reading import open_table

    if input == "-":
        raise DeadpanError("Your answers come from standard input. Give -i a file.")
    reading = open_table(
        input,
        text_column=text_column,
        format=format,
        encoding=encoding,
        sheet=sheet,
        header_row=header_row,
    )
    with reading as table, _held(output, input):
        say(*table.notes)
        column = table.text_column(text_column)
        context = context_column_of(table, context_column, say)
        probabilities, flagged = [], []
        for _, flat in scored_rows(table):
            probabilities.append(flat["probability"])
            flagged.append(bool(flat["sarcastic"]))
        sample = Review(probabilities, read_labels(output) if output.exists() else ())
        if not sample.scored:
            raise DeadpanError(f"{table.name} has no scored row. Check its errors.")
        wanted = {label.row for label in sample.labels}
        wanted.update(sample.upcoming(rows - len(wanted)))
        texts = {
            number: (cell_text(row[column]), "" if context is None else cell_text(row[context]))
            for number, row in enumerate(table.rows(), 1)
            if number in wanted
        }
        require_texts(sample.labels, texts)
        _ask(sample, texts, output, input)
    _print_figures(sample.labels, flagged, threshold or ())
    if sample.labels:
        say(f"The labels are in {output}. Give them to deadpan report --labels, or train -i.")


@contextmanager
def _held(path: Path, input: str) -> Iterator[None]:
    """Two reviews at once would overwrite each other's answers."""
    from filelock import FileLock, Timeout

    from deadpan.analysis.labels import COLUMNS, is_review
    from deadpan.analysis.scored import CONTEXT
    from deadpan.tables.destination import check_destination
    from deadpan.tables.reading import open_table

    if path.suffix.lower() != ".csv":
        raise DeadpanError(f"The labels are a CSV file. End the name {path} in .csv.")
    check_destination(path, force=True, inputs=[input])
    if path.exists():
        with open_table(path) as table:
            if not is_review(table) or len(set(table.columns) - {CONTEXT}) > len(COLUMNS):
                raise DeadpanError(f"{path} holds more than a review's labels. Choose another -o.")
    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise DeadpanError(f"Another review is writing {path}. End it first.") from error
    try:
        yield
    finally:
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)


def _ask(sample: "Review", texts: Mapping[int, tuple[str, str]], output: Path, input: str) -> None:
    """Ask until every text has an answer. Each is on the disk before the next is shown."""
    from deadpan.analysis.labels import write_labels

    while (done := len(sample.labels)) < len(texts):
        [row] = sample.upcoming(1)
        typer.secho(f"\n{done + 1} of {len(texts)}", dim=True)
        text, context = texts[row]
        if context:
            typer.echo(f"In answer to: {harmless(context)}")
        typer.secho(harmless(text), bold=True)
        key = _key()
        if key == "q":
            say("Stopped. The same command goes on from here.")
            return
        if key == "u":
            sample.undo()
        else:
            sample.answer(row, text, _ANSWERS[key], context)
        write_labels(output, sample.labels, [input])


def _key() -> str:
    """One key from a terminal, or the first letter of a line from a pipe."""
    typer.secho(_KEYS, dim=True)
    while True:
        try:
            typed = typer.getchar() if sys.stdin.isatty() else next(sys.stdin).strip()
        except (StopIteration, EOFError, KeyboardInterrupt):
            return "q"
        if (key := typed[:1].lower()) in (*_ANSWERS, "u", "q"):
            return key


def _print_figures(
    labels: "Sequence[Label]", flagged: Sequence[bool], thresholds: Sequence[float]
) -> None:
    from deadpan.analysis.estimates import precision_and_recall, true_rate

    answers = [label.sarcastic for label in labels]
    counts = (answers.count(answer) for answer in _ANSWERS.values())
    print("\n{:,} sarcastic, {:,} sincere, {:,} skipped.".format(*counts))
    if (rate := true_rate(labels)).value is None:
        print("That is too few answers to estimate the true rate.")
        return
    print(f"True rate: {_interval(rate)} of {labels[0].file_rows:,} scored rows.")
    levels = {"As flagged": [flagged[label.row - 1] for label in labels]}
    levels |= {f"From {p:g}": [label.probability >= p for label in labels] for p in thresholds}
    for name, flags in levels.items():
        precision, recall = precision_and_recall(labels, flags)
        print(f"{name}: precision {_interval(precision)}, recall {_interval(recall)}.")
    print("The brackets hold 95% intervals. More --rows make them narrower.")


def _interval(figure: "Figure") -> str:
    return "unknown" if figure.value is None else "{:.1%} ({:.1%} to {:.1%})".format(*figure)
