import asyncio
import json

from click.testing import CliRunner

from studybus_services.cli.main import studybus
from studybus_services.library.service import Library


async def test_a_class_through_the_command(bus, tmp_path, monkeypatch):
    await bus.serve(Library())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tides.md").write_text("Tides rise twice a day.")

    async def run(learner, line, code=0):
        arguments = [*line.split(), "--learner", learner]
        done = await asyncio.to_thread(CliRunner().invoke, studybus, arguments, env=bus.values)
        assert done.exit_code == code, done.output
        return done.output

    await run("teacher", "add tides.md --course Sea")
    assert "Members can read what you already have in Sea: tides.md." in await run("teacher", "class create sea")
    renewed = json.loads(await run("teacher", "class renew Sea --json"))
    assert "never see your threads" in await run("first", f"class join {renewed['link']} --as Student")
    await run("second", f"class join {renewed['code'].replace('-', ' ')}")
    assert await run("teacher", "class members Sea") == "second\nStudent (first)\n"
    assert await run("first", "class") == "Sea: taught by teacher\n"
    assert "from the class" in await run("first", "docs list")
    assert "only its teacher can change it" in await run("first", "docs remove tides.md", code=1)
    await run("teacher", "class remove Sea Student")
    await run("second", "class leave Sea")
    assert await run("teacher", "class members Sea") == "Nobody has joined yet.\n"
    assert "Nothing was deleted" in await run("teacher", "class delete Sea", code=1)
    await run("teacher", "class delete Sea --yes")
    assert json.loads(await run("teacher", "class list --json")) == []
