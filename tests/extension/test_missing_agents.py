"""An agent that was removed is given up on. One that is expected back is waited for."""

import asyncio

import pytest

from examples.mnemonic import Mnemonic
from studybus import Agent, Artifact, Delegate, Reply
from studybus.contracts.records import Nothing
from tests.support.bus import eventually

STEP = {"agent": "mnemonic", "topic": "red, green"}


class Borrower(Agent[Nothing]):
    name, description, task, may_delegate_to = "borrower", "Asks another", Nothing, ("mnemonic",)

    async def handle(self, ctx, task):
        return Delegate("mnemonic", {"topic": "red, green"}, then=self.heard)

    async def heard(self, ctx, task):
        return Reply(Artifact(kind="note", title="Heard", text=ctx.result.error.code))


class Watched(Mnemonic):
    def __init__(self):
        self.requests, self.go_on = [], asyncio.Event()

    async def handle(self, ctx, task):
        self.requests.append(ctx.request.id)
        await self.go_on.wait()
        return await super().handle(ctx, task)


class Canary(Borrower):
    """It is removed with the agent under test, and shows when that one would have been given up on."""

    name = "zz-canary"


async def outlive_a_canary(bus):
    stop = await bus.serve(Canary())
    await stop()
    assert (await bus.client.ask(steps=[{"agent": Canary.name}])).status == "failed"


async def test_a_removed_agents_requests_fail_and_it_is_not_offered_until_it_is_back(bus):
    bus.configure(missing_seconds=0.4)
    remove = await bus.serve(removed := Watched())
    await bus.serve_with_core(Borrower())
    asking = asyncio.create_task(bus.client.ask(steps=[STEP]))
    await eventually(lambda: removed.requests)
    await remove()
    end = await asking
    assert (end.status, end.error.code) == ("failed", "agent_missing")
    assert "there is no such agent" in (await bus.client.ask(steps=[STEP])).error.message
    assert (await bus.client.ask(steps=[{"agent": "borrower"}])).artifacts[0].text == "agent_missing"

    await bus.serve(back := Watched())
    back.go_on.set()

    async def is_offered():
        return (await bus.client.ask(steps=[STEP], dry_run=True)).status == "done"

    await eventually(is_offered)
    assert (await bus.client.ask(id="back", steps=[STEP])).status == "done"
    assert back.requests == ["back"]


@pytest.mark.parametrize("setting", ["services", "awaited_agents"])
async def test_an_agent_that_is_expected_back_is_waited_for(bus, setting):
    bus.configure(missing_seconds=0.2, **{setting: "router, mnemonic"})
    await (await bus.serve(Mnemonic()))()
    await bus.serve_with_core()
    asking = asyncio.create_task(bus.client.ask(steps=[STEP]))
    await outlive_a_canary(bus)
    await bus.serve(Mnemonic())
    assert (await asking).status == "done"


async def test_an_agent_that_is_draining_finishes_its_work(bus):
    bus.configure(missing_seconds=0.2, drain_seconds=60)
    stop = await bus.serve(slow := Watched())
    await bus.serve_with_core()
    asking = asyncio.create_task(bus.client.ask(steps=[STEP]))
    await eventually(lambda: slow.requests)
    stopping = asyncio.create_task(stop())
    await outlive_a_canary(bus)
    slow.go_on.set()
    assert (await asking).status == "done"
    await stopping
