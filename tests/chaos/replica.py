"""One service's process, as `studybus serve` runs it."""

import os
import secrets
from dataclasses import replace

import anthropic  # noqa: F401

from studybus.bus.link import Link
from studybus.models.engine import Prompt
from studybus.registry import find_service
from studybus.settings import Settings
from studybus_services.cli.local.serving import serve
from tests.support.agents import Echo, note

BUILT_IN = ("history", "router", "library", "tutor", "quiz", "critic", "reviewer")
SERVICES = (*BUILT_IN, "scribe")
for _name in BUILT_IN:
    find_service(_name)


class Scribe(Echo):
    """Far cheaper than a lesson. A step with a text asks the model, and no run of a step says what another said."""

    name = "scribe"

    async def handle(self, ctx, task):
        said = await ctx.model.text(Prompt("Answer.", task.text)) if task.text else ""
        return note(f"{said} {secrets.token_hex(8)}")


def run(name, values, log, ready, with_ids):
    os.environ.update(values)
    os.chdir(log.parent)
    with log.open("ab") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    if not with_ids:
        _take_ids_away()
    serve([name if name in BUILT_IN else f"{__name__}:Scribe"], Settings.load(), on_ready=lambda: ready.send(True))


def _take_ids_away():
    """To show that the harness can fail."""
    store = Link.store

    async def store_under_a_new_id(link, message, *arguments, **options):
        if ".handoff." in message.subject:
            # Workers read the request and the first nine digits from the id. What follows makes it unique.
            request, _, hop = message.headers["Nats-Msg-Id"].rpartition("/")
            unique = {"Nats-Msg-Id": f"{request}/{hop:0>9}{secrets.randbits(64)}"}
            message = replace(message, headers=message.headers | unique)
        await store(link, message, *arguments, **options)

    Link.store = store_under_a_new_id
