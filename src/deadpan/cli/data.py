"""`deadpan data`."""

from pathlib import Path
from typing import Annotated

import typer

from deadpan.cli import options
from deadpan.cli.terminal import say
from deadpan.errors import DeadpanError

_FORMATS = ("jsonl", "csv", "tsv", "parquet", "xlsx")


def data(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="semeval18, isarcasmeval, ghosh or iac-v2.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Where the three splits go.")
    ],
    format: Annotated[
        str, typer.Option("--format", metavar="NAME", help=f"One of {', '.join(_FORMATS)}.")
    ] = "jsonl",
    force: Annotated[bool, typer.Option("--force", help="Replace existing files.")] = False,
    verbatim: options.Verbatim = False,
) -> None:
    """Export a benchmark's cleaned train, dev and test splits, with row ids."""
    from deadpan.evaluation.datasets import Splits, load_dataset
    from deadpan.evaluation.predictions import row_id
    from deadpan.evaluation.saving import write_table
    from deadpan.tables.destination import check_destination

    if format not in _FORMATS:
        raise DeadpanError(f"The format is {format!r}. Give one of {', '.join(_FORMATS)}.")
    if output.exists() and not output.is_dir():
        raise DeadpanError(f"{output} is a file. Give a folder for the three splits.")
    splits = load_dataset(name)
    paths = [output / f"{split}.{format}" for split in Splits._fields]
    output.mkdir(parents=True, exist_ok=True)
    for path in paths:
        check_destination(path, force=force)
    escaped = 0
    for path, examples in zip(paths, splits, strict=True):
        rows = [(row_id(name, path.stem, index), *row) for index, row in enumerate(examples)]
        escaped += write_table(path, ("id", "text", "label"), rows, verbatim=verbatim)
        say(f"Wrote {path}: {len(rows):,} rows, {sum(row.label for row in examples):,} sarcastic.")
    if escaped:
        say(
            f"Texts that a spreadsheet would run as formulas ({escaped:,}) got a leading "
            "apostrophe. For the exact texts, pass --verbatim or --format jsonl."
        )
