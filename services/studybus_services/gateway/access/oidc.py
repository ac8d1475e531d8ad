"""An OpenID Connect provider's tokens, checked by PyJWT against the provider's published keys."""

import asyncio
import hashlib
import logging
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import httpx2
import jwt

from studybus.contracts.records import is_id
from studybus.errors import Unavailable
from studybus_services.gateway.access.people import Identity
from studybus_services.gateway.settings import GatewaySettings

log = logging.getLogger(__name__)
# Public-key algorithms only: with a shared-secret one, the published key would sign.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
_CLOCK_SKEW_SECONDS = 30
FETCH_SECONDS = 5
USER_AGENT = f"studybus/{version('studybus')}"  # Some providers' firewalls refuse Python's own.
_NAME_LETTERS = 200
_HASHED = "oidc-"


class Provider:
    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        self._keys: jwt.PyJWKClient | None = None

    async def holder(self, token: str) -> Identity | None:
        try:
            claims = await asyncio.to_thread(self._claims, token)
        except (jwt.PyJWKClientConnectionError, jwt.PyJWKSetError, httpx2.HTTPError, ValueError, KeyError) as error:
            log.warning("The sign-in provider's keys cannot be read: %s", type(error).__name__)
            raise Unavailable("The sign-in provider's keys cannot be read just now.") from None
        except jwt.PyJWTError as error:
            log.info("A token was refused: %s", type(error).__name__)
            return None
        return identity_in(claims, self._settings)

    def _claims(self, token: str) -> dict[str, Any]:
        settings = self._settings
        header = jwt.get_unverified_header(token.encode(errors="replace"))
        if header.get("alg") not in _ALGORITHMS:
            raise jwt.InvalidAlgorithmError
        key = self._key_client().get_signing_key(header.get("kid", ""))
        return jwt.decode(
            token,
            key,
            _ALGORITHMS,
            options={"require": ["exp", "iss", "aud"]},
            audience=settings.oidc_audience,
            issuer=settings.oidc_issuer,
            leeway=_CLOCK_SKEW_SECONDS,
        )

    def _key_client(self) -> jwt.PyJWKClient:
        if self._keys is None:
            headers, url = {"User-Agent": USER_AGENT}, self._settings.oidc_jwks_url
            if not url:
                page = httpx2.get(discovery_url(self._settings), headers=headers, timeout=FETCH_SECONDS)
                url = page.raise_for_status().json()["jwks_uri"]
            self._keys = jwt.PyJWKClient(url, headers=headers, timeout=FETCH_SECONDS)
        return self._keys


def discovery_url(settings: GatewaySettings) -> str:
    return f"{str(settings.oidc_issuer).rstrip('/')}/.well-known/openid-configuration"


def identity_in(claims: Mapping[str, Any], settings: GatewaySettings) -> Identity | None:
    """None if the claims name no learner."""
    named = claims.get(settings.oidc_claim)
    unverified = settings.oidc_claim == "email" and claims.get("email_verified") in (False, "false")
    if unverified or not (isinstance(named, str) and named):
        return None
    with_a_role = settings.oidc_teacher_groups | settings.oidc_operator_groups
    groups = with_a_role.intersection(_groups(claims, settings.oidc_groups_claim))
    return Identity(learner_named(named), _display_name(claims), groups)


def _groups(claims: Mapping[str, Any], claim: str) -> list[str]:
    found: Any = claims
    for part in [claim] if claim in claims else claim.split("."):  # A claim's name may be a URL, dots and all.
        found = found.get(part) if isinstance(found, Mapping) else None
    return [group for group in (found if isinstance(found, list) else [found]) if isinstance(group, str)]


def _display_name(claims: Mapping[str, Any]) -> str | None:
    for parts in (["name"], ["given_name", "family_name"], ["preferred_username"], ["email"]):
        if words := " ".join(claims[part] for part in parts if isinstance(claims.get(part), str)).split():
            return " ".join(words)[:_NAME_LETTERS].encode(errors="replace").decode()
    return None


def learner_named(claim: str) -> str:
    """The claim itself where it can be a learner's name. One that looks like a hashed name is hashed too."""
    if is_id(claim) and not claim.startswith(_HASHED):
        return claim
    return _HASHED + hashlib.sha256(claim.encode(errors="surrogatepass")).hexdigest()[:40]
