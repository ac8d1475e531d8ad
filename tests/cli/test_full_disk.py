"""The installed product, with its home on a disk that fills."""

import asyncio
import json
import os
import subprocess

import httpx2
import pytest

import studybus
from studybus import sample
from studybus.contracts.requests import Request
from studybus.disk import RESERVE
from studybus.errors import DiskFull, StudybusError
from studybus.settings import Settings
from studybus_services.cli.local.roster import live_roster
from tests.support.bus import STUDYBUS, eventually
from tests.support.small_disk import SmallDisk

QUESTION = [{"agent": "tutor", "topic": "osmosis"}]


@pytest.fixture
def disk(tmp_path):
    with SmallDisk(tmp_path / "small", 24) as small:
        if not small.mounted:
            pytest.skip("filling a disk needs the right to mount a small one")
        yield small


@pytest.fixture
def values(disk):
    services = "history,library,router,tutor,critic,gateway"
    chosen = {"HOME": str(disk.folder / "home"), "EMBEDDINGS": "off", "SERVICES": services, "PORT": "0"}
    return {f"STUDYBUS_{name}": value for name, value in chosen.items()}


@pytest.fixture
def run(values, tmp_path):
    def command(*arguments):
        options = {"env": os.environ | values, "cwd": tmp_path, "capture_output": True, "text": True, "input": ""}
        return subprocess.run([STUDYBUS, *map(str, arguments)], **options)

    yield command
    command("down")


@pytest.mark.timeout(300)
async def test_a_full_disk_is_named_everywhere_and_nothing_acknowledged_is_lost(disk, values, run):
    assert run("up", "--detach", "--compact").returncode == 0
    roster = live_roster(disk.folder / "home")
    web = httpx2.AsyncClient(base_url=roster.web_url, verify=False, trust_env=False, timeout=60)
    async with web, studybus.connect(settings=Settings.load(values)) as client:
        await client.add(sample.CHAPTER)
        await client.send(Request(id="acknowledged", steps=QUESTION))
        await eventually((disk.folder / "home" / RESERVE).exists)
        with disk.full(but_for=2**20):
            with pytest.raises(DiskFull, match="The disk is full"):
                await client.ask(steps=QUESTION)
            with pytest.raises(StudybusError, match="The disk is full"):
                await client.add(sample.CHAPTER, course="another")
            for reply in (await web.get("/readyz"), await web.post("/api/v1/documents?name=a.md", content=b"Notes.")):
                assert reply.status_code >= 503
                assert "The disk is full" in reply.json()["error"]["message"]

            told = await client.link.connection.subscribe("studybus.v1.events.me.*.waiting")
            held = []
            while not told.pending_msgs:  # History looks at the disk twice a second.
                held.append(f"held{len(held)}")
                body = json.dumps({"id": held[-1], "steps": QUESTION}).encode()
                await client.link.js.publish("studybus.v1.requests.me", body, timeout=60)
                await asyncio.sleep(0.3)
            assert json.loads((await told.next_msg()).data)["on"] == "disk"

            await eventually(lambda: not (disk.folder / "home" / RESERVE).stat().st_size)
            with disk.full():  # The reserve is taken too, and the server meets the disk's end.
                for _ in range(4):
                    await client.link.connection.publish("studybus.internal.handoff.nobody", bytes(3000))
                await asyncio.sleep(0.1)
                assert "The disk is full" in run("backup", disk.folder / "backup.zip").stderr

        async def is_ready():
            return (await web.get("/readyz")).status_code == 200

        await eventually(is_ready)
        for request in ("acknowledged", *held):
            assert [event async for event in client.events(request)][-1].status == "done"
        assert len(await client.threads()) == 1 + len(held)
        await client.add(sample.CHAPTER, course="another")


def test_it_does_not_start_on_a_full_disk(disk, run):
    with disk.full():
        refused = run("up", "--detach")
    assert (refused.returncode, refused.stderr.partition(".")[0]) == (1, "The disk is full")
