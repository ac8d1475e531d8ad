"""`status`."""

import asyncio
import contextlib
from urllib.parse import urlsplit

import click

from studybus.bus.link import Link
from studybus.bus.presence import Presence, Queue, ping, queues
from studybus.bus.retrying import TRANSIENT_ERRORS
from studybus.bus.settings import nats_url
from studybus.errors import NotRunning
from studybus.registry import expected_services
from studybus.settings import Settings
from studybus.web_address import WebAddress
from studybus_services.cli.invocation import Invocation, invoked
from studybus_services.cli.local.roster import Roster, live_roster


@click.command()
@invoked
async def status(call: Invocation) -> None:
    """Show each service with its backlog, and name those that do not answer."""
    settings, roster = call.settings, live_roster(call.settings.home)
    expected = [each.name for each in roster.members if each.name != "nats"] if roster else expected_services(settings)
    answering, waiting = await _survey(settings, roster, expected)
    pids = {member.name: member.pid for member in roster.members if member.process()} if roster else {}
    pids = pids | {name: presence.pid for name, presence in answering.items() if name not in pids}
    backlog = {name: queue.backlog for name, queue in waiting.items()}
    missing = sorted({*expected, *(name for name, count in backlog.items() if count)} - set(answering))
    url = roster.nats_url if roster else nats_url(settings)
    engine = next((presence.engine for presence in answering.values()), roster.engine if roster else settings.engine)
    web_url = roster.web_url if roster else settings.group(WebAddress).url if "gateway" in answering else None
    services = [{"name": name, "pid": pid, "backlog": backlog.get(name, 0)} for name, pid in pids.items()]

    servers = ", ".join(urlsplit(each).netloc.rpartition("@")[2] for each in url.split(","))
    lines = [
        f"Web     {web_url or 'none'}",
        f"NATS    {servers}",
        f"Engine  {engine}",
        "",
        f"{'Service':14}{'Pid':>8}{'Backlog':>9}",
    ]
    for name in dict.fromkeys([*pids, *missing]):
        note = "  not answering" if name in missing else ""
        lines.append(f"{name:14}{pids.get(name, '-'):>8}{backlog.get(name, '-'):>9}{note}")
    report = {"nats_url": url, "web_url": web_url, "engine": engine, "services": services}
    call.show(report | {"missing": missing, "backlog": backlog}, "\n".join(lines))


async def _survey(
    settings: Settings, roster: Roster | None, expected: list[str]
) -> tuple[dict[str, Presence], dict[str, Queue]]:
    try:
        link = await Link.open(settings)
    except NotRunning:
        if roster is None:
            raise
        return {}, {}
    waiting: dict[str, Queue] = {}
    found: list[Presence | None] = []
    with contextlib.suppress(*TRANSIENT_ERRORS):
        waiting = await queues(link)
    with contextlib.suppress(*TRANSIENT_ERRORS):
        found = await asyncio.gather(*(ping(link, name) for name in dict.fromkeys([*expected, *waiting])))
    await link.close()
    return {presence.name: presence for presence in found if presence}, waiting
