"""The openai engine against a real Ollama."""

from typing import Literal

import pytest
from pydantic import BaseModel

from studybus.errors import ModelRejected, ModelUnavailable
from studybus.models.engine import Message, ModelRequest, Prompt
from studybus.models.openai.request import fit
from tests.models.calling import SEARCH, Caller

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(900)]
CAPITAL = Prompt("Answer in one short sentence.", "What is the capital of France?")


class City(BaseModel):
    name: Literal["Paris", "Rome"]


class Answer(BaseModel):
    city: City
    certain: bool | None = None


@pytest.fixture
async def caller(env):
    caller = Caller(env | {"STUDYBUS_MODEL_NOTICE_SECONDS": "0.001"})
    yield caller
    await caller.engine.close()


async def test_text_streams_after_a_notice_and_is_counted(caller):
    text = await caller.model.text(CAPITAL, max_tokens=60)
    assert "Paris" in text
    assert caller.shown.rstrip() == text
    assert "model" in caller.awaited
    assert caller.meter.spent.output_tokens > 0
    assert caller.meter.spent.cost_usd is None


async def test_the_server_enforces_a_nested_schema(caller):
    await caller.model.structured(CAPITAL, Answer, max_tokens=100)
    assert caller.meter.spent.model_calls == 1


async def test_a_reply_cut_at_the_limit_is_not_returned(caller):
    with pytest.raises(ModelUnavailable, match="length limit"):
        await caller.model.text(Prompt("", "Tell a long story about a fox."), max_tokens=2)


async def test_the_server_tells_its_context(caller):
    await caller.model.text(CAPITAL, max_tokens=60)
    assert await caller.engine.served_context(caller.engine.model_for("write")) == caller.engine.window


async def test_a_wrong_model_name_says_how_to_get_the_model(env):
    caller = Caller(env | {"STUDYBUS_MODEL": "nonesuch"})
    with pytest.raises(ModelRejected, match="ollama pull nonesuch"):
        await caller.model.text(CAPITAL)
    await caller.engine.close()


async def test_a_model_without_tools_is_unavailable_at_the_first_refusal(caller):
    with pytest.raises(ModelUnavailable, match="does not support tools"):
        await caller.model.complete(ModelRequest(CAPITAL, tools=[SEARCH], max_tokens=60))
    assert caller.meter.spent.model_calls == 1


@pytest.mark.parametrize(
    "text",
    [
        "Oxidative phosphorylation in the mitochondria yields most of a cell's adenosine triphosphate. ",
        "| 1987 | 23,415.07 | 0.318 | 44% |\n",
        r"$\frac{a_1^2}{b_{n+1}} = \sum_{i=0}^{n} x_i$ ",
        "Фотосинтез идёт в хлоропластах. ",
    ],
    ids=["prose", "table", "maths", "russian"],
)
async def test_the_estimate_of_a_prompt_is_not_below_the_servers_count(env, text):
    request = ModelRequest(Prompt("", text * 4), earlier=[Message(role="user", text="Hello")], max_tokens=1)
    caller = Caller(env | {"STUDYBUS_MODEL_ATTEMPTS": "1"})
    with pytest.raises(ModelUnavailable, match="length limit"):
        await caller.model.complete(request)
    await caller.engine.close()
    assert caller.meter.spent.input_tokens <= fit(request, caller.engine.window).tokens
