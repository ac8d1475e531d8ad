"""The client's `mark_written`, against services on a real bus."""

import asyncio

from studybus.agents.agent import Agent
from studybus.agents.outcomes import Reply
from studybus.contracts.artifacts import Quiz
from studybus.contracts.tasks import QuizTask
from studybus.testing import ScriptedModel
from studybus_services.reviewer.agent import Reviewer
from tests.reviewer.forms import WRITTEN
from tests.reviewer.stage import Planner, Shelves
from tests.reviewer.test_forms import findings
from tests.support.bus import Bus, eventually


class Essays(Agent[QuizTask]):
    name, description, task = "essays", "", QuizTask

    async def handle(self, ctx, task):
        return Reply(Quiz(title="Essays", questions=[WRITTEN, WRITTEN]))


class SlowModel(ScriptedModel):
    def __init__(self, *replies):
        super().__init__(*replies)
        self.may_reply = asyncio.Event()

    async def complete(self, request, on_text):
        completion = await super().complete(request, on_text)
        await self.may_reply.wait()
        return completion


async def test_an_answer_given_during_marking_is_marked_too_and_one_that_cannot_be_is_sent_once(tmp_path):
    invented = findings(("not their words", "stated"), ("", "missing"))
    model = SlowModel(invented, findings(("give energy", "stated"), ("", "missing")))
    async with Bus(tmp_path) as bus:
        await bus.serve_with_core(Reviewer(), Shelves(), Planner(), Essays(), model=model)
        study, quiz = bus.client.study, (await bus.client.ask(steps=[{"agent": "essays"}])).artifacts[0].id
        await study.answer(quiz, 2, "They are small")
        marking = asyncio.create_task(study.mark_written(quiz))
        await eventually(lambda: model.requests)
        await study.answer(quiz, 1, "They give energy")
        model.may_reply.set()
        state = await asyncio.wait_for(marking, 60)
    assert ([each.marks for each in state.answers], len(model.requests)) == ([2, None], 2)
