"""One class on PostgreSQL, with two replicas of the library, each a process of its own.

Storage is that of every table with its indexes, before anyone joins and after all have joined and searched once.
Then a quarter of the members add notes of their own, and all go on searching, taking turns. Every index that is built
counts, the first of each too.
"""

import asyncio
import io
import re
import statistics
import tempfile
from pathlib import Path

import httpx2

from benchmarks.findings import Finding, sized
from benchmarks.product.installed import MEGABYTE, timed
from benchmarks.product.material import questions, write_book
from studybus.contracts.library import SEARCH, Search
from studybus_services.cli.local.ports import free_port
from tests.support.bus import Bus
from tests.support.postgres import Postgres

MEMBERS, PAGES = sized(300, 8), sized(200, 2)
SEARCHES, WITH_NOTES, AT_ONCE = 8, 4, 6
COURSE = "Cells"
_SIZE = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"


async def measure():
    with tempfile.TemporaryDirectory(prefix="studybus-bench-") as folder, Postgres() as postgres:
        url = postgres.new_database()
        async with Bus(Path(folder)) as bus:
            del bus.values["STUDYBUS_EMBEDDINGS"]
            bus.configure(database_url=url, log_level="warning")
            ports = []
            for _ in range(2):
                ports.append(free_port())
                bus.configure(health_port=ports[-1])
                await bus.spawn("library")

            def number(query):
                database = url.rpartition("/")[2]
                postgres.execute("VACUUM", database)  # Else the size depends on when autovacuum last ran.
                return int(postgres.execute(query, database)[0][0])

            return await _teach(bus, ports, number)


async def _teach(bus, ports, number):
    teacher, book = bus.client.for_learner("teacher"), bus.folder / "book.pdf"
    write_book(book, PAGES)
    code = (await teacher.classes.create(COURSE)).code
    document = (await teacher.add(book, course=COURSE)).added[0].document
    passages, alone = number("SELECT count(vector) FROM library_passages"), number(_SIZE)
    if not passages:
        raise RuntimeError("The embedding model is missing, so the course has no vectors.")
    members = [bus.client.for_learner(f"student-{each:028}") for each in range(MEMBERS)]
    asking, seconds = questions(), []

    async def search(member):
        found = await member.call(SEARCH, Search(query=next(asking), course=COURSE))
        if not any(hit.passage.document_id == document.id for hit in found.hits):
            raise RuntimeError("A member's search found nothing of the class's.")

    async def timed_search(member):
        seconds.append(await timed(search(member)))

    def add_notes(member):
        notes = f"# My notes\n\nWater crosses a membrane towards the saltier side, says {member.learner}."
        return member.documents.add_stream("notes.md", io.BytesIO(notes.encode()), course=COURSE)

    await _each(members, lambda member: member.classes.join(code, member_name=f"Student {member.learner[-12:]}"))
    await _each(members, timed_search)
    growth = number(_SIZE) / alone - 1
    await _each(members[::WITH_NOTES], add_notes)
    await _each(members * (SEARCHES - 1), timed_search)
    builds = [await _builds(port) for port in ports]
    share = sum(builds) / len(seconds)
    return [
        Finding(
            "The course", f"{PAGES} pages, {document.words:,} words, {passages:,} passages, {alone / MEGABYTE:.1f} MB"
        ),
        Finding(f"Storage that {MEMBERS} members add", f"{growth:.1%}", "under 10%", growth < 0.1),
        Finding(
            f"Of their {len(seconds):,} searches, those that built an index",
            f"{share:.1%} ({builds[0]} and {builds[1]} a replica; {len(members[::WITH_NOTES])} members have notes)",
            "under 5%",
            share < 0.05,
        ),
        Finding(f"A member's search, {AT_ONCE} at once", f"{1000 * statistics.median(seconds):.0f} ms"),
    ]


async def _each(members, work):
    waiting = iter(members)

    async def take_turns():
        for member in waiting:
            await work(member)

    await asyncio.gather(*(take_turns() for _ in range(AT_ONCE)))


async def _builds(port):
    async with httpx2.AsyncClient(trust_env=False) as client:
        metrics = (await client.get(f"http://127.0.0.1:{port}/metrics")).text
    return int(float(re.search(r"^studybus_index_builds_total (\S+)", metrics, re.MULTILINE)[1]))
