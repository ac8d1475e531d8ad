"""The chain's job, the same on both sides: an explanation from the sample chapter, in a thread of eight earlier turns.

Its parts have the sizes of a real one: 10 kB of turns, 7 kB of sources, and a checked artifact of 8 kB.
"""

import asyncio
import os
import time

from studybus import sample

TURNS = 8
QUESTION = "Explain osmosis"
_PARAGRAPHS = [line for line in sample.CHAPTER.read_text().splitlines() if line and not line.startswith("#")]
_PLACE = {"document": "cell-transport.md", "document_id": "5f0c2a9e41b7d368", "version": 1, "page": None}
_PLACE |= {"section": "How cells move things > Osmosis", "url": None}
_WORDS = " ".join(_PARAGRAPHS).encode("ascii", "ignore").decode() * 2
TEXT = "Osmosis — water’s way across. " + _WORDS[:1000]
SOURCES = [
    _PLACE | {"id": f"{n:016x}", "course": None, "position": n, "text": _WORDS[n * 480 :][:480], "role": "material"}
    for n in range(10)
]
_CALLS, _SECONDS = os.environ.get("BENCH_CALLS_FILE"), float(os.environ.get("BENCH_MODEL_SECONDS", "0"))


async def call_model(agent, request):
    """Instant, unless a run with a kill gives it a time, and a file in which to note each call."""
    if _CALLS:
        with open(_CALLS, "a") as calls:  # noqa: ASYNC230
            calls.write(f"{request} {agent} {time.time()}\n")
        await asyncio.sleep(_SECONDS)


async def write(request):
    await call_model("author", request)
    return {"artifact": {"kind": "explanation", "title": "Osmosis", "text": TEXT}, "sources": SOURCES}


async def check(request, text):
    await call_model("checker", request)
    citations = [_PLACE | {"quote": each["text"], "passage": each["id"]} for each in SOURCES]
    verdict = {"status": "verified", "method": "model", "issues": []}
    return {"kind": "explanation", "title": "Osmosis", "text": text, "citations": citations, "verdict": verdict}
