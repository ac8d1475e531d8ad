import ast
import re
import shutil

import pytest

import studybus
from examples import test_crib, test_grades
from examples.crib import CribWriter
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
from tests.support.material import KEYWORDS_ONLY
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


@pytest.mark.parametrize("test", [value for name, value in vars(test_crib).items() if name.startswith("test_")])
async def test_the_guides_tests_of_a_writer_pass(test, tmp_path):
    await test(tmp_path)


def test_the_examples_import_only_what_is_public():
    nodes = [node for path in EXAMPLES.glob("*.py") for node in ast.walk(ast.parse(path.read_text()))]
    used = {(node.module, each.name) for node in nodes if isinstance(node, ast.ImportFrom) for each in node.names}
    public = {(module.__name__, name) for module in (studybus, studybus.testing) for name in module.__all__}
    assert {each for each in used if each[0].startswith("studybus")} <= public


async def test_a_writers_citations_and_own_fields_are_stored_and_sent(bus):
    await bus.serve_with_core(CribWriter(), Critic(), Library())
    await add_notes(bus)
    (sent,) = (await bus.client.ask("Write me a crib on enzymes")).artifacts
    assert (sent.kind, sent.verdict.status, sent.documents) == ("crib", "verified", ["enzymes.md"])
    assert sent.citations[-1].quote == "Heat denatures an enzyme."
    assert await bus.client.artifact(sent.id) == sent


async def test_a_script_drives_a_revision_with_no_lines_for_the_critic(tmp_path):
    class Reviser(CribWriter):
        async def revise(self, ctx, task, draft, review):
            return await self.write(ctx, task)

    (tmp_path / "enzymes.md").write_text(NOTES)
    model = ScriptedModel("Cold denatures an enzyme. [1]", "Heat denatures an enzyme. [1]")
    async with Harness(Reviser(), "library", "critic", model=model, settings=KEYWORDS_ONLY) as harness:
        await harness.add(tmp_path, course="Biology", learner="ada")
        assert (await harness.run("crib", topic="enzymes")).status == "declined"
        end = await harness.ask(steps=[{"agent": "crib", "topic": "enzymes"}], course="Biology", learner="ada")
    assert [(made.text[:4], made.verdict.status, made.engine) for made in end.artifacts] == [
        ("Heat", "verified", "claude")
    ]


async def test_the_harness_says_which_service_it_lacks():
    async with Harness(CribWriter()) as harness:
        with pytest.raises(studybus.Unavailable, match='Pass it "library"'):
            await harness.run("crib", topic="enzymes")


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
