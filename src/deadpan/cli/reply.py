"""`deadpan reply`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from deadpan.cli import options
from deadpan.cli.running import Call, run
from deadpan.cli.terminal import harmless, remarks, shown
from deadpan.detection.columns import JOINER
from deadpan.replies.responder import Responder
from deadpan.replies.results import Replies
from deadpan.tables.job import Verb

_OF_THE_BEST: dict[str, type] = {
    "score": float,
    "pattern": str,
    "relation": str,
    "inference": str,
    "failed_expectation": str,
    "logical_form": str,
    "coherence_chain": str,
    "explanation": str,
}
_COLUMNS: dict[str, type] = (
    dict.fromkeys(("reply", "declined", "reason"), str)
    | _OF_THE_BEST
    | dict.fromkeys(("warnings", "error"), str)
    | {"risk": float, "category": str}
)


def reply(
    texts: options.Texts = None,
    style: Annotated[
        str, typer.Option(metavar="natural|paper", help="paper gives Chandler's own four replies.")
    ] = "natural",
    relation: Annotated[
        str | None, typer.Option(metavar="R", help="Only xNeed, xAttr, xReact or xEffect.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives other replies.")] = 0,
    tact: Annotated[
        bool, typer.Option(help="Decline grief, illness, violence and like distress.")
    ] = True,
    fallback: Annotated[
        bool, typer.Option("--fallback", help="Give a general quip to light small talk.")
    ] = False,
    patterns: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own patterns for the natural style, as TOML."),
    ] = None,
    commonsense: Annotated[
        str, typer.Option(metavar="NAME|DIR", help="The commonsense model.")
    ] = "default",
    as_json: options.Json = False,
    workers: options.Workers = None,
    input: options.Input = None,
    output: options.Output = None,
    text_column: options.TextColumn = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    force: options.Force = False,
    verbatim: options.Verbatim = False,
) -> None:
    """Reply to each text with sarcasm, and say why the reply is sarcastic."""
    responder = Responder.load(commonsense=commonsense, patterns=patterns)
    many = partial(
        responder.reply_many,
        style=style,
        relation=relation,
        seed=seed,
        tact=tact,
        fallback=fallback,
        workers=workers,
    )
    many([])  # a wrong option is refused before any file is touched
    settings = {
        "--commonsense or --patterns": responder.fingerprint,
        "--style": style,
        "--relation": relation,
        "--seed": seed,
        "--tact": tact,
        "--fallback": fallback,
    }
    run(
        Verb("reply", many, _COLUMNS, _flat, settings),
        Call(texts, input, output, as_json, text_column, format, encoding, sheet, force, verbatim),
        partial(_render, count=4 if style == "paper" else 1),
        share=("reply", "answered"),
    )


def _flat(replies: Replies) -> dict[str, object]:
    best = replies.replies[0].to_dict() if replies.replies else {}
    fields = best | replies.to_dict() | {"warnings": JOINER.join(replies.warnings)}
    return {column: fields.get(column) for column in _COLUMNS}


def _render(replies: Replies, count: int) -> list[Text]:
    lines = [shown(replies.text, "bold")]
    for each in (replies.replies or ())[:count]:
        lines.append(Text(f"  {harmless(each.text)}", "cyan"))
        lines.append(Text(f"    {harmless(each.explanation)}", "dim"))
    if replies.declined:
        lines.append(Text(f"  No reply ({replies.declined}). {replies.reason}", "yellow"))
    return [*lines, *remarks(() if replies.declined else replies.warnings, replies.error)]
