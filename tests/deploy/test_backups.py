"""The scheduled backup and its restore, by the deployment files' own commands and settings, on PostgreSQL."""

import asyncio
import os

import pytest

from tests.deploy.manifests import arguments_of, compose_services, rendered
from tests.deploy.programs import attempt, new_passwords, run, running
from tests.support.bus import STUDYBUS, eventually
from tests.support.product import all_that_is_kept, every_service, study_a_little

pytestmark = pytest.mark.timeout(300)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups"


@pytest.fixture
def database(bus, postgres):
    """Gives a function that empties it."""

    def empty():
        postgres.execute("DROP DATABASE IF EXISTS studybus WITH (FORCE)")
        postgres.execute("CREATE DATABASE studybus")

    empty()
    bus.configure(database_url=f"postgresql://studybus@127.0.0.1:{postgres.port}/studybus")
    return empty


def local(arguments, environment, folder, postgres):
    """The command and its options, with only the database's address and the volume's path changed."""
    address = f"@127.0.0.1:{postgres.port}"
    values = {name: value.replace("@postgres:5432", address) for name, value in environment.items()}
    values |= {"PATH": os.environ["PATH"], "STUDYBUS_HOME": str(folder.parent / "unused")}
    return [each.replace("/backups", str(folder)) for each in arguments], {"env": values, "cwd": folder.parent}


def dated(folder):
    return sorted(file.name for file in folder.glob("studybus-*.zip"))


async def test_the_cron_job_keeps_fourteen_and_the_restore_job_brings_all_back(bus, database, postgres, folder):
    async def job(name, runner=run):
        workload = rendered("school").workloads[name]
        environment = rendered("school").environment(workload, new_passwords(folder.parent / "env"))
        arguments, options = local(arguments_of(workload, environment), environment, folder, postgres)
        return await asyncio.to_thread(runner, STUDYBUS, *arguments, **options)

    old = [f"studybus-2020-01-{day:02}T021700Z.zip" for day in range(1, 15)]
    for name in (*old, "kept-by-the-operator.zip"):
        (folder / name).touch()
    stop = await bus.serve(*every_service())
    await study_a_little(bus.client)
    before = await all_that_is_kept(bus.client)
    await job("backup")
    *rest, new = dated(folder)
    assert (rest, (folder / "latest.zip").resolve().name) == (old[1:], new)
    assert (folder / "kept-by-the-operator.zip").exists()
    assert "already has data" in (await job("restore", attempt)).stderr

    await stop()
    database()
    await job("backup")  # The night after the loss.
    assert dated(folder) == [*rest, new]
    await job("restore")
    await bus.serve(*every_service())
    assert await all_that_is_kept(bus.client) == before


async def test_composes_backup_runs_at_once_and_is_then_healthy(bus, database, postgres, folder):
    new_passwords(folder.parent / "env")
    service = compose_services(folder.parent / "env")["backup"]
    health, _ = local(service["healthcheck"]["test"][1:], {}, folder, postgres)
    assert attempt(*health).returncode != 0
    await bus.serve_with_core()
    await bus.client.ask(steps=[{"agent": "nobody"}])
    arguments, options = local(service["command"], service["environment"], folder, postgres)
    with running(STUDYBUS, *arguments, log=folder.parent / "log", **options) as process:
        await eventually(lambda: attempt(*health).returncode == 0)
        assert (len(dated(folder)), process.poll()) == (1, None)
