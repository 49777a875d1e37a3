"""`deadpan evaluate`. Evaluation is imported on use, so that other commands start without it."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deadpan.cli import options
from deadpan.cli.scorecard import scorecard
from deadpan.cli.terminal import progress, say
from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError

if TYPE_CHECKING:
    from deadpan.evaluation.scoring import Run

_SPLITS = ("train", "dev", "test")
_FEW_FLAGGED = 30
_GOES_WITH = {
    "--split": ("--dataset",),
    "--against": ("--predictions",),
    "--model": ("-i", "--dataset"),
    "--text-column": ("-i",),
    "--label-column": ("-i",),
    "--format": ("-i",),
    "--encoding": ("-i", "--predictions"),
    "--sheet": ("-i", "--predictions"),
}


def _option(metavar: str, help: str, default: str | bool = False) -> Any:  # noqa: ANN401
    return typer.Option(metavar=metavar, help=help, show_default=default)


def evaluate(
    input: options.Input = None,
    dataset: Annotated[
        str | None, _option("NAME", "A benchmark: semeval18, isarcasmeval, ghosh or iac-v2.")
    ] = None,
    split: Annotated[str | None, _option("NAME", "train, dev or test.", "test")] = None,
    predictions: Annotated[
        str | None, _option("FILE", "Score any method's table of id, label and probability.")
    ] = None,
    against: Annotated[
        str | None, _option("FILE", "Compare with these predictions, by a paired bootstrap.")
    ] = None,
    model: Annotated[
        str | None, _option("NAME|DIR", "default, fast, or a model folder.", "default")
    ] = None,
    threshold: Annotated[
        float | None, _option("P", "Flag from this probability.", "the model's")
    ] = None,
    target_precision: Annotated[
        float | None, _option("P", "Find and use the threshold that reaches this precision.")
    ] = None,
    plot: Annotated[
        Path | None, _option("FILE", "Draw precision-recall and calibration: PNG, SVG or PDF.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Keep the per-row predictions."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace existing files.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON record.")] = False,
    workers: options.Workers = None,
    text_column: options.TextColumn = None,
    label_column: Annotated[
        str | None, _option("NAME", "The column that holds the labels.")
    ] = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
) -> None:
    """Measure a detector on labelled texts, or compare two methods' predictions."""
    from deadpan.evaluation.curves import reach_precision
    from deadpan.evaluation.plots import plot_curves
    from deadpan.evaluation.predictions import (
        decided,
        paired_bootstrap,
        read_predictions,
        write_predictions,
    )
    from deadpan.evaluation.scoring import Run

    sources = {"-i": input, "--dataset": dataset, "--predictions": predictions}
    columns = {"--text-column": text_column, "--label-column": label_column}
    reading = {"--format": format, "--encoding": encoding, "--sheet": sheet}
    _check_source(
        sources, {"--split": split, "--against": against, "--model": model} | columns | reading
    )
    _check_decisions(threshold, target_precision, against)
    _check_outputs(output, plot, [input, predictions, against], force)

    trained_on = None
    if predictions is not None:
        data, run = predictions, Run(read_predictions(predictions, encoding=encoding, sheet=sheet))
    else:
        detector = Detector.load(model := model or "default")
        if input is not None:
            data = "standard input" if input == "-" else input
            run = _run_file(
                detector, input, text_column, label_column, workers, output is not None,
                format=format, encoding=encoding, sheet=sheet,
            )  # fmt: skip
        else:
            data = f"{dataset} {(split := split or 'test')}"
            run = _run_benchmark(detector, str(dataset), split, workers)
            trained_on = dataset in detector.manifest.get("trained_on", {})

    target = None if target_precision is None else reach_precision(run.rows, target_precision)
    threshold = target.threshold if target else threshold
    if threshold is not None:
        run = run._replace(rows=decided(run.rows, threshold), threshold=threshold)
    methods = [(f"{model} on {data}" if model else data, run.rows)]
    comparison = None
    if against is not None:
        rival = read_predictions(against, encoding=encoding, sheet=sheet)
        methods.append((against, rival))
        comparison = {k: v._asdict() for k, v in paired_bootstrap(run.rows, rival).items()}

    record = {
        "model": model,
        "data": data,
        "trained_on": trained_on,
        **run.evaluation().to_dict(),
        "target": target and target._asdict(),
        "against": against,
        "comparison": comparison,
    }
    record["notes"] = _notes(record, split, sum(row.prediction for row in run.rows))
    print(json.dumps(record) if as_json else scorecard(record), flush=True)
    if output:
        write_predictions(output, run.rows)
    if plot:
        plot_curves(plot, methods)
    say(*(f"Wrote {path}." for path in (output, plot) if path))
    if target and target.threshold is None:
        raise typer.Exit(1)


