"""Two homes side by side: one of the usual size, and one with ten times as much and 100,000 requests behind it.

The bounds follow from the jobs. Search compares the query with every passage, and a list of cards holds each one that
is due, so these may take ten times as long. The others fetch a fixed number of rows through an index, whose depth grows
with the logarithm of its size: they may take 1.5 times as long. Memory is read after a restart and the timed work.
Search needs its vectors in memory, and may take three times their size, for its postings and one copy while building.
NATS keeps an index of the stream's subjects, four a request, and may take 2 kB a request. History and the reviewer
need no more, but a larger database fills SQLite's page caches: 2 MB for each of five connections.
"""

import asyncio
import statistics

from benchmarks.findings import Finding, interleaved, ratios, sized, spread
from benchmarks.product import filling
from benchmarks.product.installed import MEGABYTE, done, running, timed
from benchmarks.product.material import questions, write_book
from studybus import sample
from studybus_services.library.encoder import DIMENSIONS

BOOK_PAGES, BOOKS = sized((100, 10), (5, 1))
CARDS, DUE, THREADS = 1000, 50, 500
TIMES, PAST = 10, sized(100_000, 1000)
ROUNDS, REPEATS = sized((7, 6), (1, 2))
_BY_INDEX = 1.5
_PAGE_CACHE_MEGABYTES = 10
_NATS_BYTES_A_REQUEST = 2000


async def measure():
    async with running() as usual, running() as grown:
        passages, _ = await _fill(usual, 1, past=THREADS)
        _, stream = await _fill(grown, TIMES, past=PAST)
        restarts = []
        for product in (usual, grown):
            await product.down()
            restarts.append(await product.up())
        asking = questions()

        async def ask(client):
            # The lightest request: the time of the answer model would hide that of history.
            done(await client.ask(steps=[{"agent": "chat", "message": "Hello"}], thread="current"))

        jobs = {
            f"Search of {TIMES * passages:,} passages": ("reader", TIMES, lambda c: c.documents.search(next(asking))),
            f"{DUE} due cards of {TIMES * CARDS:,}": ("steady", _BY_INDEX, lambda c: c.study.cards(due=True)),
            f"{TIMES * DUE} due cards of {TIMES * CARDS:,}": ("behind", TIMES, lambda c: c.study.cards(due=True)),
            f"The newest 50 of {TIMES * THREADS:,} threads": ("me", _BY_INDEX, lambda c: c.threads()),
            f"A request after {PAST:,} others": ("me", _BY_INDEX, ask),
            f"Replaying one of {PAST:,} requests": ("me", _BY_INDEX, lambda c: c.replay(filling.past_request(1))),
        }
        return [
            *[await _time(name, usual, grown, *job) for name, job in jobs.items()],
            *_memory(usual, grown, (TIMES - 1) * passages),
            Finding(
                f"`up` with {stream.messages:,} stored events ({stream.bytes / MEGABYTE:,.0f} MB)",
                f"{restarts[1]:.1f} s, against {restarts[0]:.1f} s",
            ),
        ]


async def _fill(product, times, past):
    client, book = product.client, product.folder / "book.pdf"
    write_book(book, BOOK_PAGES)
    await client.for_learner("owner").add(book)
    await client.add(sample.CHAPTER)
    await client.study.make_cards(count=1)
    request = done(await client.ask(next(questions()))).request

    def fill_tables():
        filling.copy_card(product, "me", "steady", times * CARDS, DUE)
        filling.copy_card(product, "me", "behind", times * CARDS, times * DUE)
        filling.add_threads(product, "me", times * THREADS)
        filling.copy_request(product, "me", request, past, times * THREADS)
        return filling.copy_book(product, "owner", "reader", times * BOOKS)

    return await asyncio.to_thread(fill_tables), await filling.copy_events(client, request, past)


async def _time(name, usual, grown, learner, bound, job):
    async def milliseconds(product, repeats=REPEATS):
        client = product.client.for_learner(learner)
        return 1000 * statistics.median([await timed(job(client)) for _ in range(repeats)])

    first = [await milliseconds(product, 1) for product in (usual, grown)]
    small, large = await interleaved(ROUNDS, lambda: milliseconds(usual), lambda: milliseconds(grown))
    shares = ratios(large, small)
    figure = (
        f"{spread(shares, 2)} times the usual: {statistics.median(large):.1f} ms against {statistics.median(small):.1f}"
        f" (the first after a restart {first[1]:.0f} against {first[0]:.0f})"
    )
    return Finding(name, figure, f"at most {bound} times", statistics.median(shares) <= bound)


def _memory(usual, grown, more_passages):
    allowed = {
        "library": 3 * more_passages * DIMENSIONS * 4 / MEGABYTE,
        "nats": PAST * _NATS_BYTES_A_REQUEST / MEGABYTE,
        **dict.fromkeys(("history", "reviewer"), _PAGE_CACHE_MEGABYTES),
    }
    findings = []
    for name, most in allowed.items():
        small, large = usual.megabytes(name), grown.megabytes(name)
        figure = f"{large:.0f} MB against {small:.0f}"
        findings.append(Finding(f"Memory of {name}", figure, f"at most {most:.0f} MB more", large - small <= most))
    return findings
