"""What is decided from a request's headers alone, before any of its body is read."""

import asyncio
import json
import logging
import secrets
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deadpan.server.limits import Limits
from deadpan.server.metrics import Metrics

UPLOAD_PATH = "/page/files"
_KEYED_PATHS = ("/v1/", "/page/", "/metrics")
_CLIENT_LEFT = 499
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-cache"),
]
_log = logging.getLogger("deadpan.server")


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """The one shape that refusals have."""
    return Response(json.dumps({"error": message}), status, headers, "application/json")


class Gate:
    """Checks the key, the origin, the size and the queue; adds security headers; counts."""

    def __init__(self, app: ASGIApp, key: str | None, limits: Limits, metrics: Metrics) -> None:
        self._app, self._key, self._limits, self._metrics = app, key, limits, metrics
        self._small: list[int] = []
        self._large: list[int] = []
        metrics.in_flight.set_function(lambda: len(self._small) + len(self._large))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start, status = time.perf_counter(), 0

        async def send_secured(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        response = None
        try:
            await self._pass(scope, receive, send_secured)
        except HTTPException as error:
            response = refusal(error.status_code, error.detail, error.headers)
        except ClientDisconnect:
            status = _CLIENT_LEFT
        except asyncio.CancelledError:  # by the server, which would log it with a traceback
            response = refusal(503, "The service stopped before it could answer. Try again.")
        except Exception as error:  # its message could quote a text, so only its place is logged
            place = "".join(traceback.format_tb(error.__traceback__))
            _log.error("A request failed with %s:\n%s", type(error).__name__, place)
            response = refusal(500, "The service failed on this request. Its log says where.")
        if response and not status:
            await response(scope, receive, send_secured)
        self._metrics.answered(scope["path"], status, time.perf_counter() - start)

    async def _pass(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, path = Headers(scope=scope), scope["path"]
        if path.startswith(_KEYED_PATHS):
            self._check_key(headers)
        if scope["method"] in ("GET", "HEAD"):
            return await self._app(scope, receive, send)
        if headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            raise HTTPException(403, "Pages of other origins may not call this service.")
        upload = path == UPLOAD_PATH
        most = self._limits.file if upload else self._limits.body
        size = most if "transfer-encoding" in headers else int(headers.get("content-length", 0))
        too_large = HTTPException(
            413,
            f"The file is over {most:,} bytes. For larger ones, use: deadpan detect -i FILE"
            if upload
            else f"The body is over {most:,} bytes. Split the texts between several requests.",
        )
        if size > most:
            raise too_large
        with self._place_in_queue(min(size, self._limits.body)):  # a file goes to disk
            await self._app(scope, self._bounded(receive, most, too_large), send)

    def _check_key(self, headers: Headers) -> None:
        if self._key is None:
            return
        scheme, _, token = headers.get("authorization", "").partition(" ")
        right = secrets.compare_digest(token.strip().encode(), self._key.encode())
        if scheme.lower() != "bearer" or not right:
            raise HTTPException(
                401,
                "The API key is missing or wrong. Send the header 'Authorization: Bearer KEY'.",
                {"WWW-Authenticate": "Bearer"},
            )

    @contextmanager
    def _place_in_queue(self, size: int) -> Iterator[None]:
        limits = self._limits
        if size <= limits.small_body:
            queue, full = self._small, len(self._small) >= limits.small_requests
        else:
            queue = self._large
            full = len(queue) >= limits.large_requests or sum(queue) + size > limits.large_bytes
        if full:
            raise HTTPException(
                503,
                "The service has as much work as it can queue. Try again.",
                {"Retry-After": "1"},
            )
        queue.append(size)
        try:
            yield
        finally:
            queue.remove(size)

    def _bounded(self, receive: Receive, most: int, too_large: HTTPException) -> Receive:
        """A body of undeclared length is cut off too, and a stalled one gives up its place."""
        seconds = self._limits.body_seconds
        deadline: float | None = asyncio.get_running_loop().time() + seconds
        received = 0

        async def receive_bounded() -> Message:
            nonlocal deadline, received
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(
                    408, f"The body took over {seconds:g} s to arrive.", {"Connection": "close"}
                ) from None
            received += len(message.get("body", b""))
            if received > most:
                raise too_large
            if not message.get("more_body"):
                deadline = None
            return message

        return receive_bounded
