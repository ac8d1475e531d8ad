"""What a learner sees at the terminal when something is missing or mistyped."""

import asyncio
import datetime as dt
import json

import pytest
from click.testing import CliRunner

from studybus.contracts.artifacts import ChatReply
from studybus.contracts.tasks import BUILT_IN_TASKS
from studybus_services.cli import rendering
from studybus_services.cli.main import studybus
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.quiz.agent import QuizWriter
from tests.models.notes import NOTES
from tests.router.bench import Countdown, echo


def invoke(*arguments, env=None):
    return CliRunner().invoke(studybus, arguments, env=env, catch_exceptions=False)


@pytest.mark.parametrize("arguments", [["ask"], ["quiz", "tides"], ["ask", "hi", "--thread", "a b"], ["docs", "show"]])
def test_wrong_usage_gives_one_json_value_too(arguments):
    result = invoke(*arguments, "--json")
    assert (result.exit_code, json.loads(result.stdout)["error"]["code"]) == (2, "usage")


@pytest.mark.parametrize(
    ("arguments", "code", "told"),
    [
        (["explain", "tides"], 2, "studybus ask"),
        (["ask", " "], 1, "nothing to ask"),
        (["answer", "my quiz", "1", "a"], 1, "printed under the quiz"),
        (["answer", "my quiz", "1", "-5 km/h", "--written"], 1, "printed under the quiz"),
    ],
)
def test_a_slip_is_told_what_to_do(arguments, code, told, tmp_path):
    result = invoke(*arguments, env={"STUDYBUS_HOME": str(tmp_path)})
    assert (result.exit_code, told in result.stderr) == (code, True)


def test_a_replys_thinking_is_shown_before_it_without_escapes():
    console = rendering.console()
    with console.capture() as shown:
        console.print(rendering.artifact_view(ChatReply(title="Reply", text="Four.", thinking="Two\x1b[2J twos.")))
    assert shown.get().index("twos.") < shown.get().index("Four.")
    assert "\x1b[2J" not in shown.get()


async def test_a_sitting_goes_on_from_hints_and_the_latest_thread(bus, tmp_path):
    async def run(*arguments):
        return await asyncio.to_thread(invoke, *map(str, arguments), env=bus.values)

    others = [echo(name) for name in BUILT_IN_TASKS if name != "quiz"]
    await bus.serve_with_core(Library(), QuizWriter(), Critic(), Countdown(), *others)
    (tmp_path / "tides.md").write_text(NOTES)
    await run("add", tmp_path / "tides.md", "--course", "oceans")
    assert "Did you mean tides.md?" in (await run("docs", "show", "tides")).stderr
    assert "Your courses are: oceans." in (await run("ask", "quiz me", "--course", "ocean")).stderr

    day = (dt.datetime.now(dt.UTC) + dt.timedelta(days=30)).date().isoformat()
    question = await run("ask", "start a countdown")
    assert "studybus ask --thread" in question.stderr
    answered = json.loads((await run("ask", day, "--continue", "--json")).stdout)
    assert answered["steps"] == [{"agent": "countdown", "exam_date": day}]

    quizzed = json.loads((await run("ask", "quiz me", "--json")).stdout)
    assert f"studybus answer {quizzed['artifacts'][0]['id']}" in (await run("result", quizzed["request"])).stdout
