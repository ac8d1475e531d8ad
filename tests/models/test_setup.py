import datetime as dt
import json
import stat
import zipfile

import pytest

from studybus import saved_model
from studybus.bus.presence import ping
from studybus.bus.streams import HANDOFFS
from studybus.errors import Failed, Misconfigured
from studybus.models import servers
from studybus.models.setup import ModelChoice, choose, in_use
from studybus.registry import find_service
from studybus.settings import Settings
from studybus.storage.archive import write_backup
from studybus_services.history.service import History
from studybus_services.history.tables import requests
from tests.support.model_servers import ClaudeServer, OpenAIServer, anything
from tests.support.ollama import GB, OllamaServer

KEY = ClaudeServer.KEY


def settings_of(home, **more):
    return Settings.load({"STUDYBUS_HOME": str(home), "STUDYBUS_MODEL_RETRY_SECONDS": "0", **more})


async def test_a_running_process_takes_up_a_key_that_nobody_else_can_read_and_counts_its_cost(bus, tmp_path):
    async with ClaudeServer(otherwise=anything) as claude:
        bus.configure(ANTHROPIC_BASE_URL=claude.url)
        await bus.serve(history := History(), find_service("router")())
        await bus.spawn("chat")
        talk = {"steps": [{"agent": "chat", "message": "Tell me a joke"}], "thread": "t"}
        assert (await bus.client.ask(**talk)).status == "declined"

        done = await bus.run("setup", "claude", "--key-stdin", "--json", "--verbose", stdin=f"  {KEY}\r\n")
        assert json.loads(done.stdout)["engine"] == "claude", done.stderr
        first, second = await bus.client.ask(id="old", **talk), await bus.client.ask(**talk)

    assert (first.artifacts[0].engine, first.artifacts[0].text) == ("claude", "Scripted.")
    assert (await ping(bus.client.link, "chat")).engine == "claude"
    home = bus.settings.home
    assert stat.S_IMODE((home / saved_model.FILE).stat().st_mode) == 0o600
    assert KEY not in done.stdout + done.stderr
    assert [file.name for file in home.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()] == [
        saved_model.FILE
    ]
    write_backup(bus.settings, [History], tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        assert not any(KEY.encode() in backup.read(name) for name in backup.namelist())

    await bus.client.delete_thread("t")
    costs = await bus.client.costs("Asia/Tokyo")
    assert (costs.today.requests, costs.month.requests) == (2, 2)
    assert costs.today.cost_usd == pytest.approx(first.usage.cost_usd + second.usage.cost_usd, abs=1e-6)
    assert costs.today.cost_usd > 0
    aged = requests.update().where(requests.c.id == "old").values(received=first.time - dt.timedelta(days=32))
    await history.db.write(lambda connection: connection.execute(aged).rowcount)
    assert (await bus.client.costs()).month.requests == 1
    assert (await bus.client.for_learner("other").costs()).month.requests == 0

    await choose(bus.settings, ModelChoice(engine="offline"))
    assert KEY not in (home / saved_model.FILE).read_text()
    assert (await bus.client.ask(**talk)).status == "declined"


async def test_handoffs_outlast_the_later_deadline_of_a_local_model(bus):
    await bus.serve(history := History())
    saved_model.write(bus.settings.home, {"STUDYBUS_OPENAI_BASE_URL": "http://127.0.0.1:1/v1"})
    await history._fit_streams()
    assert (await bus.client.link.js.stream_info(HANDOFFS)).config.max_age == 7200


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"key": "wrong-key"}, "does not accept the key. Nothing was changed."),
        ({"key": "“dummy-key”"}, "That key holds a character"),
        ({"model": "absent"}, "has no model called absent. Nothing was changed."),
        ({"model": None}, "Name the model"),
    ],
)
async def test_a_choice_that_does_not_work_leaves_the_saved_one(tmp_path, change, said):
    async with OpenAIServer(otherwise=anything) as server:
        good = {"engine": "openai", "address": server.url, "key": KEY, "model": server.MODEL}
        chosen = await choose(settings_of(tmp_path), ModelChoice(**good))
        assert chosen.warnings == ["The server does not tell its context, so 4,096 tokens are assumed."]
        before = saved_model.read(tmp_path)
        with pytest.raises(Failed, match=said):
            await choose(settings_of(tmp_path), ModelChoice(**good | change))
    assert saved_model.read(tmp_path) == before


async def test_the_environment_wins_and_is_named(tmp_path):
    saved_model.write(tmp_path, {"ANTHROPIC_API_KEY": KEY, "STUDYBUS_MODEL": "saved"})
    assert in_use(settings_of(tmp_path, STUDYBUS_ENGINE=" ")).model == "saved"
    in_part = in_use(settings_of(tmp_path, STUDYBUS_MODEL="mine"))
    assert (in_part.engine, in_part.model, in_part.overrides) == ("claude", "mine", ["STUDYBUS_MODEL"])

    settings = settings_of(tmp_path, STUDYBUS_OPENAI_BASE_URL="http://127.0.0.1:1/v1")
    assert (settings.engine, settings.anthropic_api_key) == ("openai", None)
    with pytest.raises(Failed, match="sets STUDYBUS_OPENAI_BASE_URL, which wins"):
        await choose(settings, ModelChoice(engine="offline"))


def test_a_damaged_file_is_named_at_the_start_and_stops_nothing_that_runs(tmp_path):
    running = settings_of(tmp_path)
    (tmp_path / saved_model.FILE).write_text(f'{{"ANTHROPIC_API_KEY": "{KEY}')
    assert running.current_or_last() is running
    with pytest.raises(Misconfigured, match="Delete it") as raised:
        settings_of(tmp_path)
    assert KEY not in raised.value.message


@pytest.mark.parametrize(("memory", "size"), [(4, None), (6, "2b"), (8, "4b"), (15, "9b"), (32, "9b"), (64, "35b-a3b")])
def test_the_largest_model_that_fits_is_suggested(memory, size):
    offers = servers.suited({"giant": 70.0}, memory).models
    assert [offer.name for offer in offers if offer.suggested] == ([f"qwen3.5:{size}"] if size else [])
    assert (offers[0].name, offers[0].installed, offers[0].fits) == ("giant", True, False)


async def test_the_command_downloads_what_ollama_lacks_and_adopts_its_context(bus):
    async with OllamaServer(otherwise=anything, context_tokens=8192) as ollama:
        ollama.rest.set()
        bus.configure(ollama_url=ollama.url)
        done = await bus.run("setup", "ollama", "--model", "new:4b")
    assert "In use: new:4b" in done.stdout, done.stderr
    assert "raise the context length" in done.stdout
    assert saved_model.read(bus.settings.home)["STUDYBUS_CONTEXT_TOKENS"] == "8192"


async def test_a_download_that_fails_and_an_ollama_that_is_not_running_say_so(tmp_path):
    async with OllamaServer() as ollama:
        settings = settings_of(tmp_path, STUDYBUS_OLLAMA_URL=ollama.url)
        ollama.pull_error = "no space left on device"
        ollama.rest.set()
        steps = servers.download(settings, "new")
        assert [(await anext(steps)).done for _ in range(3)] == [0, GB, 2 * GB]
        with pytest.raises(Failed, match="could not download new: no space left"):
            await anext(steps)
    with pytest.raises(Failed, match="Ollama is not answering"):
        await servers.offers(settings, servers.Server())
