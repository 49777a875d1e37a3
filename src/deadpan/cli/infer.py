"""`deadpan infer`."""

from functools import partial
from typing import Annotated

import typer
from rich.text import Text

from deadpan.cli import options
from deadpan.cli.running import Call, run
from deadpan.cli.terminal import harmless, remarks, shown
from deadpan.commonsense.model import Commonsense
from deadpan.commonsense.relations import RELATIONS, Inferences
from deadpan.detection.columns import JOINER
from deadpan.tables.job import Verb

_COLUMNS: dict[str, type] = dict.fromkeys((*RELATIONS, "warnings", "error"), str)
_LEADS = {"xNeed": "needed to", "xAttr": "is", "xReact": "feels", "xEffect": "may then"}


def infer(
    texts: options.Texts = None,
    commonsense: Annotated[
        str, typer.Option(metavar="NAME|DIR", help="The commonsense model.")
    ] = "default",
    top: Annotated[int, typer.Option(metavar="K", help="Answers per relation.")] = 3,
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
    """Infer what the person in each text needed, is like, feels and faces next."""
    model = Commonsense.load(commonsense)
    many = partial(model.infer_many, top=top, workers=workers)
    run(
        Verb("infer", many, _COLUMNS, _flat, {"--commonsense": model.fingerprint, "--top": top}),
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
        _render,
    )


def _flat(inferences: Inferences) -> dict[str, object]:
    fields = inferences.to_dict()
    return {k: JOINER.join(v) if isinstance(v := fields[k], list) else v for k in _COLUMNS}


def _render(inferences: Inferences) -> list[Text]:
    lines = [
        Text.assemble(
            (f"  {relation:<8}", "cyan"), (f"{lead:<10}", "dim"), harmless(JOINER.join(answers))
        )
        for relation, lead in _LEADS.items()
        if (answers := getattr(inferences, relation))
    ]
    return [shown(inferences.text, "bold"), *lines, *remarks(inferences.warnings, inferences.error)]
