"""Records this version for later ones to be tested against: `python -m tests.release.pin`.

It writes a new folder under pinned/. Never change or remove a released one.
"""

import asyncio
import json
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from pydantic_core import to_jsonable_python

from studybus import Request
from studybus.bus import streams
from studybus.registry import registered, table_owners
from studybus.storage.archive import write_backup
from tests.release.serving import PINNED, lasting, openapi_of, serve_everything
from tests.release.surface import surface
from tests.support.bus import Bus, eventually
from tests.support.product import study_a_little

FAR = "2999-01-01"


async def main():
    folder = PINNED / version("studybus")
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        async with Bus(Path(scratch)) as bus:
            await serve_everything(bus)
            await _use(bus.client)
            _write(folder / "kept.json", json.dumps(to_jsonable_python(await lasting(bus.client)), ensure_ascii=False))
            _write(folder / "surface.txt", *sorted(surface(await openapi_of(bus))))
            for name, stream in (("handoffs", streams.HANDOFFS), ("events", streams.EVENTS)):
                _write(folder / f"{name}.jsonl", *[line async for line in _messages(bus.client.link.js, stream)])
            await asyncio.sleep(2)  # Until the outbox is swept.
            for database in bus.settings.home.glob("*.sqlite3"):
                _dump(database, folder / f"{database.stem}.sql")
            write_backup(bus.settings, table_owners(sorted(registered())), folder / "backup.zip")


async def _use(client):
    await study_a_little(client, days=10)
    for step in ({"agent": "analyst", "length": "brief"}, {"agent": "researcher", "topic": "osmosis"}):
        assert (await client.ask(id=step["agent"], thread="t", steps=[step])).status == "done"
    await client.study.review_card((await client.study.cards())[0].id, "good")
    (current,) = await client.plans.current()
    await client.plans.tick(current.plan.tasks[0].id)
    waiting = [{"agent": "tutor", "topic": "diffusion", "options": {"approval": True}}]
    await client.send(Request(id="paused", steps=waiting))
    await eventually(client.approvals)


async def _messages(js, stream):
    """One of each shape."""
    seen = set()
    for seq in range(1, (await js.stream_info(stream)).state.last_seq + 1):
        message = await js.get_msg(stream, seq)
        body = json.loads(message.data)
        stages = [(frame["agent"], frame["stage"]) for frame in body.get("stack", ())]
        shape = (body.get("type"), body.get("state") if "type" in body else None, body.get("artifact", {}).get("kind"))
        if (shape := (*shape, *stages, (body.get("errand") or {}).get("type"))) not in seen:
            seen.add(shape)
            yield json.dumps({"subject": message.subject, "headers": message.headers, "body": body}, ensure_ascii=False)


def _dump(database, path):
    with closing(sqlite3.connect(database)) as connection:
        if database.stem == "history":
            # The paused request must still be open whenever the tests run.
            change = "SET due = ?, approval = json_set(approval, '$.expires', ?) WHERE id = 'paused'"
            connection.execute(f"UPDATE history_requests {change}", (f"{FAR} 00:00:00.000000", f"{FAR}T00:00:00Z"))
            connection.commit()
        _write(path, *connection.iterdump())


def _write(path, *lines):
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(main())
