"""The socket and the process: who may connect, and how the service stops."""

import ipaddress
import mimetypes
import signal
import socket

import uvicorn
from starlette.types import ASGIApp

from deadpan.errors import DeadpanError

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


def listen(host: str, port: int, *, loopback_only: bool) -> socket.socket:
    """A listening socket. What counts is the address that `host` resolves to, not its name."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0])  # IPv4, if it has both
        if loopback_only and not ipaddress.ip_address(address[0]).is_loopback:
            raise DeadpanError(
                f"Other machines could use the service on {host}. Set DEADPAN_API_KEY, or pass "
                "--allow-unauthenticated if something else controls access."
            )
        listener = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise DeadpanError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port."
        ) from error
    # asyncio sets this only on sockets that it made. Without it, each answer can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_host(host: str) -> str:
    """The host as a URL or a Host header spells it."""
    return f"[{host}]" if ":" in host else host


def local_names(host: str) -> list[str]:
    """The names that a loopback service answers to.

    Any other could belong to a web site that has pointed its own name at this machine.
    """
    return [*_LOOPBACK_NAMES, url_host(host)]


def stoppable_server(app: ASGIApp) -> uvicorn.Server:
    """A server that, on SIGTERM or Ctrl-C, finishes the requests in flight and returns."""
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain
    server = uvicorn.Server(
        uvicorn.Config(app, log_level="warning", access_log=False, server_header=False, ws="none")
    )
    for number in signal.SIGINT, signal.SIGTERM:  # uvicorn raises them again once it has stopped
        signal.signal(number, server.handle_exit)
    return server
