import asyncio
import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import uvicorn

from studybus import Request
from studybus.errors import Misconfigured
from studybus.testing import Harness, ScriptedModel
from studybus_services.chat.agent import Chat
from studybus_services.cli.local.ports import free_port
from tests.support.bus import eventually
from tests.tools.agents import call, calls, results, tool_events
from tests.tools.notebook_server import notebook

SCRIPT = str(Path(__file__).with_name("notebook_server.py"))


def over_stdio(tmp_path):
    return {"command": sys.executable, "args": [SCRIPT], "env": {"NOTEBOOK": str(tmp_path / "notes")}}


@pytest.fixture
async def over_http(tmp_path):
    app, port = notebook(tmp_path / "notes").streamable_http_app(), free_port()

    async def guarded(scope, receive, send):
        assert scope["type"] != "http" or (b"authorization", b"Bearer dummy") in scope["headers"]
        await app(scope, receive, send)

    server = uvicorn.Server(uvicorn.Config(guarded, port=port, log_config=None, timeout_graceful_shutdown=1))
    serving = asyncio.create_task(server.serve())
    await eventually(lambda: server.started)
    yield {"url": f"http://127.0.0.1:{port}/mcp", "headers": {"Authorization": "Bearer dummy"}}
    server.should_exit = True
    await serving


async def chat(servers, *replies, **settings):
    model = ScriptedModel(*replies, "Done.")
    async with Harness(Chat(), model=model, settings={"STUDYBUS_MCP_SERVERS": json.dumps(servers), **settings}) as bus:
        return await bus.run("chat", message="Jot it down"), model, tool_events(bus.events)


async def test_a_stdio_servers_tool_waits_for_approval_and_gets_none_of_our_keys(bus, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"book": over_stdio(tmp_path)}}))
    bus.configure(mcp_servers=tmp_path / "mcp.json", mcp_connect_seconds=60)
    model = ScriptedModel(call("book__jot", line="Revise enzymes"), "Noted.")
    await bus.serve_with_core(Chat(), model=model)
    await bus.client.send(Request(id="r", steps=[{"agent": "chat", "message": "Jot it down"}]))
    asked = (await eventually(bus.client.approvals))[0]
    assert (asked.action.name, (tmp_path / "notes").exists()) == ("book__jot", False)
    await bus.client.approve("r", asked.approval)
    seen = [event async for event in bus.client.events("r")]
    assert ((tmp_path / "notes").read_text(), tool_events(seen)) == ("Revise enzymes\n", [("book__jot", "done")])
    assert results(model)[0].text == "Jotted. Key: None"


async def test_over_http_only_the_tools_that_the_settings_name_run_unasked(over_http, tmp_path):
    def script(request):
        counting = next(spec.name for spec in request.tools if spec.name.startswith("book__notes_count"))
        return calls(*(call("book__jot", line=line) for line in ("one", 7, "refuse")), call(counting))

    end, model, used = await chat({"book": over_http | {"without_approval": ["jot"]}}, script)
    assert (len(model.requests[0].tools), "not offered" in end.artifacts[0].notices[0]) == (3, True)
    assert [state for _, state in used] == ["done", "failed", "failed", "denied"]
    assert "not of type 'string'" in results(model)[1].text
    assert "The notebook is full." in results(model)[2].text
    assert (tmp_path / "notes").read_text() == "one\n"


async def test_a_call_that_hangs_has_an_unknown_outcome(over_http):
    server = over_http | {"without_approval": ["*"], "seconds": 1}
    end, _, used = await chat({"book": server}, call("book__jot", line="hang"))
    assert (end.status, used) == ("done", [("book__jot", "unknown")])


async def test_a_server_that_dies_in_a_call_is_not_called_again(tmp_path):
    servers = {"book": over_stdio(tmp_path) | {"without_approval": ["*"]}}
    end, _, used = await chat(servers, call("book__jot", line="die"), STUDYBUS_MCP_CONNECT_SECONDS="60")
    assert (end.status, used, (tmp_path / "notes").read_text()) == ("done", [("book__jot", "unknown")], "die\n")


async def test_servers_that_are_missing_down_or_silent_are_named_and_leave_no_process(tmp_path):
    servers = {
        "missing": {"command": str(tmp_path / "nothing")},
        "down": {"url": f"http://127.0.0.1:{free_port()}/mcp?key=secret"},
        "silent": {"command": sys.executable, "args": ["-c", "import time; time.sleep(90)"]},
    }
    before = psutil.Process().children()
    end, model, _ = await chat(servers, STUDYBUS_MCP_CONNECT_SECONDS="0.5")
    notices = end.artifacts[0].notices
    assert [spec.name for spec in model.requests[0].tools] == ["weather"]
    assert all(name in notice and "secret" not in notice for name, notice in zip(servers, notices, strict=True))
    assert set(psutil.Process().children()) <= set(before)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("{book", "not valid JSON"),
        ("no-such-file.json", "path of a JSON file"),
        ('{"book": {}}', "command or url"),
        ('{"book": {"url": "ftp://x"}}', "http://"),
        ('{"book": {"command": "x", "without_aproval": []}}', "without_aproval"),
    ],
)
async def test_a_wrong_setting_stops_the_start(value, words):
    with pytest.raises(Misconfigured, match=words):
        await Harness(Chat(), settings={"STUDYBUS_MCP_SERVERS": value}).__aenter__()


def test_the_sdk_is_not_loaded_without_a_server():
    code = "import sys, studybus_services.chat.agent; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
