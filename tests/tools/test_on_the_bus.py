import json

from studybus import Request
from studybus.testing import ScriptedModel
from tests.support.bus import eventually
from tests.support.model_servers import ClaudeServer, Reply, text_of
from tests.tools.agents import Clerk, call, sent, tool_events


async def paused(bus):
    await bus.client.send(Request(id="r", steps=[{"agent": "clerk"}]))
    return (await eventually(bus.client.approvals))[0]


async def events(bus):
    return [event async for event in bus.client.events("r")]


async def test_a_call_waits_for_approval_through_a_restart_of_everything(bus):
    stop = await bus.serve_with_core(Clerk(), model=ScriptedModel(call("send", text="exactly this")))
    asked = await paused(bus)
    assert (asked.action.arguments, sent(bus.settings.home)) == ({"text": "exactly this", "to": "teacher"}, [])
    await stop()
    bus.nats.kill()
    await bus.nats.start()
    await bus.serve_with_core(Clerk(), model=ScriptedModel("It is sent."))
    await bus.client.approve("r", asked.approval)
    await bus.client.approve("r", asked.approval)
    seen = await events(bus)
    assert (seen[-1].artifacts[0].text, seen[-1].usage.model_calls) == ("It is sent.", 2)
    assert (sent(bus.settings.home), tool_events(seen)) == (["teacher: exactly this"], [("send", "done")])


async def test_a_worker_killed_during_an_approved_call_never_makes_it_again(bus):
    asks = Reply(thinking="They want it sent.", tool_calls=[("send", {"text": "once"})])
    async with ClaudeServer(asks, "Please check whether it arrived.") as claude:
        bus.configure(ack_seconds=1, **claude.env)
        await bus.serve_with_core()
        (bus.settings.home / "hold").touch()
        worker = await bus.spawn("tests.tools.agents:Clerk", "clerk")
        await bus.client.approve("r", (await paused(bus)).approval)
        await eventually(lambda: sent(bus.settings.home))
        worker.kill()
        worker.wait()
        (bus.settings.home / "hold").unlink()
        await bus.serve(Clerk())
        seen = await events(bus)
    assert (sent(bus.settings.home), tool_events(seen)) == (["teacher: once"], [("send", "unknown")])
    assert seen[-1].artifacts[0].text == "Please check whether it arrived."
    assert "not known whether" in text_of(claude.requests[-1])


async def test_a_hop_that_fails_after_its_call_takes_the_recorded_result(bus):
    class Stumbling(Clerk):
        stumbled = False

        async def call_decided(self, ctx, task):
            outcome = await super().call_decided(ctx, task)
            if not self.stumbled:
                self.stumbled = True
                raise OSError
            return outcome

    bus.configure(needs_approval="count")
    await bus.serve_with_core(Stumbling(), model=ScriptedModel(call("count", amount=7), "Done."))
    await bus.client.approve("r", (await paused(bus)).approval)
    seen = await events(bus)
    assert (seen[-1].artifacts[0].title, tool_events(seen)) == ("7", [("count", "done")])


async def test_a_call_denied_over_the_bus_is_not_made(bus):
    await bus.serve_with_core(Clerk(), model=ScriptedModel(call("send", text="no"), "I did not send it."))
    await paused(bus)
    await bus.client.link.connection.publish("studybus.v1.control.me.r", json.dumps({"action": "deny"}).encode())
    seen = await events(bus)
    assert (seen[-1].status, sent(bus.settings.home), tool_events(seen)) == ("done", [], [("send", "denied")])
