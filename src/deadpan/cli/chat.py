"""`deadpan chat`."""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from deadpan.cli import reply_options
from deadpan.cli.terminal import harmless, say
from deadpan.replies.conversation import Conversation
from deadpan.replies.responder import Responder


def chat(
    explain: Annotated[
        bool, typer.Option("--explain", help="Say why each reply is sarcastic.")
    ] = False,
    style: reply_options.Style = "natural",
    seed: reply_options.Seed = 0,
    fallback: reply_options.Fallback = False,
    patterns: reply_options.Patterns = None,
    commonsense: reply_options.Commonsense = "default",
    writer: reply_options.Writer = None,
    writer_model: reply_options.WriterModel = None,
) -> None:
    """Tell Deadpan about your day, one message a line."""
    responder = Responder.load(
        commonsense=commonsense, patterns=patterns, writer=writer, writer_model=writer_model
    )
    conversation = Conversation(responder, style=style, seed=seed, fallback=fallback)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    console = Console(soft_wrap=True)
    for message in filter(str.strip, _typed() if sys.stdin.isatty() else sys.stdin):
        result = conversation.reply(message.strip())
        if not result.replies:
            console.print(Text(f"({result.error or result.reason})", "dim"))
            continue
        console.print(Text(harmless(result.replies[0].text), "cyan"))
        if explain:
            console.print(Text(f"  {harmless(result.replies[0].explanation)}", "dim"))


def _typed() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401 - gives `input` its editing keys, where there is one
    say("Tell me what happened today. Ctrl-C ends the chat.")
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("> ")
    print()
