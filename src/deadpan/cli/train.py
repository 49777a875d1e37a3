"""`deadpan train`. PyTorch is imported on use, so that other commands start without it."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deadpan.cli import options
from deadpan.cli.terminal import progress, say
from deadpan.detection.detector import BUNDLED_DETECTORS
from deadpan.errors import DeadpanError, require_extra
from deadpan.tables.destination import restrict

if TYPE_CHECKING:
    from deadpan.evaluation.datasets import Example
    from deadpan.training.job import Scores
    from deadpan.training.labelled import LabelledText

TRAINING_MODULES = ("torch", "transformers", "onnx", "spacy", "sklearn")

_DESIGN, _RUN = "Architecture", "Run"
_FIGURES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1 (sarcastic)",
    "roc_auc": "ROC-AUC",
    "calibration_error": "Calibration error",
}


def option(metavar: str, help: str, panel: str | None = None, **limits: Any) -> Any:  # noqa: ANN401
    """An option whose help states its default in words."""
    return typer.Option(
        metavar=metavar, help=help, rich_help_panel=panel, show_default=False, **limits
    )


def _without(part: str, help: str) -> Any:  # noqa: ANN401
    return typer.Option(f"--no-{part}", help=help, rich_help_panel=_DESIGN)


def train(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The model folder to write.")
    ],
    input: options.Inputs = None,
    full: Annotated[
        bool,
        typer.Option(
            "--full",
            help="Fine-tune the network, not just its last layer. Needs the train extra. "
            "--dev, --epochs, --patience and --commonsense imply it.",
        ),
    ] = False,
    dataset: Annotated[
        str | None, option("NAME", "Train afresh on semeval18, isarcasmeval, ghosh or iac-v2.")
    ] = None,
    dev: Annotated[
        str | None, option("FILE", "Rows to stop and calibrate on, in place of a fifth of -i.")
    ] = None,
    base: Annotated[
        str | None, option("NAME|DIR", "The model to start from: default, fast, large or a folder.")
    ] = None,
    architecture: Annotated[
        str | None,
        option(
            "NAME",
            "Train afresh: sd-aprr, sd-aprr-bert, sd-aprr-contextual, nbow, bilstm, siarn, miarn, "
            "saws, adgcn, dc-net or sardeck.",
            _DESIGN,
        ),
    ] = None,
    encoder: Annotated[
        str | None, option("NAME|DIR", "A pretrained encoder, by hub name or folder.", _DESIGN)
    ] = None,
    vectors: Annotated[
        Path | None, option("FILE", "A GloVe text file, or 'full' for unpruned GloVe.", _DESIGN)
    ] = None,
    commonsense: Annotated[
        str | None, option("NAME|DIR", "default, comet, a hub name or a folder.", _DESIGN)
    ] = None,
    no_result: Annotated[bool, _without("result", 'Leave out "then may EFFECT".')] = False,
    no_reaction: Annotated[bool, _without("reaction", 'Leave out "and I feel REACTION".')] = False,
    no_masking: Annotated[bool, _without("masking", "Hold every mask at 1.")] = False,
    layers: Annotated[
        int | None, option("N", "Graph layers; 3 if not given.", _DESIGN, min=1, max=16)
    ] = None,
    epochs: Annotated[int | None, option("N", "The most epochs.", _RUN, min=1, max=1000)] = None,
    patience: Annotated[
        int | None, option("N", "Stop after this many epochs without a gain.", _RUN, min=1)
    ] = None,
    seed: Annotated[
        int, option("N", "Decides the split and training.", _RUN, min=0, max=2**31)
    ] = 0,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing model.")] = False,
    text_column: options.TextColumn = None,
    label_column: Annotated[
        str | None, option("NAME", "The column that holds the labels.", "Files")
    ] = None,
    context_column: options.ContextColumn = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
) -> None:
    """Teach the detector from your own labels, or train one of the paper's architectures."""
    if (not input) == (dataset is None):
        raise DeadpanError("Give either -i FILE, with texts and labels, or --dataset NAME.")
    reading = {"format": format, "encoding": encoding, "sheet": sheet, "header_row": header_row}
    if dataset and (dev or text_column or label_column or set(reading.values()) != {None}):
        raise DeadpanError("--dataset has its own dev split and columns. Leave out file options.")
    design = architecture, encoder, vectors, commonsense, no_result, no_reaction, no_masking, layers
    if input and not any((full, dev, epochs, patience, *design)):
        name, rows = _read(input, text_column, label_column, reading, context_column)
        _refit(rows, name, output, base or "default", seed, force)
        restrict(output, input)
        return
    if context_column:
        raise DeadpanError("Only a refit reads contexts. Leave out --context-column.")
    require_extra("train", *TRAINING_MODULES)
    from deadpan.evaluation.datasets import load_dataset
    from deadpan.training.examples import split

    if not input:
        if base:
            raise DeadpanError("--base may have seen the benchmark. Leave it out, to train afresh.")
        architecture = architecture or "sd-aprr-contextual"
        name, data = str(dataset), load_dataset(str(dataset))
    else:  # read before PyTorch is imported, so that a bad file is refused at once
        name, rows = _read(input, text_column, label_column, reading)
        held_out = _usable(*_read([dev], text_column, label_column, reading)) if dev else None
        data = split(_usable(name, rows), held_out, seed, say)

    from deadpan.training.job import train_model
    from deadpan.training.output import check_output
    from deadpan.training.settings import Settings

    settings = Settings(
        architecture, base, encoder, vectors, commonsense,
        not no_result, not no_reaction, not no_masking, layers, epochs, patience, seed,
    )  # fmt: skip
    check_output(output, force=force)
    try:
        scores = train_model(settings, data, name, output, say)
    except KeyboardInterrupt as error:
        error.add_note("Run the same command to go on.")
        raise
    restrict(output, input or ())
    print(_table(scores, {"dev": len(data.dev), "test": len(data.test)}))
    if scores["after"]["dev"]["roc_auc"]["low"] <= 0.5:
        say("On the dev rows this model is not clearly better than chance. Label more texts.")
    say(
        "The dev rows chose the epoch, calibration and threshold, so their scores are optimistic.",
        f"Wrote {output}. {how_to_use(output)}",
    )


