import asyncio
import json
import re
import shutil
import subprocess

import pytest

from examples import test_grades
from examples.grades import Grades
from examples.mnemonic import Mnemonic
from studybus.registry import expected_services, find_service
from studybus.settings import Settings
from studybus.testing import Harness, ScriptedModel
from studybus_services.chat.agent import Chat
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.planner.agent import Planner
from studybus_services.tutor.agent import Tutor
from tests.support.bus import ROOT
from tests.tools.agents import call

EXAMPLES = ROOT / "examples"
NOTES = "# Enzymes\n\nAn enzyme is a protein that speeds up a reaction. Heat denatures an enzyme."


async def add_notes(bus):
    (bus.folder / "enzymes.md").write_text(NOTES)
    await bus.client.add(bus.folder / "enzymes.md")


def test_the_guide_shows_the_example_files_as_they_are():
    shown = re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)
    assert sorted(shown) == sorted(path.read_text() for path in EXAMPLES.glob("*.py"))


async def test_the_guides_own_test_passes():
    await test_grades.test_the_tool_does_the_arithmetic()


async def test_an_agent_in_one_file_is_routed_to_as_soon_as_it_is_served(bus):
    await bus.serve_with_core(Tutor(), Chat(), Critic(), Library())
    text = "Give me a mnemonic for red, orange, yellow, green"
    assert "mnemonic" not in [step.agent for step in (await bus.client.ask(text, dry_run=True)).steps]
    shutil.copy(EXAMPLES / "mnemonic.py", bus.folder)
    await bus.spawn("mnemonic.py:Mnemonic", "mnemonic")
    end = await bus.client.ask(text)
    assert [(made.kind, made.text) for made in end.artifacts] == [("mnemonic", "Remember the initials **R-O-Y-G**.")]
    assert [step.agent for step in (await bus.client.ask("Explain osmosis", dry_run=True)).steps] == ["tutor"]


async def test_the_example_agent_uses_a_model_where_there_is_one():
    async with Harness(Mnemonic(), model=ScriptedModel("Roy, you goose.")) as harness:
        assert (await harness.run("mnemonic", topic="red, yellow, green")).artifacts[0].text == "Roy, you goose."


def test_an_installed_packages_entry_point_adds_its_agent_to_those_that_start(tmp_path, monkeypatch):
    (record := tmp_path / "my_agents-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: my-agents\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[studybus.services]\nmnemonic = examples.mnemonic:Mnemonic\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert {"mnemonic", "tutor"} <= set(expected_services(Settings.load({})))
    assert find_service("mnemonic") is Mnemonic


async def test_the_routing_function_acts_on_the_state_that_a_tool_left(bus):
    bus.configure(routing_function="examples.routing:route")
    needs = [call("mark_needed", current=60, target=target, exam_weight=40) for target in (62, 70)]
    await bus.serve(Grades(), model=ScriptedModel(needs[0], "65%.", needs[1], "85%."))
    await bus.serve_with_core(Planner(), Critic(), Library())
    await add_notes(bus)
    ends = [await bus.client.ask(steps=[{"agent": "grades", "question": "What do I need?"}]) for _ in needs]
    assert [[made.kind for made in end.artifacts] for end in ends] == [["grades"], ["grades", "plan"]]


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
async def test_a_client_in_another_language_gets_a_result_and_gets_it_again_by_its_id(bus, tmp_path):
    folder = shutil.copytree(EXAMPLES / "node", tmp_path / "node", ignore=shutil.ignore_patterns("node_modules"))
    subprocess.run(["npm", "install", "--prefer-offline", "--no-audit", "--no-fund"], cwd=folder, check=True)
    await bus.serve_with_core(Tutor(), Chat(), Critic(), Library())
    await add_notes(bus)

    async def ask():
        command = ["node", "ask.js", bus.nats.url, "What is an enzyme?", "from-node"]
        done = await asyncio.to_thread(subprocess.run, command, cwd=folder, capture_output=True, text=True, timeout=90)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout), done.stderr

    (first, progress), (again, _) = await ask(), await ask()
    assert "speeds up a reaction" in first["artifacts"][0]["text"]
    assert "tutor is working" in progress
    assert again["artifacts"] == first["artifacts"]
