"""Which learner a call comes from."""

from starlette.requests import Request

from studybus.storage.database import Database
from studybus_services.gateway.access import tokens
from studybus_services.gateway.problems import Refused
from studybus_services.gateway.settings import GatewaySettings

COOKIE = "studybus_token"
LOCAL_LEARNER = "me"


class SignIn:
    def __init__(self, settings: GatewaySettings, db: Database) -> None:
        self._auth = settings.auth
        self._db = db
        if settings.auth == "oidc":
            from studybus_services.gateway.access.oidc import Provider

            self._provider = Provider(settings)

    async def learner_of(self, request: Request) -> str:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        return await self.holder_of(bearer.strip() if scheme.lower() == "bearer" else request.cookies.get(COOKIE, ""))

    async def holder_of(self, token: str) -> str:
        if self._auth == "none":
            return LOCAL_LEARNER
        if not token:
            raise _not_signed_in("Sign in first: send your token as `Authorization: Bearer TOKEN`.")
        learner = await (self._provider.holder(token) if self._auth == "oidc" else self._db.read(tokens.holder, token))
        if learner is None:
            raise _not_signed_in("That token is wrong, expired or revoked. Ask for a new one.")
        return learner


def _not_signed_in(message: str) -> Refused:
    return Refused(401, "not_signed_in", message, {"WWW-Authenticate": "Bearer"})
