"""The command line: one thin file per command."""

import errno
import io
import os
import sys
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from deadpan import __version__
from deadpan.cli import (
    chat,
    data,
    detect,
    download,
    evaluate,
    infer,
    reply,
    report,
    reproduce,
    review,
    serve,
    train,
)
from deadpan.cli.terminal import say
from deadpan.errors import DeadpanError


class _Commands(TyperGroup):
    """Ends every failure with one line, where Typer would print a traceback or nothing."""

    def invoke(self, ctx: Any) -> Any:  # noqa: ANN401 - Typer keeps the type private
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except DeadpanError as error:
            _fail(2, str(error), error)
        except KeyboardInterrupt as error:
            _fail(1, "Interrupted.", error)
        except BrokenPipeError:  # whoever was reading, `head` say, has what it wanted
            _drop_standard_output()
            sys.exit(1)
        except OSError as error:
            _fail(1, _describe(error), error)
        return result


app = typer.Typer(
    cls=_Commands,
    help="Find sarcasm and say why; write sarcastic replies and explain them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
app.command()(detect.detect)
app.command()(review.review)
app.command()(report.report)
app.command()(reply.reply)
app.command()(chat.chat)
app.command()(infer.infer)
app.add_typer(reproduce.app, name="reproduce")
app.command()(serve.serve)
app.command()(evaluate.evaluate)
app.command()(data.data)
app.command()(train.train)
app.command()(download.download)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"deadpan {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run a command. Exit status 2 is a wrong call or unreadable input, 1 any other failure."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="deadpan")
    except Exception as error:
        if os.environ.get("DEADPAN_DEBUG"):
            raise
        _fail(1, f"Unexpected {type(error).__name__}: {error}. DEADPAN_DEBUG=1 shows where.", error)


def _describe(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    fix = " Free some space." if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
    return f"{place}{error.strerror or error}.{fix}"


def _fail(status: int, message: str, error: BaseException) -> NoReturn:
    try:
        sys.stdout.flush()
    except OSError:
        _drop_standard_output()
    say(" ".join(["deadpan:", message, *getattr(error, "__notes__", ())]))
    sys.exit(status)


def _drop_standard_output() -> None:
    """Python flushes it once more at exit, and would complain of the same failure."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
