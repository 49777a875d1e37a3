"""The application: routes, page, gate and the wording of refusals."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware

from deadpan import __version__
from deadpan.analysis import report
from deadpan.errors import DeadpanError
from deadpan.server.api import Models, api_routes
from deadpan.server.file_routes import answering_routes, holding_routes, scoring_routes
from deadpan.server.gate import Gate, refusal
from deadpan.server.limits import Limits
from deadpan.server.metrics import Metrics
from deadpan.server.page import page_routes
from deadpan.server.schemas import Health
from deadpan.server.uploads import Uploads
from deadpan.server.workers import Workers

_STATIC = Path(__file__).with_name("static")
_PROBLEMS_LISTED = 5
_WRITER_THREADS = 8


def create_app(
    models: Models, *, threads: int, key: str | None, hosts: Sequence[str] | None, limits: Limits
) -> FastAPI:
    """The service. Given `hosts`, it answers only to those names in the Host header."""
    workers, metrics, uploads = Workers(threads), Metrics(), Uploads(limits)
    # A reply may wait seconds for the user's language model, and must not hold a verdict up.
    repliers = Workers(_WRITER_THREADS) if models.has_writer else workers

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with closing(uploads), closing(workers), closing(repliers):
            yield

    app = FastAPI(
        title="Deadpan",
        summary="Finds sarcasm and says why; writes sarcastic replies and explains them.",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,  # both viewers load their code from other hosts
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(
            (HTTPException, RequestValidationError, DeadpanError), _refuse
        ),
    )
    # The gate checks the key, before the body is read. This only puts it in the OpenAPI document.
    keyed = [Depends(HTTPBearer(auto_error=False))] if key else []
    app.include_router(api_routes(models, workers, repliers, metrics), dependencies=keyed)
    app.include_router(page_routes(models, workers, repliers, limits))
    app.include_router(holding_routes(uploads))
    app.include_router(scoring_routes(models, workers, uploads))
    app.include_router(answering_routes(uploads))
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_STATIC / "index.html")

    @app.get("/theme.css", include_in_schema=False)
    async def theme() -> Response:
        return FileResponse(Path(report.__file__).with_name("theme.css"))

    @app.get("/healthz")
    async def health() -> Health:
        """Whether the service is up. It needs no key."""
        return Health(status="ok", version=__version__)

    @app.get("/metrics", response_class=Response, dependencies=keyed, name="metrics")
    async def prometheus() -> Response:
        """Requests, texts, times and memory, in Prometheus's text format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    if hosts:
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)
    app.add_middleware(Gate, key=key, limits=limits, metrics=metrics)
    return app


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return refusal(422, _problems(error))
    return refusal(422, str(error))


def _problems(error: RequestValidationError) -> str:
    """Each wrong field by its name. Its value is not sent back."""
    sentences = []
    for problem in error.errors()[:_PROBLEMS_LISTED]:
        field = ".".join(str(part)[:40] for part in problem["loc"][1:])
        if problem["type"] == "json_invalid":
            return f"The body is not valid JSON: {problem['ctx']['error']} (character {field})."
        if not field:
            return 'Send an object like {"texts": ["..."]}, with Content-Type: application/json.'
        sentences.append(f"{field}: {problem['msg'].removeprefix('Value error, ')}.")
    return " ".join(sentences)
