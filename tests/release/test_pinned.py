"""What each release stored, sent and offered must still open and work."""

import asyncio
import datetime as dt
import json
import re
import sqlite3
from contextlib import closing

import pytest
from pydantic_core import to_jsonable_python

from scripts.write_contract import schemas
from studybus.agents.handoff import Handoff
from studybus.agents.hop import run_hop
from studybus.bus.events import parse_event
from studybus.contracts.envelope import Envelope
from studybus.models.meter import Meter
from studybus.registry import registered, table_owners
from studybus.storage.archive import read_backup
from tests.contracts.compatibility import breaks
from tests.release.learners import lasting
from tests.release.python_surface import python_surface
from tests.release.serving import PINNED, openapi_of, serve_everything
from tests.release.surface import manual, promised, setting_names, surface
from tests.support.bus import ROOT

releases = pytest.mark.parametrize("release", sorted(PINNED.iterdir()), ids=lambda folder: folder.name)


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def pinned_at(release):
    return dt.datetime.fromisoformat(json.loads(lines(release / "events.jsonl")[-1])["body"]["time"])


def lost(then, now, place=""):
    """Where `now` lacks or has changed something of `then`. It may hold new fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [each for key in then for each in lost(then[key], now.get(key, ...), f"{place}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [each for at, pair in enumerate(zip(then, now, strict=True)) for each in lost(*pair, f"{place}[{at}]")]
    return [] if then == now else [place]


def lay_out_home(release, home):
    home.mkdir()
    for dump in release.glob("*.sql"):
        with closing(sqlite3.connect(home / f"{dump.stem}.sqlite3")) as connection:
            connection.executescript(dump.read_text(encoding="utf-8"))


async def lost_of(release, client):
    then = json.loads((release / "kept.json").read_text(encoding="utf-8"))
    assert all(then.values())
    return lost(then, to_jsonable_python(await lasting(client)))


@releases
async def test_a_stored_home_opens_whole_and_its_work_in_flight_goes_on(bus, release):
    lay_out_home(release, bus.settings.home)
    services = await serve_everything(bus, pinned_at(release))
    assert await lost_of(release, bus.client) == []

    (asked,) = await bus.client.approvals()
    await bus.client.approve("paused", asked.approval)
    assert [event async for event in bus.client.events("paused")][-1].artifacts[0].kind == "explanation"

    for message in map(json.loads, lines(release / "handoffs.jsonl")):
        envelope = Envelope.model_validate(message["body"])
        assert message["subject"].endswith(envelope.recipient)
        if envelope.errand is None:
            held = Handoff(envelope, int(message["headers"]["Studybus-Depth"]))
            following = (
                await run_hop(services[envelope.recipient], held, Meter(envelope.limits, envelope.usage))
            ).envelope
            assert not (following.result and following.result.error), message["headers"]
            assert getattr(following.errand, "status", "done") == "done", message["headers"]


@releases
async def test_a_backup_restores_whole_and_the_public_surface_has_lost_nothing(bus, release):
    await asyncio.to_thread(read_backup, bus.settings, table_owners(sorted(registered())), release / "backup.zip")
    await serve_everything(bus, pinned_at(release))
    assert await lost_of(release, bus.client) == []
    assert set(lines(release / "surface.txt")) - await surface(await openapi_of(bus)) == set()


@releases
def test_recorded_events_are_read_whole(release):
    for body in (json.loads(line)["body"] for line in lines(release / "events.jsonl")):
        assert lost(body, parse_event(json.dumps(body).encode()).model_dump(mode="json")) == []


@releases
def test_a_client_of_the_bus_still_works(release):
    folder, current = ROOT / "tests/contracts/v1" if release.name == "0.1.0" else release / "schemas", schemas()
    then = {path.relative_to(folder).as_posix(): json.loads(path.read_bytes()) for path in folder.rglob("*.json")}
    assert "request.json" in then
    for name, schema in then.items():
        assert breaks(schema, current[name], sent_by_client=name not in ("event.json", "replies.json")) == [], name


def test_the_comparison_sees_a_lost_field_and_allows_a_new_one():
    assert lost({"a": [{"b": 1, "c": None}]}, {"a": [{"b": 2}], "new": 0}) == [".a[0].b", ".a[0].c"]


def test_every_setting_is_documented():
    text = manual()
    assert sorted(name for name in setting_names() if name not in text) == []


def test_what_the_manual_uses_in_python_is_there_and_would_be_pinned():
    text, pinned = manual(), promised(set(python_surface()))
    owners = {"ctx": "Context", "bus": "Client", "harness": "Harness"}
    reached = re.findall(r"(?<![\w./-])(ctx|bus|harness)\.(?!md\b)((?:library\.|model\.|study\.|plans\.)?\w+)", text)
    used = {f"python {owners[owner]}.{path}" for owner, path in reached}
    used |= {f"python Context.{path}" for path in re.findall(r"`((?:library|model)\.\w+)\(", text)}
    for module, names in re.findall(r"(?m)^from (studybus\S*) import (.+)", text):
        used |= {f"import {module} {name}" for name in names.split(", ")}
    assert {"python Context.library.gather", "python Context.model.structured"} <= used
    assert used - pinned == set()
    assert "python Context.model.reply_tokens" in set(python_surface()) - pinned
