import asyncio
import datetime as dt
import json

import pytest

from studybus import Agent, Prompt, Reply, sample
from studybus.contracts.allowances import HOLD_CHARGE, SETTLE_CHARGE, Charge
from studybus.contracts.artifacts import Explanation
from studybus.contracts.records import Nothing
from studybus.contracts.requests import Request
from studybus.models.caps import CapSettings
from studybus_services.history import ledger
from studybus_services.history.service import History
from tests.support import model_servers
from tests.support.agents import step
from tests.support.bus import eventually
from tests.support.model_servers import OVERLOADED, ClaudeServer
from tests.support.product import every_service
from tests.support.teacher import teacher
from tests.support.website import open_website

TEN_CENTS = model_servers.Reply("Said.", input_tokens=0, output_tokens=10_000, first_token_seconds=0.05)


class Spender(Agent[Nothing]):
    name, description, task = "spender", "Calls the model once", Nothing

    async def handle(self, ctx, task):
        return Reply(Explanation(title="Said", text=await ctx.model.text(Prompt("You teach.", "Say it."))))


@pytest.fixture
async def claude(bus):
    async with ClaudeServer(otherwise=lambda _body: TEN_CENTS) as server:
        bus.configure(**server.env, model="claude-sonnet-5")
        yield server


async def spend(bus, learner="me"):
    return await bus.client.for_learner(learner).ask(steps=step("spender"))


async def counted(bus):
    return (await bus.client.costs()).allowance.counted_usd


async def test_many_requests_at_once_on_two_replicas_pass_no_cap_by_a_whole_call(bus, claude, postgres):
    bus.configure(database_url=postgres.new_database())
    bus.configure(learner_daily_usd=0.25, total_daily_usd=0.75)
    await bus.serve_with_core(Spender())
    await bus.serve(History(), Spender())

    own = await asyncio.gather(*(spend(bus) for _ in range(10)))
    assert [end.status for end in own].count("done") == len(claude.requests) == 3
    assert all(end.error.message.startswith("You have used your daily") for end in own if end.error)

    others = await asyncio.gather(*(spend(bus, f"learner-{number}") for number in range(20)))
    assert len(claude.requests) == 8
    refused = [end for end in others if end.error]
    assert [(end.error.code, end.usage.model_calls) for end in refused] == [("spending_cap", 0)] * 15
    assert all("this server's daily allowance" in end.error.message for end in refused)


async def test_a_failed_attempt_is_free_and_a_cancelled_one_is_not(bus, claude):
    bus.configure(learner_daily_usd=5)
    await bus.serve_with_core(Spender())
    claude.replies += [OVERLOADED, TEN_CENTS, model_servers.Reply(fault="hang")]
    await spend(bus)
    assert await counted(bus) == 0.1

    sent = await bus.client.send(Request(steps=step("spender")))
    await eventually(lambda: len(claude.requests) == 3)
    await bus.client.cancel(sent.request)
    await eventually(lambda: claude.abandoned)
    assert await counted(bus) > 0.2


async def test_a_cap_refuses_a_model_whose_price_is_unknown(bus):
    async with model_servers.OpenAIServer() as server:
        bus.configure(**server.env, total_daily_usd=5)
        await bus.serve_with_core(Spender())
        assert "STUDYBUS_MODEL_PRICES" in (await spend(bus)).error.message
        assert server.requests == []


async def test_a_repeated_call_changes_nothing_and_the_day_turns_in_the_caps_zone(bus):
    bus.configure(learner_daily_usd=1, cap_timezone="Asia/Tokyo")
    await bus.serve(history := History())
    for call, cost in [(HOLD_CHARGE, 3), (HOLD_CHARGE, 3), (SETTLE_CHARGE, 0.5), (SETTLE_CHARGE, 0.5)]:
        await bus.client.call(call, Charge(id="once", cost_usd=cost))
    assert await counted(bus) == 0.5

    async def hold_at(hour, minute):
        now, caps = dt.datetime(2020, 1, 1, hour, minute, tzinfo=dt.UTC), bus.settings.group(CapSettings)
        return await history.db.write(ledger.hold, "ada", Charge(id=f"at-{hour}-{minute}", cost_usd=1), caps, now)

    assert (await hold_at(12, 0)).granted
    in_flight = await hold_at(12, 1)
    assert (in_flight.granted, in_flight.refusal) == (False, None)
    assert (await hold_at(12, 30)).refusal.endswith("It is renewed within 3 hours.")
    assert (await hold_at(15, 0)).granted


async def test_every_agents_calls_count_and_at_the_cap_work_goes_on_offline_and_says_why(bus, claude):
    bus.configure(learner_daily_usd=5)
    claude.otherwise = teacher
    await bus.serve(*every_service())
    await bus.client.add(sample.CHAPTER)
    checked = await bus.client.ask(steps=step("tutor", topic="osmosis"))
    card = await bus.client.study.add_card("What is osmosis?", "Water crossing a membrane to the saltier side")
    graded = await bus.client.ask(steps=step("reviewer", action="grade", card=card.id, answer="It is a flow of water"))
    assert checked.usage.model_calls > graded.usage.model_calls > 0
    assert await counted(bus) == pytest.approx(checked.usage.cost_usd + graded.usage.cost_usd)

    for call in (HOLD_CHARGE, SETTLE_CHARGE):
        await bus.client.call(call, Charge(id="the-rest", cost_usd=5))
    claude.requests.clear()
    made = (await bus.client.ask("Explain osmosis, then quiz me on it")).artifacts
    made += (await bus.client.ask("My exam is in 9 days. Make me a study plan")).artifacts
    assert [(each.kind, each.engine) for each in made] == [(k, "offline") for k in ("explanation", "quiz", "plan")]
    assert all("daily allowance" in " ".join(each.notices) for each in made)
    assert claude.requests == []


async def test_an_operator_alone_lists_learners_with_their_spending_and_storage(bus, claude):
    services = ("history", "router", "library", Spender())
    website = await open_website(bus, *services, auth="token", operators="root", storage_quota_mb=1)
    await spend(bus, "ada")
    await bus.client.for_learner("ben").add(sample.CHAPTER)
    async with website.client(await website.token_for("root")) as operator, website.learner() as learner:
        assert (await learner.get("/learners")).status_code == 403
        listed = (await operator.get("/learners")).json()
    facts = [(each["name"], each["today_usd"], each["month_usd"], each["stored_bytes"]) for each in listed["learners"]]
    assert facts == [("ada", 0.1, 0.1, 0), ("ben", 0, 0, sample.CHAPTER.stat().st_size)]
    assert listed["quota_bytes"] == 2**20
    assert json.loads((await bus.run("learners", "--json")).stdout) == listed
