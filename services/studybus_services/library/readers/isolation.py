"""Parses a file in a process of its own, so that no file can hang, exhaust or crash the service."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress

import psutil
from pydantic import BaseModel

from studybus_services.library.readers import child
from studybus_services.library.readers.formats import Kind
from studybus_services.library.readers.limits import MEGABYTE
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading, Unreadable

_WATCH_SECONDS = 0.05
# What Python and the programs that it runs need to start. Keys and addresses are not passed on.
_PASSED_ON = ("PATH", "PYTHON", "LANG", "LC_", "LD_", "DYLD_", "HOME", "TMP", "TEMP", "SYSTEMROOT", "APPDATA", "TESS")


async def parse_apart(source: Source, kind: Kind) -> Reading:
    job = child.Job(path=str(source.path), name=source.name, kind=kind, limits=source.limits.model_dump(by_alias=True))
    lines: list[bytes] = []
    await run_apart(child.__name__, job, source, lines.append)
    result = await asyncio.to_thread(child.Result.model_validate_json, b"".join(lines))
    if result.reading is None:
        raise Unreadable(result.refusal)
    return result.reading


async def run_apart(module: str, job: BaseModel, source: Source, on_line: Callable[[bytes], None]) -> None:
    """Runs `module` on `job` under the source's limits. Each line that it writes starts the time limit again."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", module),
        limit=sys.maxsize,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        # A library's warnings may quote the file.
        stderr=asyncio.subprocess.DEVNULL,
        env={name: value for name, value in os.environ.items() if name.upper().startswith(_PASSED_ON)},
    )
    assert process.stdin is not None
    assert process.stdout is not None
    lines, clock, limit = process.stdout, asyncio.get_running_loop().time, asyncio.timeout(source.limits.read_seconds)

    async def listen() -> None:
        async for line in lines:
            with suppress(RuntimeError):  # The limit has just run out.
                limit.reschedule(clock() + source.limits.read_seconds)
            on_line(line)

    output = asyncio.create_task(listen())
    try:
        process.stdin.write(job.model_dump_json().encode() + b"\n")
        async with limit:
            while not (await asyncio.wait([output], timeout=_WATCH_SECONDS))[0]:
                if _memory(process.pid) > source.limits.read_memory_mb * MEGABYTE:
                    raise source.out_of_memory()
            await process.wait()
    except TimeoutError:
        raise source.past_limit(f"took more than {source.limits.read_seconds:g} s to read", "READ_SECONDS") from None
    finally:
        if process.returncode is None:
            _kill(process.pid)
        process.stdin.close()
        await asyncio.gather(output, process.wait())
    if process.returncode:
        raise source.refusal("stopped the program that reads it. Save it again, perhaps as PDF, and add the new copy.")


def _memory(pid: int) -> int:
    try:
        return psutil.Process(pid).memory_info().rss
    except psutil.Error:
        return 0


def _kill(pid: int) -> None:
    """Along with any program that it is running."""
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()
