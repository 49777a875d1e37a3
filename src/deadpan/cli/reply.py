"""`deadpan reply`."""

from functools import partial
from typing import Annotated

import typer
from rich.text import Text

from deadpan.cli import options, reply_options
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
    style: reply_options.Style = "natural",
    relation: Annotated[
        str | None, typer.Option(metavar="R", help="Only xNeed, xAttr, xReact or xEffect.")
    ] = None,
    seed: reply_options.Seed = 0,
    tact: reply_options.Tact = True,
    fallback: reply_options.Fallback = False,
    patterns: reply_options.Patterns = None,
    commonsense: reply_options.Commonsense = "default",
    writer: reply_options.Writer = None,
    writer_model: reply_options.WriterModel = None,
    as_json: options.Json = False,
    workers: options.Workers = None,
    input: options.Inputs = None,
    output: options.Output = None,
    text_column: options.TextColumn = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    force: options.Force = False,
    verbatim: options.Verbatim = False,
) -> None:
    """Reply to each text with sarcasm, and say why the reply is sarcastic."""
    responder = Responder.load(
        commonsense=commonsense, patterns=patterns, writer=writer, writer_model=writer_model
    )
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
        "--commonsense, --patterns or --writer": responder.fingerprint,
        "--style": style,
        "--relation": relation,
        "--seed": seed,
        "--tact": tact,
        "--fallback": fallback,
    }
    run(
        Verb("reply", many, _COLUMNS, _flat, settings),
        Call(
            texts=texts,
            input=input,
            output=output,
            as_json=as_json,
            text_column=text_column,
            format=format,
            encoding=encoding,
            sheet=sheet,
            header_row=header_row,
            force=force,
            verbatim=verbatim,
        ),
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
