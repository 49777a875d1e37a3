"""The routes under /page, which serve the page alone and may change with any release."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse
from pydantic import Field

from deadpan.detection.detector import Detector
from deadpan.server.gate import UPLOAD_PATH
from deadpan.server.limits import MOST_TEXTS, Limits
from deadpan.server.schemas import Probability, Strict, Text
from deadpan.server.upload import Upload, excerpt, outcomes
from deadpan.server.workers import Workers


class _Typed(Strict):
    text: Text


class _Step(Strict):
    column: int = Field(ge=0)
    start: int = Field(ge=0)
    count: int = Field(ge=1, le=MOST_TEXTS)


class _Download(Strict):
    format: Literal["csv", "xlsx", "jsonl", "parquet"]
    threshold: Probability


class Uploads:
    """The files being held, each under a token that only its sender knows."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._held: dict[str, Upload] = {}
        self._expiries: dict[str, asyncio.TimerHandle] = {}

    def add(self) -> str:
        """The token of a new, empty upload."""
        if len(self._held) >= self._limits.files:
            raise HTTPException(
                503,
                f"The service already holds {self._limits.files} files. Close another tab of "
                "this page, or try again later.",
                {"Retry-After": "60"},
            )
        token = secrets.token_urlsafe()
        self._held[token] = Upload()
        return token

    @asynccontextmanager
    async def using(self, token: str) -> AsyncIterator[Upload]:
        """The upload, to one request at a time. It expires some time after its last use."""
        async with self._find(token).lock:
            upload = self._find(token)
            if expiry := self._expiries.pop(token, None):
                expiry.cancel()
            try:
                yield upload
            finally:
                if token in self._held:
                    self._expiries[token] = asyncio.get_running_loop().call_later(
                        self._limits.file_seconds, self.drop, token
                    )

    def drop(self, token: str) -> None:
        """Delete an upload."""
        self._expiries.pop(token, None)
        self._held.pop(token).close()

    def close(self) -> None:
        """Delete them all."""
        for token in list(self._held):
            self.drop(token)

    def _find(self, token: str) -> Upload:
        if token not in self._held:
            raise HTTPException(404, "The service no longer holds this file. Choose it again.")
        return self._held[token]


def typing_routes(detector: Detector, workers: Workers) -> APIRouter:
    """A verdict with what the public record leaves out: the graph and the threshold."""
    router = APIRouter(include_in_schema=False)

    @router.post("/page/detect")
    async def detect(body: _Typed, request: Request) -> Response:
        (verdict,) = await workers.map(lambda texts: [detector.detect(texts[0])], [body.text])
        return _json(verdict.to_dict() | {"graph": verdict.graph, "threshold": detector.threshold})

    return router


def file_routes(
    detector: Detector, workers: Workers, uploads: Uploads, limits: Limits
) -> APIRouter:
    """Upload a table, score it in steps, download it and delete it."""
    router = APIRouter(prefix=UPLOAD_PATH, include_in_schema=False)

    @router.post("")
    async def receive(name: Annotated[str, Query(max_length=255)], request: Request) -> Response:
        token = uploads.add()
        async with uploads.using(token) as upload:
            try:
                with upload.path.open("wb") as file:
                    async for chunk in request.stream():
                        file.write(chunk)
                table = await asyncio.to_thread(upload.open, name, limits)
                if await request.is_disconnected():
                    uploads.drop(token)
            except BaseException:
                uploads.drop(token)
                raise
        return _json(table | {"token": token, "threshold": detector.threshold})

    @router.post("/{token}/steps")
    async def step(token: str, body: _Step, request: Request) -> Response:
        async with uploads.using(token) as upload:
            texts = await asyncio.to_thread(upload.take, body.column, body.start, body.count)
            results = await workers.map(
                lambda b: [outcomes(detector, t) for t in b], texts, request.is_disconnected
            )
            await asyncio.to_thread(upload.keep, body.column, results)
        return _json(
            [
                {"text": excerpt(text), "probability": flat["probability"]}
                for text, (flat, _) in zip(texts, results, strict=True)
            ]
        )

    @router.post("/{token}/download")
    async def download(token: str, body: _Download) -> Response:
        async with uploads.using(token) as upload:
            path, escaped = await asyncio.to_thread(upload.write, body.format, body.threshold)
            return FileResponse(path, headers={"Escaped-Cells": str(escaped)})

    @router.delete("/{token}", status_code=204)
    async def delete(token: str) -> None:
        async with uploads.using(token):
            uploads.drop(token)

    return router


def _json(content: object) -> Response:
    """As ASCII, because a file can hold half a surrogate pair, which UTF-8 cannot."""
    return Response(json.dumps(content), media_type="application/json")
