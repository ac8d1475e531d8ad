"""`studybus readiness`."""

from collections import Counter
from itertools import groupby
from typing import get_args

import click

from studybus.contracts.reviewing import Level, Readiness, SectionReadiness
from studybus_services.cli.invocation import Invocation, invoked

_KEY = (
    "Long sections weigh more. A bar is the share that you seem to know, with part marks; 2/3 counts full marks only.\n"
    "An unsure section becomes strong with more right answers: it takes up to five different questions."
)


@click.command()
@click.option("--course", metavar="NAME", help="Only that course.")
@invoked
async def readiness(run: Invocation, course: str | None) -> None:
    """Show how each section stands, the forecast for exam day, and what to do next."""
    async with run.connect() as bus:
        found = await bus.study.readiness(course)
    where = f" in the course {course}" if course else ""
    nothing = f"There is no material{where} yet. Add some with `studybus add`."
    run.show(found, _table(found) if found.sections else nothing)


def _table(found: Readiness) -> str:
    blocks = []
    for (course, document), sections in groupby(found.sections, lambda section: (section.course, section.document)):
        blocks.append("\n".join([f"{document} ({course})" if course else document, *map(_row, sections)]))
    counts = Counter(section.level for section in found.sections)
    lines = [", ".join(f"{counts[level]} {level}" for level in reversed(get_args(Level)) if counts[level]) + "."]
    if found.mastery is not None:
        tested = max(found.tested, 0.01)
        lines.append(f"Tested: {tested:.0%} of the material. Of that, you know about {found.mastery:.0%} today.")
        lines.append(_KEY)
    if found.forecast is not None:
        lines.append(f"Your next exam is on {found.exam_date}.")
        lines[-1] += f" With no more study, you would then know about {found.forecast:.0%} of its tested sections."
        lines.append("This is no forecast of your mark: the exam may ask about what you have not added.")
    if found.next:
        lines.append(f"Next, take a quiz on: {'; '.join(section.heading for section in found.next)}.")
    return "\n\n".join([*blocks, "\n".join(lines)])


def _row(section: SectionReadiness) -> str:
    score = f"{section.correct}/{section.answered}" if section.answered else ""
    bar = ("█" * round(10 * (section.mastery or 0))).ljust(10, "·")
    return f"  {bar} {section.level:<8} {score:>7}  {section.heading}"
