import pytest

from studybus import Agent, Artifact, Declined, Reply, Request
from studybus.contracts.envelope import Limits
from studybus.contracts.tasks import ResearcherTask
from studybus.testing import Harness, ScriptedModel
from studybus_services.analyst.agent import Analyst
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.planner.agent import Planner
from studybus_services.researcher.agent import Researcher
from studybus_services.tutor.agent import Tutor
from tests.critic.reviewing import careful
from tests.support.bus import eventually
from tests.support.material import KEYWORDS_ONLY, add_text
from tests.support.model_servers import example_of
from tests.tools.agents import Clerk, call, results, tool_events
from tests.tools.outside import PAGE

FACT = "An enzyme lowers the activation energy of a reaction."
NOTES = f"# Enzymes\n\n{FACT} Heat denatures an enzyme, so that its active site loses its shape."
WORDING = {"overview": FACT, "weeks": [], "tips": []}


class Witness(Agent[ResearcherTask]):
    """Stands in for the researcher, and tells what it could see."""

    name, description, task = "researcher", "Looks into things.", ResearcherTask

    async def handle(self, ctx, task):
        if task.topic == "nothing":
            raise Declined("Nothing was found.")
        return Reply(Artifact(kind="note", title="Seen", text=f"depth {ctx.depth}, {len(ctx.turns)} turns"))


class Boss(Clerk):
    may_delegate_to = ("researcher", "absent")


def offered(model):
    return [spec.name for spec in model.requests[0].tools if spec.name.startswith("ask_")]


async def teach(*replies, context_tokens=200_000, settings=None, **options):
    model = ScriptedModel(*replies, otherwise=careful, context_tokens=context_tokens)
    services = (Tutor(), Witness(), Critic(), Library())
    async with Harness(*services, model=model, settings=KEYWORDS_ONLY | (settings or {}), **options) as harness:
        await add_text(harness, "enzymes.md", NOTES)
        return await harness.run("tutor", topic="enzymes"), model, harness.events


async def test_a_tutor_that_does_not_delegate_streams_and_makes_no_extra_call():
    end, model, events = await teach(f"{FACT} [1]")
    assert (offered(model), end.usage.model_calls) == (["ask_researcher"], 2)
    assert FACT in "".join(event.text for event in events if event.type == "delta")
    assert end.artifacts[0].verdict.status == "verified"


@pytest.mark.parametrize(
    "options",
    [
        {"context_tokens": 8192},
        {"limits": Limits(depth=1)},
        {"limits": Limits(model_calls=10)},
        {"settings": {"STUDYBUS_NEVER_OFFER": "researcher"}},
    ],
)
async def test_delegation_is_not_offered_where_there_is_no_room_for_it(options):
    end, model, _ = await teach(f"{FACT} [1]", **options)
    assert (offered(model), end.status) == ([], "done")


@pytest.mark.parametrize(("task", "words"), [({"topic": "nothing"}, "Nothing was found"), ({"depth": 0}, "not valid")])
async def test_a_delegates_failure_returns_to_the_model(task, words):
    end, model, events = await teach(call("ask_researcher", **task), f"{FACT} [1]")
    assert words in results(model, 1)[0].text
    assert (tool_events(events), end.artifacts[0].verdict.status) == ([("ask_researcher", "failed")], "verified")


@pytest.mark.parametrize(
    ("shared", "asked", "turns"), [((), True, 0), (("researcher",), True, 1), (("researcher",), False, 0)]
)
async def test_a_delegate_sees_the_thread_only_on_opt_in(shared, asked, turns):
    boss, model = Boss(), ScriptedModel("First.", call("ask_researcher"), "Second.")
    boss.shares_history_with = shared
    async with Harness(boss, Witness(), model=model) as harness:
        for _ in range(2):
            await harness.ask("Go", thread="t", steps=[{"agent": "clerk", "options": {"history": asked}}])
    assert offered(model) == ["ask_researcher"]
    assert f"depth 2, {turns} turns" in results(model)[0].text


