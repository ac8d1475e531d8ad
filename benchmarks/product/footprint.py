"""How long the product takes to start in a new home, and the memory of all its processes, NATS included. Offline."""

import asyncio
import statistics

from benchmarks.findings import Finding, interleaved, sized, spread
from benchmarks.product.installed import done, installed
from studybus import sample

ROUNDS, HELP_ROUNDS = sized((3, 15), (1, 2))
_SETTLING_SECONDS = 2


async def measure():
    await _life("--compact")  # Caches the bytecode and the embedding model.
    apart, compact = await interleaved(ROUNDS, _life, lambda: _life("--compact"))
    async with installed() as product:
        helping = [await product.command("--help") for _ in range(HELP_ROUNDS)]
    return [
        *_findings("`up`", apart, most_seconds=10, most_megabytes=1000),
        *_findings("`up --compact`", compact, most_seconds=4, most_megabytes=350),
        Finding("`--help`", f"{spread(helping, 2)} s", "at most 0.3 s", statistics.median(helping) <= 0.3),
    ]


async def _life(*flags):
    async with installed() as product:
        seconds = await product.up(*flags)
        await asyncio.sleep(_SETTLING_SECONDS)
        idle = product.megabytes()
        await product.client.add(sample.CHAPTER)
        done(await product.client.ask("Explain osmosis, then quiz me on it"))
        return seconds, idle, product.megabytes()


def _findings(name, lives, most_seconds, most_megabytes):
    seconds, idle, used = zip(*lives, strict=True)
    quick, small = statistics.median(seconds) <= most_seconds, statistics.median(idle) <= most_megabytes
    return [
        Finding(f"{name}, until ready", f"{spread(seconds)} s", f"at most {most_seconds} s", quick),
        Finding(f"{name}, idle PSS", f"{spread(idle, 0)} MB", f"at most {most_megabytes} MB", small),
        Finding(f"{name}, PSS after adding a chapter, an explanation and a quiz", f"{spread(used, 0)} MB"),
    ]
