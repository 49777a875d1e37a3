"""The routes under /page for typed texts. They serve the page alone, and may change any time."""

import json

from fastapi import APIRouter, Request, Response

from deadpan.analysis.review import USUAL_ROWS
from deadpan.detection.verdict import Verdict
from deadpan.server.api import Models
from deadpan.server.limits import MOST_LABELS, Limits
from deadpan.server.schemas import Strict, Text
from deadpan.server.scores import ROWS_SHOWN
from deadpan.server.workers import Workers
from deadpan.tables.reading import TEXT_FORMATS


class _Typed(Strict):
    text: Text
    context: Text | None = None


def page_routes(models: Models, workers: Workers, limits: Limits) -> APIRouter:
    """What the page asks as it loads, and as the user types."""
    router = APIRouter(prefix="/page", include_in_schema=False)

    @router.post("/settings")
    async def settings() -> Response:
        """It needs the key, so the page learns at once whether to ask for one."""
        return as_json(
            {
                "formats": TEXT_FORMATS,
                "largestFile": limits.file,
                "rowsShown": ROWS_SHOWN,
                "usualLabels": USUAL_ROWS,
                "mostLabels": MOST_LABELS,
            }
        )

    @router.post("/detect")
    async def detect(body: _Typed, request: Request) -> Response:
        """A verdict with what the public record leaves out: the graph and the threshold."""
        detector = models.default

        def judge(texts: list[str]) -> list[Verdict]:
            return [detector.detect(text, context=body.context) for text in texts]

        (verdict,) = await workers.map(judge, [body.text], request.is_disconnected)
        extras = {"graph": verdict.graph, "threshold": detector.threshold}
        return as_json(verdict.to_dict() | extras)

    return router


def as_json(content: object) -> Response:
    """As ASCII, because a file can hold half a surrogate pair, which UTF-8 cannot."""
    return Response(json.dumps(content), media_type="application/json")
