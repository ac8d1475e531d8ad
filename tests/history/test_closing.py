"""A request's last artifact is stored with its close."""

import datetime as dt
import json

import pytest

from studybus.agents.handoff import Handoff, advance, fail
from studybus.agents.outcomes import Finish, RunStep
from studybus.bus.streams import HANDOFFS
from studybus.contracts.artifacts import Artifact
from studybus.contracts.envelope import Close, Commit, Envelope, Frame, Origin, Result
from studybus.contracts.requests import Step
from studybus.errors import Failed
from tests.support.agents import Echo, Recaller, step


async def handoffs(bus):
    js = bus.client.link.js
    last = (await js.stream_info(HANDOFFS)).state.last_seq
    return [await js.get_msg(HANDOFFS, seq) for seq in range(1, last + 1)]


@pytest.fixture
def uncommitted():
    now = dt.datetime.now(dt.UTC)
    envelope = Envelope(
        request=Origin(id="r", learner="me", thread="t", received=now),
        stack=[Frame(agent="router")],
        result=Result(agent="echo", artifact=Artifact(id="a", kind="note", title="Note")),
        uncommitted=True,
        deadline=now,
    )
    return Handoff(envelope, 0)


async def test_only_a_step_that_another_follows_has_a_commit_of_its_own(bus):
    await bus.serve_with_core(Echo())
    seen = []
    end = await bus.client.ask(steps=step("echo", text="one") + step("echo", text="two"), on_event=seen.append)
    recipients = [each.subject.rsplit(".", 1)[1] for each in await handoffs(bus)]
    assert recipients == ["router", "echo", "history", "router", "echo", "router", "history"]
    assert [made.text for made in end.artifacts] == ["one", "two"]
    assert [event.artifact for event in seen if event.type == "artifact"] == end.artifacts
    assert (await bus.client.result(end.request)).artifacts == end.artifacts


@pytest.mark.parametrize("ending", [lambda held: advance(held, Finish()), lambda held: fail(held, Failed("No."))])
def test_however_the_router_ends_the_artifact_reaches_history(uncommitted, ending):
    following = ending(uncommitted).envelope
    assert isinstance(following.errand, Close)
    assert (following.uncommitted, following.result) == (True, uncommitted.envelope.result)


def test_a_router_that_goes_on_after_all_must_wait_for_the_commit(uncommitted):
    following = advance(uncommitted, RunStep(Step(agent="echo"), then=Echo().handle)).envelope
    assert (following.errand, following.steps) == (Commit(), [])
    assert (following.uncommitted, following.result) == (False, uncommitted.envelope.result)


async def test_turns_that_travel_unread_are_plain_json_and_reach_the_agent(bus):
    await bus.serve_with_core(Echo(), Recaller())
    tricky = '\t,"turns":[]} é'
    await bus.client.ask(steps=step("echo", text=tricky), thread="t")
    asked = step("recaller", text=tricky, turns=[1], options={"history": True})
    assert (await bus.client.ask(steps=asked, thread="t")).artifacts[0].text.startswith(str([tricky]))
    sent = next(each for each in await handoffs(bus) if each.subject.endswith(".recaller"))
    assert [turn["artifacts"][0]["text"] for turn in json.loads(sent.data)["turns"]] == [tricky]


async def test_status_events_are_stored_as_their_model_writes_them(bus):
    await bus.serve_with_core(Echo())
    heard = await bus.client.link.connection.subscribe("studybus.v1.events.me.r.agent")
    await bus.client.ask(id="r", steps=step("echo"))
    statuses = [event for event in await bus.client.replay("r") if event.type == "agent"]
    assert [event.state for event in statuses] == ["active", "done"] * 3
    for event in statuses:
        assert (await heard.next_msg(timeout=60)).data.decode() == event.model_dump_json(exclude={"seq"})
