"""`deadpan reproduce`: the papers' experiments."""

import json
from pathlib import Path
from typing import Annotated

import typer

from deadpan.cli import options
from deadpan.cli.reproduce_detection import detection
from deadpan.cli.terminal import say
from deadpan.errors import require_extra
from deadpan.experiments.replies.settings import Settings

_MODELS = "Models, by hub name or folder"

app = typer.Typer(help="Rerun the papers' experiments.", no_args_is_help=True)
app.command()(detection)


@app.command()
def replies(
    events: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Things people say happened to them.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", help="Also save the figures. No text goes here."
        ),
    ] = None,
    work: Annotated[
        Path, typer.Option(metavar="DIR", help="For the replies, the rating sheet and caches.")
    ] = Path("runs/replies"),
    corpus: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Sentences for R3.", show_default="the texts not held out"
        ),
    ] = None,
    text_column: options.TextColumn = None,
    per_partition: Annotated[
        int, typer.Option(min=1, metavar="N", help="Events in each of the five partitions.")
    ] = Settings.per_partition,
    candidates: Annotated[
        int, typer.Option(min=1, metavar="N", help="Sentences that R3 ranks for each event.")
    ] = Settings.candidates,
    seed: Annotated[int, typer.Option(metavar="N", help="For every random choice.")] = 0,
    commonsense: Annotated[
        str, typer.Option(metavar="NAME|DIR", help="The commonsense model.")
    ] = Settings.commonsense,
    sentiment_model: Annotated[
        str, typer.Option(metavar="MODEL", help="Partitions the events.", rich_help_panel=_MODELS)
    ] = Settings.sentiment_model,
    dialogue_model: Annotated[
        str, typer.Option(metavar="MODEL", help="Any causal model.", rich_help_panel=_MODELS)
    ] = Settings.dialogue_model,
    nli_model: Annotated[
        str, typer.Option(metavar="MODEL", help="Ranks for R3.", rich_help_panel=_MODELS)
    ] = Settings.nli_model,
) -> None:
    """Chandler's evaluation: diversity beside the published values, and a blind rating sheet."""
    require_extra("train", "torch", "transformers")
    from deadpan.experiments.replies.report import results_page
    from deadpan.experiments.replies.run import run

    settings = Settings(
        events=events,
        work=work,
        corpus=corpus,
        text_column=text_column,
        per_partition=per_partition,
        candidates=candidates,
        seed=seed,
        commonsense=commonsense,
        sentiment_model=sentiment_model,
        dialogue_model=dialogue_model,
        nli_model=nli_model,
    )
    results = run(settings, say)
    page = results_page(results)
    print(page, end="")
    if output:
        output.mkdir(parents=True, exist_ok=True)
        (output / "results.md").write_text(page, encoding="utf-8")
        (output / "results.json").write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")


@app.command()
def ratings(
    sheets: Annotated[
        list[Path], typer.Argument(metavar="SHEET...", help="Filled sheets, one for each rater.")
    ],
    key: Annotated[Path, typer.Option(metavar="FILE", help="The key written with the sheet.")],
) -> None:
    """Turn filled rating sheets into Chandler's Table 3, with intervals."""
    from deadpan.experiments.replies.ratings import score_sheets
    from deadpan.experiments.replies.report import ratings_page

    print(ratings_page(score_sheets(sheets, key)), end="")
