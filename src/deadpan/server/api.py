"""The public routes under /v1. They only translate to and from the library."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response

from deadpan.commonsense.model import Commonsense
from deadpan.detection.detector import Detector
from deadpan.replies.responder import Responder
from deadpan.server import schemas
from deadpan.server.metrics import Metrics
from deadpan.server.workers import Workers
from deadpan.text.inputs import Turn, turns

_REFUSALS = {
    400: "The body cannot be read as JSON.",
    401: "The service has an API key, and the request lacks it.",
    403: "The request came from a page of another origin.",
    408: "The body arrived too slowly.",
    413: "The body is too large.",
    422: "The JSON is broken, a field is wrong, or there are too many texts.",
    503: "The queue is full. Wait for `Retry-After` seconds.",
}


@dataclass(frozen=True)
class Models:
    """Everything that a request can reach. All of it is loaded before the first one."""

    default: Detector
    fast: Detector
    commonsense: Commonsense
    responder: Responder
    has_writer: bool = False


def api_routes(models: Models, workers: Workers, repliers: Workers, metrics: Metrics) -> APIRouter:
    """`/v1/detect`, `/v1/reply` and `/v1/infer`."""
    router = APIRouter(
        prefix="/v1",
        responses={
            status: {"model": schemas.Refusal, "description": description}
            for status, description in _REFUSALS.items()
        },
    )

    async def answer(
        name: str, handle: Callable[[list[Any]], list[str]], texts: Sequence[Any], request: Request
    ) -> Response:
        threads = repliers if name == "reply" else workers
        records = await threads.map(handle, texts, request.is_disconnected)
        metrics.texts.labels(name).inc(len(records))
        return Response(f'{{"results": [{", ".join(records)}]}}', media_type="application/json")

    @router.post("/detect", response_model=schemas.DetectResponse)
    async def detect(body: schemas.DetectRequest, request: Request) -> Response:
        """Say whether each text is sarcastic, and why."""
        detector = models.fast if body.model == "fast" else models.default
        handle = _Detection(detector, body.threshold, body.base_rate)
        return await answer("detect", handle, list(turns(body.texts, body.context)), request)

    @router.post("/reply", response_model=schemas.ReplyResponse)
    async def reply(body: schemas.ReplyRequest, request: Request) -> Response:
        """Reply to each text with sarcasm, and say why the reply is sarcastic."""
        return await answer("reply", _one_by_one(models.responder.reply, body), body.texts, request)

    @router.post("/infer", response_model=schemas.InferResponse)
    async def infer(body: schemas.InferRequest, request: Request) -> Response:
        """Infer what the person in each text needed, is like, feels and faces next."""
        handle = _one_by_one(models.commonsense.infer, body)
        return await answer("infer", handle, body.texts, request)

    return router


@dataclass(frozen=True)
class _Detection:
    """Turns to records. It is equal for requests with equal options, so they can share a batch."""

    detector: Detector
    threshold: float | None
    base_rate: float | None

    def __call__(self, batch: list[Turn]) -> list[str]:
        contexts = [turn.context for turn in batch]
        verdicts = self.detector.detect_many(
            [turn.text for turn in batch],
            context=None if all(context is None for context in contexts) else contexts,
            threshold=self.threshold,
            base_rate=self.base_rate,
            workers=1,
        )
        return [json.dumps(verdict.to_dict()) for verdict in verdicts]


def _one_by_one(
    verb: Callable[..., Any], body: schemas.TextsRequest
) -> Callable[[list[str | None]], list[str]]:
    options = body.model_dump(exclude={"texts"})
    return lambda texts: [json.dumps(verb(text, **options).to_dict()) for text in texts]
