"""Which learner a call comes from."""

import secrets
from typing import TYPE_CHECKING, Any

from starlette.requests import Request

from studybus.storage.database import Database
from studybus.web_address import WebAddress
from studybus_services.gateway.access import people, sessions, tokens
from studybus_services.gateway.access.people import Identity, Person
from studybus_services.gateway.problems import Refused
from studybus_services.gateway.settings import GatewaySettings

if TYPE_CHECKING:
    from studybus_services.gateway.access.login import Login
    from studybus_services.gateway.access.oidc import Provider

COOKIE = "studybus_token"
LOCAL_LEARNER = "me"


class SignIn:
    def __init__(self, settings: GatewaySettings, db: Database) -> None:
        self._settings = settings
        self._db = db
        self._provider: Provider | None = None
        self.login: Login | None = None
        if settings.auth == "oidc":
            from studybus_services.gateway.access import login, oidc

            self._provider = oidc.Provider(settings) if settings.oidc_audience else None
            self.login = login.Login(settings) if settings.oidc_client_id else None

    async def learner_of(self, request: Request) -> str:
        return (await self.person_of(request)).learner

    async def person_of(self, request: Request) -> Person:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        return await self.holder_of(bearer.strip() if scheme.lower() == "bearer" else request.cookies.get(COOKIE, ""))

    async def holder_of(self, token: str) -> Person:
        if self._settings.auth == "none":
            return people.person(Identity(LOCAL_LEARNER), self._settings)
        if not token:
            raise _not_signed_in("Sign in first: send your token as `Authorization: Bearer TOKEN`.")
        if not (identity := await self._identity(token)):
            raise _not_signed_in("That token is wrong, expired or revoked. Ask for a new one.")
        return people.person(identity, self._settings)

    async def begin_session(self, identity: Identity, id_token: str) -> str:
        secret = sessions.PREFIX + secrets.token_urlsafe(32)
        await self._db.write(sessions.begin, secret, identity, id_token, self._settings.session_hours)
        return secret

    async def end_session(self, request: Request) -> str | None:
        """Returns the ID token that opened it, if the cookie was a session's."""
        secret = request.cookies.get(COOKIE, "")
        return await self._db.write(sessions.end, secret) if secret.startswith(sessions.PREFIX) else None

    async def _identity(self, token: str) -> Identity | None:
        if self.login and token.startswith(sessions.PREFIX):
            return await self._db.read(sessions.holder, token)
        # Beside a login, a sign-in token is how a program gets in. Only a JWT has dots.
        if self._provider and ("." in token or not self.login):
            return await self._provider.holder(token)
        return await self._db.read(tokens.holder, token)


def cookie_terms(request: Request, address: WebAddress) -> dict[str, Any]:
    secure = request.headers.get("origin", address.url).startswith("https:")
    return {"httponly": True, "samesite": "strict", "secure": secure}


def _not_signed_in(message: str) -> Refused:
    return Refused(401, "not_signed_in", message, {"WWW-Authenticate": "Bearer"})
