"""The command line: one thin file per command."""

import sys

import typer

from deadpan.errors import DeadpanError

app = typer.Typer(
    help="Find sarcasm and say why; write sarcastic replies and explain them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def main() -> None:
    """Run a command. Exit status 2 is a wrong call or unreadable input, 1 any other failure."""
    try:
        app(prog_name="deadpan")
    except DeadpanError as error:
        print(f"deadpan: {error}", file=sys.stderr)
        sys.exit(2)
