import re
import sys
import types

import pytest
from pydantic import BaseModel

from studybus.agents.outcomes import Reply
from studybus.agents.routing import Stop
from studybus.contracts.records import Nothing
from studybus.contracts.requests import Step
from studybus.contracts.tasks import BUILT_IN_TASKS, TutorTask
from studybus.errors import Declined, Misconfigured
from tests.router.bench import Bench, Echo, echo, steps_of
from tests.support.bus import ROOT

CHAIN = [{"agent": "tutor"}, {"agent": "quiz"}]


@pytest.fixture
def using(monkeypatch):
    def settings(function):
        monkeypatch.setitem(sys.modules, "my_routing", types.SimpleNamespace(route=function))
        return {"STUDYBUS_ROUTING_FUNCTION": "my_routing:route"}

    return settings


class Tally(BaseModel):
    count: int = 0


class Counter(Echo):
    name, task = "counter", Nothing

    async def handle(self, ctx, task):
        return Reply(updates=[Tally(count=ctx.state(Tally).count + 1)])


async def test_it_runs_before_the_first_step_and_after_each(using):
    seen = []

    async def watch(routing):
        seen.append((routing.calls, routing.last and routing.last.agent, len(routing.remaining)))

    async with Bench(settings=using(watch)) as bench:
        assert (await bench.ask(steps=CHAIN)).status == "done"
    assert seen == [(0, None, 2), (1, "tutor", 1), (2, "quiz", 0)]


async def test_it_can_loop_on_the_shared_state_and_stop_over_the_bus(using, bus):
    bus.configure(**using(lambda routing: Step(agent="counter") if routing.state(Tally).count < 3 else Stop()))
    await bus.serve_with_core(Counter(), *map(echo, BUILT_IN_TASKS))
    end = await bus.client.ask("explain tides")
    assert (end.status, [step.agent for step in end.steps]) == ("done", ["counter"] * 3)


async def test_a_planned_step_that_it_runs_early_is_not_run_again(using):
    async with Bench(settings=using(lambda routing: routing.remaining[-1] if routing.remaining else None)) as bench:
        assert [step.agent for step in (await bench.ask(steps=CHAIN)).steps] == ["quiz", "tutor"]


async def test_it_cannot_pass_the_limit_on_steps(using):
    async with Bench(settings=using(lambda routing: Step(agent="quiz"))) as bench:
        end = await bench.ask(steps=CHAIN)
    assert (end.error.code, len(end.artifacts)) == ("budget_exceeded", 5)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda _: 1 / 0, "ZeroDivisionError"),
        (lambda _: "quiz", "returned str"),
        (lambda _: Step(agent="x"), "no such"),
    ],
)
async def test_a_faulty_function_fails_the_request_and_is_named(using, function, cause):
    async with Bench(settings=using(function)) as bench:
        error = (await bench.ask(steps=CHAIN)).error
    assert error.code == "misconfigured"
    assert cause in error.message


async def test_a_function_that_cannot_be_loaded_stops_the_router_from_starting():
    with pytest.raises(Misconfigured, match="PYTHONPATH"):
        await Bench(settings={"STUDYBUS_ROUTING_FUNCTION": "no_such_module:route"}).__aenter__()


async def test_the_manuals_example_recovers_from_a_declined_step(using):
    class AtALoss(Echo):
        name, task = "tutor", TutorTask

        async def handle(self, ctx, task):
            raise Declined("Not in the material.")

    example = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/routing.md").read_text("utf-8"), re.DOTALL)[1], example)
    async with Bench(AtALoss(), settings=using(example["route"])) as bench:
        end = await bench.run("tutor", topic="tides")
    assert end.status == "done"
    assert steps_of(end)[1:] == [("researcher", {"topic": "tides", "form": "brief"})]
