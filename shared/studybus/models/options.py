"""The settings of both engines."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, field_validator

from studybus.models.engine import Role
from studybus.models.prices import Price, parse_prices
from studybus.settings import SettingsGroup

Effort = Literal["low", "medium", "high", "xhigh", "max"]


def _address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in url:
        raise ValueError("give a whole address, starting with http:// or https://")
    return url.rstrip("/")


Address = Annotated[str, AfterValidator(_address)]


class EngineSettings(SettingsGroup):
    """Where a field is None, each engine has a default of its own."""

    model: str | None = None
    route_model: str | None = None
    check_model: str | None = None
    context_tokens: int | None = Field(default=None, ge=1024)
    model_concurrency: int | None = Field(default=None, ge=1)
    model_first_token_seconds: float | None = Field(default=None, gt=0)
    model_idle_seconds: float = Field(default=120, gt=0)
    model_prices: dict[str, Price] = {}

    @field_validator("model_prices", mode="before")
    @classmethod
    def _read_prices(cls, prices: str) -> dict[str, Price]:
        return parse_prices(prices)

    def named(self, role: Role) -> str | None:
        return {"route": self.route_model, "write": self.model, "check": self.check_model}[role]

    def setting_for(self, role: Role) -> str:
        """The setting that a wrong model name came from."""
        return f"STUDYBUS_{role.upper()}_MODEL" if role != "write" and self.named(role) else "STUDYBUS_MODEL"


class ClaudeSettings(EngineSettings):
    base_url: Address = Field(default="https://api.anthropic.com", alias="ANTHROPIC_BASE_URL", repr=False)
    refusal_model: str | None = None
    route_effort: Effort = "low"
    write_effort: Effort = "medium"
    check_effort: Effort = "medium"

    def effort_for(self, role: Role) -> Effort:
        return {"route": self.route_effort, "write": self.write_effort, "check": self.check_effort}[role]


class OpenAISettings(EngineSettings):
    openai_base_url: Address | None = Field(default=None, repr=False)
    openai_api_key: SecretStr | None = None
    openai_temperature: float = Field(default=0.3, ge=0, le=2)
    """Always sent: without one, Ollama samples at 1 whatever the model's own setting."""
