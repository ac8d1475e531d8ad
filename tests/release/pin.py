"""Records this version for later ones to be tested against: `python -m tests.release.pin`.

It writes a new folder under pinned/. Never change or remove a released one.
"""

import asyncio
import json
import shutil
import sqlite3
import sys
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from pydantic_core import to_jsonable_python

from scripts.write_contract import DOCS, files
from studybus.bus import streams
from studybus.registry import registered, table_owners
from studybus.storage.archive import write_backup
from tests.release.learners import lasting, use_everything
from tests.release.serving import PINNED, openapi_of, serve_everything
from tests.release.surface import promised, surface
from tests.support.bus import ROOT, Bus

FAR = "2999-01-01"


async def main():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    if (PINNED / version).exists():
        sys.exit(f"{version} is pinned already. Raise the version in pyproject.toml.")
    if stale := [path for path, text in files().items() if (DOCS / path).read_text(encoding="utf-8") != text]:
        sys.exit(f"Run scripts/write_contract.py first, for {', '.join(stale)}.")
    with tempfile.TemporaryDirectory() as scratch:
        # Moved into place once it is whole, so that a run that fails leaves nothing behind.
        (folder := Path(scratch, version)).mkdir()
        async with Bus(Path(scratch)) as bus:
            await _record(bus, folder)
        shutil.copytree(DOCS / "schemas", folder / "schemas")
        shutil.move(folder, PINNED)
    print(f"Pinned {version}.")


async def _record(bus, folder):
    await serve_everything(bus)
    await use_everything(bus.client)
    _write(folder / "kept.json", json.dumps(to_jsonable_python(await lasting(bus.client)), ensure_ascii=False))
    _write(folder / "surface.txt", *sorted(promised(await surface(await openapi_of(bus)))))
    for name, stream in (("handoffs", streams.HANDOFFS), ("events", streams.EVENTS)):
        _write(folder / f"{name}.jsonl", *[line async for line in _messages(bus.client.link.js, stream)])
    await asyncio.sleep(2)  # Until the outbox is swept.
    for database in bus.settings.home.glob("*.sqlite3"):
        _dump(database, folder / f"{database.stem}.sql")
    write_backup(bus.settings, table_owners(sorted(registered())), folder / "backup.zip")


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
