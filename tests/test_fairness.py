import asyncio
import threading

from studybus.fairness import FairSlots, FairThreads, current_work
from tests.support.agents import Echo, note, step
from tests.support.bus import eventually


def as_learner(learner, work):
    async def run():
        current_work.set((learner, "agent"))
        return await work()

    return asyncio.create_task(run())


async def test_a_free_slot_goes_to_each_learner_in_turn_and_none_is_lost_to_a_cancel():
    slots, served = FairSlots(1), []

    async def call():
        async with slots:
            served.append(current_work.get()[0])
            await asyncio.sleep(0)

    async with slots:
        calls = [as_learner(learner, call) for learner in "aaaaxbbc"]
        await asyncio.sleep(0)
        calls[4].cancel()
    calls[0].cancel()  # It has just been given the slot.
    await asyncio.gather(*calls, return_exceptions=True)
    await as_learner("d", call)
    assert "".join(served) == "bcabaad"


async def test_a_free_slot_goes_to_whoever_holds_fewest():
    slots, entered, leave = FairSlots(3), [], asyncio.Queue()

    async def call():
        async with slots:
            entered.append(current_work.get()[0])
            await leave.get()

    calls = [as_learner(learner, call) for learner in "baaaab"]
    await asyncio.sleep(0)
    for _ in calls:
        leave.put_nowait(None)
    await asyncio.gather(*calls)
    assert "".join(entered[:4]) == "baab"


async def test_threads_that_only_wait_do_not_hold_up_their_learners_others():
    loop, together = asyncio.get_running_loop(), threading.Barrier(3, timeout=60)
    with FairThreads(4, "test") as threads:
        jobs = [as_learner("a", lambda: loop.run_in_executor(threads, together.wait)) for _ in range(3)]
        assert sorted(await asyncio.gather(*jobs)) == [0, 1, 2]


class Computing(Echo):
    name = "computing"

    def __init__(self):
        self.hops, self.done = 0, False

    async def handle(self, ctx, task):
        self.hops += 1
        await asyncio.to_thread(self._compute, task.size)
        return note("computed")

    def _compute(self, size):
        while size and not self.done:
            pass


async def test_an_agent_of_ones_own_serves_a_learner_while_another_has_more_jobs_than_there_are_threads(bus):
    bus.configure(learner_requests=40)
    await bus.serve_with_core(agent := Computing())
    heavy = [asyncio.create_task(bus.client.ask(steps=step("computing", size=1))) for _ in range(40)]
    try:
        await eventually(lambda: agent.hops == 40)
        light = await asyncio.wait_for(bus.client.for_learner("light").ask(steps=step("computing")), 60)
    finally:
        agent.done = True
    assert {end.status for end in (light, *await asyncio.gather(*heavy))} == {"done"}
