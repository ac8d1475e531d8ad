"""Signing in and out, and what the page needs to know at its start."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import Field, StringConstraints

from studybus import sample
from studybus.bus.presence import ping
from studybus.contracts.records import Input, Record
from studybus_services.gateway.access import people
from studybus_services.gateway.access.sign_in import COOKIE, cookie_terms
from studybus_services.gateway.settings import Auth
from studybus_services.gateway.state import Bus, Caller, State

router = APIRouter(tags=["session"])
_COOKIE_SECONDS = 30 * 24 * 3600


class Credentials(Input):
    token: Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)]


class Session(Record):
    learner: str
    name: str = Field(description="As the sign-in provider gave it, or else the learner's id")
    teacher: bool = Field(description="May create a class")
    operator: bool
    auth: Auth
    engine: str
    trace_url: str | None = Field(description="A trace's page in the tracing backend, with {trace_id} in it")
    sample_request: str


@router.get("/session")
async def get_session(bus: Bus, caller: Caller, state: State) -> Session:
    # Behind a proxy that signs learners in there is no login, so this is where a name is first seen.
    if caller.name != caller.learner and caller.name not in (await state.db.read(people.names, [bus.learner])).values():
        await state.db.write(people.remember, caller.learner, caller.name)
    # In a deployment the gateway holds no model's key, so its own settings would say "offline".
    writer = await ping(bus.link, "tutor", 1)
    return Session(
        learner=bus.learner,
        name=caller.name,
        teacher=caller.teacher,
        operator=caller.operator,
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
        response.set_cookie(COOKIE, body.token, max_age=_COOKIE_SECONDS, **cookie_terms(request, state.address))


@router.delete("/session", status_code=204)
async def sign_out(request: Request, response: Response, state: State) -> None:
    """Forgets the cookie. A session that a login opened ends, on every replica."""
    await state.sign_in.end_session(request)
    response.delete_cookie(COOKIE, **cookie_terms(request, state.address))
