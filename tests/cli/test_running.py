"""The installed command, with its own NATS and a process for each service."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from studybus import sample
from studybus.settings import Settings
from studybus_services.cli.main import COMMANDS, studybus
from tests.support.bus import STUDYBUS

CORE = "history,library,router,tutor,quiz,critic"


@pytest.fixture
def run(tmp_path):
    settings = {"STUDYBUS_HOME": str(tmp_path / "home"), "STUDYBUS_EMBEDDINGS": "off", "STUDYBUS_SERVICES": CORE}

    def command(*arguments, **more):
        environment = os.environ | settings | more
        return subprocess.run(
            [STUDYBUS, *map(str, arguments)], env=environment, cwd=tmp_path, capture_output=True, text=True, input=""
        )

    yield command
    command("down")


def pids(run):
    return {service["name"]: service["pid"] for service in json.loads(run("status", "--json").stdout)["services"]}


def alive(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


@pytest.mark.timeout(300)
def test_up_restarts_what_dies_and_down_leaves_nothing(run):
    assert run("up", "--detach").returncode == run("up", "--detach").returncode == 0
    first, url = pids(run), json.loads(run("status", "--json").stdout)["nats_url"]
    assert len(set(first.values())) == 7
    assert run("add", sample.CHAPTER).returncode == 0

    for name in ("nats", "tutor"):
        os.kill(first[name], signal.SIGKILL)
    while {pids(run).get(name, first[name]) for name in ("nats", "tutor")} & set(first.values()):
        time.sleep(0.1)
    end = json.loads(run("ask", "Explain osmosis", "--json").stdout)
    assert [made["verdict"]["status"] for made in end["artifacts"]] == ["verified"]
    assert json.loads(run("status", "--json").stdout)["nats_url"] == url
    assert json.loads(run("result", end["request"], "--json").stdout)["artifacts"] == end["artifacts"]
    declined = run("ask", "Explain osmosis", "--learner", "other")
    assert (declined.returncode, "no material" in declined.stderr) == (1, True)

    last = pids(run)
    assert run("down").returncode == 0
    assert not any(map(alive, last.values()))
    assert run("status").returncode == 3


@pytest.mark.timeout(300)
def test_the_demo_prints_the_explanation_the_quiz_the_verdicts_and_the_waterfall(run):
    """Without what Windows lacks, so every process is spawned. The other tests here have it all."""
    done = run("demo", PYTHONPATH=str(Path(__file__).with_name("without_posix")))
    assert done.returncode == 0, done.stderr
    assert "Osmosis is the diffusion of water" in done.stdout
    assert done.stdout.count("Quoted from your material") == 2
    assert all(part in done.stdout for part in ("3. ", "Answer key", "critic", "█"))


def test_a_damaged_access_file_is_made_again_and_the_page_is_opened(run, tmp_path):
    (tmp_path / "home/nats").mkdir(parents=True)
    (tmp_path / "home/nats/access.json").touch()
    assert run("status").returncode == 3
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    started = run("up", "-d", "--open", "--json", STUDYBUS_SERVICES="gateway", STUDYBUS_PORT="0", BROWSER=str(browser))
    url = json.loads(started.stdout)["web_url"]
    while not ((opened := tmp_path / "opened").exists() and opened.read_text()):
        time.sleep(0.05)
    assert opened.read_text().strip() == url
    (tmp_path / "home/nats/access.json").write_text("")
    checks = json.loads(run("doctor", "--json").stdout)["checks"]
    assert [check["check"] for check in checks if check["state"] == "fault"] == ["access"]


def test_a_service_that_cannot_start_stops_up_with_the_cause(run):
    done = run("up", "--detach", STUDYBUS_SERVICES="history", STUDYBUS_DATABASE_URL="mysql://nowhere/db")
    assert done.returncode == 1
    assert "PostgreSQL or SQLite" in done.stderr
    assert run("status").returncode == 3


def test_exit_codes_tell_wrong_usage_from_nothing_running(run):
    assert run("ask", "hello", "--learner", "a.b").returncode == 2
    stopped = run("ask", "hello", "--json")
    assert (stopped.returncode, json.loads(stopped.stdout)["error"]["code"]) == (3, "not_running")


def test_every_listed_command_loads_and_takes_the_shared_options():
    for name in (name for section in COMMANDS.values() for name in section):
        command = studybus.get_command(None, name)
        leaves = getattr(command, "commands", {name: command}).values()
        assert all({"learner", "as_json"} <= {parameter.name for parameter in leaf.params} for leaf in leaves), name


def test_help_loads_nothing_heavy():
    script = "import sys, studybus_services.cli.main; print({'pydantic', 'nats', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_dotenv_is_read_as_editors_save_it_and_the_environment_wins(tmp_path, monkeypatch, encoding):
    text = 'STUDYBUS_ENGINE = openai\r\n# café\r\nexport STUDYBUS_HOME="/from file"\r\nSTUDYBUS_NATS_URL=\r\n'
    (tmp_path / ".env").write_bytes(text.encode(encoding))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STUDYBUS_HOME", "/from-environment")
    settings = Settings.load()
    assert (settings.engine, str(settings.home), settings.nats_url) == ("openai", "/from-environment", None)


def test_nothing_is_left_running_when_the_supervisor_is_killed(run):
    assert run("up", "--detach", STUDYBUS_SERVICES="router").returncode == 0
    started = pids(run)
    psutil.Process(started["nats"]).parent().kill()
    while any(map(alive, started.values())):
        time.sleep(0.1)
    assert run("ask", "hello").returncode == 3


def test_up_starts_again_at_once_after_the_supervisor_is_killed(run):
    assert run("up", "--detach", STUDYBUS_SERVICES="router").returncode == 0
    started = pids(run)
    psutil.Process(started["router"]).suspend()  # So that it outlives the supervisor, with all that it inherited.
    (supervisor := psutil.Process(started["nats"]).parent()).kill()
    while alive(supervisor.pid):
        time.sleep(0.05)
    assert run("up", "--detach", STUDYBUS_SERVICES="router").returncode == 0
    assert not any(map(alive, started.values()))
