"""`deadpan download`."""

from pathlib import Path
from typing import Annotated

import typer

from deadpan.cli.terminal import say
from deadpan.cli.train import how_to_use
from deadpan.errors import DeadpanError
from deadpan.models.folder import LARGE


def download(
    name: Annotated[str, typer.Argument(metavar="NAME", help="large; the others are bundled.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="DIR",
            help="A folder that can be carried to another machine.",
            show_default="your cache",
        ),
    ] = None,
    encoder: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE|DIR",
            help="Your copy of roberta-large's model.safetensors. Nothing is then fetched.",
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a model in DIR.")] = False,
) -> None:
    """Fetch and build the large model ahead of its first use."""
    from deadpan.models.large import build_large, cached_large, explaining_disk_errors
    from deadpan.training.output import DRAFT, check_output, working_in

    if name != LARGE:
        raise DeadpanError(f"Only '{LARGE}' needs a download. Run: deadpan download {LARGE}")
    if output is None:
        folder = cached_large(encoder)
        say(f"The model is in {folder.path}. Use it with: deadpan detect --model {LARGE} TEXT")
        return
    check_output(output, force=force)
    with explaining_disk_errors(output, "give another -o"), working_in(output) as work:
        say(f"Building the large model in {output}.")
        build_large(work / DRAFT, work / "encoder", encoder)
    say(f"Wrote {output}. {how_to_use(output)}")
