"""A quiz writer with a real library and critic."""

from contextlib import asynccontextmanager

from studybus.testing import Harness
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.quiz.agent import QuizWriter
from tests.support.material import KEYWORDS_ONLY, add_text


@asynccontextmanager
async def studying(text, *others, critic=Critic, **harness):
    async with Harness(Library(), critic(), QuizWriter(), *others, settings=KEYWORDS_ONLY, **harness) as bus:
        if text:
            await add_text(bus, "notes.md", text)
        yield bus


async def quiz_on(text, *, model=None, **task):
    async with studying(text, model=model) as bus:
        end = await bus.run("quiz", **task)
    assert end.status == "done", end.error
    return end.artifacts[0]


def bare(option):
    return option.lower().removeprefix("the ").removeprefix("an ").removeprefix("a ")
