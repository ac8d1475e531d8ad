"""500 requests in flight through the whole product and the Anthropic SDK, every model call taking 10 s.

A request is a question in plain text, and makes three calls in turn: route, write and check. 100 learners hold five
places each. The places open evenly over one request's model time, and each asks again as soon as it has its answer.
Every place's second request is timed, so 500 are in flight from before the first of those until after the last.
"""

import asyncio
import statistics
import time

from benchmarks.findings import Finding, percentile, sized
from benchmarks.product.installed import done, running
from benchmarks.product.material import add_chapter, questions
from benchmarks.product.model import PacedModel

IN_FLIGHT, LEARNERS = sized((500, 100), (10, 2))
CALLS, CALL_SECONDS = 3, sized(10, 0.5)


async def measure():
    async with PacedModel() as model, running(**model.env) as product:
        clients, asking, ends = await add_chapter(product, LEARNERS), questions(), []

        async def ask(place):
            began = time.perf_counter()
            ends.append(done(await clients[place % LEARNERS].ask(next(asking))))
            return (time.perf_counter() - began) / (CALLS * CALL_SECONDS)

        async def keep_asking(place):
            await asyncio.sleep(place * CALLS * CALL_SECONDS / IN_FLIGHT)
            _, timed, _ = [await ask(place) for _ in range(3)]
            return timed

        await ask(0)  # The SDK loads at a process's first call.
        model.seconds, before = CALL_SECONDS, product.cpu()
        steady = await asyncio.gather(*map(keep_asking, range(IN_FLIGHT)))
        load = f"{product.cpu_since(before, 3 * IN_FLIGHT)}; {product.megabytes():.0f} MB; {model.peak} calls at once"
        burst = await asyncio.gather(*map(ask, range(IN_FLIGHT)))
    if any(end.artifacts[0].verdict.status != "verified" or end.artifacts[0].engine != "claude" for end in ends):
        raise RuntimeError("An answer was not written and verified by the model.")
    calls, needed = model.prompts.total(), CALLS * len(ends)
    repeats = calls - len(model.prompts)
    return [
        Finding(
            f"{IN_FLIGHT} in flight, over the model's time",
            _latencies(steady),
            "p95 at most 1.1",
            percentile(steady, 0.95) <= 1.1,
        ),
        Finding("Under that load", load),
        Finding(f"{IN_FLIGHT} sent in the same instant, over the model's time", _latencies(burst)),
        Finding(
            "Model calls repeated",
            f"{repeats} of {calls:,}, for {len(ends):,} requests of {CALLS} calls",
            "none",
            repeats == 0 and calls == needed,
        ),
    ]


def _latencies(shares):
    return f"p95 {percentile(shares, 0.95):.3f} (median {statistics.median(shares):.3f}, most {max(shares):.3f})"
