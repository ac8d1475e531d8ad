"""Where the speech model is kept. The first recording fetches it."""

import asyncio
import logging
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

from studybus.contracts.records import derived_id

_CONVERTER = "studybus_services.library.recordings.converting"
_log = logging.getLogger(__name__)


async def model_folder(model: str, on_progress: Callable[[int, int], None]) -> Path | None:
    """None where it cannot be had. `model` is a name on Hugging Face, or a folder."""
    folder = await asyncio.to_thread(_folder_for, model)
    if await asyncio.to_thread(folder.is_dir):
        return folder
    on_progress(0, 0)
    with tempfile.TemporaryFile() as errors:
        pipe = asyncio.subprocess.PIPE
        command = (sys.executable, "-P", "-m", _CONVERTER, model, folder)
        process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=errors)
        assert process.stdin is not None
        assert process.stdout is not None
        try:
            async for line in process.stdout:
                on_progress(*map(int, line.split()))
        finally:
            process.stdin.close()  # It ends with its input.
            await process.wait()
        if await asyncio.to_thread(folder.is_dir):
            return folder
        errors.seek(0)
        _log.warning(
            "The speech model %s could not be prepared: %s", model, errors.read()[-800:].decode(errors="replace")
        )
    return None


def _folder_for(model: str) -> Path:
    given = Path(model).expanduser()
    if (given / "model.bin").is_file():
        return given
    return platformdirs.user_cache_path("studybus") / "speech" / f"{given.name}-{derived_id(model)[:6]}"
