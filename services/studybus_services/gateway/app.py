"""The routes, the page and the guard, as one application."""

import json
import mimetypes
import warnings
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import HTTPBearer
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.responses import FileResponse, PlainTextResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from studybus.errors import Unavailable
from studybus_services.gateway import problems
from studybus_services.gateway.access.guard import Guard
from studybus_services.gateway.routes import (
    assignments,
    classes,
    documents,
    images,
    login,
    model,
    plans,
    requests,
    session,
    sources,
    study,
    text,
    threads,
)
from studybus_services.gateway.state import GatewayState, State

PAGE = Path(__file__).with_name("page")
_site = APIRouter(tags=["site"])


@_site.get("/", include_in_schema=False)
async def page() -> FileResponse:
    return FileResponse(PAGE / "index.html")


@_site.get("/healthz", response_class=PlainTextResponse)
async def alive() -> str:
    """Answered on the service's event loop, so a stuck loop fails it."""
    return "alive\n"


@_site.get("/readyz", response_class=PlainTextResponse, responses={503: {"model": problems.Failure}})
async def ready(state: State) -> str:
    """503, with the cause, while a request could not run, and while the gateway drains."""
    if state.closing.is_set():
        raise Unavailable("The gateway is stopping.")
    await state.host.readiness.of_requests()
    return "ready\n"


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """An artifact or event of a known kind also fits the shape for unknown kinds, which `oneOf` would forbid."""
        described: dict[str, Any] = json.loads(json.dumps(super().openapi()).replace('"oneOf":', '"anyOf":'))
        return described


def create_app(state: GatewayState) -> ASGIApp:
    # FastAPI hides this one while it builds a body's validator, but ours are built at their first use.
    warnings.filterwarnings("ignore", category=UnsupportedFieldAttributeWarning)
    app = _Api(
        title="studybus",
        summary="A study assistant that checks its work against your own material",
        version=version("studybus"),
        docs_url=None,  # These two load scripts from other sites.
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # Its spans would hold learners' words.
        exception_handlers=dict.fromkeys((*problems.EXPECTED, Exception), problems.respond),
    )
    app.state.gateway = state
    app.include_router(_site)
    app.include_router(login.router)
    learning = (requests, threads, images, documents, sources, classes, study, plans, assignments)
    for subject in (*learning, text, model, session):
        app.include_router(
            subject.router,
            prefix="/api/v1",
            dependencies=[Depends(HTTPBearer(auto_error=False))],  # For the description: the guard does the checking.
            responses={"4XX": {"model": problems.Failure}, "5XX": {"model": problems.Failure}},
        )
    mimetypes.add_type("text/javascript", ".js")  # Windows takes types from its registry, where this is often wrong.
    app.mount("/page", StaticFiles(directory=PAGE))
    return Guard(app, state)
