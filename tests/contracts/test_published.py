import copy
import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

from scripts.write_contract import DOCS, files, schemas
from studybus import Request
from studybus.testing import ScriptedModel
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.tutor.agent import Tutor
from tests.contracts.compatibility import breaks
from tests.support.bus import eventually
from tests.tools.agents import Clerk, call

V1 = Path(__file__).with_name("v1")
PINNED = {path.relative_to(V1).as_posix(): json.loads(path.read_text()) for path in V1.rglob("*.json")}
CURRENT = schemas()
MANUAL = (DOCS / "bus.md").read_text()


def broken(name, schema):
    return breaks(PINNED[name], schema, sent_by_client=name != "event.json")


def test_the_published_files_are_current():
    published = [DOCS / "asyncapi.yaml", *(DOCS / "schemas").rglob("*.json")]
    on_disk = {path.relative_to(DOCS).as_posix(): path.read_text() for path in published}
    assert on_disk == files(), "Run scripts/write_contract.py"


@pytest.mark.parametrize("name", sorted(PINNED))
def test_a_client_of_version_1_still_works(name):
    jsonschema.Draft202012Validator.check_schema(CURRENT[name])
    assert broken(name, CURRENT[name]) == []


def test_the_subjects_of_version_1_stay():
    channels = yaml.safe_load(files()["asyncapi.yaml"])["channels"].values()
    assert {channel["address"] for channel in channels} >= {
        "studybus.v1.requests.{learner}",
        "studybus.v1.events.{learner}.{request}.{type}",
        "studybus.v1.control.{learner}.{request}",
        "studybus.v1.replay.{learner}.{request}",
    }


def changed(name, path, value):
    """The pinned schema with `value` at `path`, or with nothing there."""
    schema = place = copy.deepcopy(PINNED[name])
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("/"))
    for key in parents:
        place = place[key]
    if value is None:
        del place[last]
    else:
        place[last] = value
    return schema


@pytest.mark.parametrize(
    ("name", "path", "value", "complaint"),
    [
        ("event.json", "anyOf/4", None, "tool is gone"),
        ("event.json", "$defs/Citation/properties/quote", None, "quote is gone"),
        ("event.json", "$defs/Finished/required", ["type"], "may now be absent"),
        ("event.json", "$defs/Finished/properties/status/enum", ["done"], "narrowed"),
        ("event.json", "$defs/Delta/properties/text", {"anyOf": [{"type": "string"}, {"type": "null"}]}, "be null"),
        ("request.json", "properties/course", None, "course is gone"),
        ("request.json", "required", ["thread"], "thread is now required"),
        ("request.json", "properties/location/anyOf/0", None, "string is gone"),
        ("request.json", "$defs/Step/additionalProperties", False, "refused"),
        ("control.json", "properties/action/enum", ["approve", "deny"], "narrowed"),
        ("tasks/quiz.json", "properties/count/maximum", 20, "tighter"),
        ("tasks/quiz.json", "properties/count/default", 6, "default"),
        ("tasks/planner.json", "properties/hours_per_day/type", "integer", "number is gone"),
    ],
)
def test_an_incompatible_change_is_caught(name, path, value, complaint):
    assert complaint in " ".join(broken(name, changed(name, path, value)))


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("event.json", "$defs/Finished/properties/mood", {"type": "string"}),
        ("request.json", "properties/priority", {"type": "integer"}),
        ("control.json", "properties/action/enum", ["approve", "deny", "cancel", "pause"]),
        ("tasks/quiz.json", "properties/count/maximum", 80),
    ],
)
def test_an_addition_is_allowed(name, path, value):
    assert broken(name, changed(name, path, value)) == []


def test_the_manuals_examples_fit_the_schemas():
    examples = [json.loads(block) for block in re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL)]
    assert len(examples) >= 4
    for example in examples:
        name = "event" if "type" in example else "control" if "action" in example else "request"
        jsonschema.validate(example, CURRENT[f"{name}.json"])
        if name == "request":
            Request.model_validate(example)


def test_the_manual_names_every_field_of_a_request_a_task_and_a_call():
    inputs = [schema for name, schema in CURRENT.items() if name not in ("event.json", "replies.json")]
    inputs += CURRENT["calls.json"]["$defs"].values()
    assert [field for schema in inputs for field in schema["properties"] if f"`{field}`" not in MANUAL] == []


async def test_what_the_bus_really_sends_fits_the_schema(bus, tmp_path):
    sent = []

    async def keep(message):
        sent.append(json.loads(message.data))

    model = ScriptedModel(call("send", text="hi"), "Sent.", otherwise="Cells divide.")
    await bus.serve_with_core(Clerk(), Library(), Tutor(), Critic(), model=model)
    await bus.client.link.connection.subscribe("studybus.v1.events.>", cb=keep)
    await bus.client.send(Request(id="r", steps=[{"agent": "clerk"}, {"agent": "tutor", "topic": "cells"}]))
    await bus.client.approve("r", (await eventually(bus.client.approvals))[0].approval)
    await eventually(lambda: sent[-1]["type"] == "finished")
    replayed = json.loads((await bus.client.link.connection.request("studybus.v1.replay.me.r", timeout=30)).data)

    validator = jsonschema.Draft202012Validator(CURRENT["event.json"])
    assert {"accepted", "agent", "delta", "tool", "approval", "artifact", "finished"} <= {e["type"] for e in sent}
    assert [event for event in (*sent, *replayed) if not validator.is_valid(event)] == []
    assert not validator.is_valid(sent[-1] | {"status": "fine"})
