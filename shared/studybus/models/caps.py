"""The daily spending caps, as a model call meets them. History keeps the count for all replicas."""

import asyncio
import contextlib
import json
import random
import uuid
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from typing import Annotated, Protocol

from pydantic import AfterValidator, Field

from studybus.contracts.allowances import HOLD_CHARGE, SETTLE_CHARGE, Charge
from studybus.contracts.calls import Answer, Call, Question
from studybus.errors import ModelRejected, ModelUnavailable, Unavailable
from studybus.models.engine import Engine, ModelRequest
from studybus.models.options import ClaudeSettings, EngineSettings
from studybus.models.prices import priced
from studybus.models.schemas import output_schema
from studybus.models.tokens import cautious_tokens
from studybus.settings import Settings, SettingsGroup
from studybus.time_zones import known_zone

_PICTURE_TOKENS = 5000
_SETTLE_SECONDS = 10
Dollars = Annotated[float, Field(ge=0, le=1e9)]


class CapSettings(SettingsGroup):
    learner_daily_usd: Dollars | None = None
    total_daily_usd: Dollars | None = None
    cap_timezone: Annotated[str, AfterValidator(known_zone)] = "UTC"

    @property
    def any_set(self) -> bool:
        return self.learner_daily_usd is not None or self.total_daily_usd is not None


class CapReached(ModelUnavailable):
    code = "spending_cap"


class Payer(Protocol):
    """Calls a service as the learner whose request this is."""

    async def call(self, call: Call[Question, Answer], question: Question, *, wait_seconds: float = ...) -> Answer: ...

    async def waiting(self, on: str) -> None: ...


@dataclass
class Bill:
    cost_usd: float | None = 0
    """None while the provider may have charged an unknown amount. What was held then stays spent."""


@contextlib.asynccontextmanager
async def within_caps(payer: Payer, engine: Engine, request: ModelRequest, settings: Settings) -> AsyncIterator[Bill]:
    """Holds the most that the call can cost, and afterwards gives back what it did not."""
    bill = Bill()
    charge = Charge(id=uuid.uuid4().hex, cost_usd=ceiling_usd(engine, request, settings))
    if not charge.cost_usd:
        yield bill
        return
    try:
        await _hold(payer, charge)
        yield bill
    except CapReached:
        bill.cost_usd = None  # Nothing was held.
        raise
    finally:
        if bill.cost_usd is not None:
            await asyncio.shield(_settle(payer, Charge(id=charge.id, cost_usd=bill.cost_usd)))


async def _hold(payer: Payer, charge: Charge) -> None:
    pause = 0.05
    while not (hold := await payer.call(HOLD_CHARGE, charge)).granted:
        if hold.refusal:
            raise CapReached(hold.refusal)
        await payer.waiting("model")
        await asyncio.sleep(pause * random.uniform(0.5, 1.5))
        pause = min(2 * pause, 2)


async def _settle(payer: Payer, charge: Charge) -> None:
    with contextlib.suppress(Unavailable):  # The reply is paid for, and is worth more than the change.
        await payer.call(SETTLE_CHARGE, charge, wait_seconds=_SETTLE_SECONDS)


def ceiling_usd(engine: Engine, request: ModelRequest, settings: Settings) -> float:
    """The price of twice the prompt's estimated tokens, none cached, and of the longest reply that is allowed."""
    if engine.name == "claude":
        from studybus.models.claude.request import THINKING_TOKENS as BY_EFFORT

        thinking = BY_EFFORT[settings.group(ClaudeSettings).effort_for(request.role)]
    else:
        from studybus.models.openai.engine import THINKING_TOKENS

        thinking = THINKING_TOKENS
    shape = json.dumps(output_schema(request.schema)) if request.schema else ""
    asked = 2 * cautious_tokens(f"{replace(request, pictures=())}{shape}") + _PICTURE_TOKENS * len(request.pictures)
    model, prices = request.model or engine.model_for(request.role), settings.group(EngineSettings).model_prices
    usage = priced(model, prices, fresh=0, cache_written=asked, output=request.max_tokens + thinking)
    if usage.cost_usd is None:
        raise ModelRejected(
            f"This server caps spending, but does not know the price of {model}. Set it in STUDYBUS_MODEL_PRICES."
        )
    return usage.cost_usd
