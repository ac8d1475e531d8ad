import asyncio
import sys
from pathlib import Path

import pytest

from tests.support.agents import step
from tests.support.website import finish

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.mark.timeout(600)
async def test_schemathesis_finds_no_server_error_and_no_reply_off_the_description(website, ada, tmp_path):
    await ada.post("/sample")
    await finish(ada, steps=step("quiz", count=2) + step("planner", days=3))
    options = {
        "--header": f"Authorization: Bearer {ada.token}",
        "--checks": "not_a_server_error,response_schema_conformance",
        "--phases": "fuzzing",
        "--max-examples": "5",
        "--seed": "1",
        "--generation-database": "none",
        "--suppress-health-check": "all",
        "--request-timeout": "60",
        "--exclude-path": "/api/v1/events",  # It never ends.
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{website.url}/openapi.json"]
    process = await asyncio.create_subprocess_exec(
        *command, *(f"{name}={value}" for name, value in options.items()), cwd=tmp_path, stdout=asyncio.subprocess.PIPE
    )
    report = (await process.communicate())[0].decode()
    assert process.returncode == 0, report