@pytest.mark.parametrize("state", ["done", "denied"])
async def test_a_delegation_waits_for_approval_where_the_settings_say_so(bus, state):
    bus.configure(needs_approval="researcher")
    await bus.serve_with_core(Boss(), Witness(), model=ScriptedModel(call("ask_researcher", topic="cells"), "Done."))
    await bus.client.send(Request(id="r", steps=[{"agent": "clerk"}]))
    asked = (await eventually(bus.client.approvals))[0]
    assert asked.action.model_dump() == {"kind": "delegation", "name": "researcher", "arguments": {"topic": "cells"}}
    await (bus.client.approve if state == "done" else bus.client.deny)("r", asked.approval)
    seen = [event async for event in bus.client.events("r")]
    assert (tool_events(seen), seen[-1].status) == ([("ask_researcher", state)], "done")
    assert any(event.type == "agent" and event.agent == "researcher" for event in seen) == (state == "done")


class QuotingResearcher(Researcher):
    write = Researcher.write_offline


async def test_the_tutor_teaches_from_the_researchers_pages_and_the_critic_checks_them(bus, outside):
    more = "Axolotls stay in the water all their lives. Wild axolotls live only in the lakes near Mexico City."
    outside.pages = [PAGE | {"content": f"{PAGE['content']} {more}"}]
    lesson = f"{PAGE['content']} [1] Their venom glows purple at night [1]."
    model = ScriptedModel(call("ask_researcher", topic="axolotls", form="brief"), lesson, otherwise=careful)
    bus.configure(max_revisions=0, **outside.env)
    await bus.serve_with_core(Tutor(), QuotingResearcher(), Critic(), Library(), model=model)
    seen = [event async for event in bus.client.stream(steps=[{"agent": "tutor", "topic": "axolotls"}])]
    (made,) = seen[-1].artifacts
    assert [(each.url, each.quote) for each in made.citations] == [(PAGE["url"], PAGE["content"])]
    assert [issue.quote for issue in made.verdict.issues] == ["Their venom glows purple at night."]
    assert "web pages" in made.notices[0]
    assert {(e.agent, e.depth) for e in seen if e.type == "agent"} >= {("researcher", 2), ("critic", 3), ("critic", 2)}
    assert seen[-1].usage.model_calls == len(model.requests)


async def plan(*replies):
    def otherwise(request):
        if request.role == "check":
            return careful(request)
        return example_of(request.schema.model_json_schema(), FACT) if request.schema else f"{FACT} [1]"

    model = ScriptedModel(*replies, otherwise=lambda request: WORDING if is_wording(request) else otherwise(request))
    async with Harness(Planner(), Analyst(), Critic(), Library(), model=model, settings=KEYWORDS_ONLY) as harness:
        await add_text(harness, "enzymes.md", NOTES)
        return await harness.run("planner", days=3), model, harness.events


def is_wording(request):
    return request.schema is Planner.answer_shape


async def test_the_planner_asks_the_analyst_and_their_usage_adds_up():
    end, model, events = await plan(call("ask_analyst", style="key-points", length="brief"))
    first, second = filter(is_wording, model.requests)
    assert (offered(model), tool_events(events)) == (["ask_analyst"], [("ask_analyst", "done")])
    assert ["loses its shape" in each.prompt.material for each in (first, second)] == [False, True]
    assert "loses its shape" in model.requests[-1].prompt.material
    assert [(made.kind, made.verdict.status) for made in end.artifacts] == [("plan", "verified")]
    assert end.usage.model_calls == len(model.requests) > 4


@pytest.mark.parametrize(("replies", "model_calls"), [((), 2), (('{"overview": "Cut',), 3)])
async def test_a_planner_that_does_not_delegate_asks_again_only_for_a_malformed_reply(replies, model_calls):
    end, _, _ = await plan(*replies)
    assert (end.artifacts[0].overview, end.usage.model_calls) == (FACT, model_calls)
