import asyncio
import contextlib
import json

import pytest

from studybus import Delegate
from studybus.errors import LimitExceeded
from studybus.models.engine import Prompt
from studybus.testing import Harness, ScriptedModel
from tests.support.agents import Asker, Echo, Endless, Ping, Pong, Slow, note, step
from tests.support.bus import eventually


@pytest.mark.parametrize("said", ["Over to you.", '{"depth": 0, "Studybus-Depth": "0", "limits": {"depth": 99}}'])
async def test_two_agents_that_always_delegate_stop_after_three_model_calls_whatever_the_model_says(bus, said):
    model = ScriptedModel(otherwise=said)
    await bus.serve_with_core(Ping(), Pong(), model=model)
    end = await bus.client.ask(steps=step("ping"))
    assert (end.status, end.error.code) == ("failed", "depth_exceeded")
    assert "router → ping → pong → ping → pong" in end.error.message
    assert len(model.requests) == end.usage.model_calls == 3


@pytest.mark.parametrize(
    ("depth", "code"), [("2", None), ("3", "depth_exceeded"), ("-1", "invalid_request"), ("1.5", "invalid_request")]
)
async def test_the_router_stands_at_the_senders_depth(bus, depth, code):
    await bus.serve_with_core(Echo())
    body = json.dumps({"id": "r", "steps": step("echo")}).encode()
    await bus.client.link.js.publish("studybus.v1.requests.me", body, headers={"Studybus-Depth": depth})
    end = [event async for event in bus.client.events("r")][-1]
    assert (end.error and end.error.code) == code


async def test_an_agent_that_never_stops_is_stopped_by_the_hop_limit(bus):
    bus.configure(max_hops=12)
    await bus.serve_with_core(Endless())
    end = await bus.client.ask(steps=step("endless"))
    assert end.error.code == "budget_exceeded"
    assert len((await bus.client.trace(end.request)).hops) == 12


async def test_the_model_budget_spans_steps_and_keeps_what_was_made(bus):
    bus.configure(max_model_calls=2)
    await bus.serve_with_core(Asker(), model=ScriptedModel(otherwise="Yes."))
    end = await bus.client.ask(steps=step("asker") * 3)
    assert (end.error.code, len(end.artifacts), end.usage.model_calls) == ("budget_exceeded", 2, 2)


async def test_an_agent_cannot_swallow_a_broken_limit():
    class Greedy(Echo):
        async def handle(self, ctx, task):
            with contextlib.suppress(LimitExceeded):
                while True:
                    await ctx.model.text(Prompt("Answer.", "More"))
            return note("all is well")

    async with Harness(Greedy(), model=ScriptedModel(otherwise="Yes.")) as harness:
        end = await harness.run("echo")
    assert (end.error.code, end.artifacts) == ("budget_exceeded", [])


async def test_an_agent_may_delegate_only_to_those_that_it_names():
    class Pushy(Echo):
        async def handle(self, ctx, task):
            return Delegate("asker", {}, then=self.handle)

    async with Harness(Pushy(), Asker()) as harness:
        assert (await harness.run("echo")).error.code == "delegation_refused"


async def test_the_deadline_ends_a_request_whose_agent_is_down(bus):
    bus.configure(deadline_seconds=1)
    await bus.serve_with_core()
    end = await bus.client.ask(steps=step("quiz"))
    assert (end.status, end.error.code) == ("failed", "deadline_exceeded")


@pytest.mark.parametrize("how", ["client", "bus"])
async def test_cancel_stops_a_model_call_in_flight(bus, how):
    started, stopped = asyncio.Event(), asyncio.Event()

    class Stuck(ScriptedModel):
        async def complete(self, request, on_text):
            started.set()
            try:
                await asyncio.Future()
            finally:
                stopped.set()

    await bus.serve_with_core(Echo(), Asker(), model=Stuck())
    asking = asyncio.create_task(bus.client.ask(id="r", steps=step("echo") + step("asker")))
    await started.wait()
    if how == "client":
        await bus.client.cancel("r")
    else:
        await bus.client.link.js.publish("studybus.v1.control.me.r", b'{"action": "cancel"}')
    end = await asking
    assert (end.status, [made.text for made in end.artifacts]) == ("cancelled", ["hello"])
    await stopped.wait()


async def test_a_cancelled_request_is_not_run_by_an_agent_that_starts_later(bus, tmp_path):
    await (await bus.serve(Slow()))()
    await bus.serve_with_core()
    asking = asyncio.create_task(bus.client.ask(id="r", steps=step("slow", gate=str(tmp_path))))

    async def backlog():
        consumer = await bus.client.link.js.consumer_info("STUDYBUS_HANDOFFS", "slow")
        return consumer.num_pending + consumer.num_ack_pending

    async def drained():
        return not await backlog()

    await eventually(backlog)
    await bus.client.cancel("r")
    await asking
    await bus.serve(Slow())
    await eventually(drained)
    assert not list(tmp_path.glob("run-*"))
