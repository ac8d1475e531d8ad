"""The browser's way to the OpenID provider and back. These are for the page alone, and no part of the API."""

import base64
import logging
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BeforeValidator
from starlette.responses import RedirectResponse

from studybus.contracts.records import Input, Record
from studybus.errors import Declined, NotFound, Unavailable
from studybus_services.gateway.access.sign_in import COOKIE, cookie_terms
from studybus_services.gateway.state import GatewayState, State

log = logging.getLogger(__name__)
router = APIRouter(prefix="/auth", include_in_schema=False)
_ATTEMPT = "studybus_login_"  # And the state: each window has an attempt of its own.
_ATTEMPT_SECONDS = 30 * 60
_PLACE_LETTERS = 300


def _on_the_page(place: object) -> str:
    return place if isinstance(place, str) and place.startswith("#/") and len(place) <= _PLACE_LETTERS else ""


class Departure(Input):
    place: Annotated[str, BeforeValidator(_on_the_page)] = ""
    afresh: bool = False


class Onward(Record):
    url: str | None


@router.get("")
async def ways_in(state: State) -> dict[str, bool]:
    return {"login": state.sign_in.login is not None}


@router.post("/login")
async def begin_login(body: Departure, request: Request, response: Response, state: State) -> Onward:
    if not state.sign_in.login:
        raise NotFound("This server has no sign-in provider.")
    url, attempt = await state.sign_in.login.begin(_callback(request, state), body.place, body.afresh)
    packed = base64.urlsafe_b64encode(attempt.model_dump_json().encode()).decode().rstrip("=")
    # Lax, for it must come back with the browser from the provider's site.
    terms = cookie_terms(request, state.address)
    terms["samesite"] = "lax"
    response.set_cookie(_ATTEMPT + attempt.state, packed, max_age=_ATTEMPT_SECONDS, **terms)
    return Onward(url=url)


@router.get("/callback")
async def finish_login(request: Request, state: State) -> Response:
    if not state.sign_in.login:
        raise NotFound("This server has no sign-in provider.")
    from studybus_services.gateway.access.login import Attempt  # Only a gateway with a login loads Authlib.

    query, terms = request.query_params, cookie_terms(request, state.address)
    try:
        packed = request.cookies[_ATTEMPT + query["state"]]
        attempt = Attempt.model_validate_json(base64.urlsafe_b64decode(packed + "=="))
    except (KeyError, ValueError):
        return _to_the_page("?login=lapsed")
    try:
        if "code" not in query:
            log.info("The provider ended a login with %.100r", query.get("error"))
            raise Declined("The sign-in provider did not let you in.")
        identity, id_token = await state.sign_in.login.finish(_callback(request, state), query["code"], attempt)
        secret = await state.sign_in.begin_session(identity, id_token)
    except (Declined, Unavailable) as error:
        response = _to_the_page(f"?login={'refused' if isinstance(error, Declined) else 'down'}{attempt.place}")
    else:
        response = _to_the_page(attempt.place)
        response.set_cookie(COOKIE, secret, **terms)  # With no age, so that closing a shared browser forgets it.
    response.delete_cookie(_ATTEMPT + query["state"], **terms)
    return response


@router.post("/logout")
async def log_out(request: Request, response: Response, state: State) -> Onward:
    """As `DELETE /session`, and it also gives the page that ends the provider's session."""
    id_token, login = await state.sign_in.end_session(request), state.sign_in.login
    response.delete_cookie(COOKIE, **cookie_terms(request, state.address))
    return Onward(url=await login.way_out(id_token, f"{_home(request, state)}/") if login and id_token else None)


def _to_the_page(ending: str) -> Response:
    return RedirectResponse(f"../{ending}", 303, {"Cache-Control": "no-store"})


def _home(request: Request, state: GatewayState) -> str:
    return state.address.url if state.address.public_url else f"http://{request.headers['host']}"


def _callback(request: Request, state: GatewayState) -> str:
    return f"{_home(request, state)}/auth/callback"