def how_to_use(folder: Path) -> str:
    """A folder that has a bundled model's name must be given as a path."""
    name = f"./{folder}" if str(folder) in BUNDLED_DETECTORS else folder
    return f"Use it with: deadpan detect --model {name} TEXT"


def _refit(
    rows: "list[LabelledText]", name: str, output: Path, base: str, seed: int, force: bool
) -> None:
    from deadpan.training.output import check_output
    from deadpan.training.refit import refit

    check_output(output, force=force)
    with progress(len(rows), 0, wanted=True) as advance:
        result = refit(rows, output, base, name=name, seed=seed, report=say, on_text=advance)
    print(result.summary())
    what = "the new model" if result.improved else "a copy of the old model"
    say(f"Wrote {what} to {output}. {how_to_use(output)}")


def _read(
    paths: list[str],
    text_column: str | None,
    label_column: str | None,
    reading: Mapping[str, Any],
    context_column: str | None = None,
) -> "tuple[str, list[LabelledText]]":
    from deadpan.tables.reading import open_table
    from deadpan.training.labelled import labelled_texts

    with open_table(paths, text_column=text_column, **reading) as table:
        rows = labelled_texts(table, text_column, label_column, context_column, say)
        say(*table.notes)
        return Path(table.name).name, rows


def _usable(name: str, rows: "list[LabelledText]") -> "list[Example]":
    from deadpan.training.examples import usable_examples

    return usable_examples((row[:2] for row in rows), name, say)


def _table(scores: "Mapping[str, Scores]", sizes: Mapping[str, int]) -> str:
    lines = []
    for part in scores["after"]:
        lines.append([f"{part}, {sizes[part]:,} rows", *(f"{when} (95%)" for when in scores)])
        for name, title in _FIGURES.items():
            found = (each[part][name] for each in scores.values())
            lines.append(
                [title, *("{value:.3f} ({low:.2f} to {high:.2f})".format(**f) for f in found)]
            )
    return "\n".join("".join(cell.ljust(23) for cell in line).rstrip() for line in lines)
