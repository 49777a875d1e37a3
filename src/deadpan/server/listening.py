"""The socket and the process: who may connect, and how the service stops."""

import asyncio
import ipaddress
import mimetypes
import os
import signal
import socket
import threading
from types import FrameType

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from deadpan.errors import DeadpanError
from deadpan.server.limits import Limits

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_TIDYING_SECONDS = 2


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


def server_for(app: ASGIApp, limits: Limits) -> uvicorn.Server:
    """A server that no client can keep waiting for ever, while it runs or when it stops."""
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain

    class Connection(_Connection):
        allowed = limits

    config = uvicorn.Config(
        app,
        http=Connection,
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=limits.stop_seconds - _TIDYING_SECONDS,
    )
    return _Server(config)


def stop_on_signals(server: uvicorn.Server) -> None:
    """On SIGTERM or Ctrl-C, have it finish the requests in flight and return."""
    for number in signal.SIGINT, signal.SIGTERM:  # uvicorn raises them again once it has stopped
        signal.signal(number, server.handle_exit)


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """uvicorn gives up on requests, but Python would still wait for the threads they left."""
        seconds = (self.config.timeout_graceful_shutdown or 0) + _TIDYING_SECONDS
        last_resort = threading.Timer(seconds, os._exit, [0])
        last_resort.daemon = True
        last_resort.start()
        super().handle_exit(sig, frame)


class _Connection(HttpToolsProtocol):
    """uvicorn's own waits without end for a request's headers, and for an answer to be read."""

    allowed: Limits
    _header_bytes: int | None = None  # None outside the headers

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._await_headers()

    def connection_lost(self, exc: Exception | None) -> None:
        for timer in self._timers.values():
            timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._header_bytes is not None:
            self._header_bytes += len(data)
        super().data_received(data)
        if (self._header_bytes or 0) > self.allowed.headers:
            self.transport.close()

    def on_message_begin(self) -> None:
        self._header_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        self._await_headers()
        super().on_response_complete()

    def pause_writing(self) -> None:
        self._timers["read"] = self.loop.call_later(self.allowed.body_seconds, self.transport.abort)
        super().pause_writing()

    def resume_writing(self) -> None:
        self._timers.pop("read").cancel()
        super().resume_writing()

    def _await_headers(self) -> None:
        if earlier := self._timers.get("headers"):
            earlier.cancel()
        seconds = self.allowed.header_seconds
        self._timers["headers"] = self.loop.call_later(seconds, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()