def _run_file(
    detector: Detector,
    path: str,
    text_column: str | None,
    label_column: str | None,
    workers: int | None,
    keeps_ids: bool,
    **reading: Any,  # noqa: ANN401
) -> "Run":
    from deadpan.evaluation.labels import labelled_rows
    from deadpan.evaluation.scoring import predict
    from deadpan.tables.reading import open_table

    with open_table(path, text_column=text_column, **reading) as table:
        say(*table.notes)
        # A first pass, so that a bad last label does not cost a whole run.
        ids = [name for name, _, _ in labelled_rows(table, text_column, label_column)]
        if keeps_ids and len(set(ids) - {""}) < len(ids):
            raise DeadpanError(
                f"The column 'id' of {table.name} has gaps or repeats, and -o needs one id for "
                "each row. Correct it, or rename it to have the rows numbered."
            )
        with progress(len(ids), 0, wanted=True) as advance:
            rows = labelled_rows(table, text_column, label_column)
            return predict(detector, rows, workers=workers, advance=advance)


def _run_benchmark(detector: Detector, name: str, split: str, workers: int | None) -> "Run":
    from deadpan.evaluation.datasets import load_dataset
    from deadpan.evaluation.predictions import row_id
    from deadpan.evaluation.scoring import predict

    if split not in _SPLITS:
        raise DeadpanError(f"There is no split '{split}'. Choose from: {', '.join(_SPLITS)}.")
    examples = getattr(load_dataset(name), split)
    rows = ((row_id(name, split, i), text, label) for i, (text, label) in enumerate(examples))
    with progress(len(examples), 0, wanted=True) as advance:
        return predict(detector, rows, workers=workers, advance=advance)


def _check_source(sources: Mapping[str, str | None], others: Mapping[str, str | None]) -> None:
    given = [option for option, value in sources.items() if value is not None]
    if len(given) != 1:
        got = f"Got {' and '.join(given)}. " * bool(given)
        raise DeadpanError(f"{got}Give one of -i FILE, --dataset NAME and --predictions FILE.")
    for option, value in others.items():
        if value is not None and given[0] not in _GOES_WITH[option]:
            raise DeadpanError(
                f"{option} goes with {' or '.join(_GOES_WITH[option])}, not {given[0]}. "
                "Leave it out."
            )


def _check_decisions(threshold: float | None, target: float | None, against: str | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise DeadpanError(f"The threshold is {threshold}. Give a probability from 0 to 1.")
    if target is not None and not 0 < target <= 1:
        raise DeadpanError(
            f"The target precision is {target}. Give a share above 0 and up to 1, such as 0.9."
        )
    if threshold is not None and target is not None:
        raise DeadpanError("--target-precision finds a threshold. Leave out --threshold.")
    if against is not None and (threshold, target) != (None, None):
        raise DeadpanError(
            "--against compares each file's own decisions. Leave out --threshold and "
            "--target-precision, or put the decisions in a column called prediction."
        )


def _check_outputs(
    output: Path | None, plot: Path | None, inputs: Iterable[str | None], force: bool
) -> None:
    from deadpan.evaluation.plots import check_plot
    from deadpan.evaluation.saving import check_destination, check_table_name

    if output:
        if output.resolve() in [Path(name).resolve() for name in inputs if name]:
            raise DeadpanError(f"{output} is also an input. Give -o another name.")
        check_table_name(output)
        check_destination(output, force=force)
    if plot:
        check_plot(plot)
        check_destination(plot, force=force)


def _notes(record: Mapping[str, Any], split: str | None, flagged: int) -> list[str]:
    """What a reader must know before trusting the figures."""
    notes = []
    if record["trained_on"]:
        notes.append(
            "The model was trained on these rows, so the figures say little about new text."
            if split == "train"
            else "The model was trained on this data set. Expect less on text from elsewhere."
        )
    if record["skipped"]:
        notes.append(f"Rows left out for an empty or unusable text: {record['skipped']:,}.")
    if record["marked"]:
        notes.append(f"Texts scored without their marker, such as #sarcasm: {record['marked']:,}.")
    if record["sarcastic"] in (0, record["rows"]):
        notes.append("Every row has the same label, so only accuracy and calibration mean much.")
    if target := record["target"]:
        wanted, threshold = target["precision"], target["threshold"]
        if threshold is None:
            best = target["best_precision"]
            return [*notes, f"No threshold reaches precision {wanted}. The best is {best}."]
        notes.append(
            f"For precision {wanted}, use --threshold {threshold}. It flags {flagged:,} of these "
            f"rows{', too few to rely on' * (flagged < _FEW_FLAGGED)}, and was chosen on them: "
            "confirm it on others."
        )
    return notes
