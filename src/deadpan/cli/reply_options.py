"""The options that `reply`, `chat` and `serve` share."""

from pathlib import Path
from typing import Annotated

import typer

Style = Annotated[
    str, typer.Option(metavar="natural|paper", help="paper gives Chandler's own four replies.")
]
Seed = Annotated[int, typer.Option(metavar="N", help="Another seed gives other replies.")]
Tact = Annotated[bool, typer.Option(help="Decline grief, illness, violence and like distress.")]
Fallback = Annotated[
    bool, typer.Option("--fallback", help="Give a general quip to light small talk.")
]
Patterns = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Your own patterns, as TOML, in place of the bundled voice."),
]
Commonsense = Annotated[str, typer.Option(metavar="NAME|DIR", help="The commonsense model.")]
Writer = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="An OpenAI-compatible server to word the replies. Light messages are sent to it, "
        "with any key in DEADPAN_WRITER_KEY.",
    ),
]
WriterModel = Annotated[
    str | None, typer.Option(metavar="NAME", help="The model that --writer should use.")
]
