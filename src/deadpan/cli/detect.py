"""`deadpan detect`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from deadpan.cli import options
from deadpan.cli.report import By, DateOrder, Period, ReportFile
from deadpan.cli.running import Call, run
from deadpan.cli.signals import tidy_when_terminated
from deadpan.cli.terminal import harmless, remarks, shown
from deadpan.detection.columns import VERDICT_COLUMNS, flat_verdict
from deadpan.detection.detector import Detector
from deadpan.detection.verdict import Verdict
from deadpan.errors import DeadpanError
from deadpan.tables.job import Verb

_CONTEXT = 120
_IF_SLOW = {
    "default": "--model screened is about twice as fast, and keeps about nine flags in ten.",
    "large": "--model default is several times as fast.",
}
_SHADES = ("", "black on color(230)", "black on color(222)", "bold black on color(214)")


def detect(
    texts: options.Texts = None,
    model: Annotated[
        str,
        typer.Option(metavar="NAME|DIR", help="default, screened, fast, large, or a model folder."),
    ] = "default",
    threshold: Annotated[
        float | None,
        typer.Option(metavar="P", help="Flag from this probability.", show_default="the model's"),
    ] = None,
    base_rate: Annotated[
        float | None,
        typer.Option(metavar="P", help="Adjust probabilities to the share of sarcasm you expect."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Sum the results up in one HTML page.")
    ] = None,
    by: By = None,
    period: Period = None,
    date_order: DateOrder = None,
    as_json: options.Json = False,
    workers: options.Workers = None,
    input: options.Inputs = None,
    output: options.Output = None,
    text_column: options.TextColumn = None,
    context_column: options.ContextColumn = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    force: options.Force = False,
    verbatim: options.Verbatim = False,
) -> None:
    """Say whether each text is sarcastic, and why."""
    detector = Detector.load(model)
    many = partial(detector.detect_many, threshold=threshold, base_rate=base_rate, workers=workers)
    settings = {"--model": detector.fingerprint, "--threshold": threshold, "--base-rate": base_rate}
    page = None
    if report:
        if output and output.resolve() == report.resolve():
            raise DeadpanError(f"{report} is also the output. Name the report apart.")
        layout = {"by": by or (), "period": period, "date_order": date_order}
        scoring = {"detector": detector, "threshold": threshold, "base_rate": base_rate}
        page = ReportFile(report, input or (), force=force, **layout, **scoring)
    elif by or period or date_order:
        raise DeadpanError("--by, --period and --date-order shape the report. Add --report FILE.")
    run(
        Verb("detect", many, VERDICT_COLUMNS, flat_verdict, settings),
        Call(
            texts=texts,
            input=input,
            output=output,
            as_json=as_json,
            text_column=text_column,
            context_column=context_column,
            format=format,
            encoding=encoding,
            sheet=sheet,
            header_row=header_row,
            force=force,
            verbatim=verbatim,
        ),
        None if page else render,
        share=("sarcastic", "flagged as sarcastic"),
        watch=page.watch if page else None,
        if_slow=_IF_SLOW.get(model),
    )
    if page:
        with tidy_when_terminated():
            page.write()


def render(verdict: Verdict) -> list[Text]:
    """The verdict, the text with its words shaded by weight, and the explanation."""
    if verdict.error:
        line = Text.assemble(("error", "bold red"), " " * 11, shown(verdict.text))
        return [line, *remarks(verdict.warnings, verdict.error)]
    label = ("sarcastic", "bold magenta") if verdict.sarcastic else ("sincere  ", "bold green")
    return [
        Text.assemble(label, f" {verdict.probability:.2f}  ", _shaded(verdict)),
        Text(f"  {harmless(verdict.explanation or '')}", "dim"),
        *remarks(verdict.warnings, None),
    ]


def _shaded(verdict: Verdict) -> Text:
    """The passage that decided, with a little of the text around it."""
    text = verdict.text or ""
    words = [
        (word.start, word.end, word.weight)
        for word in verdict.evidence or ()
        if word.start is not None and word.end is not None
    ]
    if not words:
        return shown(text)
    first, last = max(0, words[0][0] - _CONTEXT), words[-1][1] + _CONTEXT
    line = Text(harmless(text[first:last]))
    strongest = max(weight for *_, weight in words)
    deepest = len(_SHADES) - 1 if verdict.sarcastic else 1
    for start, end, weight in words:
        shade = round(weight / strongest * deepest) if weight > 0 else 0
        line.stylize(_SHADES[shade], start - first, end - first)
    return Text.assemble("…" if first > 0 else "", line, "…" if last < len(text) else "")
