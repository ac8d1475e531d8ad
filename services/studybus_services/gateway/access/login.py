"""The OpenID Connect login, by Authlib: an authorisation code with PKCE, a state and a nonce."""

import contextlib
import logging
from collections.abc import Iterator

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth

from studybus.contracts.records import Record
from studybus.errors import Declined, Unavailable
from studybus_services.gateway.access.oidc import FETCH_SECONDS, USER_AGENT, discovery_url, identity_in
from studybus_services.gateway.access.people import Identity
from studybus_services.gateway.settings import GatewaySettings

log = logging.getLogger(__name__)


class Attempt(Record):
    """What the browser holds while it is at the provider, so that any replica can finish the login."""

    state: str
    nonce: str
    code_verifier: str
    place: str


class Login:
    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        secret = settings.oidc_client_secret
        self._client = OAuth().register(
            "provider",
            client_id=settings.oidc_client_id,
            client_secret=secret.get_secret_value() if secret else None,
            server_metadata_url=discovery_url(settings),
            user_agent=USER_AGENT,
            client_kwargs={"scope": settings.oidc_scopes, "code_challenge_method": "S256", "timeout": FETCH_SECONDS},
        )

    async def begin(self, callback: str, place: str, afresh: bool) -> tuple[str, Attempt]:
        """The provider's page to go to. With `afresh` it asks who is there, even if it remembers someone."""
        with _asking_the_provider():
            begun = await self._client.create_authorization_url(callback, prompt="login" if afresh else None)
        return begun.pop("url"), Attempt(place=place, **begun)

    async def finish(self, callback: str, code: str, attempt: Attempt) -> tuple[Identity, str]:
        """Who signed in, and their ID token."""
        with _asking_the_provider():
            token = await self._client.fetch_access_token(callback, code=code, code_verifier=attempt.code_verifier)
            claims = dict(await self._client.parse_id_token(token, attempt.nonce) or {})
            # Some providers give names and groups only there.
            if claims and "userinfo_endpoint" in self._client.server_metadata:
                token["userinfo"] = claims
                claims = dict(await self._client.userinfo(token=token)) | claims
        if not (identity := identity_in(claims, self._settings)):
            log.warning("A login was refused: the provider gave no usable %s claim", self._settings.oidc_claim)
            raise Declined("The sign-in provider did not say who you are.")
        return identity, token["id_token"]

    async def way_out(self, id_token: str, home: str) -> str | None:
        """The page that ends the provider's own session, if it has one and can be reached."""
        with contextlib.suppress(Unavailable, Declined), _asking_the_provider():
            if "end_session_endpoint" in await self._client.load_server_metadata():
                found = await self._client.create_logout_url(home, id_token, client_id=self._settings.oidc_client_id)
                return str(found["url"])
        return None


@contextlib.contextmanager
def _asking_the_provider() -> Iterator[None]:
    try:
        yield
    except AuthlibBaseError as error:
        log.warning("A login was refused: %s", error)
        raise Declined("The sign-in provider and studybus did not agree. This server's log has the cause.") from None
    except (httpx2.HTTPError, ValueError) as error:
        log.warning("The sign-in provider cannot be used: %s: %s", type(error).__name__, error)
        raise Unavailable("The sign-in provider cannot be reached just now. Try again in a moment.") from None
