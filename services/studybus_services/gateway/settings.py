"""The gateway's settings, and the combinations that it refuses."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, SecretStr, StringConstraints

from studybus.errors import Misconfigured
from studybus.settings import SettingsGroup
from studybus.web_address import WebAddress, is_loopback

Auth = Literal["none", "token", "oidc"]
WebUrl = Annotated[str, StringConstraints(pattern=r"^https?://\S+$")]
Names = Annotated[frozenset[str], BeforeValidator(lambda text: {name.strip() for name in text.split(",")} - {""})]
MAX_BODY_BYTES = 2 * 2**20
STREAMS_AT_ONCE = 100
UPLOADS_AT_ONCE = 4


class GatewaySettings(SettingsGroup):
    auth: Auth = "none"
    oidc_issuer: WebUrl | None = None
    oidc_audience: str | None = None
    oidc_jwks_url: WebUrl | None = Field(default=None, description="By default, as the issuer's discovery page says")
    oidc_claim: str = Field(default="sub", description="The claim that names the learner")
    oidc_client_id: str | None = Field(default=None, description="Turns on the page's own login")
    oidc_client_secret: SecretStr | None = None
    oidc_scopes: str = "openid profile email"
    oidc_groups_claim: str = Field(default="groups", description="Its name, or a path such as realm_access.roles")
    oidc_teacher_groups: Names = Field(default=frozenset(), description="With none, anyone may create a class")
    oidc_operator_groups: Names = frozenset()
    operators: Names = Field(default=frozenset(), description="Learners who are operators, whatever their groups")
    session_hours: float = Field(default=12, gt=0, le=24 * 365)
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
    if settings.auth == "oidc" and not (settings.oidc_issuer and (settings.oidc_audience or settings.oidc_client_id)):
        raise Misconfigured(
            "STUDYBUS_AUTH=oidc needs STUDYBUS_OIDC_ISSUER and STUDYBUS_OIDC_AUDIENCE, "
            "or the issuer and STUDYBUS_OIDC_CLIENT_ID for the page's own login."
        )
    if settings.oidc_client_id and settings.auth != "oidc":
        raise Misconfigured("STUDYBUS_OIDC_CLIENT_ID is set, but the login needs STUDYBUS_AUTH=oidc too.")
    if "openid" not in settings.oidc_scopes.split():
        raise Misconfigured("STUDYBUS_OIDC_SCOPES must hold openid, with spaces between the scopes.")
    if settings.trace_url and "{trace_id}" not in settings.trace_url:
        raise Misconfigured("STUDYBUS_TRACE_URL needs {trace_id} in it, as in http://localhost:16686/trace/{trace_id}.")
