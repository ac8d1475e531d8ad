import asyncio
from importlib.resources import files

from mcp import Client, StdioServerParameters

import studybus
from studybus.settings import Settings
from studybus.testing import ScriptedModel
from studybus_services.chat.agent import Chat
from studybus_services.cli.mcp_server import build_server
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.quiz.agent import QuizWriter
from studybus_services.tutor.agent import Tutor
from tests.support.bus import STUDYBUS, eventually
from tests.tools.agents import call
from tests.tools.outside import serving

CHAPTER = next(path for path in files("studybus.sample").iterdir() if path.name.endswith(".md"))
NOTES = "# Enzymes\n\nAn enzyme is a protein that speeds up a reaction. Heat denatures an enzyme."


def in_process(settings):
    return Client(build_server(lambda: studybus.connect(settings=settings)))


async def test_another_assistant_searches_asks_and_gets_a_quiz_as_one_learner(bus):
    await bus.serve_with_core(Library(), Tutor(), QuizWriter(), Critic(), Chat())
    (bus.folder / "enzymes.md").write_text(NOTES)
    await bus.client.for_learner("ana").add(bus.folder / "enzymes.md", CHAPTER)
    command = StdioServerParameters(command=STUDYBUS, args=["mcp", "--learner", "ana"], env=bus.values, cwd=bus.folder)
    progress = []

    async def note(_done, _total, message):
        progress.append(message)

    async with Client(command) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["search", "ask", "quiz"]
        found = await client.call_tool("search", {"query": "what denatures enzymes", "limit": 1})
        answer = await client.call_tool("ask", {"text": "What is an enzyme?"}, progress_callback=note)
        quiz = await client.call_tool("quiz", {"count": 2})
        lacking = await client.call_tool("ask", {"text": "Explain the Ottoman navy"})
        wrong = [await client.call_tool(*each) for each in (("quiz", {"count": 0}), ("ask", {"text": " "}))]
    assert found.content[0].text.startswith("enzymes.md, Enzymes\nAn enzyme is")
    assert all(
        words in answer.content[0].text for words in ("speeds up a reaction", "Quoted from your material", "Thread: ")
    )
    assert "tutor" in progress
    assert len(quiz.structured_content["artifacts"][0]["questions"]) == 2
    assert (lacking.is_error, lacking.structured_content["status"]) == (False, "declined")
    assert [each.is_error for each in wrong] == [True, True]
    assert await bus.client.threads() == []


async def test_with_nothing_running_a_call_says_how_to_start(tmp_path):
    async with in_process(Settings.load({"STUDYBUS_HOME": str(tmp_path)})) as client:
        result = await client.call_tool("search", {"query": "enzymes"})
    assert (result.is_error, "studybus up" in result.content[0].text) == (True, True)


async def test_an_approval_is_left_to_the_learner(bus):
    with serving() as outside:
        bus.configure(needs_approval="weather", **outside.env)
        await bus.serve(Chat(), model=ScriptedModel(call("weather", place="Paris")))
        await bus.serve_with_core(Library())
        async with in_process(bus.settings) as client:
            result = await client.call_tool("ask", {"text": "What's the weather in Paris?"})
    assert "studybus approvals" in result.content[0].text
    assert ([each.action.name for each in await bus.client.approvals()], outside.seen) == (["weather"], [])


async def test_cancelling_a_call_cancels_its_request(bus):
    await (await bus.serve(QuizWriter()))()
    await bus.serve_with_core()
    async with in_process(bus.settings) as client:
        asking = asyncio.create_task(client.call_tool("quiz", {}))
        (thread,) = await eventually(bus.client.threads)
        request = (await bus.client.thread(thread.id)).exchanges[0].request
        asking.cancel()
        assert (await eventually(lambda: bus.client.result(request))).status == "cancelled"
