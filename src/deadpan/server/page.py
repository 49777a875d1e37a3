"""The routes under /page for typed texts. They serve the page alone, and change freely."""

import json

from fastapi import APIRouter, Request, Response
from pydantic import Field

from deadpan.analysis.review import USUAL_ROWS
from deadpan.detection.verdict import Verdict
from deadpan.replies.conversation import Conversation, Memory
from deadpan.server.api import Models
from deadpan.server.limits import MOST_LABELS, Limits
from deadpan.server.schemas import Strict, Style, Text
from deadpan.server.scores import ROWS_SHOWN
from deadpan.server.workers import Workers
from deadpan.tables.formats import TEXT_FORMATS


class _Typed(Strict):
    text: Text
    context: Text | None = None


class _Memory(Strict):
    history: list[Text] = Field([])
    sent: list[Text] = Field([])
    last_reply: Text | None = None


class _Said(Strict):
    text: Text
    style: Style
    memory: _Memory


def page_routes(models: Models, workers: Workers, repliers: Workers, limits: Limits) -> APIRouter:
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

    @router.post("/reply")
    async def reply(body: _Said, request: Request) -> Response:
        """One turn of a conversation that the page remembers."""

        def answer(texts: list[str]) -> list[dict[str, object]]:
            memory = Memory(**body.memory.model_dump())
            chat = Conversation(models.responder, style=body.style, memory=memory)
            return [{"record": chat.reply(texts[0]).to_dict(), "memory": chat.memory._asdict()}]

        (turn,) = await repliers.map(answer, [body.text], request.is_disconnected)
        return as_json(turn)

    return router


def as_json(content: object) -> Response:
    """As ASCII, because a file can hold half a surrogate pair, which UTF-8 cannot."""
    return Response(json.dumps(content), media_type="application/json")
