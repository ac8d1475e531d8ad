"""The `studybus` command with its message ids taken away, to show that the harness can fail."""

import secrets
from dataclasses import replace

from studybus.bus.link import Link
from studybus_services.cli.main import main

store = Link.store


async def store_under_a_new_id(link, message, *arguments, **options):
    if ".handoff." in message.subject:
        # Workers read the request and the first nine digits from the id. What follows makes it unique.
        request, _, hop = message.headers["Nats-Msg-Id"].rpartition("/")
        message = replace(
            message, headers=message.headers | {"Nats-Msg-Id": f"{request}/{hop:0>9}{secrets.randbits(64)}"}
        )
    await store(link, message, *arguments, **options)


Link.store = store_under_a_new_id
main()
