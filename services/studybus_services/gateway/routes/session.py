"""Signing in and out, and what the page needs to know at its start."""

from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field, StringConstraints

from studybus import sample
from studybus.bus.presence import ping
from studybus.contracts.records import Input, Record
from studybus_services.gateway.access.sign_in import COOKIE
from studybus_services.gateway.settings import Auth
from studybus_services.gateway.state import Bus, GatewayState, State

router = APIRouter(tags=["session"])
_COOKIE_SECONDS = 30 * 24 * 3600


class Credentials(Input):
    token: Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)]


class Session(Record):
    learner: str
    auth: Auth
    engine: str
    trace_url: str | None = Field(description="A trace's page in the tracing backend, with {trace_id} in it")
    sample_request: str


@router.get("/session")
async def get_session(bus: Bus, state: State) -> Session:
    # In a deployment the gateway holds no model's key, so its own settings would say "offline".
    writer = await ping(bus.link, "tutor", 1)
    return Session(
        learner=bus.learner,
        auth=state.settings.auth,
        engine=writer.engine if writer else state.host.settings.engine,
        trace_url=state.settings.trace_url,
        sample_request=sample.REQUEST,
    )


@router.post("/session", status_code=204)
async def sign_in(body: Credentials, request: Request, response: Response, state: State) -> None:
    """Keeps a valid token in a cookie that scripts cannot read and other sites cannot send."""
    await state.sign_in.holder_of(body.token)
    if state.settings.auth != "none":
        response.set_cookie(COOKIE, body.token, max_age=_COOKIE_SECONDS, **_cookie_terms(request, state))


@router.delete("/session", status_code=204)
async def sign_out(request: Request, response: Response, state: State) -> None:
    response.delete_cookie(COOKIE, **_cookie_terms(request, state))


def _cookie_terms(request: Request, state: GatewayState) -> dict[str, Any]:
    secure = request.headers.get("origin", state.address.url).startswith("https:")
    return {"httponly": True, "samesite": "strict", "secure": secure}
