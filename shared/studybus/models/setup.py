"""Choosing a model: it is tried, and saved only if it works. Running services take it up by themselves."""

import re
from contextlib import aclosing

from pydantic import Field

from studybus import saved_model
from studybus.contracts.records import Record
from studybus.errors import Failed, Invalid
from studybus.models import connection
from studybus.models.choice import engine_for
from studybus.models.openai.engine import OpenAIEngine
from studybus.models.servers import ModelName, Server
from studybus.models.trial import try_models
from studybus.settings import ENGINE_SETTINGS, EngineName, Settings

_DETAILS = (
    "STUDYBUS_MODEL",
    "STUDYBUS_ROUTE_MODEL",
    "STUDYBUS_CHECK_MODEL",
    "STUDYBUS_OPENAI_API_KEY",
    "STUDYBUS_CONTEXT_TOKENS",
)
_LEAST_CONTEXT, _ROOMY_CONTEXT = 1024, 16_384
_HOSTED_CALLS_AT_ONCE = 4
# An engine's errors tell which setting to mend, but here the value was typed into a form.
_ADVICE_ON_SETTINGS = re.compile(r" \([^()]*STUDYBUS_[^()]*\)|(?<=\.) (?:Check|Set) (?:STUDYBUS|ANTHROPIC)_.*")


class ModelChoice(Server):
    engine: EngineName
    model: ModelName | None = Field(default=None, description="Claude has a default")
    context_tokens: int | None = Field(
        default=None, ge=_LEAST_CONTEXT, description="For a server that does not tell its own; by default 4,096"
    )


class ModelInUse(Record):
    engine: str
    model: str | None = None
    server: str | None = Field(default=None, description="The host of a compatible server")
    set_by: list[str] = Field(default=[], description="Variables that choose the engine, so that none can be saved")
    overrides: list[str] = Field(default=[], description="Variables that win over their part of a saved choice")
    warnings: list[str] = []


def in_use(settings: Settings) -> ModelInUse:
    """Never holds a key."""
    engine = engine_for(settings)
    return ModelInUse(
        engine=settings.engine,
        model=engine.model_for("write") if engine else None,
        server=connection.host_of(settings.openai_base_url or "") if settings.engine == "openai" else None,
        set_by=list(filter(settings.is_set, ENGINE_SETTINGS)),
        overrides=list(filter(settings.is_set, _DETAILS)),
    )


def check_free_to_choose(settings: Settings) -> None:
    if names := in_use(settings).set_by:
        message = f"The environment or .env sets {' and '.join(names)}, which wins. Remove that to choose a model here."
        raise Failed(message, code="set_by_environment")


async def choose(settings: Settings, choice: ModelChoice) -> ModelInUse:
    """Raises Failed, with nothing changed, unless the model gives text and JSON. `offline` forgets the saved key."""
    check_free_to_choose(settings)
    values, warnings = _values(settings, choice), []
    async with aclosing(try_models(settings.with_model(values))) as findings:
        async for finding in findings:
            message = _ADVICE_ON_SETTINGS.sub("", finding.message)
            if finding.check == "model" and finding.state == "fault":
                raise Failed(f"{message} Nothing was changed.", code="model_rejected")
            if finding.check == "tools":
                warnings.append("This model cannot call tools, so research reports will be quoted from your material.")
    if choice.engine == "openai":
        tokens, warning = await _context(settings.with_model(values), choice)
        values["STUDYBUS_CONTEXT_TOKENS"] = str(tokens)
        warnings += [warning] if warning else []
    saved_model.write(settings.home, values)
    return in_use(settings.with_model(values)).model_copy(update={"warnings": warnings})


def _values(settings: Settings, choice: ModelChoice) -> dict[str, str]:
    key = choice.secret
    values: dict[str, object] = {}
    if choice.engine == "claude":
        if not key:
            raise Invalid("Paste a key for Claude.")
        if choice.address:
            raise Invalid("Claude takes no address.")
        values = {"ANTHROPIC_API_KEY": key, "STUDYBUS_MODEL": choice.model}
    elif choice.engine == "openai":
        if not choice.model:
            raise Invalid("Name the model to use.")
        url = choice.url(settings)
        values = {"STUDYBUS_OPENAI_BASE_URL": url, "STUDYBUS_OPENAI_API_KEY": key, "STUDYBUS_MODEL": choice.model}
        if key and not connection.is_local(url):
            values["STUDYBUS_MODEL_CONCURRENCY"] = _HOSTED_CALLS_AT_ONCE
    return {name: str(value) for name, value in values.items() if value}


async def _context(settings: Settings, choice: ModelChoice) -> tuple[int, str | None]:
    """Asked after the trial, because Ollama tells only of a model that it has loaded."""
    engine = OpenAIEngine(settings)
    try:
        served = await engine.served_context(engine.model_for("write"))
    finally:
        await engine.close()
    if not (known := [tokens for tokens in (served, choice.context_tokens) if tokens]):
        return engine.window, f"The server does not tell its context, so {engine.window:,} tokens are assumed."
    tokens = min(known)
    if tokens < _LEAST_CONTEXT:
        raise Failed(f"The server gives this model only {tokens:,} tokens of context. Nothing was changed.")
    if choice.address is None and tokens < _ROOMY_CONTEXT:
        advice = "For fuller answers, raise the context length in Ollama's settings and choose the model again."
        return tokens, f"Ollama gives this model {tokens:,} tokens, which is a few pages at a time. {advice}"
    return tokens, None
