"""The gateway's settings, and the combinations that it refuses."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field, StringConstraints

from studybus.errors import Misconfigured
from studybus.settings import SettingsGroup
from studybus.web_address import WebAddress, is_loopback

Auth = Literal["none", "token", "oidc"]
WebUrl = Annotated[str, StringConstraints(pattern=r"^https?://\S+$")]
MAX_BODY_BYTES = 2 * 2**20
STREAMS_AT_ONCE = 100
UPLOADS_AT_ONCE = 4


class GatewaySettings(SettingsGroup):
    auth: Auth = "none"
    oidc_issuer: WebUrl | None = None
    oidc_audience: str | None = None
    oidc_jwks_url: WebUrl | None = Field(default=None, description="By default, as the issuer's discovery page says")
    oidc_claim: str = Field(default="sub", description="The claim that names the learner")
    requests_per_minute: int = Field(default=60, ge=1, description="Of one learner, that set agents to work")
    calls_per_minute: int = Field(default=1200, ge=1, description="Of one learner, to any route")
    trace_url: WebUrl | None = Field(default=None, description="A trace's page, with {trace_id} in it")


def check(settings: GatewaySettings, address: WebAddress) -> None:
    remedy = "Set STUDYBUS_AUTH to token or oidc"
    if settings.auth == "none" and not is_loopback(address.host):
        raise Misconfigured(
            f"studybus will not listen on {address.host} without sign-in. {remedy}, or unset STUDYBUS_HOST."
        )
    if settings.auth == "none" and not is_loopback(urlsplit(address.url).hostname or ""):
        raise Misconfigured(
            f"studybus will not serve {address.url} without sign-in. {remedy}, or unset STUDYBUS_PUBLIC_URL."
        )
    if settings.auth == "oidc" and not (settings.oidc_issuer and settings.oidc_audience):
        raise Misconfigured("STUDYBUS_AUTH=oidc needs STUDYBUS_OIDC_ISSUER and STUDYBUS_OIDC_AUDIENCE.")
    if settings.trace_url and "{trace_id}" not in settings.trace_url:
        raise Misconfigured("STUDYBUS_TRACE_URL needs {trace_id} in it, as in http://localhost:16686/trace/{trace_id}.")
