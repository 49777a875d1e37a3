"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

FILES = "Files"

Texts = Annotated[
    list[str] | None, typer.Argument(metavar="[TEXT]...", help="Texts, each in quotes.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON record a line.")]
Workers = Annotated[
    int | None,
    typer.Option(min=1, max=1024, metavar="N", help="Cores to use.", show_default="all"),
]
Inputs = Annotated[
    list[str] | None,
    typer.Option(
        "--input",
        "-i",
        metavar="FILE",
        help="Read a table, mail, a chat export or plain lines. Repeat it, or give a folder or a "
        "zip, to read several as one; - is standard input.",
        rich_help_panel=FILES,
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write the input's columns and the results, in the format that the name ends in.",
        rich_help_panel=FILES,
    ),
]
TextColumn = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The column that holds the texts: a name, a number from 1, or a path like data.text.",
        rich_help_panel=FILES,
    ),
]
ContextColumn = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The column that holds the message that each text answers.",
        rich_help_panel=FILES,
    ),
]
Format = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="NAME",
        help="The input's format, if it is misread: csv, tsv, jsonl, json, lines, mail or "
        "whatsapp.",
        rich_help_panel=FILES,
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The input's encoding, if it is misread. Bytes that do not fit it are replaced.",
        rich_help_panel=FILES,
    ),
]
Sheet = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The sheet of a workbook, by name or number.", rich_help_panel=FILES
    ),
]
HeaderRow = Annotated[
    int | None,
    typer.Option(
        min=0,
        metavar="N",
        help="The row that names the columns, counted from 1; 0 if there is none.",
        rich_help_panel=FILES,
    ),
]
Force = Annotated[
    bool,
    typer.Option(
        "--force",
        help="Replace an existing output, earlier result columns or a different unfinished job.",
        rich_help_panel=FILES,
    ),
]
Verbatim = Annotated[
    bool,
    typer.Option(
        "--verbatim",
        help="In CSV and TSV, do not escape cells that a spreadsheet would run as formulas.",
        rich_help_panel=FILES,
    ),
]
