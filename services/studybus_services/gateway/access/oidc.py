"""An OpenID Connect provider's tokens, checked by PyJWT against the provider's published keys."""

import asyncio
import hashlib
import logging

import httpx2
import jwt

from studybus.contracts.records import is_id
from studybus.errors import Unavailable
from studybus_services.gateway.settings import GatewaySettings

log = logging.getLogger(__name__)
# Public-key algorithms only: with a shared-secret one, the published key would sign.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
_CLOCK_SKEW_SECONDS = 30
_FETCH_SECONDS = 5
_HASHED = "oidc-"


class Provider:
    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        self._keys: jwt.PyJWKClient | None = None

    async def holder(self, token: str) -> str | None:
        try:
            name = await asyncio.to_thread(self._claim, token)
        except (jwt.PyJWKClientConnectionError, jwt.PyJWKSetError, httpx2.HTTPError, ValueError, KeyError) as error:
            log.warning("The sign-in provider's keys cannot be read: %s", type(error).__name__)
            raise Unavailable("The sign-in provider's keys cannot be read just now.") from None
        except jwt.PyJWTError as error:
            log.info("A token was refused: %s", type(error).__name__)
            return None
        return learner_named(name) if isinstance(name, str) and name else None

    def _claim(self, token: str) -> object:
        settings = self._settings
        header = jwt.get_unverified_header(token.encode(errors="replace"))
        if header.get("alg") not in _ALGORITHMS:
            raise jwt.InvalidAlgorithmError
        key = self._key_client().get_signing_key(header.get("kid", ""))
        claims = jwt.decode(
            token,
            key,
            _ALGORITHMS,
            options={"require": ["exp", "iss", "aud"]},
            audience=settings.oidc_audience,
            issuer=settings.oidc_issuer,
            leeway=_CLOCK_SKEW_SECONDS,
        )
        if settings.oidc_claim == "email" and claims.get("email_verified") in (False, "false"):
            raise jwt.InvalidTokenError
        return claims.get(settings.oidc_claim)

    def _key_client(self) -> jwt.PyJWKClient:
        if self._keys is None:
            discovery = f"{str(self._settings.oidc_issuer).rstrip('/')}/.well-known/openid-configuration"
            url = self._settings.oidc_jwks_url
            url = url or httpx2.get(discovery, timeout=_FETCH_SECONDS).raise_for_status().json()["jwks_uri"]
            self._keys = jwt.PyJWKClient(url, timeout=_FETCH_SECONDS)
        return self._keys


def learner_named(claim: str) -> str:
    """The claim itself where it can be a learner's name. One that looks like a hashed name is hashed too."""
    if is_id(claim) and not claim.startswith(_HASHED):
        return claim
    return _HASHED + hashlib.sha256(claim.encode(errors="surrogatepass")).hexdigest()[:40]
