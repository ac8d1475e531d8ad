"""Trying the configured models with real, small calls."""

import time
from collections.abc import AsyncGenerator, AsyncIterator
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel

from studybus.contracts.envelope import Limits
from studybus.contracts.records import Usage
from studybus.errors import ModelUnavailable, NotFound, StudybusError
from studybus.models.choice import engine_for
from studybus.models.engine import Engine, ModelRequest, OnText, Picture, Prompt, Role, ToolSpec
from studybus.models.meter import Meter
from studybus.models.model import Model
from studybus.models.openai.engine import OpenAIEngine
from studybus.settings import Settings

_QUESTION = Prompt("Answer in one short sentence.", "Which planet do we live on?")
_TOOL = ToolSpec(name="search", description="Searches the learner's notes.", parameters={"properties": {}})
_REPLY_TOKENS = 200


class Finding(NamedTuple):
    """A `warning` leaves the product working with less; a `fault` must be mended."""

    check: str
    state: Literal["ok", "warning", "fault"]
    message: str


class _Planet(BaseModel):
    name: str


class _Nobody:
    def new_draft(self) -> OnText:
        return self.waiting

    def notice(self, text: str) -> None:
        pass

    async def picture(self, picture: Picture) -> bytes:
        raise NotFound("A trial has no pictures.")

    async def waiting(self, on: str) -> None: ...


async def try_models(settings: Settings) -> AsyncGenerator[Finding]:
    """Each model once, however many roles it has. Raises Misconfigured for a wrong setting."""
    if (engine := engine_for(settings)) is None:
        advice = "For a language model, run `studybus setup`, or set ANTHROPIC_API_KEY or STUDYBUS_OPENAI_BASE_URL."
        yield Finding("model", "ok", f"None: the offline engine answers from your material. {advice}")
        return
    roles: dict[str, list[Role]] = {}
    for role in get_args(Role):
        roles.setdefault(engine.model_for(role), []).append(role)
    try:
        for its_roles in roles.values():
            async for finding in _try(engine, its_roles, settings):
                yield finding
    finally:
        await engine.close()


async def _try(engine: Engine, roles: list[Role], settings: Settings) -> AsyncIterator[Finding]:
    role, name = roles[0], engine.model_for(roles[0])
    model, started = Model(engine, Meter(Limits(), Usage()), _Nobody(), settings), time.monotonic()
    trying = "text"
    try:
        await model.text(_QUESTION, role=role, max_tokens=_REPLY_TOKENS)
        trying = "JSON, which quizzes and checks need"
        await model.structured(_QUESTION, _Planet, role=role, max_tokens=_REPLY_TOKENS)
    except StudybusError as error:
        asked = f"{name} was asked for {trying}. " if isinstance(error, ModelUnavailable) else ""
        yield Finding("model", "fault", asked + error.message)
        return
    seconds = time.monotonic() - started
    yield Finding("model", "ok", f"{name} ({', '.join(roles)}) gave text and JSON in {seconds:.1f} s.")
    if not isinstance(engine, OpenAIEngine):
        return
    yield _context(name, engine.window, await engine.served_context(name))
    if "write" in roles:
        try:
            await model.complete(ModelRequest(_QUESTION, tools=[_TOOL], max_tokens=_REPLY_TOKENS))
        except StudybusError as error:
            yield Finding("tools", "warning", f"Research needs a model that can call tools. {error.message}")


def _context(model: str, assumed: int, served: int | None) -> Finding:
    if served is None:
        message = f"The server does not tell the context of {model}. See that it is at least {assumed:,} tokens."
        return Finding("context", "warning", f"{message} If not, set STUDYBUS_CONTEXT_TOKENS.")
    if served < assumed:
        return Finding(
            "context",
            "fault",
            f"The server gives {model} {served:,} tokens, but prompts are fitted to {assumed:,}, and would be cut or "
            f"refused. Set STUDYBUS_CONTEXT_TOKENS={served}, or raise the server's (OLLAMA_CONTEXT_LENGTH={assumed}).",
        )
    more = f" Set STUDYBUS_CONTEXT_TOKENS={served} to use them all." if served > assumed else ""
    return Finding("context", "ok", f"Prompts are fitted to {assumed:,} of the {served:,} tokens of {model}.{more}")
