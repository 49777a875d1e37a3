"""The routes under /page/files, for the page's File tab. They may change with any release."""

import asyncio
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import Field

from deadpan.analysis.labels import Label
from deadpan.analysis.report.dates import DateOrder
from deadpan.analysis.themes import find_themes
from deadpan.server.api import Models
from deadpan.server.gate import UPLOAD_PATH
from deadpan.server.limits import MOST_LABELS, MOST_TEXTS
from deadpan.server.page import as_json
from deadpan.server.schemas import Probability, Strict, Text
from deadpan.server.scores import Selection, outcomes
from deadpan.server.upload import Reading
from deadpan.server.uploads import Uploads
from deadpan.server.workers import Workers

_Count = Annotated[int, Field(ge=1, lt=2**31)]


class _Column(Strict):
    column: int = Field(ge=0)


class _Step(Strict):
    count: int = Field(ge=1, le=MOST_TEXTS)


class _Threshold(Strict):
    threshold: Probability


class _Download(_Threshold):
    format: Literal["csv", "tsv", "xlsx", "json", "jsonl", "parquet"]


class _Answer(Strict):
    """A label as the browser keeps it: without its text."""

    row: _Count
    sarcastic: bool | None
    probability: Probability
    band: _Count
    band_rows: _Count
    file_rows: _Count


class _Answers(Strict):
    answers: list[_Answer] = Field(max_length=MOST_LABELS)

    @property
    def labels(self) -> list[Label]:
        return [Label(text="", **answer.model_dump()) for answer in self.answers]


class _Review(_Answers, _Threshold):
    pass


class _Report(_Review):
    by: list[Text] = Field(max_length=2)
    date_order: DateOrder | None


def holding_routes(uploads: Uploads) -> APIRouter:
    """Upload a table, read it another way, come back to it, and delete it."""
    router = APIRouter(prefix=UPLOAD_PATH, include_in_schema=False)

    @router.post("")
    async def receive(name: Annotated[str, Query(max_length=255)], request: Request) -> Response:
        token = uploads.add(name)
        async with uploads.using(token) as upload:
            try:
                with upload.path.open("wb") as file:
                    async for chunk in request.stream():
                        file.write(chunk)
                await run_in_threadpool(upload.read, Reading())
                if await request.is_disconnected():
                    uploads.drop(token)
            except BaseException:
                uploads.drop(token)
                raise
            return as_json(upload.state() | {"token": token})

    @router.post("/{token}/state")
    async def state(token: str) -> Response:
        async with uploads.using(token) as upload:
            return as_json(upload.state())

    @router.post("/{token}/reading")
    async def read(token: str, body: Reading) -> Response:
        async with uploads.using(token) as upload:
            await run_in_threadpool(upload.read, body)
            return as_json(upload.state())

    @router.post("/{token}/leave", status_code=204)
    async def leave(token: str) -> None:
        async with uploads.using(token, leaving=True):
            pass

    @router.delete("/{token}", status_code=204)
    async def delete(token: str) -> None:
        async with uploads.using(token):
            uploads.drop(token)

    return router


def scoring_routes(models: Models, workers: Workers, uploads: Uploads) -> APIRouter:
    """Score a column in steps, and look through the results."""
    router = APIRouter(prefix=UPLOAD_PATH, include_in_schema=False)
    seeking_themes = asyncio.Lock()

    @router.post("/{token}/column")
    async def begin(token: str, body: _Column) -> Response:
        async with uploads.using(token) as upload:
            await run_in_threadpool(upload.begin, body.column, models.default)
            return as_json(upload.state())

    @router.post("/{token}/step")
    async def step(token: str, body: _Step) -> Response:
        """It is finished even if the connection drops, and says how far the work has come."""
        async with uploads.using(token) as upload:
            scoring = upload.scoring
            texts = await run_in_threadpool(scoring.take, body.count)
            results = await workers.map(partial(outcomes, scoring.detector), texts)
            await run_in_threadpool(scoring.keep, results)
            return as_json(scoring.state())

    @router.post("/{token}/bars")
    async def bars(token: str, body: _Threshold) -> Response:
        async with uploads.using(token) as upload:
            scores = upload.scoring.scores
            counted = await run_in_threadpool(scores.bars, body.threshold)
            return as_json({"bars": counted, "count": scores.count})

    @router.post("/{token}/rows")
    async def rows(token: str, body: Selection) -> Response:
        async with uploads.using(token) as upload:
            return as_json(await run_in_threadpool(upload.scoring.scores.listing, body))

    @router.post("/{token}/themes")
    async def themes(token: str) -> Response:
        """The file stays free for other requests while they are sought."""
        async with seeking_themes:
            async with uploads.using(token) as upload:
                upload.scoring.require_finished()
                scores, threshold = upload.scoring.scores, upload.scoring.detector.threshold
                if scores.themes is not None:
                    return as_json(list(scores.themes.items()))
                subjects = await run_in_threadpool(scores.subjects, threshold)
            found = await run_in_threadpool(find_themes, list(subjects.values()))
            async with uploads.using(token) as upload:
                if upload.scoring.scores is scores:
                    await run_in_threadpool(scores.set_themes, found, list(subjects))
                return as_json(list((scores.themes or {}).items()))

    return router


def answering_routes(uploads: Uploads) -> APIRouter:
    """Review the results, teach a model, and take the results, labels and report away."""
    router = APIRouter(prefix=UPLOAD_PATH, include_in_schema=False)
    teaching = asyncio.Lock()

    @router.post("/{token}/review")
    async def review(token: str, body: _Review) -> Response:
        async with uploads.using(token) as upload:
            found = await run_in_threadpool(upload.scoring.review, body.labels, body.threshold)
            return as_json(found)

    @router.post("/{token}/teach")
    async def teach(token: str, body: _Answers) -> Response:
        async with teaching, uploads.using(token) as upload:
            await run_in_threadpool(upload.scoring.teach, body.labels)
            return as_json(upload.state())

    @router.post("/{token}/results")
    async def results(token: str, body: _Download) -> Response:
        async with uploads.using(token) as upload:
            write = partial(upload.write_results, body.format, body.threshold)
            path, escaped = await run_in_threadpool(write)
            return FileResponse(path, headers={"Escaped-Cells": str(escaped)})

    @router.post("/{token}/labels")
    async def labels(token: str, body: _Answers) -> Response:
        async with uploads.using(token) as upload:
            return FileResponse(await run_in_threadpool(upload.write_labels, body.labels))

    @router.post("/{token}/report")
    async def report(token: str, body: _Report) -> Response:
        async with uploads.using(token) as upload:
            write = partial(upload.report, body.labels, body.threshold, body.by, body.date_order)
            page, guess = await run_in_threadpool(write)
        return Response(page, headers={"Guessed-Date-Order": guess or ""})

    return router
