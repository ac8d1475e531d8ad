"""What a warm offline question costs in CPU, and the memory of `up --compact` once both small models are in use."""

import asyncio
import itertools
import statistics

from benchmarks.findings import Finding, sized, spread
from benchmarks.product.installed import MEGABYTE, done, installed
from benchmarks.product.material import questions, write_book
from studybus import sample

ROUNDS, QUESTIONS, PAGES = sized((5, 12, 60), (1, 2, 3))
USES = (
    "Explain osmosis, then quiz me on it",
    "Summarize my notes",
    "Make me a plan for 10 days",
    "salt water cells shrinking thing",
    "Give me a 30 minute practice exam",
)
_WARMING_TRIES = 120


async def measure():
    async with installed() as product:
        await asyncio.to_thread(write_book, book := product.folder / "book.pdf", PAGES)
        await product.up("--compact")
        await product.client.add(sample.CHAPTER, book)
        asking = questions()
        await _until_the_reader_is_there(product.client, asking)
        for text in USES:
            await product.client.ask(text)
        seconds = []
        for _ in range(ROUNDS):
            before = sum(product.cpu().values())
            for question in itertools.islice(asking, QUESTIONS):
                done(await product.client.ask(question))
            seconds.append((sum(product.cpu().values()) - before) / QUESTIONS)
        # Resident, not proportional: the benchmark's own process shares libraries with it, and a learner's would not.
        used = sum(each.memory_info().rss for name, each in product.processes.items() if name != "supervisor")
        megabytes = (used + product.processes["supervisor"].memory_full_info().uss) / MEGABYTE
    quick = statistics.median(seconds) <= 0.3
    return [
        Finding("A warm offline question, CPU of all processes", f"{spread(seconds, 2)} s", "at most 0.3 s", quick),
        Finding("`up --compact`, memory after use", f"{megabytes:.0f} MB", "under 600 MB", megabytes < 600),
    ]


async def _until_the_reader_is_there(client, asking):
    """A question that is answered without it says so in a notice, and would cost less."""
    for _ in range(_WARMING_TRIES):
        if not any("model" in notice for notice in done(await client.ask(next(asking))).artifacts[0].notices):
            return
        await asyncio.sleep(1)
    raise RuntimeError("The answer model did not load.")
