"""`learners`."""

import click

from studybus.contracts.allowances import Learners, LearnerUse
from studybus_services.cli.invocation import Invocation, invoked


@click.command()
@invoked
async def learners(call: Invocation) -> None:
    """List every learner, with what they have spent and what they store."""
    async with call.connect() as bus:
        found = await bus.learners()
    call.show(found, "\n".join([*_table(found.learners), "", _limits(found)]))


def _table(everyone: list[LearnerUse]) -> list[str]:
    if not everyone:
        return ["Nobody has used this server yet."]
    parts = ("today_usd", "month_usd", "documents", "stored_bytes")
    total = LearnerUse(
        learner="", name="All", **{part: sum(getattr(each, part) for each in everyone) for part in parts}
    )
    return [f"{'Today':>9} {'Month':>9} {'Documents':>9} {'MB':>9}  Learner", *map(_line, [*everyone, total])]


def _line(each: LearnerUse) -> str:
    today, month = f"${each.today_usd:,.2f}", f"${each.month_usd:,.2f}"
    who = each.name if each.learner in ("", each.name) else f"{each.name} ({each.learner})"
    return f"{today:>9} {month:>9} {each.documents:>9,} {each.stored_bytes / 2**20:>9,.1f}  {who}"


def _limits(found: Learners) -> str:
    each, total = ("none" if cap is None else f"${cap:,.2f}" for cap in (found.caps.learner_usd, found.caps.total_usd))
    quota = "none" if found.quota_bytes is None else f"{found.quota_bytes / 2**20:,.1f} MB"
    return f"Daily cap for each: {each}. For all: {total}. Storage quota for each: {quota}."
