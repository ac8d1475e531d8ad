"""`studybus readiness`."""

from collections import Counter
from itertools import groupby

import click

from studybus.contracts.reviewing import Readiness, SectionReadiness
from studybus_services.cli.invocation import Invocation, invoked


@click.command()
@click.option("--course", metavar="NAME", help="Only that course.")
@invoked
async def readiness(run: Invocation, course: str | None) -> None:
    """Show each section of your material as untested, weak or strong."""
    async with run.connect() as bus:
        found = await bus.study.readiness(course)
    where = f" in the course {course}" if course else ""
    nothing = f"There is no material{where} yet. Add some with `studybus add`."
    run.show(found, _table(found) if found.sections else nothing)


def _table(found: Readiness) -> str:
    blocks = []
    for (course, document), sections in groupby(found.sections, lambda section: (section.course, section.document)):
        blocks.append("\n".join([f"{document} ({course})" if course else document, *map(_row, sections)]))
    counts = Counter(section.standing for section in found.sections)
    return "\n\n".join([*blocks, f"{counts['strong']} strong, {counts['weak']} weak, {counts['untested']} untested."])


def _row(section: SectionReadiness) -> str:
    score = f"{section.correct}/{section.answered}" if section.answered else ""
    return f"  {section.standing:<8} {score:>7}  {section.heading}"
