"""`deadpan reproduce detection`."""

from pathlib import Path
from typing import Annotated

import typer

from deadpan.cli.terminal import say
from deadpan.cli.train import TRAINING_MODULES, option
from deadpan.errors import DeadpanError, require_extra


def detection(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Where runs and tables are kept.")
    ] = Path("results/detection"),
    dataset: Annotated[
        list[str] | None, option("NAME,...", "semeval18, isarcasmeval, ghosh, iac-v2; else all.")
    ] = None,
    method: Annotated[
        list[str] | None,
        option("NAME,...", "Methods, or table4, table5, table6, figure2, suspects; else all."),
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", min=1, max=100, help="Runs of each.")] = 5,
    epochs: Annotated[
        int | None, option("N", "The most epochs; else 100, or 6 on an encoder.", min=1, max=1000)
    ] = None,
    patience: Annotated[
        int | None, option("N", "Epochs without a gain; else 10, or 3 on an encoder.", min=1)
    ] = None,
    encoder: Annotated[
        str | None, option("NAME|DIR", "A pretrained encoder, by hub name or folder.")
    ] = None,
    vectors: Annotated[
        Path | None, option("FILE", "A GloVe text file, or 'full' for unpruned GloVe.")
    ] = None,
    commonsense: Annotated[
        str | None, option("NAME|DIR", "default, comet, a hub name or a folder.")
    ] = None,
    tables_only: Annotated[
        bool, typer.Option("--tables-only", help="Run nothing; rebuild the tables.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace runs that were made with other options.")
    ] = False,
) -> None:
    """Rebuild SD-APRR's Tables 3 to 7 and Figure 2. Finished runs are kept, so it resumes."""
    require_extra("train", "matplotlib", *TRAINING_MODULES)
    from deadpan.experiments.detection.methods import DATASET_TITLES, GROUPS, METHODS, chosen
    from deadpan.experiments.detection.records import Results
    from deadpan.experiments.detection.report import check_folder, write_report

    datasets = chosen(dataset or [], {name: [name] for name in DATASET_TITLES}, "data set")
    methods = chosen(method or [], {name: [name] for name in METHODS} | GROUPS, "method")
    results = Results(output)
    check_folder(results)
    if not tables_only:
        from deadpan.experiments.detection.runs import Plan, complete

        plan = Plan(datasets, methods, seeds, encoder, vectors, commonsense, epochs, patience)
        try:
            for _ in complete(plan, results, say, force=force):
                write_report(results)
        except KeyboardInterrupt as error:
            error.add_note("Run the same command to go on.")
            raise
    elif not results.runs():
        raise DeadpanError(f"{output} holds no runs. Leave out --tables-only, or give another -o.")
    output.mkdir(parents=True, exist_ok=True)
    say(f"Wrote {write_report(results)}.")
