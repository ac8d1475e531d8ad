"""Putting material into the library of a `Harness`."""

import asyncio
import io
import uuid
from pathlib import Path

from studybus.contracts.documents import ADD, Added, Upload

KEYWORDS_ONLY = {"STUDYBUS_EMBEDDINGS": "off"}
"""Harness settings for a library that needs no model."""


async def add_bytes(harness, name, content, *, learner="me", course=None, **more) -> Added:
    blob = await harness.blobs.put(learner, io.BytesIO(content))
    upload = Upload(id=uuid.uuid4().hex, blob=blob, name=name, course=course, **more)
    while not (added := (await harness.call(ADD, learner, upload)).added):
        await asyncio.sleep(0.01)
    return added


async def add_text(harness, name, text, *, learner="me", course=None, **more) -> Added:
    return await add_bytes(harness, name, text.encode(), learner=learner, course=course, **more)


async def add_file(harness, path, *, name=None, learner="me", course=None) -> Added:
    return await add_bytes(harness, name or Path(path).name, Path(path).read_bytes(), learner=learner, course=course)
