"""`deadpan evaluate`. Evaluation is imported on use, so that other commands start without it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from deadpan.cli import options
from deadpan.cli.scorecard import scorecard
from deadpan.cli.terminal import meter, say
from deadpan.errors import DeadpanError

_GOES_WITH = {
    "--split": ("--dataset",),
    "--against": ("--predictions",),
    "--model": ("-i", "--dataset"),
    "--text-column": ("-i",),
    "--label-column": ("-i",),
    "--format": ("-i",),
    "--encoding": ("-i", "--predictions"),
    "--sheet": ("-i", "--predictions"),
    "--header-row": ("-i", "--predictions"),
}


def _option(metavar: str, help: str, default: str | bool = False) -> Any:  # noqa: ANN401
    return typer.Option(metavar=metavar, help=help, show_default=default)


def evaluate(
    input: options.Inputs = None,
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
        str | None,
        _option("NAME|DIR", "default, screened, fast, large, or a model folder.", "default"),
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
    header_row: options.HeaderRow = None,
) -> None:
    """Measure a detector on labelled texts, or compare two methods' predictions."""
    from deadpan.evaluation import evaluate_benchmark, evaluate_file, evaluate_predictions

    _check_source(
        {"-i": input, "--dataset": dataset, "--predictions": predictions},
        {
            "--split": split,
            "--against": against,
            "--model": model,
            "--text-column": text_column,
            "--label-column": label_column,
            "--format": format,
            "--encoding": encoding,
            "--sheet": sheet,
            "--header-row": header_row,
        },
    )
    _check_outputs(output, plot, [*(input or ()), *filter(None, [predictions, against])], force)
    deciding: dict[str, Any] = {"threshold": threshold, "target_precision": target_precision}
    reading: dict[str, Any] = {"encoding": encoding, "sheet": sheet, "header_row": header_row}
    with meter() as progress:
        scoring: dict[str, Any] = {"model": model or "default", "workers": workers}
        scoring |= {"progress": progress, **deciding}
        if input is not None:
            reading |= {"format": format, "text_column": text_column, "label_column": label_column}
            found = evaluate_file(input, unique_ids=bool(output), report=say, **reading, **scoring)
        elif predictions is not None:
            found = evaluate_predictions(predictions, against=against, **reading, **deciding)
        else:
            found = evaluate_benchmark(str(dataset), split or "test", **scoring)

    record = found.to_dict()
    print(json.dumps(record) if as_json else scorecard(record), flush=True)
    if output:
        found.save_predictions(output, force=force)
    if plot:
        found.plot(plot, force=force)
    say(*(f"Wrote {path}." for path in (output, plot) if path))
    if found.target and found.target.threshold is None:
        raise typer.Exit(1)


def _check_source(sources: Mapping[str, object], others: Mapping[str, object]) -> None:
    given = [option for option, value in sources.items() if value is not None]
    if len(given) != 1:
        got = f"Got {' and '.join(given)}. " if given else ""
        raise DeadpanError(f"{got}Give one of -i FILE, --dataset NAME and --predictions FILE.")
    for option, value in others.items():
        if value is not None and given[0] not in _GOES_WITH[option]:
            raise DeadpanError(
                f"{option} goes with {' or '.join(_GOES_WITH[option])}, not {given[0]}. "
                "Leave it out."
            )


def _check_outputs(output: Path | None, plot: Path | None, inputs: list[str], force: bool) -> None:
    """Refuse now what would fail after the work."""
    from deadpan.evaluation.plots import check_plot
    from deadpan.evaluation.saving import check_table_name
    from deadpan.tables.destination import check_destination

    for path, check_name in (output, check_table_name), (plot, check_plot):
        if path:
            check_name(path)
            check_destination(path, force=force, inputs=inputs)
