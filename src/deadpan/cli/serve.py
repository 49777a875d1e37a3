"""`deadpan serve`."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from deadpan.cli import options, reply_options
from deadpan.cli.terminal import say
from deadpan.commonsense.model import Commonsense
from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError, require_extra
from deadpan.replies.responder import Responder
from deadpan.text.batches import usable_cores


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Beyond loopback, set DEADPAN_API_KEY too.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8000,
    allow_unauthenticated: Annotated[
        bool,
        typer.Option("--allow-unauthenticated", help="Serve other machines without an API key."),
    ] = False,
    model: Annotated[
        str,
        typer.Option(
            metavar="NAME|DIR", help="The detector: default, screened, fast, large, or a folder."
        ),
    ] = "default",
    commonsense: Annotated[
        str, typer.Option(metavar="NAME|DIR", help="The commonsense model for reply and infer.")
    ] = "default",
    patterns: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own patterns for the natural style, as TOML."),
    ] = None,
    writer: reply_options.Writer = None,
    writer_model: reply_options.WriterModel = None,
    workers: options.Workers = None,
    stop_within: Annotated[
        int, typer.Option(min=3, metavar="SECONDS", help="After SIGTERM or Ctrl-C, at the latest.")
    ] = 25,
) -> None:
    """Start the HTTP API and the web page."""
    require_extra("serve", "fastapi", "httptools", "prometheus_client", "uvicorn")
    from deadpan.server.api import Models
    from deadpan.server.app import create_app
    from deadpan.server.limits import Limits
    from deadpan.server.listening import listen, local_names, server_for, stop_on_signals, url_host

    key, limits = _api_key(), Limits(stop_seconds=stop_within)
    private = key is None and not allow_unauthenticated
    detector = Detector.load(model)  # before the port opens, since `large` may take minutes
    with listen(host, port, loopback_only=private) as listener:
        inferrer = Commonsense.load(commonsense)
        responder = Responder.load(
            commonsense=inferrer, patterns=patterns, writer=writer, writer_model=writer_model
        )
        app = create_app(
            Models(
                detector,
                Detector.load("fast"),
                inferrer,
                responder,
                bool(writer),
            ),
            threads=workers or usable_cores(),
            key=key,
            hosts=local_names(host) if private else None,
            limits=limits,
        )
        server = server_for(app, limits)
        url = f"http://{url_host(host)}:{listener.getsockname()[1]}"
        stop_on_signals(server)
        say(f"Serving on {url} {'with' if key else 'without'} an API key. Ctrl-C stops it.")
        server.run([listener])


def _api_key() -> str | None:
    """An empty key is a secret that failed to load, and must not leave the service open."""
    key = os.environ.get("DEADPAN_API_KEY")
    if key is not None and not re.fullmatch("[!-~]+", key.strip()):
        raise DeadpanError(
            "DEADPAN_API_KEY is empty, or holds spaces or characters beyond ASCII. "
            "Give it a key of letters, digits and punctuation, or unset it."
        )
    return key and key.strip()
