import asyncio
import json

import pytest

from studybus import Failed, Request
from studybus.testing import ScriptedModel
from tests.support.agents import Asker, Careful, Echo, Ping, Pong, Slow, step
from tests.support.bus import eventually


async def paused(bus, steps):
    await bus.client.send(Request(id="r", steps=steps))
    return (await eventually(bus.client.approvals))[0]


async def outcome(bus):
    return [event async for event in bus.client.events("r")][-1]


async def test_a_request_waits_through_a_restart_of_everything_with_its_clock_stopped(bus):
    bus.configure(deadline_seconds=600)
    stop = await bus.serve_with_core(Careful())
    asked = await paused(bus, step("careful", text="exactly this"))
    assert asked.action.arguments == {"text": "exactly this"}
    await stop()
    bus.nats.kill()
    await bus.nats.start()
    await bus.serve_with_core(Careful())
    await bus.client.approve("r", asked.approval)
    assert [made.text for made in (await outcome(bus)).artifacts] == ["True exactly this"]

    resumed = json.loads(
        (await bus.client.link.js.get_last_msg("STUDYBUS_HANDOFFS", "studybus.internal.handoff.careful")).data
    )
    first = json.loads((await bus.client.link.js.get_msg("STUDYBUS_HANDOFFS", 1)).data)
    assert resumed["deadline"] > first["deadline"]


async def test_the_first_of_approve_deny_and_cancel_wins(bus):
    await (await bus.serve(Echo()))()
    await bus.serve_with_core()
    asked = await paused(bus, step("echo", options={"approval": True}))
    await bus.client.deny("r")
    await bus.client.deny("r", asked.approval)
    with pytest.raises(Failed, match="denied"):
        await bus.client.approve("r", asked.approval)
    end = await outcome(bus)
    assert (end.status, end.error.code) == ("declined", "approval_denied")
    with pytest.raises(Failed, match="already ended"):
        await bus.client.cancel("r")


async def test_racing_decisions_give_one_outcome(bus):
    await bus.serve_with_core(Careful())
    asked = await paused(bus, step("careful"))
    racing = (bus.client.approve("r", asked.approval), bus.client.deny("r", asked.approval))
    results = await asyncio.gather(*racing, return_exceptions=True)
    assert sum(result is None for result in results) == 1
    assert (await outcome(bus)).artifacts[0].text == f"{results[0] is None} hello"


async def test_a_cancelled_request_cannot_be_approved(bus):
    await bus.serve_with_core(Careful())
    asked = await paused(bus, step("careful"))
    await bus.client.cancel("r")
    with pytest.raises(Failed):
        await bus.client.approve("r", asked.approval)
    assert (await outcome(bus)).status == "cancelled"


async def test_an_approval_expires(bus):
    bus.configure(approval_seconds=0.1)
    await bus.serve_with_core(Careful())
    seen = []
    end = await bus.client.ask(steps=step("careful"), on_event=seen.append)
    assert end.error.code == "approval_expired"
    assert [event.state for event in seen if event.type == "approval"] == ["pending", "expired"]


async def test_an_old_approvals_id_does_not_approve_the_next(bus):
    await bus.serve_with_core(Careful())
    first = await paused(bus, step("careful", text="one") + step("careful", text="two"))
    await bus.client.link.js.publish(
        "studybus.v1.control.me.r", json.dumps({"action": "approve", "approval": first.approval}).encode()
    )

    async def second():
        return [each for each in await bus.client.approvals() if each.approval != first.approval]

    await eventually(second)
    with pytest.raises(Failed):
        await bus.client.approve("r", first.approval)
    assert "two" in (await bus.run("approvals")).stdout
    assert (await bus.run("deny", "r")).returncode == 0
    assert [made.text for made in (await outcome(bus)).artifacts] == ["True one", "False two"]


async def test_depth_carries_across_the_pause(bus):
    await bus.serve_with_core(Ping(), Pong(), model=ScriptedModel(otherwise="Over."))
    await paused(bus, step("ping", options={"approval": True}))
    assert (await bus.run("approve", "r")).returncode == 0
    end = await outcome(bus)
    assert (end.error.code, end.usage.model_calls) == ("depth_exceeded", 3)


async def test_the_budget_carries_across_the_pause(bus):
    bus.configure(max_model_calls=1)
    await bus.serve_with_core(Asker(), model=ScriptedModel(otherwise="Yes."))
    asked = await paused(bus, step("asker") + step("asker", options={"approval": True}))
    await bus.client.approve("r", asked.approval)
    end = await outcome(bus)
    assert (end.error.code, len(end.artifacts)) == ("budget_exceeded", 1)


async def test_what_is_too_large_to_show_is_not_put_up_for_approval(bus):
    await bus.serve_with_core(Echo())
    end = await bus.client.ask(steps=step("echo", text="x" * 300_000, options={"approval": True}))
    assert (end.error.code, "too much to show" in end.error.message) == ("invalid_request", True)


async def test_approvals_are_no_way_round_a_learners_share(bus, tmp_path):
    bus.configure(learner_requests=1, learner_backlog=2)
    await bus.serve_with_core(Slow())
    steps = step("slow", gate=str(tmp_path), options={"approval": True})
    asking = [asyncio.create_task(bus.client.ask(steps=steps)) for _ in range(3)]

    async def all_paused():
        return len(waiting := await bus.client.approvals()) == 3 and waiting

    waiting = await eventually(all_paused)
    assert (await bus.client.ask(steps=steps)).error.code == "overloaded"
    for asked in waiting:
        await bus.client.approve(asked.request, asked.approval)
    assert [(await bus.client.exchange(asked.request)).state for asked in waiting] == ["running", "queued", "queued"]
    (tmp_path / "open").touch()
    assert [end.status for end in await asyncio.gather(*asking)] == ["done"] * 3
